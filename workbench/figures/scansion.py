"""A poem's report and cells, worked out once however many views ask for them on one keystroke."""

from functools import lru_cache

from workbench.composing.values import Poem
from workbench.prosody.books import Reading
from workbench.prosody.cells import Cell, cells_of
from workbench.prosody.checker import Place, Report, check

_Pins = tuple[tuple[Place, Reading], ...]


def report_of(poem: Poem) -> Report:
    return _report(poem.lines, poem.settings.book, tuple(poem.pinned.items()))


def cells_in(report: Report) -> list[list[Cell]]:
    return _cells(report.lines, report.book, tuple(report.pins.items()))


@lru_cache(maxsize=16)
def _report(lines: tuple[str, ...], book: str, pins: _Pins) -> Report:
    return check(lines, book, dict(pins))


@lru_cache(maxsize=16)
def _cells(lines: tuple[str, ...], book: str, pins: _Pins) -> list[list[Cell]]:
    return cells_of(_report(lines, book, pins))
