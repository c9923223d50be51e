"""The findings under a poem, and the key to its marks."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.figures.brush import Brush
from workbench.figures.palette import Palette
from workbench.gui.widgets import add_item, column, listing, tr
from workbench.prosody.explaining import Explanation


class Findings(QWidget):
    chosen = Signal(object)  # the cells to light
    activated = Signal(object)  # the cell to go to

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._colours = {
            "fault": palette.fault,
            "doubt": palette.ink,
            "licence": palette.lawful,
            "caution": palette.quiet,
        }
        self._notes: Sequence[Explanation] = ()
        self.list = listing()
        self.list.setAccessibleName(tr("findings"))
        self.list.currentRowChanged.connect(self._announce)
        self.list.itemClicked.connect(lambda: self._announce(self.list.currentRow()))
        self.list.itemActivated.connect(lambda: self.activated.emit(self._notes[self.list.currentRow()].cells[0]))
        self.setLayout(column(self.list))

    def show_notes(self, notes: Sequence[Explanation], *, bare: bool = False) -> None:
        if notes != self._notes:
            self._notes = notes
            self.list.clear()
            for note in notes:
                add_item(self.list, note.text if bare else f"{note.symbol} {note.text}").setForeground(
                    QColor(self._colours[note.weight])
                )

    def _announce(self, index: int) -> None:
        self.chosen.emit(self._notes[index].cells if 0 <= index < len(self._notes) else ())


class Legend(QWidget):
    def __init__(self, palette: Palette, size: int = 13) -> None:
        super().__init__()
        self._palette, self._size = palette, size
        self.setFixedHeight(round(size * 1.6))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            Brush(painter, self._palette).legend(QRectF(self.rect()), self._size)
