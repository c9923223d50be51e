"""Marks a whole class at once."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTableView, QWidget

from workbench.figures.palette import Palette
from workbench.figures.sheets import marked_scene, marked_sheets
from workbench.gui.exporting import Exporter
from workbench.gui.findings import Findings, Legend
from workbench.gui.marks import MarksTable, Row, export_rows, mark_rows, verdict_name
from workbench.gui.poem_view import PoemView
from workbench.gui.services import Services
from workbench.gui.widgets import (
    ask_what_to_open,
    book_combo,
    button,
    column,
    holder,
    label,
    named,
    row,
    tick_box,
    tr,
)
from workbench.language import say
from workbench.prosody.explaining import Explanation, explanations, summary
from workbench.teaching.marking import Marked, marks_csv

_WIDTHS = (46, 76, 134, 136, 40)  # the last column takes what is left


class MarkingPage(QWidget):
    poem_chosen = Signal(object, str)  # a Verse, and the rhyme book
    said = Signal(str, bool)

    def __init__(self, services: Services, exporter: Exporter, palette: Palette) -> None:
        super().__init__()
        named(self, "page")
        self.setAcceptDrops(True)
        self._services, self._exporter = services, exporter
        self.source: list[Path] | str = []
        self.book, self.vertical = book_combo(), tick_box(tr("vertical"))
        self.open = button(tr("open_files"), lambda: self.mark(ask_what_to_open(self, "*.txt *.csv *.tsv *.md")))
        self.open.setObjectName("primary")
        self.paste = button(tr("paste_poems"), self._paste)
        self.csv = button(tr("export_csv"), partial(self._export, "csv", marks_csv))
        self.pdf, self.edit = button(tr("export_pdf"), self._print), button(tr("open_on_desk"), self._choose)
        self.totals, self.summary = label(), label(look="quiet", centred=True)
        self.heading = label(look="large", centred=True)
        self.marks, self.table = MarksTable(palette), QTableView(showGrid=False, wordWrap=False)
        self.view, self.findings = PoemView(palette, largest=44), Findings(palette)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._lay_out(palette)
        self._dress_table()
        self.book.currentIndexChanged.connect(lambda: self.mark(self.source))
        self.findings.chosen.connect(self.view.light)
        self.table.activated.connect(self._choose)
        self.table.selectionModel().currentRowChanged.connect(self._show_one)
        self.marks.modelReset.connect(lambda: self.table.selectRow(0))
        for control in (self.csv, self.pdf):
            control.setEnabled(False)

    def enter(self) -> None:
        (self.table if self.marks.rows else self.open).setFocus()

    def mark(self, source: list[Path] | str) -> None:
        if source:
            self.source = source
            self.said.emit(tr("marking"), False)
            self._services.painter.submit("marking", partial(mark_rows, source, self.book.currentData()), self._show)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.mark(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()] or event.mimeData().text()
        )

    def _lay_out(self, palette: Palette) -> None:
        hints = label(tr("marking_title"), "large", centred=True), label(tr("marking_hint"), "quiet", centred=True)
        samples = (label(tr(f"marking_{kind}_sample"), "sample", wrap=False) for kind in ("text", "table"))
        detail = column(
            self.heading, self.summary, (self.view, 3), (self.findings, 1), row((Legend(palette), 1), self.edit)
        )
        self._body = QStackedWidget()
        self._body.addWidget(holder(column(None, *hints, row(None, *samples, None, spacing=16), None, spacing=14)))
        self._body.addWidget(holder(row((column(self.totals, self.table), 1), (detail, 1), spacing=12)))
        top = row(self.open, self.paste, self.book, None, self.csv, self.pdf, self.vertical)
        self.centre = column(top, (self._body, 1), margin=16, spacing=2)
        self.setLayout(self.centre)

    def _dress_table(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setModel(self.marks)
        table.setAccessibleName(tr("room_marking"))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a place ends in its row
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        for index, width in enumerate(_WIDTHS):
            table.setColumnWidth(index, width)

    def _paste(self) -> None:
        if text := QGuiApplication.clipboard().text().strip():
            self.mark(text)
        else:
            self.said.emit(tr("nothing_to_paste"), True)

    def _show(self, rows: list[Row]) -> None:
        self.said.emit("", False)
        self.marks.show_rows(rows)
        header = self.table.horizontalHeader()
        self.marks.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.table.setColumnHidden(Row._fields.index("place"), not any(each.place for each in rows))
        counts = [f"{verdict_name(name)} {count}" for name, count in Counter(r.verdict for r in rows).most_common()]
        self.totals.setText(" · ".join([tr("poem_count", count=len(rows)), *counts]))
        self._body.setCurrentIndex(1 if rows else 0)
        for control in (self.csv, self.pdf):
            control.setEnabled(bool(rows))
        self.table.setFocus()

    def _show_one(self) -> None:
        current = self.marks.rows[self.table.currentIndex().row()]
        submission, report = current.marked.submission, current.marked.report
        self.heading.setText(f"{submission.verse.title[:30]}  {current.author[:12]}".strip())
        self.summary.setText(summary(report) if report else current.place)
        if report:
            self.view.show_scene(marked_scene(report))
            self.findings.show_notes(explanations(report), tr("no_findings"))
        else:
            self.findings.show_notes([Explanation("fault", str(submission.refusal), ((0, 0),))])
        self.view.setVisible(bool(report))
        self.edit.setEnabled(bool(report and report.scheme))

    def _choose(self) -> None:
        if self.edit.isEnabled():
            verse = self.marks.rows[self.table.currentIndex().row()].marked.submission.verse
            self.poem_chosen.emit(verse, self.book.currentData())

    def _print(self) -> None:
        self._export("pdf", partial(marked_sheets, vertical=self.vertical.isChecked()))

    def _export(self, suffix: str, make: Callable[[list[Marked]], bytes]) -> None:
        """In the table's order."""
        self._exporter.save(say("sheets.marks_title"), {suffix: partial(export_rows, make, self.marks.rows)})
