import numpy as np
import pytest

from workbench.corpus.classics import classics
from workbench.evaluation import systems
from workbench.evaluation.planner import Planner
from workbench.evaluation.smt import Translator

OPENING = ("朝辞白帝彩云间", "千里江陵一日还")


def test_smt_joins_the_phrases_that_answered_each_part_of_the_line():
    couplets = np.array([[[1, 2, 3, 4, 5], [11, 12, 13, 14, 15]], [[6, 7, 8, 9, 10], [16, 17, 18, 19, 20]]] * 3)
    translator = Translator([couplets])
    assert translator.translate([1, 2, 8, 9, 10]) == [11, 12, 18, 19, 20]
    assert translator.translate([1, 2, 99, 4, 5]) == [11, 12, 99, 14, 15]


def test_smt_lets_the_language_model_settle_a_tie():
    couplets = np.array([[[1, 2, 3, 4, 5], [11, 12, 13, 14, 15]], [[6, 7, 8, 9, 5], [16, 17, 18, 19, 20]]])
    translator = Translator([couplets])
    assert [translator.translate([*start, 5])[-1] for start in ([1, 2, 3, 4], [6, 7, 8, 9])] == [15, 20]


def test_the_planner_chains_keywords_and_repeats_no_character():
    def poem(*keywords):
        return [[*keyword, 90, 91, 92] for keyword in keywords]

    planner = Planner([np.array([poem((1, 2), (3, 4), (5, 6))] * 40 + [poem((1, 2), (7, 8), (9, 10))] * 30)])
    assert planner.plan(poem((1, 2)), 2) == [(3, 4), (5, 6)]
    assert planner.plan([[1, 2, 3, 91, 92]], 2) == [(7, 8), (9, 10)]


@pytest.fixture(scope="module")
def every(engine):
    """With counts from a few poems, and the shipped model standing in for the baseline's."""
    found, lexicon = systems.Systems(engine, engine), engine.composer.lexicon(systems.Poem(OPENING))
    found._training = [np.array([lexicon.encode(v.lines[:4]).tolist() for v in classics() if len(v.lines[0]) == 7])]
    return found.all()


def test_every_system_writes_the_next_line_and_keeps_those_given(every):
    assert len(every) == 14
    for name, system in every.items():
        lines, drafts = system.write(OPENING, 3, seed=0)
        assert (lines[:2], len(lines), len(lines[2].strip("_?"))) == (OPENING, 3, 7), name
        assert (drafts is None) == (name in ("SMT", "ANMT", "PPG")), name


def test_of_the_published_systems_only_atos_masks_its_drafts(every):
    def lawful_drafts(name):
        # After an opening as unusual as this, a free draft often breaks the metre.
        drafts = (every[name].write(("寒梅著花未",), 2, seed).drafts for seed in range(60))
        return sum(not systems.Poem(lines).resized(4).report().faults for lines in drafts)

    assert lawful_drafts("AtoS, published") == 60 > max(lawful_drafts("StoA, published"), lawful_drafts("Delib"))
