import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.library.samples import COMPOSED
from workbench.cli.main import main
from workbench.library.store import Library

ROOT = Path(__file__).parents[2]
TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


@pytest.fixture
def run(capsys):
    def running(*arguments):
        status = main([*map(str, arguments), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return running


def test_check_gives_the_contracted_fields(run):
    status, (poem,) = run("check", "--text", TOWER.replace("黄", "大"))
    (fault,) = poem.pop("faults")
    assert (status, fault["kind"], fault["line"], fault["column"]) == (0, "guping", 2, 2)
    assert (
        poem.items()
        >= {
            "tones": ["ZZPPZ", "ZPZZP", "ZPPZZ", "ZZZPP"],
            "verdict": "irregular",
            "scheme": "wujue-zeqi-buruyun",
            "rhyme": "十一尤",
            "licences": [],
            "cautions": [],
        }.items()
    )


def test_check_needs_neither_torch_nor_qt():
    code = f"import sys; from workbench.cli.main import main; main(['check', '--text', '{TOWER}']); print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=ROOT, check=True
    ).stdout
    assert "仄仄平平仄" in output
    assert {"torch", "PySide6", "numpy", "sqlalchemy"}.isdisjoint(output.split())


def test_a_class_is_marked_past_a_bad_poem_into_csv_and_pdf(run, tmp_path, qapp):
    poems, table, sheets = tmp_path / "class.txt", tmp_path / "marks.csv", tmp_path / "marks.pdf"
    poems.write_text(
        f"《=1+1》 @甲\n{TOWER}\n\n《二》 乙\n{TOWER.replace('海', '')}\n\n《<b>三》 丙\n{TOWER}", encoding="utf-8"
    )
    status, found = run("check", poems, tmp_path / "missing.txt", "--csv", table, "--pdf", sheets, "--vertical")
    assert (status, [poem.get("verdict") for poem in found]) == (2, ["regular", None, "regular", None])
    assert "Line 2: 4 characters" in found[1]["error"]
    assert (found[1]["source"], found[1]["row"], found[1]["author"]) == (str(poems), 4, "乙")
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    assert [(row["Author"], row["Title"]) for row in rows[:3]] == [("'@甲", "'=1+1"), ("乙", "二"), ("丙", "<b>三")]
    assert b"/FontFile2" in sheets.read_bytes()


def test_results_never_overwrite_the_poems(run, tmp_path):
    (poems := tmp_path / "class.csv").write_text(TOWER, encoding="utf-8")
    assert run("check", poems, "--csv", poems)[0] == 2
    assert poems.read_text(encoding="utf-8") == TOWER


def test_results_are_written_through_a_link(run, tmp_path):
    (link := tmp_path / "link.csv").symlink_to(tmp_path / "marks.csv")
    run("check", "--text", TOWER, "--csv", link)
    assert link.is_symlink()
    assert "白日依山尽" in (tmp_path / "marks.csv").read_text(encoding="utf-8")


def test_a_mistyped_library_is_named_and_replaces_no_export(tmp_path, capsys):
    (earlier := tmp_path / "all.json").write_text("earlier")
    assert main(["sessions", "--library", str(tmp_path / "typo.sqlite"), "--export", str(earlier)]) == 2
    assert "no library at" in capsys.readouterr().err
    assert (list(tmp_path.iterdir()), earlier.read_text()) == ([earlier], "earlier")


def test_a_title_cannot_command_the_terminal(tmp_path, capsys):
    Library(tmp_path / "library.sqlite").start(COMPOSED, "edited", "\x1b[2J<b>\n$x$ %s")
    main(["sessions", "--library", str(tmp_path / "library.sqlite")])
    assert "《 [2J<b> $x$ %s》" in capsys.readouterr().out


def test_compose_saves_and_sessions_lists_exports_and_imports(run, tmp_path):
    _, poems = run("compose", "平生偏好酒", "--method", "stoa", "--seed", 7, "--count", 2, "--attention", "--save")
    assert [(p["seed"], p["method"], p["session"], p["verdict"]) for p in poems] == [
        (7, "stoa", 1, "regular"),
        (8, "stoa", 2, "regular"),
    ]
    assert [draft is None for draft in poems[0]["drafts"]] == [True, False, False, False]
    assert {name: (len(m), len(m[0])) for name, m in poems[0]["attention"][2].items()} == {
        "draft_context": (5, 10),
        "polish_context": (5, 10),
        "polish_draft": (5, 5),
    }
    assert run("compose", "平生偏好酒", "--method", "stoa", "--seed", 8)[1][0]["lines"] == poems[1]["lines"]
    _, listed = run("sessions", "--search", "偏好", "--export", tmp_path / "all.json")
    assert [(s["session"], s["title"], s["lines"]) for s in listed] == [
        (p["session"], "平生偏好酒", p["lines"]) for p in poems[::-1]
    ]
    assert run("sessions", "--library", tmp_path / "new.sqlite", "--import", tmp_path / "all.json") == (0, listed)


@pytest.mark.parametrize(("language", "word"), [("en", "draft"), ("zh", "草稿")])
def test_plain_output_sets_each_draft_beside_its_line(run, capsys, language, word):
    _, (poem,) = run("compose", "平生偏好酒", "--seed", 3)
    assert main(["compose", "平生偏好酒", "--seed", "3", "--language", language]) == 0
    rows = capsys.readouterr().out.splitlines()
    assert [row.split()[0] for row in rows[1:5]] == poem["lines"]
    assert [row.split()[2:] for row in rows[1:5]] == [[], *([word, draft] for draft in poem["drafts"][1:])]
    assert "method atos, seed 3" in rows


def test_each_goes_on_past_a_refused_row(run, tmp_path):
    (rows := tmp_path / "rows.txt").write_text(
        "\ufeff平生偏好酒\r\nspring\r\n\r\n_____，_____，_____，明月照归舟\r\n", encoding="utf-8"
    )
    status, found = run("compose", "--each", rows)
    assert (status, found[0]["lines"][0], found[1]["row"], found[2]["lines"][3]) == (2, "平生偏好酒", 2, "明月照归舟")


def test_wishes_reach_the_composer(run):
    _, (poem,) = run(
        "compose", "--acrostic", "山高水远", "--keywords", "雪,梅", "--rhyme", "东", "--scheme", "wujue-pingqi-buruyun"
    )
    assert ("".join(line[0] for line in poem["lines"]), poem["rhyme"], poem["scheme"]) == (
        "山高水远",
        "一東",
        "wujue-pingqi-buruyun",
    )
    assert {"雪", "梅"} <= set("".join(poem["lines"]))


def test_mending_from_the_command_line(run):
    _, (poem,) = run("compose", TOWER.replace("一层", "千层"), "--mend")
    assert (poem["verdict"], poem["drafts"]) == ("regular", [None, None, None, "更上千层楼"])


def test_missing_weights_are_a_clear_refusal(run, tmp_path):
    status, (refusal,) = run("compose", "平生偏好酒", "--model", tmp_path)
    assert status == 2
    assert "model.json" in refusal["error"]


def test_chinese_messages(run):
    assert run("check", "--language", "zh", "--text", "白日依山")[1][0]["error"].startswith("第1句：4字")
