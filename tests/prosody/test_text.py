from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.errors import RefusalError
from workbench.prosody.books import BOOKS
from workbench.prosody.checker import check
from workbench.prosody.collection import read_files, read_many
from workbench.prosody.explaining import explanations
from workbench.prosody.text import read_verse

TOWER = ("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼")
BRIDGE = ("月落乌啼霜满天", "江枫渔火对愁眠", "姑苏城外寒山寺", "夜半钟声到客船")
SPRING = (
    "国破山河在",
    "城春草木深",
    "感时花溅泪",
    "恨别鸟惊心",
    "烽火连三月",
    "家书抵万金",
    "白头搔更短",
    "浑欲不胜簪",
)
BIRDS = ("众鸟高飞尽", "孤云独去闲", "相看两不厌", "只有敬亭山")


@pytest.mark.parametrize(
    "text",
    [
        "白日/依山尽，黄河/入海流。欲穷/千里目，更上/一层楼。",
        "白日依山尽 / 黄河入海流 / 欲穷千里目 / 更上一层楼",
        "白日 依山尽 黄河 入海流\n欲穷 千里目 更上 一层楼",
        "白日依山尽黄河入海流\n欲穷千里目更上一层楼",
        "「白日依山尽、黄河入海流。欲穷千里目……更上一层楼！」",
        "白日依山尽\t黄河入海流\t欲穷千里目\t更上一层楼",
        "- 白日依山尽\n- 黄河入海流\n- 欲穷千里目\n- 更上一层楼",
        "一、白日依山尽\n二、黄河入海流\n三、欲穷千里目\n四、更上一层楼",
        "1.白日依山尽 2.黄河入海流 3.欲穷千里目 4.更上一层楼",
        "> **白日依山尽**，黄河入海流。\n> 欲穷千里目¹，更上一层楼。",
        "登鹳雀楼\n唐·王之涣\n白日依山尽\n黄河入海流\n欲穷千里目\n更上一层楼",
        "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n——王之涣《登鹳雀楼》",
        "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。——王之涣《登鹳雀楼》",
        "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n王之涣",
        "王之涣《登鹳雀楼》：白日依山尽，黄河入海流。欲穷千里目，更上一层楼。",
        "《独坐敬亭山》白日依山尽，黄河入海流。欲穷千里目，更上一层楼。",
        "登鹳雀楼 王之涣\n\n白日依山尽，\n\n黄河入海流。\n\n欲穷千里目，\n\n更上一层楼。",
        "白(bái)日(rì)依山尽，黄河入海流【注1】。欲穷千里目，更上一层楼。",
        "白日依山尽\u2028黄河入海流\r欲穷千里目\x0b更上一\u00ad层楼",
    ],
)
def test_the_same_poem_however_it_is_typed(text):
    assert read_verse(text).lines == TOWER


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("白日依山\n黄河入海流\n欲穷千里目\n更上一层楼", "Line 1: 4 characters"),
        ("白日依\n黄河入海流\n欲穷千里目\n更上一层楼", "Line 1: 3 characters"),
        ("白日依山尽\n黄河入海流\n欲穷千里目\n更上一", "Line 4: 3 characters"),
        ("登楼\n李白\n白日依山\n黄河入海流\n欲穷千里目\n更上一层楼", "Line 1: 4 characters"),
        ("\n".join([*SPRING[:3], "恨别鸟", *SPRING[4:]]), "Line 4: 3 characters"),
        ("\n".join([*SPRING[:4], "烽火连三", *SPRING[5:]]), "Line 5: 4 characters"),
        ("白日依山尽，黄河入海流。欲穷1000里目，更上一层楼。", "Line 3: 1000"),
        ("白日依山尽，黄河_海流。", "Line 2: _"),
        ("月落乌啼霜满天，江枫渔火对愁眠姑苏城，外寒山寺", "Line 2: 10 characters"),
        ("hello", "Line 1: hello"),
        ("山" * 6000, "6000"),
    ],
)
def test_a_mistake_is_named_and_never_dropped(text, names):
    with pytest.raises(RefusalError, match=names):
        read_verse(text)


def test_blanks_are_cells_when_asked_for():
    assert read_verse("_____，＿＿＿＿＿，明月__舟", blanks=True).lines == ("_____", "_____", "明月__舟")


LAYOUTS = {
    "couplets": lambda lines: "\n".join(f"{a}，{b}。" for a, b in zip(lines[::2], lines[1::2], strict=True)),
    "bare": "\n".join,
    "one row": lambda lines: "，".join(lines) + "。",
}
HEADINGS = ("《{0}》\n{1}\n", "{0}\n{1}\n", "《{0}》 {1}\n", "题目：{0}\n姓名：{1}\n", "{0}\n{1}\n\n")
CLASS = [
    ("登楼", "王小明", TOWER),
    ("独坐敬亭山", "李白", BIRDS),
    ("春望 第2稿", "欧阳修文", SPRING),
    ("夜泊", "Amy", BRIDGE),
]


@pytest.mark.parametrize(("layout", "heading", "gap"), list(product(LAYOUTS, HEADINGS, ("\n", "\n\n"))))
def test_titles_and_names_stay_with_their_poems(layout, heading, gap):
    if (layout, gap) == ("bare", "\n") and heading.startswith("{"):
        gap = "\n\n"  # with no mark of any kind, a title as long as a line cannot be told from one
    text = gap.join(heading.format(title, name) + LAYOUTS[layout](lines) for title, name, lines in CLASS)
    assert [found.verse for found in read_many(text, "")] == [(lines, title, name) for title, name, lines in CLASS]


@pytest.mark.parametrize(
    "text",
    [
        *("\n\n".join(map(layout, (TOWER, BIRDS, SPRING))) for layout in LAYOUTS.values()),
        "\n".join(map(LAYOUTS["one row"], (TOWER, BIRDS, SPRING))),
        "\n\n\n".join("\n\n".join(lines) for lines in (TOWER, BIRDS, SPRING)),
        "\n\n".join(LAYOUTS["couplets"](lines).replace("\n", "\n\n") for lines in (TOWER, BIRDS, SPRING)),
        "\n\n".join(["\n".join(TOWER), "\n".join(BIRDS), "，".join(SPRING[:4]) + "\n" + "，".join(SPRING[4:])]),
        "\n".join(f"{n}. " + LAYOUTS["couplets"](lines) for n, lines in enumerate((TOWER, BIRDS, SPRING), 1)),
        "\n---\n".join(map(LAYOUTS["couplets"], (TOWER, BIRDS, SPRING))),
    ],
)
def test_untitled_poems_are_told_apart(text):
    assert [found.verse.lines for found in read_many(text, "")] == [TOWER, BIRDS, SPRING]


@pytest.mark.parametrize(
    "broken", ["白日依山尽，黄河入大海流。\n欲穷千里目，更上一层楼。", "白日依山尽，黄河入海liu。\n欲穷千里目。"]
)
def test_a_poem_that_cannot_be_read_stops_nothing(broken):
    poems = (LAYOUTS["couplets"](BIRDS), broken, LAYOUTS["couplets"](BRIDGE), LAYOUTS["couplets"](SPRING))
    found = list(read_many("\n\n".join(f"习作{n}\n学生{n}\n{poem}" for n, poem in enumerate(poems, 11)), "class.txt"))
    assert [(s.row, s.verse.title, s.verse.author, s.verse.lines) for s in found] == [
        (1, "习作11", "学生11", BIRDS),
        (6, "习作12", "学生12", ()),
        (11, "习作13", "学生13", BRIDGE),
        (16, "习作14", "学生14", SPRING),
    ]
    assert "Line 2" in str(found[1].refusal)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff姓名,题目,诗\r\n王小明,登楼,{poem}\r\n,,\r\n",
        '高一(3)班\n\n学号;题目;姓名;诗\n7;登楼;王小明;"{rows}"\n',
        "王小明\t《登楼》\t{cells}\n",
        'Title,Name,Poem\n登楼,王小明,"{commas}"\n',
        "Title;Name;Poem\n登楼;王小明;{commas}\n",
    ],
)
def test_spreadsheets(tmp_path, content):
    file = tmp_path / "class.csv"
    forms = {"poem": "，".join(TOWER), "rows": "\n".join(TOWER), "cells": "\t".join(TOWER), "commas": ",".join(TOWER)}
    file.write_text(content.format(**forms), encoding="utf-8")
    assert [found.verse for found in read_files([file])] == [(TOWER, "登楼", "王小明")]


def test_files_that_cannot_be_read_are_refused_with_the_cure(tmp_path):
    (tmp_path / "gbk.txt").write_bytes("，".join(TOWER).encode("gbk"))
    (tmp_path / "empty.txt").touch()
    refusals = [
        str(found.refusal) for found in read_files(tmp_path / name for name in ("gbk.txt", "empty.txt", "no.txt"))
    ]
    assert [part in refusal for part, refusal in zip(("UTF-8", "Empty", "Cannot read"), refusals, strict=True)] == [
        True
    ] * 3


PIECES = [*TOWER, *BRIDGE, *"，。\n\n\n \t《》（）:_々看重一不a1", "\U0002b6db", "\u200b", "——"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join), st.sampled_from(BOOKS))
def test_any_text_gets_a_verdict_or_a_refusal(text, book):
    try:
        found = list(read_many(text, ""))
    except RefusalError as refusal:
        assert "Empty" in str(refusal)
        return
    for submission in found:
        if submission.refusal:
            assert str(submission.refusal)
        else:
            report = check(submission.verse.lines, book)
            assert list(map(len, report.tones)) == list(map(len, report.lines))
            assert len(explanations(report)) >= len(report.findings)
