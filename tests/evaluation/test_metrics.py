"""Small cases whose values were worked out on paper."""

import math
from collections import Counter

import pytest

from workbench.evaluation.metrics import score
from workbench.evaluation.statistics import divergence

REAL = ("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼")
# Shared with REAL: 黄河入, 千, and 更 out of place. Only 明 changes a tone; 流 and 愁 rhyme, 楼 and 天 do not.
WRITTEN = ("白日依山尽", "黄河入梦愁", "明朝千树酒", "独立更思天")


def values(written, real):
    return {name: estimate.value for name, estimate in score(written, real, Counter("山")).items()}


def test_bleu_is_the_geometric_mean_of_precisions_within_lines():
    found = values([WRITTEN], [REAL])
    unigrams, bigrams, trigrams = 5 / 15, 2 / 12, 1 / 9
    assert found["bleu1"] == pytest.approx(100 * unigrams, abs=0.01)
    assert found["bleu2"] == pytest.approx(100 * (unigrams * bigrams) ** (1 / 2), abs=0.01)
    assert found["bleu3"] == pytest.approx(100 * (unigrams * bigrams * trigrams) ** (1 / 3), abs=0.01)


def test_tones_are_compared_cell_by_cell_and_rhymes_at_lines_two_and_four():
    found = values([WRITTEN], [REAL])
    assert (found["q1"], found["q2"]) == (round(14 / 15, 2), 0.5)


def test_a_poem_agrees_wholly_with_itself_and_the_given_line_does_not_count():
    found = values([("红豆生南国", *REAL[1:])], [REAL])
    assert [found[name] for name in ("bleu1", "bleu3", "q2")] == [100, 100, 1]
    assert found["entropy"] == round(math.log(15), 2)


def test_divergence():
    assert divergence("山水", Counter("山山水水")) == pytest.approx(0)
    assert divergence("山水", Counter("山山山水")) == pytest.approx((math.log(2 / 3) + math.log(2)) / 2)
    assert divergence("月", Counter("山山山水")) == pytest.approx(math.log(4))


def test_the_interval_is_that_of_a_proportion():
    q2 = score([WRITTEN, REAL] * 50, [REAL] * 100, Counter("山"))["q2"]
    assert q2 == pytest.approx((0.75, 1.96 * 0.25 / 10), abs=0.011)
