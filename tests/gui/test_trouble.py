"""Whatever fails, the window says so and the poem is not lost."""

import os
import shutil
import signal
import sqlite3
import sys
import threading
from contextlib import closing
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from tests.gui.user import PATIENCE, User
from workbench.composing.engine import Engine
from workbench.errors import RefusalError
from workbench.figures.palette import DARK, LIGHT
from workbench.gui import widgets
from workbench.library.session import imported
from workbench.library.store import Library
from workbench.paths import MODELS

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
MARKUP = "<b>$x$ 100% {0}&a/../b"


def damage(file):
    file.write_bytes(b"damaged" * 999)


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'next'")


def make_unwritable(file):
    """A folder in its place stops even the administrator, whom permissions would not."""
    file.unlink()
    file.mkdir()


@pytest.mark.parametrize(
    ("spoil", "cause"), [(damage, "damaged"), (make_newer, "newer"), (make_unwritable, "cannot be used")]
)
def test_with_an_unusable_library_the_poem_can_still_be_exported(user, spoil, cause):
    user.quit()
    file = user.folder / "library.sqlite"
    spoil(file)
    before = file.is_file() and file.read_bytes()
    user.start()
    assert cause in user.message
    user.begin("平生偏好酒")
    assert all(part in user.message for part in (cause, "export it"))
    actions = user.window.menus.actions
    user.save_as("a.json", actions["export_json"].trigger)
    assert imported(user.folder / "a.json")[0].poem == user.poem
    assert user.poem.lines[3] in user.save_as("a.txt", actions["export_text"].trigger).decode()
    assert not user.window.close()
    assert before == (file.is_file() and file.read_bytes())


def test_what_a_full_disk_refused_is_stored_once_there_is_room(user, monkeypatch):
    def refuse(*_, **__):
        raise RefusalError("library_full", file="library.sqlite", cause="database or disk is full")

    user.begin(TOWER)
    with monkeypatch.context() as full:
        full.setattr(Library, "save", refuse)
        user.type("红")
        user.wait()
        user.press("Ctrl+L")
        assert all(part in user.message for part in ("disk is full", "export it"))
        user.wait()
    user.press("Ctrl+T")
    user.type("题")
    user.wait()
    stored = Library(user.folder / "library.sqlite").read(1)
    assert (stored.poem, stored.title, user.message) == (user.poem, "题", "")


def test_an_export_that_cannot_be_written_is_reported(user, monkeypatch):
    user.begin(TOWER)
    monkeypatch.setattr(widgets, "ask_where_to_save", lambda *_: user.folder / "nowhere" / "a.txt")
    user.window.menus.actions["export_text"].trigger()
    user.wait()
    assert "Cannot write" in user.message


def test_a_dead_engine_is_reported_and_restarted(user):
    user.type("平生偏好酒")
    user.press("Return")
    user.bench.services.composer.process.kill()
    user.until(lambda: "restarted" in user.message)
    assert (user.poem.lines[0], user.page.entry.go.text()) == ("平生偏好酒", "Compose")
    user.press("Return")
    user.wait()
    assert user.poem.report().verdict == "regular"


@pytest.mark.parametrize("damaged", [False, True])
def test_without_weights_checking_and_the_library_still_work(user, damaged):
    folder = user.folder / "models"
    if damaged:
        folder.mkdir()
        shutil.copy(MODELS / "model.json", folder)
        for file in MODELS.glob("*.safetensors"):
            damage(folder / file.name)
    user.quit()
    user.start(engine=Engine("cpu", folder))
    assert "missing or damaged" in user.message
    user.begin(TOWER)
    assert "regular" in user.page.stage.summary.text()
    assert user.texts(user.window.sidebar.sessions)[1:] == ["白日依山尽"]
    assert (user.message, "missing or damaged" in user.page.inspector.attention.readout.text()) == ("", True)


def test_two_windows_on_one_session_lose_nothing(user, workers):
    user.begin(TOWER)
    other = User(user.folder, workers)
    other.start()
    other.press("Ctrl+G")
    other.type("红")
    other.page.inspector.versions.notes.setPlainText("附记")
    other.wait()
    # Before it has heard of any of that, the first window changes the title and another character.
    user.bench.desk.annotate("题", "")
    user.bench.desk.change(user.poem.with_cells({(3, 0): "再"}))
    user.wait()
    stored = Library(user.folder / "library.sqlite").read(1)
    assert (stored.title, stored.notes) == ("题", "附记")
    assert {"红日依山尽", "再上一层楼"} <= {line for revision in stored.revisions for line in revision.poem.lines}
    user.activate(user.window)
    user.wait()
    assert user.page.inspector.versions.notes.toPlainText() == "附记"
    user.activate(other.window)
    other.wait()
    assert (other.poem, other.page.stage.title.text()) == (user.poem, "题")
    other.press("Ctrl+G", "Ctrl+Z")
    assert other.poem.lines[0] == "红日依山尽"
    other.quit()


def test_markup_in_a_title_stays_text(user, monkeypatch):
    user.begin(TOWER)
    user.press("Ctrl+T")
    user.type(MARKUP)
    user.until(lambda: MARKUP in user.texts(user.window.sidebar.sessions))
    user.press("F5")
    labels = user.window.findChildren(QLabel)
    assert MARKUP in [label.text() for label in labels]
    assert {label.textFormat() for label in labels if label.text()} == {Qt.TextFormat.PlainText}
    assert not any("<b>" in widget.toolTip() for widget in QApplication.allWidgets())
    user.window.presentation.close()
    offered = []
    monkeypatch.setattr(QFileDialog, "selectFile", lambda _, name: offered.append(name))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 0)
    user.window.exporter.text()
    assert offered == ["bx 100 0ab"]


@pytest.mark.parametrize(("theme", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_an_error_is_painted_in_the_colour_of_a_fault_and_the_next_message_is_not(user, theme, palette):
    user.prefer("theme", theme)
    user.window.message.setStyleSheet("font-size: 40px")  # so that strokes cover whole pixels
    for is_error in (True, False, True):
        user.window.say("国國■", is_error)
        image = user.window.message.grab().toImage()
        colours = {image.pixelColor(x, y).name() for x in range(140) for y in range(image.height())}
        assert (palette.fault in colours, palette.quiet in colours) == (is_error, not is_error)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_large_job_does_not_hold_the_window_until_its_process_reads_it(user):
    reader, answers = user.bench.services.reader, []
    reader.submit("size", partial(len, b""), answers.append)
    user.wait()
    os.kill(reader.process.pid, signal.SIGSTOP)
    rescue = threading.Timer(PATIENCE, os.kill, (reader.process.pid, signal.SIGCONT))
    rescue.start()
    reader.submit("size", partial(len, bytes(5_000_000)), answers.append)
    assert not rescue.finished.wait(0.1)
    rescue.cancel()
    os.kill(reader.process.pid, signal.SIGCONT)
    user.wait()
    assert answers == [0, 5_000_000]
