from itertools import product

import pytest
import torch

from workbench.composing.mask import Mask
from workbench.composing.values import Poem
from workbench.network.choosing import extend
from workbench.prosody.plan import plans_for


def beam_search(table, beam):
    """table: [steps, previous, next] scores."""
    totals, paths = torch.zeros(1, 1), torch.zeros(1, 1, dtype=torch.long)
    for scores in table:
        totals, parents, characters = extend(totals, scores[paths[:, -1]], beam)
        paths = torch.cat([paths[parents], characters[:, None]], 1)
    return paths[0, 1:].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_a_beam_of_one_is_greedy_and_a_wide_one_is_exhaustive(seed):
    table, greedy = torch.randn(3, 4, 4, generator=torch.Generator().manual_seed(seed)), [0]
    for scores in table:
        greedy.append(int(scores[greedy[-1]].argmax()))
    best = max(product(range(4), repeat=3), key=lambda p: sum(table[i, (0, *p)[i], p[i]] for i in range(3)))
    assert (beam_search(table, 1), beam_search(table, 16)) == (greedy[1:], list(best))


def test_searches_do_not_take_from_one_another():
    _, parents, characters = extend(torch.tensor([[0.0], [-99.0]]), torch.tensor([[1.0, 2, 3], [3, 2, 1]]), 2)
    assert (parents.tolist(), characters.tolist()) == ([0, 0, 1, 1], [2, 1, 0, 1])


@pytest.mark.parametrize(
    ("written", "allowed"),
    [
        ("", "山水看秋楼"),
        ("山", "山看秋楼"),
        ("山山", "山水看秋楼"),
        ("水山", "山看秋楼"),  # 仄平仄 could only end in 孤平
        ("看山", "山水看秋楼"),  # a polyphone keeps both ways open
        ("山山水", "水看"),
        ("山山水水", "秋楼"),  # the rhyme
    ],
)
def test_the_mask_allows_a_tone_only_while_it_has_a_lawful_ending(engine, written, allowed):
    poem = Poem(("独上小红楼", "_____", "_____", "_____"))
    (plan,), lexicon = plans_for(poem.lines, "pingshui", {}), engine.composer.lexicon(poem)
    mask = Mask(lexicon, plan, 1, lexicon.rhyme_set(plan.rhymes)[None])
    patterns = mask.begin(1)
    for column, character in enumerate(lexicon.encode([written])[0] if written else ()):
        patterns = mask.after(patterns, column, character[None])
    open_now = mask.barred(patterns, torch.tensor([0]), len(written))[0, lexicon.encode(["山水看秋楼"])[0]] == 0
    assert "".join(c for c, is_open in zip("山水看秋楼", open_now, strict=True) if is_open) == allowed


def test_an_opening_that_must_not_rhyme_never_ends_where_it_could_be_read_to(engine):
    poem = Poem(("鼓角郊原风漫_", "马嵬云路晓霜繁", "天寒不见飞鸿雁", "塞迥空闻落木猿"))
    lexicon, (plan,) = engine.composer.lexicon(poem), plans_for(poem.lines, "pingshui", {}, "A")
    mask = Mask(lexicon, plan, 0, lexicon.rhyme_set(plan.rhymes)[None])
    allowed = (mask.barred(mask.begin(1), torch.zeros(1, dtype=torch.long), 6)[0] == 0).nonzero()[:, 0]
    endings = [lexicon.shown[index] for index in allowed]
    assert len(endings) > 1000
    assert not [end for end in endings if poem.with_cells({(0, 6): end}).report().scheme.opening_rhymes]
