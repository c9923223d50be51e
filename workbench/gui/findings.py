"""The findings under a poem, and the key to its marks."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.figures.brush import Brush
from workbench.figures.palette import Palette
from workbench.gui.lists import VALUE, Index, List, paint_ground
from workbench.gui.widgets import tr
from workbench.prosody.explaining import Explanation

_WRAP, _INDENT, _PADDING = Qt.TextFlag.TextWordWrap, 26, 4


class Findings(List):
    chosen = Signal(object)  # the cells to light
    entered_at = Signal(object)  # the cell to go to

    def __init__(self, palette: Palette) -> None:
        super().__init__(tr("findings"))
        self._colours = {
            "fault": palette.fault,
            "doubt": palette.ink,
            "licence": palette.lawful,
            "caution": palette.quiet,
        }
        self._notes: Sequence[Explanation] = ()
        self.setItemDelegate(_Sentence(self))
        self.currentRowChanged.connect(self._announce)
        self.itemClicked.connect(lambda: self._announce(self.currentRow()))
        self.itemActivated.connect(self._enter)

    def show_notes(self, notes: Sequence[Explanation], hint: str = "", *, bare: bool = False) -> None:
        self.hint = hint
        if notes != self._notes:
            chosen = self._notes[self.currentRow()] if self.selectedItems() else None
            with QSignalBlocker(self):  # a note that arrives late must not put out the chosen one's cells
                self._notes = notes
                self.clear()
                for note in notes:
                    item = self.add(note.text, "" if bare else note.symbol)
                    item.setForeground(QColor(self._colours[note.weight]))
                self.setCurrentRow(notes.index(chosen) if chosen in notes else -1)
            if self.currentRow() < 0:
                self._announce(-1)

    def visit_next(self) -> None:
        """Takes the cursor to the next finding, and lights its cells."""
        if self._notes:
            self.setCurrentRow((self.currentRow() + 1) % len(self._notes))
            self._enter()

    def _enter(self) -> None:
        self.entered_at.emit(self._notes[self.currentRow()].cells[0])
        self._announce(self.currentRow())

    def _announce(self, index: int) -> None:
        self.chosen.emit(self._notes[index].cells if 0 <= index < len(self._notes) else ())


class _Sentence(QStyledItemDelegate):
    """Wraps beside its symbol. Qt's own wrapping forgets the padding, and so can lose a sentence's last word."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._findings = findings

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._findings.viewport().width() - _INDENT - _PADDING, 0)
        return QSize(0, option.fontMetrics.boundingRect(room, _WRAP, index.data()).height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        paint_ground(painter, option)
        box = option.rect.adjusted(0, _PADDING, -_PADDING, 0)
        painter.save()
        painter.setPen(index.data(Qt.ItemDataRole.ForegroundRole).color())
        painter.drawText(QRect(box.topLeft(), QSize(_INDENT, 20)), Qt.AlignmentFlag.AlignHCenter, index.data(VALUE))
        painter.drawText(box.adjusted(_INDENT, 0, 0, 0), _WRAP, index.data())
        painter.restore()


class Legend(QWidget):
    def __init__(self, palette: Palette, size: int = 13) -> None:
        super().__init__()
        self._palette, self._size = palette, size
        self.setFixedHeight(round(size * 1.6))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            Brush(painter, self._palette).legend(QRectF(self.rect()), self._size)
