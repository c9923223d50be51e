"""A key acts on what has the focus, and on nothing else."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


def test_the_keys_of_the_session_list_act_only_there(user):
    user.begin(TOWER)
    sidebar = user.window.sidebar
    user.until(lambda: sidebar.sessions.currentRow() >= 0)
    user.press("Ctrl+G", "Del")
    user.wait()
    assert user.poem.lines[:2] == ("_日依山尽", "黄河入海流")
    for room in ("exercises", "marking"):
        user.window.enter(room)
        user.press("Del", "F2")
        user.wait()
        assert (user.window.room, sidebar.undo.isVisible()) == (room, False)


def test_delete_after_a_click_on_a_session_deletes_it_and_blanks_nothing(user):
    user.begin(TOWER)
    user.press("Ctrl+N")
    sidebar = user.window.sidebar
    user.until(lambda: sidebar.sessions.count() == 2)
    place = sidebar.sessions.visualItemRect(sidebar.sessions.item(1)).center()
    QTest.mouseClick(sidebar.sessions.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.wait()
    user.press("Del")
    user.wait()
    assert user.page.starting.idle
    sidebar.undo.click()
    user.wait()
    assert user.poem.lines[0] == "白日依山尽"


def test_with_the_cursor_in_the_second_poem_no_command_edits_the_first(user):
    user.page.entry.methods.button(2).click()
    user.begin("平生偏好酒")
    stage, first = user.page.stage, user.poem
    rival = stage.aside.poem
    user.press("Tab")
    QApplication.clipboard().setText("花")
    for key in ("Ctrl+V", "Ctrl+L", "Ctrl+Shift+L", "Ctrl+D", "Ctrl+R", "Ctrl+K", "Ctrl+J", "Ctrl+E"):
        user.window.say("")
        user.press(key)
        user.wait()
        assert (user.poem, stage.aside.poem, "Take this" in user.message) == (first, rival, True), key


def test_text_that_was_never_composed_is_one_undo_away_in_its_box(user):
    user.paste(TOWER)
    user.press("Ctrl+N")
    assert user.page.starting.idle
    user.press("Ctrl+Z")
    assert (user.page.entry.text.text(), user.poem.lines[3]) == (TOWER, "更上一层楼")


def test_escape_gives_up_only_the_title_being_typed(user):
    user.begin(TOWER)
    for title, key in (("登楼", "Return"), ("误", "Esc")):
        user.press("Ctrl+T")
        user.type(title)
        user.press(key)
        assert (user.bench.desk.title, user.page.stage.title.text()) == ("登楼", "登楼")


def test_a_command_brings_its_controls_into_view(user):
    user.press("F11", "Ctrl+F")
    assert user.window.sidebar.search.isVisible()
    user.press("Alt+2", "Ctrl+,")
    assert user.page.entry.length.isVisible()
