"""The left column: the rooms of the workbench, saved sessions, and well-known poems."""

from datetime import date, datetime

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QMenu, QTabWidget, QWidget

from workbench.corpus.classics import classics
from workbench.corpus.scripts import plain_text
from workbench.gui.desk import Desk
from workbench.gui.services import Keeper
from workbench.gui.widgets import VALUE, add_item, button, column, exclusive, holder, label, listing, named, row, tr
from workbench.library.session import Listing
from workbench.prosody.checker import FAULTS, LICENCES, check
from workbench.prosody.explaining import scheme_label, term

ROOMS = ("write", "exercises", "marking")
MOST_LISTED = 200


class Sidebar(QWidget):
    new_wanted = Signal()
    session_chosen = Signal(int)
    classic_chosen = Signal(int)
    rename_wanted = Signal()
    deleted = Signal(int)

    def __init__(self, keeper: Keeper, desk: Desk) -> None:
        super().__init__()
        named(self, "sidebar")
        self._keeper, self._desk = keeper, desk
        self._deleted: list[int] = []
        self._listed: tuple[object, ...] = ()
        self._showing_deleted = False
        self.rooms, rooms_row = exclusive(self, [tr(f"room_{room}") for room in ROOMS], "flat")
        self.search = QLineEdit(placeholderText=tr("search"), accessibleName=tr("search"), clearButtonEnabled=True)
        self.sessions, self.classics, self.shelves = listing(), listing(), QTabWidget()
        self.sessions.setAccessibleName(tr("sessions"))
        self.shelves.addTab(self.sessions, tr("sessions"))
        self.shelves.addTab(self.classics, tr("classics"))
        self.undo = button(tr("undo"), self.undo_deletion)
        self._undo_bar = holder(row((label(tr("deleted"), "quiet"), 1), self.undo))
        self._undo_bar.hide()
        self.new = button(tr("new"), self.new_wanted.emit)
        top = row(label("推敲", "brand", wrap=False), None, self.new)
        self.setLayout(column(top, rooms_row, self.search, (self.shelves, 1), self._undo_bar, margin=10, spacing=8))
        self.setFixedWidth(214)

        self.search.textChanged.connect(self.reload)
        self.search.returnPressed.connect(lambda: self.shelves.currentWidget().setFocus())
        self.shelves.currentChanged.connect(self.reload)
        for signal in (self.sessions.itemClicked, self.sessions.itemActivated):
            signal.connect(self._choose)
        for signal in (self.classics.itemClicked, self.classics.itemActivated):
            signal.connect(lambda item: self.classic_chosen.emit(item.data(VALUE)))
        self.sessions.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sessions.customContextMenuRequested.connect(self._offer_menu)
        for key, act in (
            (QKeySequence.StandardKey.Delete, self._delete_current),
            (Qt.Key.Key_F2, self._rename_current),
        ):
            QShortcut(QKeySequence(key), self.sessions, act, context=Qt.ShortcutContext.WidgetShortcut)
        desk.saved.connect(self.reload)
        desk.opened.connect(self._mark_current)

    def reload(self) -> None:
        query, deleted = self.search.text(), self._showing_deleted
        if self.shelves.currentWidget() is self.classics:
            self._list_classics(plain_text(query).split())
        else:
            self._keeper.do(lambda library: library.search(query, deleted=deleted, limit=MOST_LISTED), self._list)

    def show_deleted(self, showing: bool) -> None:
        """Choosing a deleted session brings it back."""
        self._showing_deleted = showing
        self.shelves.setTabText(0, tr("deleted" if showing else "sessions"))
        self.shelves.setCurrentIndex(0)
        self.reload()

    def delete(self, number: int | None) -> None:
        if number:
            self._deleted.append(number)
            self._undo_bar.show()
            self._keeper.do(lambda library: library.set_deleted(number, True), lambda _: self.reload())
            self.deleted.emit(number)

    def undo_deletion(self) -> None:
        if self._deleted:
            self._restore(self._deleted.pop())

    def _restore(self, number: int) -> None:
        self._deleted = [other for other in self._deleted if other != number]
        self._undo_bar.setVisible(bool(self._deleted))
        self._keeper.do(lambda library: library.set_deleted(number, False), lambda _: self.reload())
        self.session_chosen.emit(number)

    def _choose(self, item: QListWidgetItem) -> None:
        if number := item.data(VALUE):
            (self._restore if self._showing_deleted else self.session_chosen.emit)(number)

    def _delete_current(self) -> None:
        if item := self.sessions.currentItem():
            self.delete(item.data(VALUE))

    def _rename_current(self) -> None:
        if item := self.sessions.currentItem():
            self._choose(item)
            self._keeper.do(lambda _: None, lambda _: self.rename_wanted.emit())  # once it has opened

    def _offer_menu(self) -> None:
        menu = QMenu(self)
        menu.addAction(tr("rename"), self._rename_current)
        menu.addAction(tr("delete"), self._delete_current)
        menu.popup(self.cursor().pos())

    def _list(self, found: list[Listing]) -> None:
        rows = [(_day(session.updated), session.session, session.title) for session in found]
        if self._listed != (listed := (*rows, self.search.text())):
            self._listed = listed
            self.sessions.clear()
            for index, (day, number, title) in enumerate(rows):
                if not index or day != rows[index - 1][0]:
                    self._add_note(day)
                add_item(self.sessions, title[:24], number)
            if not rows or len(rows) == MOST_LISTED:
                self._add_note(tr("more_sessions" if rows else "no_match" if self.search.text() else "no_sessions"))
        self._mark_current()

    def _add_note(self, text: str) -> None:
        add_item(self.sessions, text).setFlags(Qt.ItemFlag.NoItemFlags)

    def _mark_current(self) -> None:
        numbers = [self.sessions.item(index).data(VALUE) for index in range(self.sessions.count())]
        number = self._desk.number
        with QSignalBlocker(self.sessions):
            self.sessions.setCurrentRow(numbers.index(number) if number and number in numbers else -1)

    def _list_classics(self, words: list[str]) -> None:
        self.classics.clear()
        for index, (lines, title, author) in enumerate(classics()):
            report = check(lines)
            kinds = dict.fromkeys(term(finding.kind, "zh") for finding in report.of_kinds(FAULTS + LICENCES))
            scheme = scheme_label(report.scheme, "zh").replace(" · ", "") if report.scheme else ""
            text = "\n".join(filter(None, (f"{title} · {author}", f"　{scheme}", *(f"　{kind}" for kind in kinds))))
            # 拗救 is the teacher's word for all four licences that it covers.
            searched = text + "".join(lines) + " 拗救" * bool(report.of_kinds(["teao", "zijiu", "xiaoao", "daao"]))
            if all(word in plain_text(searched) for word in words):
                add_item(self.classics, text, index)


def _day(moment: float) -> str:
    day = datetime.fromtimestamp(moment).date()
    return {0: tr("today"), 1: tr("yesterday")}.get((date.today() - day).days, day.isoformat())
