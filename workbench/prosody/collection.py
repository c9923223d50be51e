"""A file of one poem or many, each with its title and author, or with the reason it cannot be read."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from workbench.errors import RefusalError
from workbench.files import read_text
from workbench.prosody.checker import check
from workbench.prosody.headings import mark_headings, title_and_author
from workbench.prosody.metre import LENGTHS, WIDTHS
from workbench.prosody.rows import Row, rows_of
from workbench.prosody.text import Verse, verse_of

_AUTHOR_COLUMNS = ("姓名", "作者", "学生", "學生", "name", "author", "student")
_TITLE_COLUMNS = ("题目", "題目", "标题", "標題", "诗题", "詩題", "title")


class Submission(NamedTuple):
    source: str
    row: int  # where it starts in its file, from 1
    verse: Verse  # no lines if it was refused
    refusal: RefusalError | None = None


def read_files(files: Iterable[Path]) -> Iterator[Submission]:
    """Nothing stops it: a file or a poem that cannot be read comes out as a refusal in its place."""
    for file in files:
        try:
            yield from (_table if file.suffix.lower() in (".csv", ".tsv") else read_many)(read_text(file), str(file))
        except RefusalError as refusal:
            yield Submission(str(file), 1, Verse(()), refusal)


def read_many(text: str, source: str) -> Iterator[Submission]:
    if not (found := rows_of(text)):
        raise RefusalError("empty")
    for rows in _poems(mark_headings(found)):
        yield _submission(source, rows[0].number, rows)


def _submission(source: str, number: int, rows: list[Row]) -> Submission:
    try:
        return Submission(source, number, verse_of(rows))
    except RefusalError as refusal:
        return Submission(source, number, Verse((), *title_and_author(rows)), refusal)


def _poems(rows: list[Row]) -> Iterator[list[Row]]:
    """A heading or a blank row ends a poem, unless the blank row only parts lines or couplets."""
    blocks = [block for stanza in _stanzas(rows) for block in _poem_rows(stanza)]
    spacing = min((block[0].gap for block in blocks[1:] if 0 < _size(block) < 4), default=0)
    poem: list[Row] = []
    pieces = False
    for block in blocks:
        is_piece = _size(block) < 4
        continues = pieces and is_piece and not block[0].headings and block[0].gap <= spacing and _size(poem) < 8
        signs = not _size(block) and block is blocks[-1]
        if _size(poem) and not continues and not signs:
            yield from _parted(poem)
            poem = []
        poem += block
        pieces = is_piece
    yield from _parted(poem) if poem else ()


def _stanzas(rows: list[Row]) -> Iterator[list[Row]]:
    stanza: list[Row] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        signature = not row.lines and not row.gap and (following is None or following.gap > 0) and _size(stanza)
        if stanza and (row.gap or (row.headings and stanza[-1].lines and not signature)):
            yield stanza
            stanza = []
        stanza.append(row)
    if stanza:
        yield stanza


def _poem_rows(stanza: list[Row]) -> list[list[Row]]:
    """Parts a stanza in which each row is a whole poem."""
    verse = [row for row in stanza if row.lines]
    if len(verse) < 2 or sum(len(row.lines) >= 4 for row in verse) * 2 < len(verse) or _is_one_lushi(verse):
        return [stanza]
    return [stanza[: stanza.index(verse[0]) + 1], *([row] for row in verse[1:])]


def _parted(rows: list[Row]) -> Iterator[list[Row]]:
    """Two quatrains typed in couplets with even spacing are told from a 律诗 by their rhymes."""
    if _size(rows) == 8 and any(row.gap for row in rows[1:] if row.lines) and not _is_one_lushi(rows):
        for cut in range(1, len(rows)):
            if _size(rows[:cut]) == 4 and rows[cut].gap:
                yield from (rows[:cut], rows[cut:])
                return
    yield rows


def _is_one_lushi(rows: list[Row]) -> bool:
    lines = [line for row in rows for line in row.lines]
    if len(lines) != 8 or len({len(line) for line in lines[:4]} & {len(line) for line in lines[4:]}) == 0:
        return False
    return len(check(lines).of_kinds(["chuyun", "chongyun", "baijiao"])) < 2


def _size(rows: list[Row]) -> int:
    return sum(len(row.lines) for row in rows)


def _table(text: str, source: str) -> Iterator[Submission]:
    """A spreadsheet with a poem a row, in one cell or a line a cell. Other cells are its title and author."""
    delimiter = max(",\t;", key=lambda mark: (mark == "\t" and mark in text, text.count(mark)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    header: list[str] = []
    found = []
    try:
        for number, cells in enumerate(reader, 1):
            parsed = [mark_headings(rows_of(cell)) for cell in cells]
            names = [cell.strip().lower() for cell in cells]
            if not any(_size(rows) >= 4 for rows in parsed) and any(
                n in _AUTHOR_COLUMNS + _TITLE_COLUMNS for n in names
            ):
                header = names
            elif any(parsed) and (header or sum(map(_size, parsed)) > 1):
                found.append(_table_row(source, number, cells, parsed, header))
    except csv.Error as error:
        raise RefusalError("bad_table", file=source, cause=error) from error
    if not found:
        raise RefusalError("empty")
    yield from found


def _table_row(source: str, number: int, cells: list[str], parsed: list[list[Row]], header: list[str]) -> Submission:
    labels = dict(enumerate(header))
    candidates = [i for i, rows in enumerate(parsed) if rows and labels.get(i) not in _AUTHOR_COLUMNS + _TITLE_COLUMNS]
    fullest = max(candidates, key=lambda i: (_size(parsed[i]) >= 3, len(cells[i])), default=None)
    if fullest is None or _size(parsed[fullest]) >= 3:
        verse = [] if fullest is None else [fullest]
    else:
        runs = groupby(
            candidates, key=lambda i: sum(len(line) for row in parsed[i] for line in row.lines) >= min(WIDTHS) - 1
        )
        verse = max((list(run) for long_enough, run in runs if long_enough), key=len, default=[fullest])
        verse = verse[1:] if len(verse) - 1 in LENGTHS else verse
    found = _submission(source, number, [row for i in verse for row in parsed[i]])
    others = [(labels.get(i), cell.strip()) for i, cell in enumerate(cells) if i not in verse and cell.strip()]
    titles = [cell for label, cell in others if label in _TITLE_COLUMNS or (not header and cell.startswith("《"))]
    authors = [cell for label, cell in others if label in _AUTHOR_COLUMNS or (not header and cell not in titles)]
    title, author = " ".join(titles).strip("《》") or found.verse.title, " ".join(authors) or found.verse.author
    return found._replace(verse=found.verse._replace(title=title, author=author))
