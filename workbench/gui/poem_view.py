"""The poem grid: it shows a scene, keeps a cursor and a selection, and takes Chinese input."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.figures.brush import Brush
from workbench.figures.geometry import Geometry
from workbench.figures.palette import Palette
from workbench.figures.poem_painter import Emphasis, paint_scene
from workbench.figures.scene import Scene, Spot
from workbench.figures.screen import BandPictures
from workbench.figures.typeface import kai
from workbench.prosody.checker import Place

Key = Qt.Key


class PoemView(QWidget):
    typed = Signal(str)
    erased = Signal(bool)  # backwards
    moved = Signal()
    clicked = Signal()
    activated = Signal()  # Enter, or a double click
    pointed = Signal(object)  # a Spot, or None

    def __init__(self, palette: Palette, largest: float = 56, *, editable: bool = False) -> None:
        super().__init__()
        self.colours, self.largest, self.editable = palette, largest, editable
        self.scene, self.shows_cursor = Scene(()), True
        self.place: Place = (0, 0)
        self.lit: Collection[Place] = ()
        self.heat: Mapping[Spot, float] = {}
        self._anchor: Place = (0, 0)
        self._preedit = ""
        self._pictures = BandPictures()
        self._under_pointer: Spot | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, editable)
        self.setMinimumSize(200, 110)

    @property
    def places(self) -> list[Place]:
        return [(row, column) for row, band in enumerate(self.scene.bands) for column in range(len(band.glyphs))]

    @property
    def selection(self) -> list[Place]:
        """In reading order; with nothing selected, the cursor's cell."""
        first, last = sorted((self._anchor, self.place))
        return [place for place in self.places if first <= place <= last]

    @property
    def layout_of_cells(self) -> Geometry:
        return Geometry(self.scene, QRectF(self.rect()), self.largest)

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        if not {self.place, self._anchor} <= set(self.places):
            self.reset_cursor()
        self.setAccessibleDescription("，".join("".join(glyph.text for glyph in band.glyphs) for band in scene.bands))
        self.update()

    def light(self, cells: Collection[Place]) -> None:
        self.lit = cells
        self.update()

    def warm(self, heat: Mapping[Spot, float]) -> None:
        if heat != self.heat:
            self.heat = heat
            self.update()

    def move_to(self, place: Place, *, extend: bool = False) -> None:
        self.place, self._anchor = place, self._anchor if extend else place
        self.update()
        self.updateMicroFocus()
        self.moved.emit()

    def reset_cursor(self) -> None:
        self.place = self._anchor = (0, 0)

    def stepped(self, cells: int) -> Place:
        places = self.places
        return places[max(0, min(len(places) - 1, places.index(self.place) + cells))]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.places:
            return
        with QPainter(self) as painter:
            brush, geometry, selection = Brush(painter, self.colours), self.layout_of_cells, self.selection
            cursor = self.place if self.hasFocus() and self.shows_cursor else None
            emphasis = Emphasis(cursor, selection if len(selection) > 1 else (), self.lit, self.heat)
            paint_scene(brush, self.scene, geometry, emphasis, self._pictures.paint)
            if cursor is None and self.editable and self.place != (0, 0):
                brush.outline(geometry.square(self.place), self.colours.quiet, 1, geometry.unit * 0.14, dashed=True)
            if self._preedit:
                painter.setFont(kai(18))
                box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(self._preedit) + 14, 26)
                box.moveBottomLeft(geometry.square(self.place).bottomLeft())
                brush.fill(box, self.colours.ink, 4)
                brush.text(box, self._preedit, 18, self.colours.paper)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.places:
            return super().keyPressEvent(event)
        key, (row, column) = Key(event.key()), self.place
        width = len(self.scene.bands[row].glyphs)
        steps = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_Home: -column, Key.Key_End: width - 1 - column}
        steps |= {Key.Key_Up: -width * (row > 0), Key.Key_Down: width * (row < len(self.scene.bands) - 1)}
        if key in steps:
            self.move_to(self.stepped(steps[key]), extend=Qt.KeyboardModifier.ShiftModifier in event.modifiers())
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.move_to(self.places[0])
            self.move_to(self.places[-1], extend=True)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.activated.emit()
        elif self.editable and key in (Key.Key_Backspace, Key.Key_Delete):
            self.erased.emit(key == Key.Key_Backspace)
        elif self.editable and event.text().isprintable() and event.text():
            if Qt.KeyboardModifier.ControlModifier not in event.modifiers():
                self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
        return None

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._preedit = event.preeditString()
        if event.commitString():
            self.typed.emit(event.commitString())
        self.update()

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        if query == Qt.InputMethodQuery.ImCursorRectangle:
            return self.layout_of_cells.square(self.place).toRect() if self.places else QRect()
        return super().inputMethodQuery(query)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if hit := self.layout_of_cells.cell_at(event.position()):
            if event.button() == Qt.MouseButton.LeftButton or hit[0] not in self.selection:
                self.move_to(hit[0], extend=Qt.KeyboardModifier.ShiftModifier in event.modifiers())
            self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.layout_of_cells.cell_at(event.position()):
            self.activated.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.layout_of_cells.cell_at(event.position())
        if hit and Qt.MouseButton.LeftButton in event.buttons() and hit[0] != self.place:
            self.move_to(hit[0], extend=True)
        self._point_at(hit)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.update()
        self.moved.emit()

    def _point_at(self, hit: Spot | None) -> None:
        if hit != self._under_pointer:
            self._under_pointer = hit
            self.pointed.emit(hit)
