"""The real window, with real worker processes and the shipped weights, driven as a user would."""

import pytest
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.composing.engine import Engine
from workbench.gui import application, services, widgets
from workbench.gui.worker import Worker


class User:
    def __init__(self, qtbot, folder, monkeypatch, workers):
        self._qtbot, self.folder, self._monkeypatch, self._workers = qtbot, folder, monkeypatch, workers
        self.start()

    def start(self, language="en", engine=None):
        # The processes are shared between tests, because starting torch each time would be slow.
        self._monkeypatch.setattr(services, "Worker", iter(self._workers).__next__)
        self.bench = application.Workbench(
            QApplication.instance(), self.folder / "library.sqlite", engine or Engine("cpu"), language
        )
        self.activate(self.window)
        self.bench.services.preferences.setValue("pace", "instant")
        self.wait()

    def quit(self):
        self.window.close()
        self.bench.services.keeper.flush()
        self.window.deleteLater()
        for worker in self._workers:
            worker.cancel()
        self._qtbot.wait(5)

    def activate(self, window):
        window.activateWindow()
        self.until(window.isActiveWindow)

    window = property(lambda self: self.bench.window)
    page = property(lambda self: self.window.writing)
    poem = property(lambda self: self.bench.desk.poem)
    message = property(lambda self: self.window.message.text())

    @property
    def findings(self):
        return self.texts(self.page.stage.findings.list)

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

    def save_as(self, name, act):
        self._monkeypatch.setattr(widgets, "ask_where_to_save", lambda *_: self.folder / name)
        act()
        self.wait()
        return (self.folder / name).read_bytes()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def wait(self):
        for _ in range(2):
            self.bench.services.keeper.flush()
            self.until(lambda: not any(worker.is_busy() for worker in self._workers))


@pytest.fixture(scope="session")
def workers(qapp):
    shared = [Worker() for _ in range(3)]
    yield shared
    for worker in shared:
        worker.close()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch, workers):
    user = User(qtbot, tmp_path, monkeypatch, workers)
    yield user
    user.quit()
