"""The left column: the rooms of the workbench, saved sessions, and well-known poems."""

from datetime import date, datetime

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidgetItem, QMenu, QTabWidget, QWidget

from workbench.gui.desk import Desk
from workbench.gui.lists import VALUE, CardList
from workbench.gui.services import Keeper
from workbench.gui.shelf import Classic, search_classics
from workbench.gui.widgets import button, column, exclusive, holder, label, line_edit, named, row, tr
from workbench.library.session import Listing
from workbench.prosody.metre import BLANK

ROOMS = ("write", "exercises", "marking")
MOST_LISTED = 150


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
        self._listed: object = None
        self._showing_deleted = False
        self.rooms, rooms_row = exclusive(self, [tr(f"room_{room}") for room in ROOMS], "flat")
        self.search = line_edit(tr("search"))
        self.search.setClearButtonEnabled(True)
        self.sessions, self.classics, self.shelves = CardList(tr("sessions")), CardList(tr("classics")), QTabWidget()
        self.classics.hint = tr("no_match")
        self.shelves.addTab(self.sessions, tr("sessions"))
        self.shelves.addTab(self.classics, tr("classics"))
        self.undo = button(tr("undo"), self.undo_deletion)
        self._undo_bar = holder(row((label(tr("deleted"), "quiet"), 1), self.undo))
        self._undo_bar.hide()
        self.new = button(tr("new"), self.new_wanted.emit)
        top = row(label("推敲", "brand", wrap=False), None, self.new)
        self.setLayout(column(top, rooms_row, self.search, (self.shelves, 1), self._undo_bar, margin=8, spacing=8))
        self.setFixedWidth(204)

        self.search.textChanged.connect(self.reload)
        self.search.returnPressed.connect(lambda: self.shelves.currentWidget().setFocus())
        self.shelves.currentChanged.connect(self.reload)
        for signal in (self.sessions.itemClicked, self.sessions.itemActivated):
            signal.connect(self._choose)
        for signal in (self.classics.itemClicked, self.classics.itemActivated):
            signal.connect(lambda item: self.classic_chosen.emit(item.data(VALUE)))
        # Delete after a click is meant for the session, not for its first cell.
        self.sessions.itemClicked.connect(lambda: self.sessions.setFocus())
        self.sessions.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sessions.customContextMenuRequested.connect(self._offer_menu)
        for key, act in (
            (QKeySequence.StandardKey.Delete, self._delete_current),
            (Qt.Key.Key_F2, self._rename_current),
        ):
            # Given to the constructor, the context would be ignored.
            QShortcut(QKeySequence(key), self.sessions, act).setContext(Qt.ShortcutContext.WidgetShortcut)
        # Listing again after every keystroke would hold up the next one.
        self._relist = QTimer(self, singleShot=True, interval=250)
        self._relist.timeout.connect(self.reload)
        desk.saved.connect(self._note_saving)
        desk.opened.connect(self._mark_current)

    def reload(self) -> None:
        query, deleted = self.search.text(), self._showing_deleted
        if self.shelves.currentWidget() is self.classics:
            self._keeper.do(lambda _: search_classics(query), self._list_classics)
        else:
            self._keeper.do(lambda library: library.search(query, deleted=deleted, limit=MOST_LISTED), self._list)

    def search_in(self, shelf: QWidget) -> None:
        self.show()
        self.shelves.setCurrentWidget(shelf)
        self.search.setFocus()
        self.search.selectAll()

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

    def _note_saving(self) -> None:
        if self.sessions.currentRow() < 0 and self.sessions.isVisible():  # a new session appears at once
            self.reload()
        else:
            self._relist.start()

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
        rows = [(_day(session.updated), session.session, session.title, _glimpse(session)) for session in found]
        self.sessions.hint = tr("no_match" if self.search.text() or self._showing_deleted else "no_sessions")
        if self._listed != rows:
            self._listed = rows
            self.sessions.clear()
            for index, (day, number, title, glimpse) in enumerate(rows):
                if not index or day != rows[index - 1][0]:
                    self.sessions.add_note(day)
                self.sessions.add_card(title, glimpse, number)
            if len(rows) == MOST_LISTED:
                self.sessions.add_note(tr("more_sessions"))
        self._mark_current()

    def _mark_current(self) -> None:
        numbers = [self.sessions.item(index).data(VALUE) for index in range(self.sessions.count())]
        number = self._desk.number
        with QSignalBlocker(self.sessions):
            self.sessions.setCurrentRow(numbers.index(number) if number and number in numbers else -1)
        self.sessions.offer_first()

    def _list_classics(self, found: list[Classic]) -> None:
        self.classics.clear()
        for classic in found:
            self.classics.add_card(classic.title, classic.details, classic.number)
        self.classics.offer_first()


def _glimpse(session: Listing) -> list[str]:
    """A line that the title does not show, to tell poems on the same first line apart."""
    return [line for line in session.lines if BLANK not in line and line != session.title][:1]


def _day(moment: float) -> str:
    day = datetime.fromtimestamp(moment).date()
    return {0: tr("today"), 1: tr("yesterday")}.get((date.today() - day).days, day.isoformat())
