"""From text as people type or paste it to the lines of a poem."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from workbench.errors import RefusalError
from workbench.prosody.checker import usual_width
from workbench.prosody.cleaning import HAN
from workbench.prosody.headings import mark_headings, title_and_author
from workbench.prosody.metre import BLANK, WIDTHS
from workbench.prosody.rows import Row, rows_of

MAX_TEXT = 5000  # characters, for one poem with its title and notes

_STRAY = regex.compile(rf"[^{HAN}々_]+")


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
