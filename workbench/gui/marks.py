"""A class's marks as rows of a table.

Each poem's report stays packed until it is wanted: unpacking thousands at once would stall the window.
"""

import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from workbench.figures.palette import Palette
from workbench.gui.lists import Index
from workbench.gui.widgets import tr
from workbench.language import say
from workbench.prosody.explaining import term
from workbench.teaching.marking import Marked, mark_all

VERDICTS = ("unreadable", "irregular", "doubtful", "unfinished", "regular")  # those that need the teacher first


class Row(NamedTuple):
    number: int
    author: str
    title: str
    remark: str
    place: str
    verdict: str
    packed: bytes

    @property
    def marked(self) -> Marked:
        marked: Marked = pickle.loads(self.packed)  # made by `mark_rows`, never read from a file
        return marked


def mark_rows(source: Sequence[Path] | str, book: str) -> list[Row]:
    rows = []
    for number, marked in enumerate(mark_all(source, book), 1):
        verse, report = marked.submission.verse, marked.report
        verdict = report.verdict if report else "unreadable"
        kinds = dict.fromkeys(term(fault.kind, "zh") for fault in report.faults) if report else {}
        title, remark = verse.title or "".join(verse.lines[:1]), " ".join([verdict_name(verdict), *kinds])
        rows.append(Row(number, verse.author, title, remark, marked.place, verdict, pickle.dumps(marked)))
    return rows


def export_rows(make: Callable[[list[Marked]], bytes], rows: Sequence[Row]) -> bytes:
    return make([row.marked for row in rows])


def verdict_name(verdict: str) -> str:
    return say("sheets.unreadable") if verdict == "unreadable" else term(verdict)


class MarksTable(QAbstractTableModel):
    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._headings = tr("marks_columns").split(",")
        self._colours = {"regular": palette.lawful, "irregular": palette.fault, "unreadable": palette.fault}

    def show_rows(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        return self._headings[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        row, name = self.rows[index.row()], Row._fields[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole and name == "remark" and row.verdict in self._colours:
            return QColor(self._colours[row.verdict])
        return getattr(row, name) if role == Qt.ItemDataRole.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        name = Row._fields[column]

        def key(row: Row) -> tuple[object, ...]:
            if name == "remark":
                return VERDICTS.index(row.verdict), row.remark
            return (row.number if name == "place" else getattr(row, name),)

        self.show_rows(sorted(self.rows, key=key, reverse=order == Qt.SortOrder.DescendingOrder))
