"""The main window, which connects the sidebar and the three rooms."""

from functools import partial

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.composing.values import Poem
from workbench.corpus.classics import classics
from workbench.errors import RefusalError
from workbench.figures.palette import Palette
from workbench.figures.scene import Overlays
from workbench.gui.desk import Desk
from workbench.gui.exercises_page import ExercisesPage
from workbench.gui.exporting import Exporter
from workbench.gui.marking_page import MarkingPage
from workbench.gui.menus import Menus
from workbench.gui.presentation import Presentation
from workbench.gui.services import Services
from workbench.gui.sidebar import ROOMS, Sidebar
from workbench.gui.widgets import holder, label, row, tr
from workbench.gui.writing_page import WritingPage
from workbench.library.session import MAX_TITLE
from workbench.prosody.text import Verse


class MainWindow(QMainWindow):
    restyled = Signal()  # the language or the theme has changed, and the window must be made anew

    def __init__(self, services: Services, desk: Desk, palette: Palette) -> None:
        super().__init__()
        self.services, self.desk, self._palette = services, desk, palette
        self.presentation: Presentation | None = None
        self._warned = False
        self.exporter = Exporter(self, services, desk, palette)
        self.sidebar, self.writing = Sidebar(services.keeper, desk), WritingPage(services, desk, palette)
        self.exercises = ExercisesPage(services, self.exporter, palette)
        self.marking = MarkingPage(services, self.exporter, palette)
        self.message, self._rooms = label(look="quiet"), QStackedWidget()
        self.message.setMinimumHeight(22)
        self.message.setIndent(8)
        for page in (self.writing, self.exercises, self.marking):
            self._rooms.addWidget(page)
        self.setCentralWidget(holder(row(self.sidebar, (self._rooms, 1), spacing=0)))
        self.writing.stage.overlays = self.overlays
        self.menus = Menus(self)
        self.setWindowTitle("Tuiqiao 推敲")
        self.resize(1280, 720)
        self.restoreGeometry(QByteArray.fromHex(services.preference("geometry").encode()))
        self._connect()
        self.enter("write")
        self.sidebar.reload()

    @property
    def overlays(self) -> Overlays:
        preference = self.services.preference
        shown = (
            preference(name, "yes" if name == "drafts" else "") == "yes"
            for name in ("drafts", "pinyin", "template", "links")
        )
        drafts, pinyin, template, links = shown
        return Overlays(drafts, pinyin, template, links, preference("compared_book"), preference("script", "typed"))

    def say(self, text: str, is_error: bool = False) -> None:
        ticket = self.desk.ticket
        if not text and ticket and ticket.failed:  # this warning stays for as long as it is true
            text, is_error = tr("not_saved"), True
        self.message.setText(text)
        self.message.setStyleSheet(f"color: {self._palette.fault}" if is_error else "")

    def enter(self, room: str) -> None:
        index = ROOMS.index(room)
        page = (self.writing, self.exercises, self.marking)[index]
        self.sidebar.rooms.button(index).setChecked(True)
        self._rooms.setCurrentWidget(page)
        page.centre.insertWidget(1, self.message)
        self.say("")
        self._enable_commands()
        page.enter()

    def prefer(self, name: str, value: str) -> None:
        self.services.preferences.setValue(name, value)
        if name in ("language", "theme"):
            self.restyled.emit()
        else:
            self.writing.stage.overlays = self.overlays
            self.writing.stage.refresh()

    def begin_anew(self) -> None:
        self.enter("write")
        self.writing.starting.clear()
        self.writing.entry.text.setFocus()

    def open_session(self, number: int) -> None:
        self.enter("write")
        if number != self.desk.number:
            self.services.keeper.do(lambda library: library.open(number), partial(self.desk.reopen, number))

    def open_verse(self, verse: Verse, book: str) -> None:
        """For study. It becomes a session only if it is changed."""
        self.enter("write")
        poem = Poem(verse.lines, self.desk.poem.settings).with_settings(book=book, keywords=(), rhyme="", opening="")
        self.desk.show(poem, verse.title[:MAX_TITLE], verse.author)
        self.writing.stage.view.setFocus()

    def rename(self) -> None:
        self.writing.stage.title.setFocus()
        self.writing.stage.title.selectAll()

    def present(self) -> None:
        self.presentation = Presentation(self, self.desk.poem, self.desk.title, self.overlays, self._palette)
        self.presentation.showFullScreen()
        self.presentation.activateWindow()

    def remember(self) -> None:
        self.services.keeper.flush()
        preferences, entry = self.services.preferences, self.writing.entry
        preferences.setValue("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        preferences.setValue("typed", "" if self.desk.ticket else entry.text.text())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember()
        if self.desk.ticket and self.desk.ticket.failed and not self._warned:
            self._warned = True
            self.say(tr("close_unsaved"), True)
            event.ignore()

    def _connect(self) -> None:
        sidebar, services = self.sidebar, self.services
        self.writing.said.connect(self.say)
        self.exporter.said.connect(self.say)
        self.exporter.imported.connect(self._show_imported)
        services.keeper.failed.connect(self._show_refusal)
        for helper in (services.painter, services.reader):
            helper.refused.connect(self._show_helper_refusal)
            helper.died.connect(self._helper_died)
        sidebar.rooms.idClicked.connect(lambda index: self.enter(ROOMS[index]))
        sidebar.new_wanted.connect(self.begin_anew)
        sidebar.session_chosen.connect(self.open_session)
        sidebar.classic_chosen.connect(self._open_classic)
        sidebar.rename_wanted.connect(self.rename)
        sidebar.deleted.connect(lambda number: number == self.desk.number and self.writing.starting.clear())
        self.marking.poem_chosen.connect(self.open_verse)
        self.writing.inspector.attention.export_wanted.connect(self.exporter.chart)
        self.writing.stage.looked.connect(self._enable_commands)

    def _enable_commands(self) -> None:
        page = self.writing
        usable = self._rooms.currentWidget() is page and not page.starting.idle and not page.stage.fragment
        for action in self.menus.poem_actions:
            action.setEnabled(usable)

    def _open_classic(self, index: int) -> None:
        self.open_verse(classics()[index], self.desk.poem.settings.book)

    def _show_imported(self, number: int) -> None:
        self.open_session(number)
        self.sidebar.reload()

    def _show_refusal(self, refusal: RefusalError) -> None:
        self.say(str(refusal), True)

    def _show_helper_refusal(self, channel: str, refusal: RefusalError) -> None:
        self._show_refusal(refusal)

    def _helper_died(self) -> None:
        self.say(tr("helper_died"), True)
