"""Marks a whole class at once."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QTreeView, QWidget

from workbench.figures.palette import Palette
from workbench.figures.scene import Overlays, Scene, report_scene
from workbench.figures.sheets import marked_sheets
from workbench.gui.exporting import Exporter
from workbench.gui.findings import Findings, Legend
from workbench.gui.poem_view import PoemView
from workbench.gui.services import Services
from workbench.gui.widgets import ask_what_to_open, button, column, combo, label, named, row, tr
from workbench.language import say
from workbench.prosody.books import BOOKS
from workbench.prosody.explaining import Explanation, explanations, summary, term
from workbench.teaching.marking import Marked, mark_all, marks_csv

Index = QModelIndex | QPersistentModelIndex


class _Marks(QAbstractTableModel):
    def __init__(self, marks: list[Marked]) -> None:
        super().__init__()
        self._marks, self._headings = marks, tr("marks_columns").split(",")

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self._marks)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        return self._headings[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        marked = self._marks[index.row()]
        lines, title, author = marked.submission.verse
        kinds = dict.fromkeys(term(fault.kind, "zh") for fault in marked.report.faults) if marked.report else {}
        return (author, title or "".join(lines[:1]), " ".join([_verdict(marked), *kinds]), marked.place)[index.column()]


class MarkingPage(QWidget):
    poem_chosen = Signal(object, str)  # a Verse, and the rhyme book

    def __init__(self, services: Services, exporter: Exporter, palette: Palette) -> None:
        super().__init__()
        named(self, "page")
        self.setAcceptDrops(True)
        self._services, self._exporter = services, exporter
        self.source: list[Path] | str = []
        self.marks: list[Marked] = []
        self.book, self.vertical = combo({book: term(book) for book in BOOKS}), QCheckBox(tr("vertical"))
        self.open = button(
            tr("open_files"), lambda: self.mark(ask_what_to_open(self, "*.txt *.csv *.tsv *.md")), "primary"
        )
        self.paste = button(tr("paste_poems"), lambda: self.mark(QGuiApplication.clipboard().text()))
        self.csv = button(
            tr("export_csv"), lambda: exporter.save(say("sheets.marks_title"), {"csv": partial(marks_csv, self.marks)})
        )
        self.pdf, self.edit = button(tr("export_pdf"), self._print), button(tr("open_on_desk"), self._choose)
        self.totals, self.summary = label(tr("marking_hint"), "quiet"), label(look="quiet", centred=True)
        self.table = QTreeView(rootIsDecorated=False, uniformRowHeights=True, accessibleName=tr("room_marking"))
        self.view, self.findings = PoemView(palette, largest=44), Findings(palette)
        self.findings.setFixedHeight(130)
        detail = column(self.summary, (self.view, 1), Legend(palette), self.findings, row(None, self.edit))
        top = row(self.open, self.paste, self.book, None, self.csv, self.vertical, self.pdf)
        self.centre = column(top, self.totals, (row((self.table, 1), (detail, 1), spacing=12), 1), margin=16)
        self.setLayout(self.centre)
        self.book.currentIndexChanged.connect(lambda: self.mark(self.source))
        self.findings.chosen.connect(self.view.light)
        self.table.activated.connect(self._choose)
        for control in (self.csv, self.pdf, self.edit):
            control.setEnabled(False)

    def enter(self) -> None:
        (self.table if self.marks else self.open).setFocus()

    def mark(self, source: list[Path] | str) -> None:
        if source:
            self.source = source
            self._services.painter.submit("marking", partial(mark_all, source, self.book.currentData()), self._show)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.mark(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()] or event.mimeData().text()
        )

    def _show(self, marks: list[Marked]) -> None:
        self.marks, self._model = marks, _Marks(marks)
        self.table.setModel(self._model)
        for index, width in enumerate((90, 130, 170)):
            self.table.setColumnWidth(index, width)
        self.table.selectionModel().currentRowChanged.connect(self._show_one)
        self.table.setCurrentIndex(self._model.index(0, 0))
        self.table.setFocus()
        counts = [f"{verdict} {count}" for verdict, count in Counter(map(_verdict, marks)).most_common()]
        self.totals.setText(" · ".join([tr("poem_count", count=len(marks)), *counts]))
        self.csv.setEnabled(True)
        self.pdf.setEnabled(True)

    def _show_one(self, index: QModelIndex) -> None:
        marked = self.marks[index.row()]
        report = marked.report
        self.summary.setText(summary(report) if report else marked.place)
        self.view.show_scene(
            report_scene(report, Overlays(links=True)) if report and len(report.lines) <= 16 else Scene(())
        )
        self.findings.show_notes(
            explanations(report) if report else [Explanation("fault", str(marked.submission.refusal), ((0, 0),))]
        )
        self.edit.setEnabled(bool(report and report.scheme))

    def _choose(self) -> None:
        if self.edit.isEnabled():
            self.poem_chosen.emit(self.marks[self.table.currentIndex().row()].submission.verse, self.book.currentData())

    def _print(self) -> None:
        sheets = partial(marked_sheets, self.marks, vertical=self.vertical.isChecked())
        self._exporter.save(say("sheets.marks_title"), {"pdf": sheets})


def _verdict(marked: Marked) -> str:
    return term(marked.report.verdict) if marked.report else say("sheets.unreadable")
