"""The session's notes, and every revision of its poem."""

from datetime import datetime

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QListWidgetItem, QPlainTextEdit, QWidget

from workbench.gui.desk import Desk
from workbench.gui.inspector.focus import Focus
from workbench.gui.lists import VALUE, CardList
from workbench.gui.services import Keeper
from workbench.gui.widgets import column, label, tr
from workbench.library.session import MAX_NOTES, Revision, Session, as_text
from workbench.prosody.explaining import boxed, term
from workbench.prosody.metre import BLANK


class VersionsPanel(QWidget):
    compared = Signal(object, str)  # a poem, and its heading
    said = Signal(str, bool)

    def __init__(self, keeper: Keeper, desk: Desk) -> None:
        super().__init__()
        self._keeper, self._desk = keeper, desk
        self._revisions: tuple[Revision, ...] = ()
        self._stale = True
        self.notes = QPlainTextEdit(placeholderText=tr("notes"), tabChangesFocus=True)
        self.list = CardList(tr("tab_versions"))
        self.list.hint = tr("no_versions")
        self.notes.setFixedHeight(84)
        self.setLayout(column(self.notes, label(tr("versions_hint"), "heading"), (self.list, 1), margin=4))
        self.setFocusProxy(self.list)
        self.notes.textChanged.connect(self._annotate)
        self.list.itemClicked.connect(self._compare)
        self.list.itemActivated.connect(self._compare)
        desk.opened.connect(self._clear)
        desk.saved.connect(self._reload)
        self._clear()

    def show_focus(self, focus: Focus) -> None:
        if self._stale:
            self._reload()

    def _clear(self) -> None:
        self._stale = True
        self.list.clear()
        with QSignalBlocker(self.notes):
            self.notes.setPlainText(self._desk.notes)

    def _annotate(self) -> None:
        if len(notes := self.notes.toPlainText()) > MAX_NOTES:
            self.said.emit(tr("notes_too_long", limit=MAX_NOTES), True)
        else:
            self._desk.annotate(self._desk.title, notes)

    def _reload(self) -> None:
        number, self._stale = self._desk.number, not self.isVisible()
        if number and not self._stale:
            self._keeper.do(lambda library: library.read(number), lambda session: self._show(number, session))

    def _show(self, number: int, session: Session) -> None:
        if number == self._desk.number:
            self._revisions = session.revisions
            self.list.clear()
            for index, revision in reversed(list(enumerate(session.revisions))):
                couplets = as_text(revision.poem).splitlines()
                written = [boxed(couplet) for couplet in couplets if couplet.strip(f"{BLANK}，。")]
                self.list.add_card(_heading(index, revision), written, index)

    def _compare(self, item: QListWidgetItem) -> None:
        revision = self._revisions[item.data(VALUE)]
        self.compared.emit(revision.poem, _heading(item.data(VALUE), revision))


def _heading(index: int, revision: Revision) -> str:
    kind = term(revision.poem.settings.method) if revision.kind == "composed" else tr("edited")
    return f"{index + 1} · {datetime.fromtimestamp(revision.created):%m-%d %H:%M} · {kind}"
