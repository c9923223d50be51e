"""The heatmaps, linked both ways with the poem."""

from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.composing.values import Poem, Working
from workbench.errors import RefusalError
from workbench.figures.brush import Brush
from workbench.figures.palette import Palette
from workbench.figures.panels import LABEL, TITLE, Chart, Label, Panel, fitted, line_panels, poem_panel
from workbench.figures.scene import Spot
from workbench.gui import jobs
from workbench.gui.inspector.focus import Focus
from workbench.gui.services import Services
from workbench.gui.widgets import button, column, exclusive, label, row, tr
from workbench.prosody.checker import Place
from workbench.prosody.explaining import term
from workbench.prosody.metre import BLANK


class ChartView(QWidget):
    pointed = Signal(object)  # what `Chart.cell_at` gives

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._palette, self._picture = palette, QPixmap()
        self._marked: Place | None = None
        self.setMouseTracking(True)

    def show_chart(self, chart: Chart | None, picture: bytes = b"") -> None:
        self.chart, self._picture = chart, QPixmap()
        if chart:
            self._picture.loadFromData(picture)
        self.setFixedSize(*(chart.size if chart else (1, 1)))
        self.update()

    def mark(self, place: Place | None) -> None:
        self._marked = place
        self.update()

    @property
    def marked_boxes(self) -> list[QRectF]:
        """The marked character's column in each panel."""
        if (chart := self.chart) is None:
            return []
        return [
            QRectF(chart.left_of(index) + at * chart.cell, TITLE, chart.cell, LABEL + len(weights) * chart.cell)
            for index, panel in enumerate(chart.panels)
            for at, (written, weights) in enumerate(zip(panel.written, panel.weights, strict=True))
            if written.place == self._marked
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            with QPainter(self) as painter:
                painter.drawPixmap(self.rect(), self._picture)
                for box in self.marked_boxes:
                    Brush(painter, self._palette).outline(box, self._palette.accent, 1.2, 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self.chart and self.chart.cell_at(event.position().x(), event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)


class AttentionPanel(QWidget):
    warmed = Signal(object)  # weights by Spot, to show in the poem
    export_wanted = Signal(object)  # the Chart

    def __init__(self, services: Services, palette: Palette) -> None:
        super().__init__()
        self._services, self._palette = services, palette
        self._focus: Focus | None = None
        self._observed: Poem | None = None
        self._asked: object = None
        self._wanted: Chart | None = None
        self.scope, scope_row = exclusive(self, [tr("this_line"), tr("whole_poem")], "flat")
        self.view, self.readout, self._scroll = ChartView(palette), label(look="quiet"), QScrollArea()
        self.export = button(tr("export"), lambda: self.export_wanted.emit(self.view.chart), "flat")
        self._scroll.setWidget(self.view)
        self._scroll.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.readout.setFixedHeight(64)
        self.readout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.readout.setIndent(6)
        self.setLayout(column(row(scope_row, None, self.export, margin=4), (self._scroll, 1), self.readout, spacing=2))
        self._resized = QTimer(self, singleShot=True, interval=100)
        self._resized.timeout.connect(self._draw)
        self.scope.idToggled.connect(self._draw)
        self.view.pointed.connect(self._read_cell)
        services.composer.refused.connect(self._show_refusal)

    def show_focus(self, focus: Focus) -> None:
        self._focus = focus
        self._draw()
        self.view.mark(focus.place)
        self._follow_cursor()
        self._read_out((focus.place, "main"))

    def point_at(self, spot: Spot | None) -> None:
        """Lights in the poem what the character under the pointer attended to."""
        focus = self._focus
        if focus is None:
            return
        self.view.mark(spot[0] if spot else focus.place)
        seen = self._read_out(spot or (focus.place, "main"))
        self.warmed.emit({(cell.place, cell.row_name): weight for cell, weight in seen} if spot else {})

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def _working(self, line: int) -> Working | None:
        """The model's own record if the line is still as it wrote it; else its reading of the line, once asked for."""
        assert self._focus is not None
        poem = self._focus.poem
        if (own := poem.current_working(line)) or BLANK in poem.lines[line] or not line:
            return own
        if self._observed and self._observed.lines[: line + 1] == poem.lines[: line + 1]:
            return self._observed.current_working(line)
        if self._asked != poem.lines:
            self._asked = poem.lines
            self._services.composer.submit("observe", partial(self._services.engine.observe, poem), self._take_observed)
        return None

    def _take_observed(self, poem: Poem) -> None:
        self._observed, self._asked = poem, None
        if self._focus:
            self.show_focus(self._focus)

    def _show_refusal(self, channel: str, refusal: RefusalError) -> None:
        if channel == "observe":
            self.readout.setText(str(refusal))

    def _draw(self) -> None:
        if (focus := self._focus) is None:
            return
        # A first line that the poet gave has nothing to look at, so it is shown being looked at by the second.
        shown = focus.place[0] or (0 if focus.poem.current_working(0) else 1)
        rows = range(len(focus.poem.lines)) if self.scope.checkedId() else [shown]
        workings = [working for line in rows if (working := self._working(line))]
        panels: tuple[Panel, ...] = ()
        if workings:
            panels = (
                poem_panel(workings, focus.script) if self.scope.checkedId() else line_panels(workings[0], focus.script)
            )
        elif self._services.composer.is_busy("observe"):
            return  # the last picture stays until the next is known, rather than blinking at each keystroke
        chart = fitted(panels, _caption(workings), self._scroll.width() - 8, self._scroll.height()) if panels else None
        self.export.setEnabled(chart is not None)
        if chart != self._wanted:
            self._wanted = chart
            self._services.painter.cancel("chart")
            if chart:
                call = partial(jobs.render_chart, chart, self._palette, "png", self.devicePixelRatioF())
                self._services.painter.submit("chart", call, partial(self._show_chart, chart))
            else:
                self.view.show_chart(None)

    def _show_chart(self, chart: Chart, picture: bytes) -> None:
        self.view.show_chart(chart, picture)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        """A whole 律诗 is wider than the panel."""
        if self.scope.checkedId() and (boxes := self.view.marked_boxes):
            self._scroll.ensureVisible(int(boxes[0].center().x()), self._scroll.verticalScrollBar().value(), 60, 0)

    def _read_out(self, spot: Spot) -> list[tuple[Label, float]]:
        (line, place), row_name = spot
        working = self._working(line) if self._focus and line < len(self._focus.poem.lines) else None
        seen, sentences = [], []
        for panel in line_panels(working, self._focus.script) if working and self._focus else ():
            if panel.written[place].row_name == row_name:
                weights = list(zip(panel.seen, panel.weights[place], strict=True))
                strongest = "  ".join(f"{c.character} {w:.3f}" for c, w in sorted(weights, key=lambda p: -p[1])[:3])
                sentences.append(f"{panel.written[place].character}  {panel.title}:  {strongest}")
                seen += weights
        self.readout.setText("\n".join(sentences) or tr("attention_hint"))
        return seen

    def _read_cell(self, found: tuple[Label, Label, float] | None) -> None:
        if found is None:
            return self.point_at(None)
        written, seen, weight = found
        self.view.mark(written.place)
        places = {"line": written.place[0] + 1, "seen_line": seen.place[0] + 1}
        self.readout.setText(tr("weight", written=written.character, seen=seen.character, weight=weight, **places))
        return self.warmed.emit({(cell.place, cell.row_name): 1.0 for cell in (written, seen)})


def _caption(workings: list[Working]) -> str:
    if any(working.origin == "observed" for working in workings):
        return term("observed")
    settings = workings[0].settings
    return tr("chart_caption", method=term(settings.method), seed=settings.seed)
