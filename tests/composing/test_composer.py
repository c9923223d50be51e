"""The shipped weights, on requests of every kind."""

from random import Random

import pytest
from fontTools.ttLib import TTFont

from workbench.composing.request import build_request, read_keywords
from workbench.composing.values import Poem, Settings
from workbench.corpus.classics import classics
from workbench.corpus.originality import is_copied
from workbench.corpus.scripts import fold_variants, is_traditional, simplify
from workbench.errors import RefusalError
from workbench.evaluation.measures import honours
from workbench.evaluation.requests import KINDS
from workbench.evaluation.statistics import share_kept
from workbench.paths import FONT
from workbench.prosody.books import Reading
from workbench.prosody.checker import check

REGULAR = [verse.lines for verse in classics() if check(verse.lines).verdict == "regular"]


def compose(engine, text, *, length=None, **settings):
    return engine.compose(build_request(text, Settings(**settings), length=length))


@pytest.mark.parametrize("method", ["atos", "stoa"])
@pytest.mark.parametrize("kind", KINDS)
def test_requests_are_honoured_and_regular(engine, kind, method):
    random = Random(kind + method)
    request = KINDS[kind](random.choice(REGULAR), random).with_settings(method=method)
    outcome = engine.compose(request)
    assert honours(outcome, request)
    assert (outcome.poem.report().verdict, outcome.notices) == ("regular", ())


@pytest.mark.parametrize(
    ("book", "line"), [("xinyun", "远上寒山小径斜"), ("tongyun", "城头月似弓"), ("pingshui", "月落烏啼霜滿天")]
)
def test_lushi_in_each_book(engine, book, line):
    poem = compose(engine, line, length=8, book=book).poem
    assert (poem.report().verdict, len(poem.lines), poem.lines[0]) == ("regular", 8, line)
    assert not any(is_copied(written) for written in poem.lines[1:])
    assert len(set("".join(poem.lines))) == sum(len(set(written)) for written in poem.lines)


def test_the_same_seed_gives_the_same_poem_and_another_seed_another(engine, composed):
    again, other = (compose(engine, "朝辞白帝彩云间", seed=seed).poem for seed in (1, 2))
    assert again == composed
    assert other.lines != composed.lines


def test_each_written_line_carries_its_draft_and_real_attention(composed):
    composed.validate()
    assert [row for row, _ in composed.workings] == [1, 2, 3]
    for row, working in composed.workings:
        assert (working.text, working.context) == (composed.lines[row], composed.lines[:row])
        for matrix in working.attention.values():
            assert [sum(weights) for weights in matrix] == pytest.approx([1] * 7, abs=0.01)
            assert len(set(matrix)) == 7
        for old, new, decision in zip(working.draft, working.text, working.decisions, strict=True):
            assert (decision.reason is None) == (old == new)
    assert composed.working(1).decisions[-1].draft.removed > 0


def test_the_polish_dial_runs_from_a_light_touch_to_a_rewrite(engine):
    def kept(polish):
        poems = [compose(engine, "一夜秋风过小楼", polish=polish, seed=seed).poem for seed in range(2)]
        return share_kept((working.draft, working.text) for poem in poems for _, working in poem.workings)

    assert kept(0) > 0.8 > 0.6 > kept(1)


def test_the_variety_dial_runs_from_common_characters_to_rare_ones(engine):
    def rarity(variety):
        poems = (compose(engine, lines[0], variety=variety, script="traditional").poem for lines in REGULAR[:4])
        return sum(engine.composer.model.vocabulary.encode("".join(line for p in poems for line in p.lines[1:])))

    assert rarity(0) < rarity(0.5) < rarity(1)


@pytest.mark.parametrize("method", ["atos", "stoa"])
@pytest.mark.parametrize("cells", [[(2, 5), (2, 6)], [(1, 2)]])
def test_a_dozen_rewritings_of_a_few_cells_all_differ(engine, method, cells):
    poem = build_request("兰亭花发雪初晴，十里烟光照眼明。曾向水边寻野寺，更随云外入山城。", Settings(method=method))
    seen = [poem.lines[cells[0][0]]]
    for _ in range(12):
        rewritten = engine.compose(poem.with_locks(cells, False).blanked(cells), seen).poem
        assert rewritten.report().verdict == "regular"
        seen.append(rewritten.lines[cells[0][0]])
    assert len(set(seen)) == 13


def test_composed_characters_follow_the_script(engine):
    simplified, traditional = (compose(engine, line).poem for line in ("月落乌啼霜满天", "月落烏啼霜滿天"))
    assert simplify("".join(simplified.lines)) == "".join(simplified.lines)
    assert is_traditional("".join(traditional.lines[1:]))
    forced = compose(engine, "月落乌啼霜满天", script="traditional").poem
    assert forced.lines[0] == "月落乌啼霜满天"
    assert is_traditional("".join(forced.lines[1:]))


def test_only_standard_characters_that_the_font_has_can_be_written(engine):
    lexicon, glyphs = engine.composer.lexicon(Poem(("月落烏啼天",))), TTFont(FONT, lazy=True).getBestCmap()
    writable = lexicon.vocabulary.decode(lexicon.writable.nonzero()[:, 0].tolist())
    assert len(writable) > 4000
    assert fold_variants(writable) == writable
    assert [c for c in writable + simplify(writable) if ord(c) not in glyphs or c in "_?□囗"] == []


def test_a_broken_first_line_is_kept_flagged_and_continued(engine):
    poem = compose(engine, "故人西辞黄鹤楼").poem
    assert poem.lines[0] == "故人西辞黄鹤楼"
    assert [(fault.kind, fault.line) for fault in poem.report().faults] == [("shiti", 0)]


def test_a_character_that_the_model_lacks_is_kept_and_coloured(engine):
    assert "鼗" not in engine.composer.model.vocabulary.characters
    report = compose(engine, "鼗鼓动江城").poem.report()
    assert (report.lines[0], report.tones[0], report.faults) == ("鼗鼓动江城", "PZZPP", [])


def test_locked_rhyme_words_that_do_not_rhyme_are_kept_and_named(engine):
    poem = compose(engine, "_____，____天，_____，____秋").poem
    assert (poem.lines[1][-1], poem.lines[3][-1]) == ("天", "秋")
    assert [fault[:3] for fault in poem.report().faults] == [(3, 4, "chuyun")]


def test_wishes_that_cannot_be_met_are_named(engine):
    outcome = compose(engine, "朝辞白帝彩云间", rhyme="尤", opening="zeqi-buruyun", keywords=("明月",))
    assert [kind for kind, _ in outcome.notices] == ["rhyme_unmet", "scheme_unmet"]
    assert outcome.poem.report().verdict == "regular"
    full = compose(engine, "白日依山尽，黄河入海流，欲穷千里目，更上一层_", keywords=("梅花",))
    assert "梅花" in full.messages[0]


def test_the_composer_follows_a_pin(engine):
    request = build_request("故人何处看", Settings())
    for reading, scheme in ((Reading("十五翰", "Z"), "buruyun"), (Reading("十四寒", "P"), "ruyun")):
        report = engine.compose(request.with_pin((0, 4), reading)).poem.report()
        assert (report.scheme.parts[2], report.verdict) == (scheme, "regular")


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ({"text": "白日依山尽", "width": 7}, "5 characters"),
        ({"text": "白日依山尽", "acrostic": "山高水远"}, "Line 1, character 1"),
        ({"text": None, "acrostic": "山高水远天", "length": 4}, "5 lines"),
        ({"text": None, "acrostic": "love"}, "love"),
        ({"text": None, "rhyme_words": "东"}, "rhyme words"),
        ({"text": None, "settings": Settings(rhyme="abc")}, "abc"),
        ({"text": " "}, "Empty"),
    ],
)
def test_contradictory_requests_are_refused(arguments, names):
    with pytest.raises(RefusalError, match=names):
        build_request(**{"settings": Settings()} | arguments)


def test_rhyme_words_and_keywords_as_people_type_them():
    assert build_request(None, Settings(), width=5, rhyme_words="天、眠、船").lines == (
        "____天",
        "____眠",
        "_____",
        "____船",
    )
    assert read_keywords(" 雪，梅、 明月;雪") == ("雪", "梅", "明月")
