import json

import pytest

from workbench.corpus.classics import classics
from workbench.corpus.cleaning import clean_splits
from workbench.corpus.concordance import concordance
from workbench.corpus.originality import is_copied
from workbench.corpus.poems import CorpusPoem, folder_poems, split_of
from workbench.corpus.scripts import fold_variants, in_script, is_traditional, standardise
from workbench.errors import RefusalError
from workbench.prosody.books import Reading
from workbench.prosody.checker import LICENCES, check
from workbench.prosody.schemes import SCHEMES


@pytest.mark.parametrize(
    ("simplified", "traditional"),
    [
        ("泪不干", "淚不乾"),
        ("气冲斗牛", "氣衝斗牛"),
        ("万里长征", "萬里長征"),
        ("白发三千丈", "白髮三千丈"),
        ("朝发白帝", "朝發白帝"),
    ],
)
def test_traditional_forms_follow_the_poets(simplified, traditional):
    assert standardise(simplified, simplified=True) == traditional


def test_scripts():
    assert fold_variants("隠疎鴈寜蝴") == "隱疏雁寧蝴"
    assert [is_traditional(text) for text in ("月落烏啼", "月落乌啼", "平生偏好酒")] == [True, False, False]
    assert [in_script("乾坤萬里云", script) for script in ("typed", "simplified")] == ["乾坤萬里云", "乾坤万里云"]


def poem_in(split):
    poems = (
        CorpusPoem((chr(0x4E00 + n) + "日依山盡", "黃河入海流", "欲窮千里目", "更上一層樓"), "唐", "", "", 0)
        for n in range(999)
    )
    return next(poem for poem in poems if split_of(poem) == split)


def test_near_duplicates_of_held_out_poems_stay_out_of_training():
    other = poem_in("train")._replace(lines=(poem_in("train").lines[0], "素手玉房前", "欲得周郎顧", "時時誤拂弦"))
    splits = clean_splits([poem_in("test"), poem_in("train"), other, other], [poem_in("validation")])
    assert (splits["train"], len(splits["test"]), splits["validation"]) == ([other], 1, [])


def test_a_variant_text_of_a_held_out_poem_stays_out_of_training():
    rest = poem_in("test").lines[1:]
    variant = poem_in("train")._replace(lines=(poem_in("train").lines[0], *("又" + line[1:] for line in rest)))
    assert clean_splits([poem_in("test"), variant], [])["train"] == []
    assert clean_splits([variant], [])["train"] == [variant]


def test_longer_poems_are_cut_into_excerpts(tmp_path):
    couplets = ["白日依山尽，黄河入海流。"] * 7
    (tmp_path / "a.json").write_text(json.dumps([{"paragraphs": couplets}, {"paragraphs": couplets[:4]}]))
    assert [(len(poem.lines), poem.excerpt) for poem in folder_poems(tmp_path)] == [(8, True), (4, True), (8, False)]


def test_a_folder_gives_only_poems_of_regulated_shape(tmp_path):
    poems = [
        {"content": ["白日依山尽，黄河入海流。", "欲穷千里目，更上一层楼。"]},
        {"paragraphs": ["关关雎鸠，在河之洲。"]},
    ]
    (tmp_path / "a.json").write_text(json.dumps(poems))
    assert [poem.lines[3] for poem in folder_poems(tmp_path)] == ["更上一层楼"]
    (tmp_path / "b.json").write_text("{")
    with pytest.raises(RefusalError, match=r"b\.json"):
        list(folder_poems(tmp_path))


def test_copies_are_recognised_in_either_script():
    assert [is_copied(line) for line in ("夜半鐘聲到客船", "夜半钟声到客船", "夜半钟声到客车")] == [True, True, False]


def test_the_classics_show_every_scheme_and_licence():
    reports = [check(verse.lines) for verse in classics()]
    assert {report.scheme.name for report in reports if report.verdict == "regular"} >= SCHEMES.keys()
    assert {finding.kind for report in reports for finding in report.findings} >= set(LICENCES)


def test_concordance():
    use = concordance().word("白云")
    assert use == concordance().word("白雲")._replace(word="白云")
    assert all("白雲" in p.line or "白云" in p.line for p in use.precedents) and use.uses > 1000
    assert {"明月", "流水"} <= dict(use.counterparts).keys()
    assert concordance().whose("夜半钟声到客船").author == "張繼"
    assert concordance().whose("半钟声到客") is None
    rhyme = concordance().rhyme("pingshui", Reading("一東", "P"))
    assert {character for character, _ in rhyme.characters[:2]} == {"風", "中"}
    assert "春風" in dict(rhyme.words[:5])
