import math

import pytest

from workbench.evaluation.statistics import commonest_phrases, entropy, share_holding, share_kept


def test_small_cases_worked_by_hand():
    lines = ["春风又春风", "风雨满江城", "江城一夜秋"]
    assert commonest_phrases(lines, 2) == {"春风", "江城"}
    assert share_holding(lines, {"江城", "风风"}) == pytest.approx(2 / 3)
    assert entropy(["山山", "水月"]) == pytest.approx(1.5 * math.log(2))
    assert share_kept([("雨被新篁入", "雨打松声入")]) == 0.4
