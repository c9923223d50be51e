import pytest

from workbench.prosody.books import Reading, entry, find_rhyme
from workbench.prosody.cells import cells_of
from workbench.prosody.checker import check
from workbench.prosody.mandarin import final_of
from workbench.prosody.parallelism import counterparts_of

BAIDI = ["朝辞白帝彩云间", "千里江陵一日还", "两岸猿声啼不住", "轻舟已过万重山"]
SPRING = [
    "国破山河在",
    "城春草木深",
    "感时花溅泪",
    "恨别鸟惊心",
    "烽火连三月",
    "家书抵万金",
    "白头搔更短",
    "浑欲不胜簪",
]


@pytest.mark.parametrize(
    ("syllable", "final"),
    [
        *[("yu2", "ü"), ("xue3", "üe"), ("lv4", "ü"), ("yuan2", "üan"), ("jun1", "ün"), ("yi1", "i"), ("you3", "iou")],
        *[("liu2", "iou"), ("gui1", "uei"), ("chun1", "uen"), ("wu2", "u"), ("weng1", "ueng"), ("yong3", "iong")],
        *[("shi1", "-i"), ("ri4", "-i"), ("si1", "-i"), ("er2", "er"), ("zhuang1", "uang"), ("ye4", "ie")],
    ],
)
def test_spelling_is_restored(syllable, final):
    assert final_of(syllable) == final


@pytest.mark.parametrize(
    ("character", "at_end", "tones"),
    [
        ("如", False, "P"),
        ("中", False, "P"),
        ("看", False, "PZ"),
        ("重", False, "PZ"),
        ("不", False, "Z"),
        ("不", True, "PZ"),
    ]
    + [(character, False, "Z") for character in "白竹石国一"]
    + [("为", False, "PZ"), ("爲", False, "PZ"), ("干", False, "PZ"), ("龙", False, "P")],
)
def test_usual_tones(character, at_end, tones):
    assert {reading.tone for reading in entry("pingshui", character, at_end).usual} == set(tones)


@pytest.mark.parametrize(
    ("lines", "place", "pinyin"),
    [
        (BAIDI, (1, 6), "huán"),
        (BAIDI, (3, 5), "chóng"),
        (BAIDI, (3, 3), "guò"),
        (BAIDI, (0, 0), "zhāo"),
        (SPRING, (7, 3), "shēng"),
        (["太乙近天都", "连山到海隅", "白云回望合", "青霭入看无"], (3, 3), "kān"),
        (["锦瑟无端五十弦", "一弦一柱思华年", "庄生晓梦迷蝴蝶", "望帝春心托杜鹃"], (1, 4), "sì"),
    ],
)
def test_pinyin_agrees_with_the_reading_taken(lines, place, pinyin):
    assert cells_of(check(lines))[place[0]][place[1]].pinyin == pinyin


def test_a_polyphone_is_undecided_only_where_either_tone_fits():
    cells = cells_of(check(["重过白帝彩云间", *BAIDI[1:]]))
    assert [cells[0][0].undecided, cells[0][1].undecided, cells[3][5].undecided] == [True, False, False]


def test_a_pin_beats_both_the_usual_reading_and_the_metre():
    assert [f.kind for f in check(BAIDI, pins={(3, 5): Reading("二宋", "Z")}).faults] == ["shiti"]
    doubtful = check(
        ["清晨入古寺", "初日照高林", "曲径通幽处", "禅房花木深", "山光悦鸟性", "潭影空人心", "万籁此俱寂", "但余钟磬音"]
    )
    assert (doubtful.verdict, list(doubtful.offers)) == ("doubtful", [(5, 2)])
    assert check(doubtful.lines, pins=doubtful.offers).verdict == "regular"


def test_a_character_that_the_book_lacks_makes_a_faultless_poem_doubtful():
    report = check([BAIDI[0], "\U00020001里江陵一日还", *BAIDI[2:]])
    assert (report.verdict, report.faults, report.unlisted) == ("doubtful", [], ((1, 0),))


def test_sandhi_depends_on_the_next_syllable():
    def verdict(line):
        return check(["白日依山尽", line, "欲穷千里目", "更上两层楼"], "xinyun").verdict

    # Only bú before a fourth tone can rescue the lone 平 of 大河.
    assert (verdict("大河不断流"), verdict("大河不止流")) == ("regular", "irregular")


@pytest.mark.parametrize(
    ("book", "name", "rhyme"),
    [
        *[("pingshui", name, "一東") for name in ("东", "東", "一东", "风")],
        ("pingshui", "十一尤", "十一尤"),
        ("xinyun", "东", "十一庚"),
        ("tongyun", "十一安", "十一安"),
        ("pingshui", "二东", None),
    ],
)
def test_rhymes_are_found_by_name_or_member(book, name, rhyme):
    found = find_rhyme(book, name)
    assert (found and found.rhyme) == rhyme


def test_an_unfinished_draft_is_still_coloured():
    report = check(BAIDI[:3])
    assert ([(f.kind, f.line) for f in report.faults], report.tones[0]) == ([("tishi", 0)], "PPZZZPP")


def test_loose_parallelism_is_a_hint_and_no_fault():
    assert check(SPRING).of_kinds(["duizhang"]) == []
    report = check([*SPRING[:2], "故人从此去", *SPRING[3:]])
    assert (report.verdict, [f.line for f in report.of_kinds(["duizhang"])]) == ("regular", [3])


def test_a_character_too_rare_to_judge_has_no_counterparts():
    assert len(counterparts_of("山", 5)) == 5
    assert counterparts_of("龘", 5) == []
