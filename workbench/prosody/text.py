"""From text as people type or paste it to the lines of a poem."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from workbench.errors import RefusalError
from workbench.prosody.checker import usual_width
from workbench.prosody.cleaning import HAN, is_han
from workbench.prosody.credits import title_and_author
from workbench.prosody.headings import mark_headings
from workbench.prosody.metre import BLANK, WIDTHS
from workbench.prosody.rows import MAX_TEXT, Row, rows_of

_STRAY = regex.compile(rf"[^{HAN}々〻_]+")
_REPEAT = regex.compile("(.)[々〻]+")


class Verse(NamedTuple):
    lines: tuple[str, ...]
    title: str = ""
    author: str = ""


def read_verse(text: str, *, blanks: bool = False) -> Verse:
    """One poem or part of one. With `blanks`, `_` stands for a cell that is still to be written."""
    _require_short(len(text))
    return verse_of(mark_headings(rows_of(text)), blanks=blanks)


def loose_lines(text: str) -> list[str]:
    """The lines as far as they can be made out, for colouring text that is still being typed."""
    rows = mark_headings(rows_of(text[:MAX_TEXT]))
    return [_STRAY.sub("", line) for row in rows for line in row.lines]


def verse_of(rows: Sequence[Row], *, blanks: bool = False) -> Verse:
    """The poem in these rows, or a refusal that names the line and the cause."""
    _require_short(sum(len(row.text) for row in rows))
    lines = [line for row in rows for line in row.lines]
    if not lines:
        raise RefusalError("no_poem" if rows else "empty")
    if not is_han("".join(lines)):
        lines = [_spelled_out(number, line, blanks) for number, line in enumerate(lines, 1)]
    width = usual_width(lines)
    for number, line in enumerate(lines, 1):
        if len(line) != width:
            alone = width is None or (Counter(map(len, lines))[width] < 2 and len(line) not in WIDTHS)
            reason = "line_length" if alone else "uneven_line"
            raise RefusalError(reason, line=number, count=len(line), width=width, text=line[:20])
    return Verse(tuple(lines), *credits_of(rows))


def credits_of(rows: Sequence[Row]) -> tuple[str, str]:
    end = next((index + 1 for index, row in enumerate(rows) if row.lines), len(rows))
    above, below = ([heading for row in part for heading in row.headings] for part in (rows[:end], rows[end:]))
    return title_and_author(above, below)


def _require_short(count: int) -> None:
    if count > MAX_TEXT:
        raise RefusalError("text_too_long", count=count, limit=MAX_TEXT)


def _spelled_out(number: int, line: str, blanks: bool) -> str:
    if stray := _STRAY.search(line) or (not blanks and regex.search(f"{BLANK}+", line)):
        # What has no glyph is named by its code point.
        shown = "".join(c if c.isprintable() else f"[U+{ord(c):04X}]" for c in stray[0][:20])
        raise RefusalError("not_chinese", line=number, text=shown)
    if line[0] in "々〻":
        raise RefusalError("nothing_to_repeat", line=number)
    return _REPEAT.sub(lambda found: found[1] * len(found[0]), line)
