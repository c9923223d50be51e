"""Starts the window, and makes it anew when its language or theme changes."""

import signal
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QRectF, Qt, QTimer, QTranslator
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.composing.engine import Engine
from workbench.figures.brush import Brush
from workbench.figures.palette import DARK, LIGHT
from workbench.gui import jobs
from workbench.gui.desk import Desk
from workbench.gui.services import Services
from workbench.gui.theme import apply_theme
from workbench.gui.window import MainWindow
from workbench.language import LANGUAGES, use_language
from workbench.library.session import Listing


class Workbench(QObject):
    def __init__(self, application: QApplication, library: Path, engine: Engine, language: str | None = None) -> None:
        super().__init__()
        self._application, self._language, self._translator = application, language, QTranslator()
        self.services = Services(library, engine)
        self.desk = Desk(self.services.keeper)
        self.window = self._build()
        self.window.writing.composing.warm_up()
        self.services.painter.submit("warm up", jobs.warm_up_charts, lambda _: None)
        if typed := self.services.preference("typed"):
            self._retype(typed)
        else:
            self.services.keeper.do(lambda library: library.search(limit=1), self._resume)

    def close(self) -> None:
        self.services.close()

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
        window.setWindowIcon(_seal())
        window.restyled.connect(lambda: QTimer.singleShot(0, self._rebuild))
        self.desk.opened.emit()
        self.desk.changed.emit()
        window.show()
        return window

    def _rebuild(self) -> None:
        old, self._language = self.window, None if self.services.preference("language") else self._language
        old.remember()
        for worker in self.services.workers:
            worker.cancel()
        self.window = self._build()
        if typed := self.services.preference("typed"):
            self._retype(typed)
        self.window.marking.mark(old.marking.source)
        old.hide()
        old.deleteLater()

    def _retype(self, text: str) -> None:
        self.window.writing.entry.text.setText(text)
        self.window.writing.starting.preview()

    def _resume(self, latest: list[Listing]) -> None:
        if latest and self.window.writing.starting.idle:
            self.window.open_session(latest[0].session)


def _seal() -> QIcon:
    picture = QPixmap(256, 256)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        brush = Brush(painter, LIGHT)
        brush.fill(QRectF(12, 12, 232, 232), LIGHT.accent, 40)
        brush.text(QRectF(0, 0, 256, 250), "敲", 180, LIGHT.paper)
    return QIcon(picture)


def launch(library: Path, engine: Engine, language: str | None) -> int:
    application = QApplication(["tuiqiao"])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see Ctrl+C
    workbench = Workbench(application, library, engine, language)
    status = application.exec()
    workbench.close()
    return status
