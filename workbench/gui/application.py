"""Makes the window, and makes it anew when its language or theme changes."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QLibraryInfo, QLocale, QObject, Qt, QTimer, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.corpus.scripts import in_script
from workbench.figures.palette import DARK, LIGHT
from workbench.gui import jobs
from workbench.gui.desk import Desk
from workbench.gui.services import Services
from workbench.gui.theme import ICONS, apply_theme
from workbench.gui.window import MainWindow
from workbench.language import LANGUAGES, use_language
from workbench.library.session import Session
from workbench.prosody.parallelism import counterpart_vector

if TYPE_CHECKING:
    from workbench.library.store import Library


class Workbench(QObject):
    def __init__(self, application: QApplication, services: Services, language: str | None = None) -> None:
        super().__init__()
        self._application, self._language, self._translator = application, language, QTranslator()
        self.services, self.desk = services, Desk(services.keeper)
        application.setWindowIcon(QIcon(str(ICONS / "tuiqiao.svg")))
        self.window = self._build()
        services.warmed.connect(self._warm_helpers, Qt.ConnectionType.SingleShotConnection)
        if typed := self.services.preference("typed"):
            self._retype(typed)
        else:
            self.services.keeper.do(_latest, self._resume)

    def _build(self) -> MainWindow:
        application, preference = self._application, self.services.preference
        system = "zh" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
        language = next(name for name in (self._language, preference("language"), system) if name in LANGUAGES)
        use_language(language or system)
        # Qt's own dialogs and context menus.
        application.removeTranslator(self._translator)
        if language == "zh" and self._translator.load(
            "qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            application.installTranslator(self._translator)
        dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        palette = {"light": LIGHT, "dark": DARK}.get(preference("theme"), DARK if dark else LIGHT)
        apply_theme(application, palette)
        window = MainWindow(self.services, self.desk, palette)
        window.restyled.connect(lambda: QTimer.singleShot(0, self._rebuild))
        self.desk.opened.emit()
        self.desk.changed.emit()
        window.show()
        window.sidebar.reload()
        return window

    def _rebuild(self) -> None:
        old, self._language = self.window, None if self.services.preference("language") else self._language
        room, marked = old.room, old.marking.source
        old.remember()
        old.hide()
        # Gone before the next is made, or it would go on asking for things on the desk's behalf.
        self.services.drop_answers()
        old.deleteLater()
        QCoreApplication.sendPostedEvents(old, QEvent.Type.DeferredDelete)
        self.window = self._build()
        self.window.enter(room)
        if typed := self.services.preference("typed"):
            self._retype(typed)
        self.window.marking.mark(marked)

    def _retype(self, text: str) -> None:
        self.window.writing.entry.text.setText(text)
        self.window.writing.starting.preview()

    def _resume(self, latest: tuple[int, Session] | None) -> None:
        """Unless the poet has begun to type in the meantime."""
        page = self.window.writing
        if latest and page.starting.idle and not page.entry.text.text():
            self.desk.reopen(*latest)
            page.entry.text.selectAll()

    def _warm_helpers(self) -> None:
        """Only while the model rests, so that the first poem has the processor to itself."""
        if self.services.composer.is_busy():
            QTimer.singleShot(100, self, self._warm_helpers)
        else:
            self.services.painter.submit("warm up", jobs.warm_up_charts, lambda _: None)
            self.services.reader.submit("warm up", jobs.warm_up_concordance, lambda _: None)
            # Reads these tables off the window's thread, where they would stall a change of script or the first 律诗.
            self.services.keeper.do(lambda _: (in_script("诗", "traditional"), counterpart_vector("诗")))


def _latest(library: Library) -> tuple[int, Session] | None:
    return next(((found.session, library.open(found.session)) for found in library.search(limit=1)), None)
