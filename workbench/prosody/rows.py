"""Splits text into rows, and each row into lines."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from workbench.prosody.cleaning import HAN, plain, without_apparatus
from workbench.prosody.metre import LENGTHS, WIDTHS

_LINE_END = regex.compile(r"[,.;:?!。]+")
# These may end a line, but may also mark a pause or an emphasis within one.
_PAUSE = regex.compile(r"(?:[^\P{P}_]|[\s|~`<>])+")
_NUMBERED = regex.compile(r"\s*\(?\d")
_SIGNATURE = regex.compile(r"(?<=[。.?!”」]\s*)(?=(?:——|--)(?:.*《|\s*\S{2,4}\s*$))")
_FIELD = regex.compile(r"\t+|(?<=》)|:")
MARKED_HEADING = regex.compile(
    r"\s*(?:《.*》[^,。]*$|#|—|--|(?:作者|姓名|学生|學生|题目|題目|标题|標題|班级|班級|学号|學號)\s*:"
    r"|[唐宋元明清][代朝]?\s*[·•・]\s*\S{2,4}\s*$)"
)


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


def rows_of(text: str) -> list[Row]:
    rows: list[Row] = []
    for number, row in enumerate(plain(text).splitlines(), 1):
        gap = number - rows[-1].number - 1 if rows else 0
        if rows and _NUMBERED.match(row) and not _NUMBERED.match(rows[-1].text) and rows[-1].lines:
            gap = gap or 1  # the poems are numbered, not their lines
        for part in _SIGNATURE.split(row, maxsplit=1):
            headings, lines = _split_row(part)
            if lines or headings:
                rows.append(Row(number, part, lines, headings, gap))
                gap = 0
    return rows


def _split_row(row: str) -> tuple[list[str], list[str]]:
    bare = without_apparatus(row)
    lines = _lines_in(bare)
    # Fields that lead a whole poem on its own row: `李白《静夜思》床前明月光，…`
    for divider in reversed(list(_FIELD.finditer(row))):
        leading, rest = row[: divider.end()], _lines_in(without_apparatus(row[divider.end() :]))
        if len(rest) in LENGTHS and len(lines) != len(rest) and not _is_poem(lines):
            return [field.strip() for field in _FIELD.split(leading) if field.strip()], rest
    if MARKED_HEADING.match(row) and not (len(lines) > 1 and all(len(line) in WIDTHS for line in lines)):
        return [row.strip()], []
    if not lines and regex.search(f"[{HAN}]", row) and row.strip()[0] in "【〖":
        return [row.strip()], []
    return [], lines


def _is_poem(lines: Sequence[str]) -> bool:
    return len(lines) in LENGTHS and {len(line) for line in lines} in ({5}, {7})


def _lines_in(row: str) -> list[str]:
    clauses = [pieces for clause in _LINE_END.split(row) if (pieces := list(filter(None, _PAUSE.split(clause))))]
    widths = [len(pieces[0]) for pieces in clauses if len(pieces) == 1 and len(pieces[0]) in WIDTHS]
    return [line for pieces in clauses for line in _regroup(pieces, widths or WIDTHS)]


def _regroup(pieces: list[str], widths: Sequence[int]) -> list[str]:
    """Joins pieces that are parts of lines (空 山 不 见 人, 白日/依山尽); never cuts one but an unbroken run."""
    text = "".join(pieces)
    if len(text) in WIDTHS:
        return [text]
    breaks = set(accumulate(map(len, pieces)))
    for width in widths:
        cuts = range(0, len(text) + 1, width)
        whole_couplets = all(len(piece) % (2 * width) == 0 for piece in pieces) and len(text) <= 8 * width
        if cuts[-1] == len(text) and (breaks.issuperset(cuts[1:]) or whole_couplets):
            return [text[start:end] for start, end in pairwise(cuts)]
    return pieces if max(map(len, pieces)) > 3 else [text]
