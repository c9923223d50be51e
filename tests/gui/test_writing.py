import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.figures.palette import LIGHT
from workbench.figures.panels import LABEL, TITLE
from workbench.gui import widgets

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


def shown(user, row_name="glyphs"):
    return ["".join(glyph.text for glyph in getattr(band, row_name)) for band in user.page.stage.view.scene.bands]


@pytest.mark.parametrize("method", ["atos", "stoa"])
def test_from_typing_to_reopening(user, method):
    user.window.prefer("pace", "normal" if method == "atos" else "instant")
    user.page.entry.methods.button(method == "stoa").click()
    user.type("平生")
    assert [glyph.tone for glyph in user.page.stage.view.scene.bands[0].glyphs[:2]] == ["P", "P"]
    user.type("偏好酒")
    moments = []
    user.page.stage.playback.advanced.connect(lambda: moments.append((shown(user, "draft")[1], shown(user)[1])))
    user.press("Return")
    user.wait()
    user.until(lambda: not user.page.stage.playback.playing)
    poem, working = user.poem, user.poem.working(1)
    assert (poem.report().verdict, poem.settings.method, shown(user)) == ("regular", method, list(poem.lines))
    if method == "atos":
        assert moments[2] == (working.draft[:2], "_____")
        assert moments[7] == (working.draft, working.text[:2] + "___")
    changed = [glyph.changed for glyph in user.page.stage.view.scene.bands[1].glyphs]
    assert changed == [old != new for old, new in zip(working.draft, working.text, strict=True)]
    user.press("Ctrl+T")
    user.type("<b>醉</b>")

    user.quit()
    user.start()
    assert (user.poem, user.page.stage.title.text(), user.page.entry.text.text()) == (poem, "<b>醉</b>", "平生偏好酒")
    assert user.page.entry.method == method
    user.press("Ctrl+G", "Down")
    user.wait()
    chart = user.page.inspector.attention.view.chart
    assert [panel.weights for panel in chart.panels] == list(working.attention.values())


@pytest.mark.parametrize(
    ("text", "names"), [("", "Empty"), ("平生偏好", "Line 1: 4 characters"), ("平生hao酒", "Line 1: hao")]
)
def test_bad_input_is_named_and_stays_in_the_box_even_after_a_restart(user, text, names):
    user.begin(text)
    assert names in user.message
    assert user.bench.desk.ticket is None
    user.quit()
    user.start()
    assert user.page.entry.text.text() == text


def test_stopping_keeps_what_has_appeared(user):
    user.window.prefer("pace", "normal")
    user.begin("平生偏好酒")
    whole = user.poem
    user.until(lambda: user.page.stage.playback.frame.row == 2)
    user.press("Esc")
    assert user.poem.lines == (*whole.lines[:2], "_____", "_____")
    user.press("Ctrl+Z")
    assert user.poem == whole


def test_stopping_both_methods_keeps_what_has_appeared_of_each(user):
    user.window.prefer("pace", "normal")
    user.page.entry.methods.button(2).click()
    user.begin("平生偏好酒")
    stage = user.page.stage
    wholes = user.poem, stage.aside.poem
    user.until(lambda: stage.playback.frame.row == 2)
    assert ("AtoS" in stage.summary.text(), "StoA" in stage.aside.heading.text()) == (True, True)
    assert not stage.tools.itemAt(0).widget().isVisible()
    user.press("Esc")
    assert [user.poem.lines, stage.aside.poem.lines] == [(*whole.lines[:2], "_____", "_____") for whole in wholes]
    user.press("Esc")
    assert stage.aside.poem is None


def test_editing_in_place_with_undo_and_redo(user):
    user.begin(TOWER)
    user.press("Down")
    user.type("大")
    assert "孤平" in user.findings[0]
    assert user.page.stage.view.scene.bands[1].glyphs[1].faulty
    user.page.stage.findings.setCurrentRow(0)
    assert set(user.page.stage.view.lit) == {(1, 0), (1, 1), (1, 2)}
    user.type("江东去，")
    assert user.poem.lines[1] == "大江东去流"
    user.type("liu")
    assert ("liu" in user.message, user.poem.lines[1]) == (True, "大江东去流")
    user.press("Backspace", "Backspace")
    assert user.poem.lines[1] == "大江东__"
    user.press(*["Ctrl+Z"] * 9)
    assert user.poem.lines[1] == "黄河入海流"
    user.press("Ctrl+Shift+Z")
    assert user.poem.lines[1] == "大河入海流"


def test_pasting_and_copying(user):
    user.page.welcome.blank.click()
    user.paste(f"《登鹳雀楼》\r\n{TOWER}")
    assert (user.poem.width, user.page.stage.title.text()) == (5, "登鹳雀楼")
    user.press("Up")
    user.paste("欲得周郎顾")
    assert user.poem.lines[1:] == ("黄河入海流", "欲得周郎顾", "更上一层楼")
    user.paste("月落乌啼霜满天")
    assert "7 characters" in user.message
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "《登鹳雀楼》\n白日依山尽，黄河入海流。\n欲得周郎顾，更上一层楼。"


def test_lock_rewrite_and_choose_by_keyboard(user):
    user.begin(TOWER)
    user.press("Down", "Down", "Shift+Right", "Ctrl+L", "Home", "Ctrl+R")
    user.wait()
    rewritten = user.poem
    assert (rewritten.lines[2][:2], rewritten.lines[3], rewritten.report().verdict) == ("欲穷", "更上一层楼", "regular")
    assert rewritten.lines[2] != "欲穷千里目"
    user.press("Down", "End", "Return")
    user.wait()
    second = user.texts(user.page.inspector.words.words)[1]
    user.press("Right", "Return")
    assert user.poem.lines[3] == "更上一层" + second
    user.press("Ctrl+K")
    user.wait()
    line = user.texts(user.page.inspector.words.lines)[1]
    user.press("Down", "Return")
    assert user.poem.lines[3] == line
    user.press("Ctrl+Shift+R")
    user.wait()
    assert (user.poem.lines[2][:2], user.poem.report().verdict) == ("欲穷", "regular")


def test_each_proposed_change_can_be_accepted_or_rejected(user):
    user.begin("白日依山尽，黄河入江流。欲穷千里天，更上一层楼。")
    user.press("Ctrl+E")
    user.wait()
    assert [text.split("   ")[-1] for text in user.texts(user.page.stage.aside.changes)] == [
        "tone · 失替",
        "tone · 白脚",
    ]
    assert user.poem.lines[1] == "黄河入江流"
    user.press("Space", "Return")
    assert [(fault.kind, fault.line) for fault in user.poem.report().faults] == [("shiti", 1)]


def test_a_pin_changes_the_verdict_and_is_saved(user):
    user.begin("朝辞白帝彩云间，千里江陵一日还。两岸猿声啼不住，轻舟已过万重山。")
    user.press("Down", "Down", "Down", "End", "Left", "Ctrl+D", "Ctrl+D")
    assert ("irregular" in user.page.stage.summary.text(), user.page.inspector.header.reading.text()[:5]) == (
        True,
        "zhòng",
    )
    user.quit()
    user.start()
    assert user.poem.report().verdict == "irregular"


def test_reference(user):
    user.begin(TOWER)
    user.until(lambda: any("王之涣" in finding for finding in user.findings))
    user.press("Shift+Right", "Ctrl+4")
    user.wait()
    assert all(part in user.page.inspector.precedents.results.toPlainText() for part in ("青", "白日", "《"))
    user.press("Ctrl+G", "Down", "End", "Ctrl+5")
    user.wait()
    assert user.page.inspector.rhymes.rhyme.currentText() == "平 十一尤"
    assert "秋" in user.page.inspector.rhymes.results.toPlainText()[:60]


def test_versions_are_compared_and_restored(user):
    user.begin("平生偏好酒")
    first = user.poem
    user.press("Ctrl+Return")
    user.wait()
    second = user.poem
    user.press("Ctrl+6")
    user.wait()
    user.page.inspector.versions.list.setCurrentRow(1)
    user.press("Return")
    assert (user.page.stage.aside.poem, user.poem) == (first, second)
    user.press("Return")
    assert user.poem == first


def test_both_methods_on_one_seed_guarded_or_not(user):
    user.page.entry.methods.button(2).click()
    user.begin("平生偏好酒")
    aside, seed = user.page.stage.aside, user.poem.settings.seed
    user.until(lambda: user.page.stage.view.updatesEnabled() and aside.view.updatesEnabled())
    user.press("Tab")
    assert user.page.stage.inspected[1] == aside.poem
    aside.guarded.click()
    user.wait()
    found = [(p.settings.method, p.settings.seed, p.settings.guarded) for p in (user.poem, aside.poem)]
    assert found == [("atos", seed, False), ("stoa", seed, False)]
    rival = aside.poem
    aside.take.click()
    assert user.poem == rival


def test_the_poem_and_the_heatmap_point_at_each_other(user):
    user.begin("平生偏好酒")
    view, attention, working = user.page.stage.view, user.page.inspector.attention, user.poem.working(1)
    QTest.mouseMove(view, view.layout_of_cells.square((1, 2)).center().toPoint())
    assert [view.heat[(0, column), "main"] for column in range(5)] == list(working.polish_context[2])
    assert [view.heat[(1, column), "draft"] for column in range(5)] == list(working.polish_draft[2])
    cell = attention.view.chart.cell
    QTest.mouseMove(attention.view, QPoint(attention.view.chart.left_of(0) + cell + 2, TITLE + LABEL + 3 * cell + 2))
    assert f"{working.draft_context[1][3]:.4f}" in attention.readout.text()
    assert set(view.heat) == {((1, 1), "draft"), ((0, 3), "main")}
    user.press("Ctrl+2")
    assert f"{working.decisions[0].keep:.1%}" in user.page.inspector.why.toPlainText()


def test_a_pasted_poem_gets_attention_labelled_as_a_reading(user):
    user.begin(TOWER)
    user.press("Down")
    user.wait()
    assert "did not write" in user.page.inspector.attention.view.chart.caption
    assert user.poem.workings == ()


def test_search_delete_and_undo(user):
    user.begin(TOWER)
    user.begin("眾鳥高飛盡，孤雲獨去閒。相看兩不厭，只有敬亭山。")
    sessions = user.window.sidebar.sessions
    user.press("Ctrl+F")
    user.type("孤云")
    user.wait()
    assert user.texts(sessions) == ["Today", "眾鳥高飛盡"]
    user.press("Return", "Del")
    user.wait()
    assert (user.texts(sessions), sessions.hint, user.page.starting.idle) == ([], "Nothing matches.", True)
    user.window.sidebar.undo.click()
    user.wait()
    assert (user.texts(sessions), user.poem.lines[0]) == (["Today", "眾鳥高飛盡"], "眾鳥高飛盡")


def test_showing_another_script_alters_nothing(user):
    user.begin(TOWER)
    user.window.prefer("script", "traditional")
    assert (shown(user)[3], user.poem.lines[3]) == ("更上一層樓", "更上一层楼")


def test_exports_and_import(user, monkeypatch):
    user.begin("平生偏好酒")
    poem, actions = user.poem, user.window.menus.actions
    assert poem.lines[3] in user.save_as("a.txt", actions["export_text"].trigger).decode()
    pictures = [user.save_as("a.png", actions[name].trigger) for name in ("export_picture", "export_scroll")]
    assert [picture[1:4] for picture in pictures] == [b"PNG"] * 2
    assert pictures[0] != pictures[1]
    assert user.save_as("a.pdf", actions["export_sheet"].trigger).startswith(b"%PDF")
    assert b"<svg" in user.save_as("a.svg", user.page.inspector.attention.export.click)
    user.save_as("a.json", actions["export_json"].trigger)
    monkeypatch.setattr(widgets, "ask_what_to_open", lambda *_: [user.folder / "a.json"])
    actions["import_json"].trigger()
    user.wait()
    assert (user.bench.desk.number, user.poem) == (2, poem)


def test_changing_language_and_theme_keeps_the_work(user):
    user.begin(TOWER)
    user.type("红")
    for name, value in (("language", "zh"), ("theme", "dark")):
        user.prefer(name, value)
    user.press("Ctrl+G", "Ctrl+Z")
    user.wait()
    assert (user.poem.lines[0], user.page.stage.summary.text()[-2:]) == ("白日依山尽", "合律")


def test_a_key_visits_each_finding_and_lights_its_cells(user):
    user.begin("白日依山尽，黄河入江流。欲穷千里天，更上一层楼。")
    view, visits = user.page.stage.view, []
    for _ in range(2):
        user.press("F4")
        visits.append((view.place, view.place in view.lit, view.hasFocus()))
    assert visits == [((1, 3), True, True), ((2, 4), True, True)]


def test_an_acrostic_lushi_with_a_keyword_from_the_options(user):
    entry = user.page.entry
    user.press("Ctrl+,", "Down", "Tab", "Down", *["Tab"] * 4)
    user.type("雪")
    user.press("Tab")
    user.type("山高水远")
    user.press("Return")
    user.wait()
    lines = user.poem.lines
    assert (len(lines), user.poem.width, "".join(line[0] for line in lines[:4])) == (8, 5, "山高水远")
    assert "雪" in "".join(lines)
    assert (entry.fold.isHidden(), user.page.stage.view.hasFocus()) == (True, True)


def test_typing_at_launch_is_not_overwritten_by_the_last_session(user):
    user.begin(TOWER)
    user.quit()
    user.open()
    user.page.entry.text.insert("空山")
    user.wait()
    assert (user.page.entry.text.text(), user.bench.desk.ticket) == ("空山", None)


def test_a_resumed_first_line_gives_way_to_a_new_one(user):
    user.begin("平生偏好酒")
    user.quit()
    user.start()
    user.type("空山新雨后")
    assert user.poem.lines[0] == "空山新雨后"


@pytest.mark.parametrize("language", ["zh", "en"])
def test_everything_fits_a_small_screen(user, language):
    user.prefer("language", language)
    user.page.entry.methods.button(2).click()
    user.begin("平生偏好酒")
    user.press("Ctrl+,")
    for room in ("write", "exercises", "marking"):
        user.window.enter(room)
        user.wait()
        needed = user.window.minimumSizeHint()
        assert needed.width() <= 1280
        assert needed.height() <= 650  # 720, less a title bar and a task bar


def test_the_application_has_an_icon(user):
    picture = QApplication.windowIcon().pixmap(64, 64).toImage()
    assert picture.pixelColor(32, 4).name() == LIGHT.accent


def test_a_wrapped_finding_keeps_its_last_word(user):
    user.begin("白日依山尽，黄河入江流。欲穷千里天，更上一层楼。")
    findings = user.page.stage.findings
    for width in range(1280, 1420, 7):
        user.window.resize(width, 720)
        findings.doItemsLayout()
        box = findings.visualItemRect(findings.item(0))
        room = box.adjusted(26, 4, -4, 0)
        needed = findings.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, findings.item(0).text())
        assert findings.fontMetrics().height() < needed.height() <= room.height()


def test_the_findings_are_those_of_the_poem_that_is_looked_at(user):
    user.begin("白日依山尽，大河入海流。欲穷千里目，更上一层楼。")
    user.press("Ctrl+E")
    user.wait()
    stage = user.page.stage
    assert any("孤平 lone" in finding for finding in user.findings)
    stage.aside.view.setFocus()
    assert not any("孤平 lone" in finding for finding in user.findings)


def test_a_finding_stays_lit_when_the_poems_source_is_found(user):
    user.begin("白日依山尽，大河入海流。欲穷千里目，更上一层楼。")
    user.press("F4")
    user.until(lambda: any("王之涣" in finding for finding in user.findings))
    assert set(user.page.stage.view.lit) == {(1, 0), (1, 1), (1, 2)}
    assert user.findings[-1].endswith("1, 3, 4.")


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+2", "F3"])
def test_a_tab_that_is_only_read_leaves_the_arrows_with_the_poem(user, key):
    user.begin(TOWER)
    user.press("Ctrl+5", key, "Down", "Right")
    assert user.page.stage.view.place == (1, 1)


def test_the_rhyme_dictionary_needs_no_poem_and_a_query_is_typed_over(user):
    user.press("Alt+3", "Ctrl+5")
    user.type("东")
    user.press("Ctrl+G", "Ctrl+5")
    user.type("秋")
    rhymes = user.page.inspector.rhymes
    assert (rhymes.isVisible(), rhymes.query.text(), rhymes.rhyme.currentText()) == (True, "秋", "平 十一尤")
    assert user.bench.desk.ticket is None


def test_alternatives_bring_back_a_hidden_inspector(user):
    user.begin(TOWER)
    user.press("F11", "Return")
    assert user.page.inspector.words.words.isVisible()


def test_the_heatmap_of_a_whole_lushi_follows_the_cursor(user):
    user.begin(TOWER * 2)
    user.press("F3", *["Down"] * 7, "End")
    user.wait()
    view = user.page.inspector.attention.view
    (box,) = view.marked_boxes
    assert view.width() > user.page.inspector.width()
    assert view.visibleRegion().contains(box.topLeft().toPoint())


def test_a_long_reading_does_not_shift_the_poem_in_a_narrow_window(user):
    user.begin("白日依山尽，长望入海流。欲穷千里目，更上一层楼。")
    user.window.resize(user.window.minimumSizeHint())
    view, widths = user.page.stage.view, set()
    for place in user.poem.places[:10]:
        view.move_to(place)
        user.pause(5)
        widths.add(view.width())
    assert len(widths) == 1


def test_rewriting_never_brings_back_a_wording_already_seen(user):
    user.begin("兰亭花发雪初晴，十里烟光照眼明。曾向水边寻野寺，更随云外入山城。")
    seen = [user.poem.lines[2]]
    for turn in range(6):
        user.page.composing.rewrite([(2, 5), (2, 6)])
        user.wait()
        assert user.poem.lines[2].startswith("曾向水边寻")
        assert user.poem.lines[2] not in seen
        assert user.poem.report().verdict == "regular"
        seen.append(user.poem.lines[2])
        if turn == 2:
            user.press("Ctrl+Z")
