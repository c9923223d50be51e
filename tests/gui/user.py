"""Drives the real window as a user would: by keys and input-method events. Tests and benchmarks share it."""

import time
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.composing.engine import Engine
from workbench.gui import application, services, widgets

PATIENCE = 90  # seconds


class User:
    def __init__(self, folder, workers):
        self.folder, self._workers = folder, workers
        # Made once: PySide keeps a little for each new connection, which would count as the program's growth.
        self._loop, self._alarm = QEventLoop(), QTimer(singleShot=True)
        self._alarm.timeout.connect(self._loop.quit)

    def open(self, language="en", engine=None):
        # The processes outlive the window, because starting torch each time would be slow.
        with patch.object(services, "Worker", iter(self._workers).__next__):
            shared = services.Services(self.folder / "library.sqlite", engine or Engine("cpu"))
        shared.warm_up()
        self.bench = application.Workbench(QApplication.instance(), shared, language)

    def start(self, language="en", engine=None):
        self.open(language, engine)
        self.activate(self.window)
        self.bench.services.preferences.setValue("pace", "instant")
        self.wait()

    def quit(self):
        self.window.close()
        self.bench.services.drop_answers()
        self.window.deleteLater()
        self.pause(5)

    def activate(self, window):
        window.activateWindow()
        self.until(window.isActiveWindow)

    window = property(lambda self: self.bench.window)
    page = property(lambda self: self.window.writing)
    poem = property(lambda self: self.bench.desk.poem)
    message = property(lambda self: self.window.message.text())

    @property
    def findings(self):
        return self.texts(self.page.stage.findings)

    def texts(self, listing):
        return [listing.item(index).text() for index in range(listing.count())]

    def type(self, text):
        """As an input method does: pinyin shown in place, then the characters committed."""
        commit = QInputMethodEvent()
        commit.setCommitString(text)
        for event in (QInputMethodEvent("pin yin", []), commit):
            QApplication.sendEvent(QApplication.focusWidget(), event)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def begin(self, text):
        self.press("Ctrl+N")
        self.type(text)
        self.press("Return")
        self.wait()

    def prefer(self, name, value):
        """A language or a theme, which makes the window anew."""
        old = self.window
        old.menus.actions[f"{name}={value}"].trigger()
        self.until(lambda: self.window is not old)
        self.activate(self.window)
        self.wait()

    def save_as(self, name, act):
        with patch.object(widgets, "ask_where_to_save", lambda *_: self.folder / name):
            act()
            self.wait()
        return (self.folder / name).read_bytes()

    def pause(self, milliseconds):
        self._alarm.start(milliseconds)
        self._loop.exec()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            self.pause(1)

    def wait(self):
        keeper = self.bench.services.keeper
        self.until(lambda: not keeper.busy and not any(worker.is_busy() for worker in self._workers))
