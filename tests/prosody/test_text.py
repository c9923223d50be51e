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
        "bái rì yī shān jìn\n白日依山尽，\nhuáng hé rù hǎi liú\n黄河入海流。\n欲穷千里目，\n更上一层楼。",
        "白日依山尽，仄仄平平仄\n黄河入海流。平平仄仄平\n欲穷千里目，\n中平平仄仄\n更上一层楼。\n仄仄仄平平",
        "白日依山尽，黄河入海流。欲穷千\n里目，更上一层楼。",
        "白日依山尽，黄河入海流。欲：“穷千里目，更上一层楼。”",
        "起：白日依山尽\n承：黄河入海流\n转：欲穷千里目\n合：更上一层楼",
        "\uf0b7\t白日依山尽\n\uf0b7\t黄河入海流\nc. 欲穷千里目\nd. 更上一层楼",
        "—白日依山尽\n—黄河入海流\n—欲穷千里目\n—更上一层楼",
        "《白日》依山尽\n黄河入海流\n欲穷千里目\n更上一层楼",
        "《登楼》王之涣\n白日依山尽\n黄河入海流\n欲穷千里目\n更上一层楼",
        "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n2024年3月5日\n\n注释\n①白日：是太阳。\n②依：依傍。",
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
        ("白日依山\ue123", r"Line 1: \[U\+E123\]"),
        ("\t".join([SPRING[0], "城春草木", *SPRING[2:]]), "Line 2: 4 characters"),
        ("《登楼》\n作者：王小明", "no line of verse"),
        ("hello", "Line 1: hello"),
        ("山" * 6000, "6000"),
    ],
)
def test_a_mistake_is_named_and_never_dropped(text, names):
    with pytest.raises(RefusalError, match=names):
        read_verse(text)


@pytest.mark.parametrize(
    ("text", "title", "author"),
    [
        ("《秋（其二）：夜，思！》\n{}", "秋（其二）：夜，思！", ""),
        ("《读《红楼梦》有感》（其一） 王小明\n{}", "读《红楼梦》有感（其一）", "王小明"),
        ("读《红楼梦》有感\n【唐】王之涣\n{}", "读《红楼梦》有感", "【唐】王之涣"),
        ("班级：高一3班 姓名：王小明 学号：12\n题目：登楼\n{}", "登楼", "王小明"),
        ("Title: In the hills\nAuthor: Amy Brown\n{}", "In the hills", "Amy Brown"),
        ("# 登楼\n**王小明**\n\n{}", "登楼", "王小明"),
        ("3. 王小明《登楼》\n{}", "登楼", "王小明"),
        ("王小明：{}", "", "王小明"),
        ("作者：小\u200b明👩\u200d🔬\n{}", "", "小明👩\u200d🔬"),
        ("登楼 王小明 {}", "登楼", "王小明"),
        ("{}\n王小明 2024-03-05", "", "王小明"),
        *((f"{title}\n{{}}", title, "") for title in ("<b>秋</b>", "$x$", "100%", "=1+1")),
    ],
)
def test_titles_and_names_are_kept_as_typed(text, title, author):
    assert read_verse(text.format("，".join(TOWER))) == (TOWER, title, author)


def test_tone_patterns_on_their_own_are_checked_like_verse():
    assert read_verse("仄仄平平仄，平平仄仄平").lines == ("仄仄平平仄", "平平仄仄平")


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
        *(
            rule.join(map(LAYOUTS["couplets"], (TOWER, BIRDS, SPRING)))
            for rule in ("\n---\n", "\n======\n", "\n\f第 1 页\n", "\n评语：很好，继续努力。\n")
        ),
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
    "text",
    [
        "{0}\n——甲\n{1}\n——乙",
        "甲：\n{0}\n乙：\n{1}",
        "1. 甲：{0}\n2. 乙：{1}",
        "高一(3)班作业\n2024年3月5日\n\n登楼\n甲\n{0}\n\n夜泊\n乙\n{1}",
        '姓名\t诗\n甲\t"{0}"\n乙\t"{1}"',
    ],
)
def test_no_poem_is_credited_to_another_student(text):
    found = read_many(text.format(*map(LAYOUTS["one row"], (TOWER, BRIDGE))), "")
    assert [(s.verse.author, s.verse.lines) for s in found] == [("甲", TOWER), ("乙", BRIDGE)]


@pytest.mark.parametrize("layout", ["couplets", "bare"])
@pytest.mark.parametrize("title", ["假窦侍郎安车元日祀坟", "端午帖子词 皇后阁五首 其二", "独坐敬亭山"])
def test_a_title_shaped_like_verse_is_still_a_title(layout, title):
    poems = [(TOWER, "登楼", "李白"), (BIRDS, title, "韩琦"), (SPRING, "袍中诗", "开元宫人")]
    text = "\n\n".join(f"{title}\n{name}\n{LAYOUTS[layout](lines)}" for lines, title, name in poems)
    assert [found.verse for found in read_many(text, "")] == poems


def test_rhyme_tells_a_bare_title_from_a_first_line():
    assert read_verse("\n".join(["独坐敬亭山", *BIRDS])) == (BIRDS, "独坐敬亭山", "")
    assert read_verse("\n".join(SPRING[:5])).lines == SPRING[:5]


@pytest.mark.parametrize("count", [2, 6, 10])
def test_an_unfinished_poem_with_no_blank_row_after_it_takes_no_other_with_it(count):
    poems = [((SPRING * 2)[:count], "春望", "杜甫"), (TOWER, "登楼", "李白"), (BRIDGE, "夜泊", "张继")]
    text = "\n".join(f"{title}\n{name}\n{LAYOUTS['couplets'](lines)}" for lines, title, name in poems)
    assert [found.verse for found in read_many(text, "")] == poems


def test_a_short_last_line_is_not_taken_for_the_next_title():
    text = "\n".join([*TOWER[:3], "更上一", "夜泊", "张继", *BRIDGE])
    broken, sound = read_many(text, "")
    assert ("Line 4: 3 characters" in str(broken.refusal), sound.verse) == (True, (BRIDGE, "夜泊", "张继"))


def test_work_that_was_not_handed_in_is_reported_under_its_own_name():
    found = read_many(f"《一》 甲\n（未交）\n\n《二》 乙\n{'，'.join(TOWER)}\n\n《三》 丙", "")
    assert [(s.verse.author, s.refusal and s.refusal.reason) for s in found] == [
        ("甲", "no_poem"),
        ("乙", None),
        ("丙", "no_poem"),
    ]


def test_a_row_past_the_limit_is_refused_in_its_place():
    found = read_many("\n\n".join(["(" * 10**6 + ")" * 10**6, "，".join(TOWER)]), "")
    assert [s.refusal and s.refusal.reason for s in found] == ["text_too_long", None]


def read_table(tmp_path, content):
    forms = {"poem": "，".join(TOWER), "rows": "\n".join(TOWER), "cells": "\t".join(TOWER), "commas": ",".join(TOWER)}
    (file := tmp_path / "class.csv").write_text(content.format(*TOWER, **forms), encoding="utf-8")
    return list(read_files([file]))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff姓名,题目,诗\r\n王小明,登楼,{poem}\r\n,,\r\n",
        '高一(3)班\n\n学号;题目;姓名;诗\n7;登楼;王小明;"{rows}"\n',
        "王小明\t《登楼》\t{cells}\n",
        'Title,Name,Poem\n登楼,王小明,"{commas}"\n',
        "Title;Name;Poem\n登楼;王小明;{commas}\n",
        "Title,Name,Poem\n登楼,王小明,{commas}\n",
        "Spring report,,\n,,\n姓名,题目,诗\n王小明\t\0,《登楼》,{poem}\n",
        "提交时间,1、你的姓名：,2、诗的题目,3、请写一首诗\n2024/3/5 10:00,王小明,登楼,{poem}",
        "学生姓名,作品名称,作品内容,评语\n王小明,登楼,{poem},写得非常好，意境很深远，对仗也工整，第三句略弱，可以再改改。",
        "姓名,题目,第一句,第二句,第三句,第四句,备注\n王小明,登楼,{commas},写得非常好",
        "姓名,题目,诗\n王小明,登楼,{0}\n,,{1}\n,,{2}\n,,{3}",
        "姓名,题目,作业\n王小明,登楼,{poem}",
        "《登楼》\n王小明\n{rows}",
    ],
)
def test_spreadsheets(tmp_path, content):
    assert [found.verse for found in read_table(tmp_path, content)] == [(TOWER, "登楼", "王小明")]


@pytest.mark.parametrize(
    ("content", "outcomes"),
    [
        ("姓名,诗一,诗二\n甲,{poem},{poem}\n乙,,", [(2, "甲", None), (2, "甲", None), (3, "乙", "no_poem")]),
        ("甲,{poem}\n乙,not yet", [(1, "甲", None), (2, "乙 not yet", "no_poem")]),
        ("姓名,第一句,第二句,第三句,第四句\n甲,{0},黄河,{2},{3}", [(2, "甲", "uneven_line")]),
        ("诗人老去莺莺在,公子题诗燕燕忙,诗人老去莺莺在,公子归来燕燕忙", [(1, "", None)]),
        ('姓名,诗\n甲,"{poem}\n乙,{poem}', [(1, "", "bad_table")]),
    ],
)
def test_no_row_of_a_spreadsheet_is_silently_lost(tmp_path, content, outcomes):
    found = read_table(tmp_path, content)
    assert [(s.row, s.verse.author, s.refusal and s.refusal.reason) for s in found] == outcomes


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
