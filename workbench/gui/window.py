"""The main window, which connects the sidebar and the three rooms."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSize, Signal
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
from workbench.gui.menus import SWITCHES, Menus
from workbench.gui.presentation import Presentation
from workbench.gui.services import Services
from workbench.gui.sidebar import ROOMS, Sidebar
from workbench.gui.widgets import holder, label, recolour, row, tr
from workbench.gui.writing_page import WritingPage
from workbench.library.session import MAX_TITLE
from workbench.prosody.text import Verse


class MainWindow(QMainWindow):
    restyled = Signal()  # the language or the theme has changed, and the window must be made anew

    def __init__(self, services: Services, desk: Desk, palette: Palette) -> None:
        super().__init__()
        self.services, self.desk, self._palette = services, desk, palette
        self.presentation: Presentation | None = None
        self._warned, self._trouble = False, tr("not_saved")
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
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize()))
        self.restoreGeometry(QByteArray.fromHex(services.preference("geometry").encode()))
        self._connect()
        self.enter("write")

    @property
    def overlays(self) -> Overlays:
        preference = self.services.preference
        drafts, pinyin, template, links, books = map(self.is_shown, SWITCHES)
        compared = preference("compared_book", "xinyun") if books else ""
        return Overlays(drafts, pinyin, template, links, compared, preference("script", "typed"))

    @property
    def room(self) -> str:
        return ROOMS[self._rooms.currentIndex()]

    def is_shown(self, switch: str) -> bool:
        return self.services.preference(switch, "yes" if switch == "drafts" else "no") == "yes"

    def say(self, text: str, is_error: bool = False) -> None:
        if not text and self.desk.unsaved:  # this warning stays for as long as it is true
            text, is_error = self._trouble, True
        self.message.setText(text)
        recolour(self.message, self._palette.fault if is_error else self._palette.quiet)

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

    def hide_columns(self, hidden: bool) -> None:
        for side in (self.sidebar, self.writing.inspector):
            side.setHidden(hidden)

    def go_to_entry(self) -> None:
        self.enter("write")
        self.writing.entry.text.setFocus()
        self.writing.entry.text.selectAll()

    def begin_anew(self) -> None:
        self.writing.starting.clear()
        self.go_to_entry()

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

    def open_tab(self, name: str) -> None:
        self._return_to_desk()
        self.writing.open_tab(name)

    def toggle_settings(self) -> None:
        self._return_to_desk()
        self.writing.entry.toggle_settings()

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
        if (self.desk.unsaved or self.exporter.busy) and not self._warned:
            self._warned = True
            self.say(tr("close_exporting" if self.exporter.busy else "close_unsaved"), True)
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        """Coming back to this window, the poet may have worked in another."""
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.desk.number:
            self.desk.catch_up()
            self.sidebar.reload()
        super().changeEvent(event)

    def _connect(self) -> None:
        sidebar, services = self.sidebar, self.services
        self.writing.said.connect(self.say)
        self.exporter.said.connect(self.say)
        self.exporter.imported.connect(self._show_imported)
        services.keeper.failed.connect(self._show_library_refusal)
        self.desk.saved.connect(self._end_trouble)
        for helper in (services.painter, services.reader):
            helper.refused.connect(self._show_helper_refusal)
            helper.died.connect(self._helper_died)
        sidebar.rooms.idClicked.connect(lambda index: self.enter(ROOMS[index]))
        sidebar.new_wanted.connect(self.begin_anew)
        sidebar.session_chosen.connect(self.open_session)
        sidebar.classic_chosen.connect(self._open_classic)
        sidebar.rename_wanted.connect(self.rename)
        sidebar.deleted.connect(self._clear_deleted)
        self.writing.welcome.classics_wanted.connect(self._study)
        self.marking.said.connect(self.say)
        self.marking.poem_chosen.connect(self.open_verse)
        self.writing.inspector.attention.export_wanted.connect(self.exporter.chart)
        self.writing.stage.looked.connect(self._enable_commands)

    def _return_to_desk(self) -> None:
        """Entering it again would move the focus and clear the message."""
        if self.room != "write":
            self.enter("write")

    def _enable_commands(self) -> None:
        page = self.writing
        usable = self._rooms.currentWidget() is page and not page.starting.idle and not page.stage.fragment
        for action in self.menus.poem_actions:
            action.setEnabled(usable)

    def _clear_deleted(self, number: int) -> None:
        if number == self.desk.number:
            self.writing.starting.clear()

    def _open_classic(self, index: int) -> None:
        self.open_verse(classics()[index], self.desk.poem.settings.book)

    def _study(self) -> None:
        """The first of the classics, with all that explains it switched on."""
        for switch in ("template", "links"):
            self.menus.actions[switch].setChecked(True)
        self.sidebar.search_in(self.sidebar.classics)
        self._open_classic(0)

    def _show_imported(self, number: int) -> None:
        self.open_session(number)
        self.sidebar.reload()

    def _show_library_refusal(self, refusal: RefusalError) -> None:
        self._trouble = f"{tr('not_saved')} {refusal}"
        self.say(self._trouble if self.desk.unsaved else str(refusal), True)

    def _end_trouble(self) -> None:
        if self.message.text() == self._trouble:
            self.say("")

    def _show_helper_refusal(self, channel: str, refusal: RefusalError) -> None:
        self.say(str(refusal), True)

    def _helper_died(self) -> None:
        self.say(tr("helper_died"), True)
