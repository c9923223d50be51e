"""The window's lists. Their items are plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.figures.typeface import kai

Index = QModelIndex | QPersistentModelIndex
VALUE = Qt.ItemDataRole.UserRole
_DETAILS = VALUE + 1
_HEAD, _DETAIL, _MARGIN = 22, 18, 4  # pixels


class List(QListWidget):
    """Its items stand in rows or, if `flowing`, run on like words. While it is empty it shows its `hint`."""

    def __init__(self, name: str, look: str = "", *, flowing: bool = False) -> None:
        super().__init__()
        self._hint = ""
        self.setAccessibleName(name)
        self.setObjectName(look)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setWordWrap(not flowing)
        if flowing:
            self.setFlow(QListWidget.Flow.LeftToRight)
            self.setWrapping(True)

    @property
    def hint(self) -> str:
        return self._hint

    @hint.setter
    def hint(self, text: str) -> None:
        if text != self._hint:
            self._hint = text
            self.viewport().update()

    def add(self, text: str, value: int | str | None = None) -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setData(VALUE, value)
        return item

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setFont(kai(14))
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignHCenter
                painter.drawText(self.viewport().rect().adjusted(8, 12, -8, 0), flags, self._hint)


class CardList(List):
    """Each item is a heading over rows of small print. A note is small print alone, and cannot be chosen."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setItemDelegate(_Card(self))

    def add_card(self, heading: str, details: Sequence[str], value: int) -> None:
        item = self.add(heading, value)
        item.setData(_DETAILS, "\n".join(details))
        item.setSizeHint(QSize(0, _HEAD + _DETAIL * len(details) + 2 * _MARGIN))

    def offer_first(self) -> None:
        """So that Enter takes the first match of a search, even one that was still running."""
        if self.hasFocus() and self.currentRow() < 0:
            self.setCurrentRow(next((row for row in range(self.count()) if self.item(row).data(VALUE) is not None), -1))

    def add_note(self, text: str) -> None:
        item = self.add(text)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setSizeHint(QSize(0, _HEAD + _MARGIN))


def paint_ground(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """The theme's look for a selected or pointed-at item, without its text."""
    option.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, option.widget)


class _Card(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        paint_ground(painter, option)
        box, details = option.rect.adjusted(8, _MARGIN, -4, 0), index.data(_DETAILS)
        quiet = QPalette.ColorRole.PlaceholderText
        rows = [(index.data(), _HEAD, *((13, quiet) if details is None else (16, QPalette.ColorRole.Text)))]
        rows += [(detail, _DETAIL, 13, quiet) for detail in (details or "").splitlines()]
        top = box.top()
        painter.save()
        for text, height, size, role in rows:
            painter.setFont(kai(size))
            painter.setPen(option.palette.color(QPalette.ColorGroup.Active, role))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(QRect(box.left(), top, box.width(), height), flags, shown)
            top += height
        painter.restore()
