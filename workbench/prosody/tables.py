"""Finds the poems in a spreadsheet, with the titles and names beside them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from workbench.errors import RefusalError
from workbench.prosody.cleaning import is_han, tidy
from workbench.prosody.credits import title_and_author
from workbench.prosody.headings import mark_headings
from workbench.prosody.metre import LENGTHS, WIDTHS
from workbench.prosody.rows import Row, rows_of, size

HEADER_WITHIN = 20  # rows of the top
DELIMITERS = "\t,;"
# What a column holds, by the first of these that is found in its label.
_ROLES = {
    "other": r"[号號评評语語注註分]\W*$|序|[时時][间間]|日期|班|[体體]裁"
    r"|\b(?:id|number|date|time|class|comments?|score)\b",
    "title": r"[题題]目|[标標诗詩][题題]|(?:[诗詩]|作品)名|\btitle\b",
    "author": r"姓名|名字|作者|[诗詩]人|^[学學]生$|\b(?:name|author|student|poet)\b",
    "line": r"第.[句行]|[句行]\s*[\d一二三四五六七八]|[首颔頷颈頸尾][联聯]|\bline\s*\d",
    "poem": r"[诗詩]|作品|[内內]容|[正原]文|\b(?:poem|text|content|lines|verse)",
}


class TableRow(NamedTuple):
    number: int  # from 1, as the spreadsheet shows it
    rows: list[Row]  # of its poem; none if the cell is empty
    title: str
    author: str


def has_header(text: str) -> bool:
    """Whether text is cells pasted from a spreadsheet, under a header that names the poems' column and another."""
    return any({"poem", "line"} & {*roles} and {"title", "author"} & {*roles} for _, _, roles in _headers(text))


def table_rows(text: str, source: str) -> list[TableRow]:
    """Empty if the table has neither a header nor a row with a whole poem."""
    headers = sorted(_headers(text), key=lambda header: -sum(map(bool, header[2])))
    delimiter, start, roles = headers[0] if headers else (_commonest_delimiter(text), 0, [])
    found: list[TableRow] = []
    number = 0
    try:
        for number, cells in enumerate(_reader(text, delimiter), 1):
            if number > start and any(map(str.strip, cells)) and not (roles and _roles(cells) == roles):
                for new in _poems_in(number, cells, roles):
                    if new.rows or roles or found:  # or else it is a caption
                        _add(found, new)
    except csv.Error as error:
        raise RefusalError("bad_table", file=source, row=number + 1, cause=error) from error
    return found if roles or any(size(row.rows) >= min(LENGTHS) for row in found) else []


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    # Strict, or an unclosed quotation mark would swallow every later row.
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)


def _commonest_delimiter(text: str) -> str:
    """The one that is in the most rows. Commas may be the poems' own, so a tie goes against them."""
    rows = text.splitlines()
    return max("\t;,", key=lambda mark: sum(mark in row for row in rows))


def _headers(text: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each delimiter under which an early row is a header, with that row's number and roles."""
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(_reader(text[:20_000], delimiter), HEADER_WITHIN), 1):
                roles = _roles(cells)
                if len(cells) > 1 and (sum(map(bool, roles)) > 1 or {"author", "title"} & {*roles}):
                    yield delimiter, number, roles
                elif any(size(rows_of(cell)) >= min(LENGTHS) for cell in cells):
                    break


def _roles(cells: list[str]) -> list[str]:
    """Empty unless every cell could be a label. Sentences, lines of verse and `姓名：王勃` are not."""
    verse = sum(len(cell) in WIDTHS and is_han(cell) for cell in map(str.strip, cells))
    if (verse > 1 and 2 * verse >= len(cells)) or any(re.search(r"。|[:：]\s*\w|，.*，", cell) for cell in cells):
        return []
    labels = [tidy(cell).lower().replace("_", " ") for cell in cells]
    return [next((role for role, sign in _ROLES.items() if re.search(sign, label)), "") for label in labels]


def _poems_in(number: int, cells: list[str], roles: list[str]) -> Iterator[TableRow]:
    role = dict(enumerate(roles))
    parsed = {i: _verse_in(cell) for i, cell in enumerate(cells) if role.get(i) not in ("title", "author", "other")}
    poems = [[i] for i in parsed if role.get(i) == "poem"]
    if "line" in roles:
        poems = [[i for i in parsed if role.get(i) == "line"]]
    elif not poems:
        poems = [_likeliest_cells(parsed)]
    elif poems[-1] == [len(roles) - 1]:
        poems[-1] += range(len(roles), len(cells))  # the poem's own commas, if it was not quoted
    if roles:
        title, author = (
            " ".join(tidy(c) for i, c in enumerate(cells) if role.get(i) == r) for r in ("title", "author")
        )
        title = title_and_author([title])[0] if re.fullmatch("《[^》]*》", title) else title
    else:
        others = [tidy(cell) for i, cell in enumerate(cells) if i not in poems[0] and cell.strip()]
        title = title_and_author(cell for cell in others if cell.startswith("《"))[0]
        author = " ".join(cell for cell in others if not cell.startswith("《"))
    written = [rows for columns in poems if (rows := [row for i in columns for row in parsed[i]])]
    for rows in written or ([[]] if re.search(r"\w", title + author) else []):
        yield TableRow(number, rows, title.strip(), author.strip())


def _verse_in(cell: str) -> list[Row]:
    return mark_headings(rows_of(cell))


def _likeliest_cells(parsed: dict[int, list[Row]]) -> list[int]:
    """With no label to go by: the cell that holds the most verse, or else the longest run of cells that hold any."""
    lines = {i: [line for row in rows for line in row.lines] for i, rows in parsed.items()}
    verse = {i: sum(len(line) in WIDTHS and not line.isascii() for line in lines[i]) for i in lines}
    fullest = max(lines, key=lambda i: (verse[i], len(lines[i])), default=None)
    if fullest is None or len(lines[fullest]) >= 3:
        return [] if fullest is None else [fullest]
    runs = groupby(lines, key=lambda i: len(text := "".join(lines[i])) >= min(WIDTHS) - 1 and not text.isascii())
    run = max((list(run) for long_enough, run in runs if long_enough), key=len, default=[])
    if not any(verse[i] for i in run):
        return []
    return run[1:] if len(run) - 1 in LENGTHS else run


def _add(found: list[TableRow], new: TableRow) -> None:
    """A line or couplet with no title or name of its own continues the poem above, as under merged cells."""
    above = found[-1] if found else None
    if above and not (new.title or new.author) and (above.title or above.author) and _are_pieces(above.rows + new.rows):
        above.rows.extend(new.rows)
    else:
        found.append(new)


def _are_pieces(rows: list[Row]) -> bool:
    return size(rows) <= max(LENGTHS) and all(len(row.lines) <= 2 and row.number == 1 for row in rows)
