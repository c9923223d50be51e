"""The plan and the mends must agree with the checker, on real poems and on damaged ones."""

from hypothesis import given
from hypothesis import strategies as st

from workbench.corpus.classics import classics
from workbench.prosody.books import characters, entry
from workbench.prosody.checker import check
from workbench.prosody.mending import smallest_mends
from workbench.prosody.plan import plans_for

REGULAR = [verse.lines for verse in classics() if check(verse.lines).verdict == "regular"]
TOWER = ("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼")


def changed(lines, cells):
    return ["".join(cells.get((row, column), c) for column, c in enumerate(line)) for row, line in enumerate(lines)]


def places(lines):
    return [(row, column) for row, line in enumerate(lines) for column in range(len(line))]


@given(st.sampled_from(REGULAR), st.randoms(use_true_random=True), st.floats(0.1, 1))
def test_every_filling_that_a_plan_allows_is_regular(lines, random, share):
    blanks = [place for place in places(lines) if random.random() < share]
    grid = changed(lines, dict.fromkeys(blanks, "_"))
    plan = random.choice(plans_for(grid, "pingshui", {}))
    rhyme, patterns = random.choice(plan.rhymes), [random.choice(options) for options in plan.patterns]
    words = (c for c in RHYME_WORDS[rhyme] if c not in "".join(lines))
    cells = {
        (row, column): next(words)
        if plan.rhyming[row] and column == len(lines[0]) - 1
        else {"P": "天", "Z": "地"}[patterns[row][column]]
        for row, column in blanks
    }
    assert (plan.faults, check(changed(grid, cells)).faults) == (0, [])


RHYME_WORDS = {}
for character in characters():
    if "一" <= character <= "龥" and (found := entry("pingshui", character, True)).verified and len(found.usual) == 1:
        RHYME_WORDS.setdefault(found.usual[0], []).append(character)


def test_a_broken_first_line_is_continued_in_the_nearest_scheme():
    (plan,) = plans_for(["故人西辞黄鹤楼", *["_" * 7] * 3], "pingshui", {})
    assert (plan.faults, plan.line_types, plan.rhymes[0].rhyme) == (1, "BDAB", "十一尤")


def test_a_given_daao_makes_the_next_line_rescue_it():
    (plan,) = plans_for(["向晚意不适", *["_" * 5] * 3], "pingshui", {})
    assert {pattern[2] for pattern in plan.patterns[1]} == {"P"}


def test_guping_can_be_mended_at_either_of_two_cells_but_not_a_locked_one():
    lines = changed(TOWER, {(1, 0): "大"})
    assert set(smallest_mends(lines, "pingshui", {}, (), 9)) == {frozenset({(1, 0)}), frozenset({(1, 2)})}
    assert smallest_mends(lines, "pingshui", {}, {(1, 0)}, 9) == [{(1, 2)}]
    assert smallest_mends(lines, "pingshui", {}, {(1, column) for column in range(5)}, 9) == []


@given(st.sampled_from(REGULAR), st.randoms(use_true_random=True), st.integers(1, 4))
def test_a_mend_is_no_larger_than_the_damage_and_leaves_no_fault(lines, random, count):
    damaged = changed(lines, {place: random.choice("天地山水") for place in random.sample(places(lines), count)})
    for cells in smallest_mends(damaged, "pingshui", {}, (), 3) or [None]:
        assert cells is not None
        assert len(cells) <= count
        assert plans_for(changed(damaged, dict.fromkeys(cells, "_")), "pingshui", {})[0].faults == 0
