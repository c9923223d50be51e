"""From text as people type or paste it to the lines of a poem."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from workbench.errors import RefusalError
from workbench.prosody.checker import usual_width
from workbench.prosody.cleaning import HAN, plain, without_apparatus
from workbench.prosody.metre import BLANK, LENGTHS, WIDTHS

MAX_TEXT = 5000  # characters, for one poem with its title and notes

_LINE_END = regex.compile(r"[,.;:?!。]+")
# These may end a line, but may also mark a pause or an emphasis within one.
_PAUSE = regex.compile(r"(?:[^\P{P}_]|[\s|~`<>])+")
_STRAY = regex.compile(rf"[^{HAN}々_]+")
_FIELD = regex.compile(r"\t+|(?<=》)|:")
_MARKED_HEADING = regex.compile(
    r"\s*(?:《.*》[^,。]*$|#|—|--|(?:作者|姓名|学生|學生|题目|題目|标题|標題|班级|班級|学号|學號)\s*:"
    r"|[唐宋元明清][代朝]?\s*[·•・]\s*\S{2,4}\s*$)"
)
_LABEL = regex.compile(r"^(?:作者|姓名|学生|學生|题目|題目|标题|標題)\s*:|^[#—\-\s]+")
_TITLE = regex.compile(r"《(.*?)》")


class Row(NamedTuple):
    """One non-empty row of text."""

    number: int  # from 1
    text: str
    lines: list[str]
    headings: list[str]  # a title or name that leads the row, or that is all of it
    gap: int  # blank rows before it

    @property
    def punctuated(self) -> bool:
        return bool(_LINE_END.search(self.text))

    @property
    def shaped(self) -> bool:
        return bool(self.lines) and all(len(line) in WIDTHS for line in self.lines)


class Verse(NamedTuple):
    lines: tuple[str, ...]
    title: str = ""
    author: str = ""


def read_verse(text: str, *, blanks: bool = False) -> Verse:
    """One poem or part of one. With `blanks`, `_` stands for a cell that is still to be written."""
    if len(text) > MAX_TEXT:
        raise RefusalError("text_too_long", count=len(text), limit=MAX_TEXT)
    return verse_of(mark_headings(rows_of(text)), blanks=blanks)


def loose_lines(text: str) -> list[str]:
    """The lines as far as they can be made out, for colouring text that is still being typed."""
    rows = mark_headings(rows_of(text[:MAX_TEXT]))
    return [_STRAY.sub("", line) for row in rows for line in row.lines]


def rows_of(text: str) -> list[Row]:
    rows: list[Row] = []
    for number, row in enumerate(plain(text).splitlines(), 1):
        gap = number - rows[-1].number - 1 if rows else 0
        headings, lines = _split_row(row)
        if lines or headings:
            rows.append(Row(number, row, lines, headings, gap))
    return rows


def _split_row(row: str) -> tuple[list[str], list[str]]:
    bare = without_apparatus(row)
    lines = _lines_in(bare)
    # Fields that lead a whole poem on its own row: `李白《静夜思》床前明月光，…`
    for divider in reversed(list(_FIELD.finditer(row))):
        leading, rest = row[: divider.end()], _lines_in(without_apparatus(row[divider.end() :]))
        if len(rest) in LENGTHS and len(lines) != len(rest) and not _is_poem(lines):
            return [field.strip() for field in _FIELD.split(leading) if field.strip()], rest
    if _MARKED_HEADING.match(row) and not (len(lines) > 1 and all(len(line) in WIDTHS for line in lines)):
        return [row.strip()], []
    if not lines and regex.search(f"[{HAN}]", row) and row.strip()[0] in "【〖":
        return [row.strip()], []
    return [], lines


def _is_poem(lines: Sequence[str]) -> bool:
    return len(lines) in LENGTHS and {len(line) for line in lines} in ({5}, {7})


def _lines_in(row: str) -> list[str]:
    lines = []
    for clause in filter(None, _LINE_END.split(row)):
        if pieces := [piece for piece in _PAUSE.split(clause) if piece]:
            lines += _regroup(pieces)
    return lines


def _regroup(pieces: list[str]) -> list[str]:
    """Joins pieces that are parts of lines (空 山 不 见 人, 白日/依山尽); never cuts one but an unbroken run."""
    text = "".join(pieces)
    if len(text) in WIDTHS:
        return [text]
    breaks = set(accumulate(map(len, pieces)))
    for width in WIDTHS:
        cuts = range(0, len(text) + 1, width)
        whole_couplets = all(len(piece) % (2 * width) == 0 for piece in pieces) and len(text) <= 8 * width
        if cuts[-1] == len(text) and (breaks.issuperset(cuts[1:]) or whole_couplets):
            return [text[start:end] for start, end in pairwise(cuts)]
    return pieces if max(map(len, pieces)) > 3 else [text]


def mark_headings(rows: list[Row]) -> list[Row]:
    """Finds the unmarked titles and names: odd rows that stand where no poem is unfinished, and before a whole one.

    Any other odd row stays a line, so that a mistyped line is reported and never dropped.
    """
    marked, start, written = list(rows), 0, 0
    while start < len(rows):
        if rows[start].headings or rows[start].gap:
            written = 0 if rows[start].headings or written in LENGTHS else written
        count = _heading_count(rows, start, written) if written in (0, *LENGTHS) and rows[start].lines else 0
        for index in range(start, start + count):
            if rows[index].lines:
                marked[index] = rows[index]._replace(lines=[], headings=[rows[index].text.strip()])
        written = 0 if count else written + len(rows[start].lines)
        start += count or 1
    return marked


def _heading_count(rows: list[Row], start: int, written: int) -> int:
    for count in (1, 2, 3, 4):
        if start + count > len(rows) or _is_verse_row(last := rows[start + count - 1]):
            break
        body = _body(rows, start + count)
        lines = [line for row in body for line in row.lines]
        width = usual_width(lines)
        if not body or body[0].headings or width is None or not (body[0].shaped or _is_verse_row(body[0])):
            continue
        alike = all(len(line) == width for line in last.lines) and last.punctuated == body[0].punctuated
        stands_apart = body[0].gap > last.gap and count == 1 and len(lines) in LENGTHS
        if last.lines and alike and not stands_apart:
            continue
        far_off = not written and all(_clearly_no_line(row) for row in rows[start : start + count])
        if len(lines) in LENGTHS or (far_off and len(lines) not in (3, 7)):
            return count
    signature = written and start == len(rows) - 1 and _clearly_no_line(rows[start])
    return int(signature)


def _is_verse_row(row: Row) -> bool:
    return sum(len(line) in WIDTHS for line in row.lines) > 1 or (row.shaped and row.punctuated)


def _clearly_no_line(row: Row) -> bool:
    return not row.punctuated and sum(map(len, row.lines)) <= 3


def _body(rows: list[Row], start: int) -> list[Row]:
    """The rows from `start` that make one poem."""
    body: list[Row] = []
    written = 0
    for row in rows[start : start + 16]:
        changes_style = body and row.punctuated != body[0].punctuated
        if row.headings or (written in LENGTHS and (row.gap or changes_style or not row.shaped)) or written >= 8:
            break
        body.append(row)
        written += len(row.lines)
    return body


def verse_of(rows: Sequence[Row], *, blanks: bool = False) -> Verse:
    """The poem in these rows, or a refusal that names the line and the cause."""
    lines = [line for row in rows for line in row.lines]
    if not lines:
        raise RefusalError("empty")
    for number, line in enumerate(lines, 1):
        if stray := _STRAY.search(line) or (not blanks and regex.search(f"{BLANK}+", line)):
            raise RefusalError("not_chinese", line=number, text=stray[0][:20])
        if line[0] == "々":
            raise RefusalError("nothing_to_repeat", line=number)
        lines[number - 1] = regex.sub("(.)(々+)", lambda found: found[1] * len(found[0]), line)
    width = usual_width(lines)
    for number, line in enumerate(lines, 1):
        if len(line) != width:
            alone = width is None or (Counter(map(len, lines))[width] < 2 and len(line) not in WIDTHS)
            reason = "line_length" if alone else "uneven_line"
            raise RefusalError(reason, line=number, count=len(line), width=width, text=line[:20])
    return Verse(tuple(lines), *title_and_author(rows))


def title_and_author(rows: Sequence[Row]) -> tuple[str, str]:
    """A title is in 《》 or is labelled so; failing that it is the first heading that is not marked as a name."""
    titles, names, unmarked = [], [], []
    for heading in (heading for row in rows for heading in row.headings):
        if quoted := _TITLE.search(heading):
            titles.append(quoted[1])
            names.append(_LABEL.sub("", _TITLE.sub(" ", heading)))
        elif heading.startswith(("题", "題", "标", "標", "#")) and _LABEL.match(heading):
            titles.append(_LABEL.sub("", heading))
        elif _MARKED_HEADING.match(heading):
            names.append(_LABEL.sub("", heading))
        else:
            unmarked.append(heading.strip("【】〖〗"))
    if not titles and unmarked:
        titles.append(unmarked.pop(0))
    return " ".join(" ".join(titles).split()), " ".join(" ".join(names + unmarked).split())
