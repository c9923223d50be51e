"""The heatmaps' numbers, labels and layout, which the window needs without matplotlib."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.composing.values import Matrix, Working
from workbench.corpus.scripts import in_script
from workbench.files import spreadsheet
from workbench.prosody.checker import Place, check
from workbench.prosody.explaining import boxed, term
from workbench.prosody.metre import BLANK

LABEL, TITLE, FOOT, GAP = 20, 36, 48, 6  # pixels
_CAPTION = 370  # the room that it needs, under however few panels
_LEAST_CELL = 13  # its label can still be read


class Label(NamedTuple):
    character: str
    tone: str
    place: Place
    row_name: str  # `main` or `draft`


class Panel(NamedTuple):
    """Written characters run along the top, and what they looked at down the side."""

    title: str
    written: tuple[Label, ...]
    seen: tuple[Label, ...]
    weights: Matrix  # a row for each written character; short where later cells were not yet there to see


class Chart(NamedTuple):
    panels: tuple[Panel, ...]
    caption: str
    cell: int  # pixels

    def left_of(self, index: int) -> int:
        margin = (self.size[0] - self._width_of(self.panels)) // 2
        return margin + self._width_of(self.panels[:index]) + LABEL

    @property
    def size(self) -> tuple[int, int]:
        rows = max(len(panel.seen) for panel in self.panels)
        return max(_CAPTION, self._width_of(self.panels)), TITLE + LABEL + rows * self.cell + FOOT

    def _width_of(self, panels: Sequence[Panel]) -> int:
        return sum(len(panel.written) * self.cell + LABEL + GAP for panel in panels)

    def cell_at(self, x: float, y: float) -> tuple[Label, Label, float] | None:
        """The written character, the one it looked at, and the weight."""
        for index, panel in enumerate(self.panels):
            column, row = int((x - self.left_of(index)) // self.cell), int((y - TITLE - LABEL) // self.cell)
            if 0 <= column < len(panel.written) and 0 <= row < len(panel.weights[column]):
                return panel.written[column], panel.seen[row], panel.weights[column][row]
        return None


def line_panels(working: Working, script: str = "typed") -> tuple[Panel, ...]:
    *context, draft = _labels(working, working.draft, "draft" if working.origin != "observed" else "main", script)
    text = _labels(working, working.text, "main", script)[-1]
    earlier = tuple(label for line in context for label in line)
    axes = {"draft_context": (draft, earlier), "polish_context": (text, earlier), "polish_draft": (text, draft)}
    return tuple(Panel(term(name), *axes[name], matrix) for name, matrix in working.attention.items() if axes[name][1])


def poem_panel(workings: Sequence[Working], script: str = "typed") -> tuple[Panel, ...]:
    """The polisher's attention to earlier lines, for every line at once."""
    parts = [line_panels(working, script)[1] for working in workings if working.context]
    if not parts:
        return ()
    written = tuple(label for part in parts for label in part.written)
    return (Panel(term("whole_poem"), written, parts[-1].seen, tuple(row for part in parts for row in part.weights)),)


def fitted(panels: tuple[Panel, ...], caption: str, width: int, height: int | None = None) -> Chart:
    """As large as fits, but never too small to read. A chart that must scroll down anyway is fitted to the width."""
    columns, rows = sum(len(panel.written) for panel in panels), max(len(panel.seen) for panel in panels)
    cell = max(15, min(28, (width - len(panels) * (LABEL + GAP)) // columns))
    if height and (fitting := (height - TITLE - LABEL - FOOT) // rows) >= _LEAST_CELL:
        cell = min(cell, fitting)
    return Chart(panels, caption, cell)


def chart_csv(chart: Chart) -> bytes:
    header = ("figure", "line", "column", "character", "seen_line", "seen_column", "seen_character", "weight")
    rows = [
        (panel.title, *_located(written), *_located(seen), weight)
        for panel in chart.panels
        for written, weights in zip(panel.written, panel.weights, strict=True)
        for seen, weight in zip(panel.seen, weights, strict=False)
    ]
    return spreadsheet([header, *rows])


def _located(label: Label) -> tuple[int, int, str]:
    return label.place[0] + 1, label.place[1] + 1, label.character


@lru_cache(maxsize=64)  # every move of the cursor or the pointer asks for them again
def _labels(working: Working, line: str, row_name: str, script: str) -> list[tuple[Label, ...]]:
    lines, last = (*working.context, line), len(working.context)
    padded = (*lines, *[BLANK * len(line)] * (-len(lines) % 4))
    tones = check(padded, working.settings.book).tones
    return [
        tuple(
            Label(character, tones[row][column], (row, column), row_name if row == last else "main")
            for column, character in enumerate(boxed(in_script(text, script)))
        )
        for row, text in enumerate(lines)
    ]
