import pytest

from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.prosody.books import entry

TOWER = Poem(("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"))


def differences(first, second):
    return {place for place in first.places if first.at(place) != second.at(place)}


@pytest.mark.parametrize("places", [[(1, 0)], [(3, 4)], [(2, 4)], [(2, 2), (2, 3)]])
def test_alternatives_are_ranked_new_and_lawful(engine, places):
    offered = engine.alternatives(TOWER, places)
    assert len(offered) >= 10
    assert [a.share for a in offered] == sorted((a.share for a in offered), reverse=True)
    for alternative in offered:
        poem = TOWER.with_cells(dict(zip(places, alternative.text, strict=True)))
        assert poem.lines != TOWER.lines
        assert poem.report().verdict == "regular"


def test_alternatives_fit_the_neighbour_after_them_too(engine):
    first = [engine.alternatives(Poem((line, *["_____"] * 3)), [(0, 0)])[0].text for line in ("_鹉隔帘呼", "_鸯戏碧波")]
    assert first == ["鹦", "鸳"]


def test_a_neighbour_may_be_doubled(engine):
    assert "萧" in [a.text for a in engine.alternatives(Poem(("无边落木萧_下", *["_______"] * 3)), [(0, 5)])[:2]]


def test_line_candidates_are_distinct_and_respect_locks(engine):
    poem = TOWER.with_locks([(2, 2), (2, 3)])
    candidates = engine.line_candidates(poem, 2)
    assert len({candidate.lines[2] for candidate in candidates}) == len(candidates) >= 3
    for candidate in candidates:
        assert set() < differences(candidate, poem) <= {(2, 0), (2, 1), (2, 4)}
        assert candidate.report().verdict == "regular"
        candidate.validate()


def test_mending_changes_as_few_characters_as_it_can_and_says_why(engine):
    broken = TOWER.with_cells({(1, 0): "大", (3, 4): "台"}).with_locks([(1, 2), (1, 4)])
    mended = engine.mend(broken)
    assert (differences(mended, broken), mended.report().verdict) == ({(1, 0), (3, 4)}, "regular")
    assert [mended.working(1).decisions[0].reason, mended.working(3).decisions[4].reason] == ["tone", "rhyme"]
    with pytest.raises(RefusalError, match="locked"):
        engine.mend(broken.with_locks(broken.places))
    with pytest.raises(RefusalError, match="nothing to mend"):
        engine.mend(TOWER)


def test_the_reason_for_a_mend_follows_a_pinned_reading(engine):
    poem = Poem(("朝辞白帝彩云间", "千里江陵一日还", "两岸猿声啼不住", "轻舟已过万重山"))
    oblique = next(reading for reading in entry("pingshui", "重", False).usual if reading.tone == "Z")
    assert engine.mend(poem.with_pin((3, 5), oblique)).working(3).decisions[5].reason == "tone"


def test_the_poets_own_line_is_the_draft_and_other_lines_stay(engine):
    poem = Poem(("秋風吹落葉", "我很想家鄉", "_____", "_____")).with_locks([(1, 4)])
    polished = engine.polish_line(poem, 1)
    assert (polished.working(1).draft, polished.working(1).origin) == ("我很想家鄉", "polished")
    assert set() < differences(polished, poem) <= {(1, 0), (1, 1), (1, 2), (1, 3)}
    assert polished.report().faults == []
    polished.validate()


def test_observing_gives_attention_but_keeps_the_models_own_record(engine, composed):
    observed = engine.observe(composed.with_cells({(3, 0): "鼗"}))
    assert [working.origin for _, working in observed.workings] == ["observed", "composed", "composed", "observed"]
    assert observed.working(1) == composed.working(1)
    observed.validate()
