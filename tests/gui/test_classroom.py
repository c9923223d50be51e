from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


def marks(view):
    return sum(glyph.mark != "none" for band in view.scene.bands for glyph in band.glyphs)


def test_a_lesson_from_the_classics(user):
    user.press("Ctrl+Shift+F")
    user.type("孤平自救 李白 夜宿")
    user.wait()
    user.press("Return", "Return")
    user.press("F8", "F9")
    scene = user.page.stage.view.scene
    assert (scene.bands[3].template, scene.links[-1].kind) == ("平平中仄平", "rescue")
    assert user.bench.desk.ticket is None
    user.press("Down", "Down", "Down", "Right", "Right")
    user.type("地")
    assert "孤平 lone level tone" in user.findings[0]


def test_the_switches_under_the_poem_follow_their_keys(user):
    user.page.welcome.study.click()
    switches = user.page.stage.switches
    buttons = [switches.itemAt(index).widget() for index in range(switches.count())]
    user.press("F8")
    buttons[4].click()
    assert [button.text() for button in buttons if button.isChecked()] == ["Drafts", "Links", "Books"]
    assert user.page.stage.view.scene.rows == {"mark", "compared"}
    assert "白" in user.findings[1]


def test_presentation_hides_and_reveals_tones(user):
    user.begin(TOWER)
    user.press("F5")
    presentation = user.window.presentation
    user.activate(presentation)
    assert presentation.isFullScreen()
    seen = []
    for key in ("H", "Space", "Return", "Return", "H"):
        user.press(key)
        seen.append(marks(presentation.view))
    assert seen == [0, 1, 5, 10, 20]
    user.press("P")
    assert "pinyin" in presentation.view.scene.rows
    user.press("Esc")
    user.activate(user.window)


def test_stepping_through_a_composition(user):
    user.begin("平生偏好酒")
    draft, band = user.poem.working(1).draft, lambda: user.page.stage.view.scene.bands[1]
    user.press("PgDown")
    assert (band().template[1], "the metre allows" in user.findings[0]) == ("仄", True)
    user.press("PgDown", "PgDown", "PgDown", "PgUp")
    assert "".join(glyph.text for glyph in band().draft) == draft[:2]
    user.press("Esc")
    assert "".join(glyph.text for glyph in band().glyphs) == user.poem.lines[1]


def test_exercises_are_answered_by_keyboard_and_printed(user):
    user.window.enter("exercises")
    user.wait()
    page = user.window.exercises
    tones, fault, missing = page.exercises[:3]
    user.press(*("1" if tone == "P" else "2" for tone in tones.answer), "Return")
    user.press(*["Down"] * fault.place[0], *["Right"] * fault.place[1], "Return", "Return")
    user.press(str((missing.options.index(missing.answer) + 1) % 4 + 1))
    assert (page.score.text(), missing.answer in page.result.text()) == ("2 right of 3 answered", True)
    assert b"/FontFile2" in user.save_as("a.pdf", page.print.click)


def test_marking_a_class(user):
    user.window.enter("marking")
    page = user.window.marking
    QApplication.clipboard().setText(
        f"《一》甲\n{TOWER}\n\n《二》乙\n{TOWER[1:]}\n\n《三》丙\n{TOWER.replace('黄', '大')}"
    )
    user.press("Ctrl+V")
    user.wait()
    assert page.totals.text() == "3 poems · regular 1 · unreadable 1 · irregular 1"
    user.press("Down")
    assert "Line 1: 4 characters" in user.texts(page.findings)[0]
    assert "丙,三" in user.save_as("a.csv", page.csv.click).decode()
    assert user.save_as("a.pdf", page.pdf.click).startswith(b"%PDF")
    page.table.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    assert [row.author for row in page.marks.rows] == ["乙", "丙", "甲"]
    user.press("Down", "Return")
    assert (user.poem.lines[1], user.page.stage.title.text()) == ("大河入海流", "三")


def test_enter_takes_the_first_match_however_soon_it_is_pressed(user):
    user.press("Ctrl+Shift+F")
    user.type("夜宿山寺")
    user.press("Return")
    user.wait()
    user.press("Return")
    assert user.page.stage.title.text() == "夜宿山寺"


def test_a_presented_quatrain_has_the_height_of_the_screen(user):
    user.begin(TOWER)
    user.press("F5")
    presentation = user.window.presentation
    user.activate(presentation)
    assert presentation.view.height() > 0.85 * presentation.screen().size().height()
    user.press("Esc")
    user.activate(user.window)


def test_the_marks_need_no_sideways_scrolling(user):
    user.window.resize(1280, 720)
    (user.folder / "class.txt").write_text(f"《一》甲\n{TOWER}\n\n" * 40, encoding="utf-8")
    user.window.enter("marking")
    user.window.marking.mark([user.folder / "class.txt"])
    user.wait()
    user.pause(20)
    table = user.window.marking.table
    assert table.horizontalHeader().length() <= table.viewport().width()
