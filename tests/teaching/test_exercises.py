import pytest

from workbench.prosody.books import BOOKS, entry
from workbench.prosody.checker import check
from workbench.teaching.exercises import make_exercises


def with_character(lines, place, character):
    row, column = place
    return [line[:column] + character + line[column + 1 :] if at == row else line for at, line in enumerate(lines)]


@pytest.mark.parametrize("book", BOOKS)
def test_each_character_to_be_marked_has_one_tone(book):
    for exercise in make_exercises(20, ["tones"], book, 0):
        tones = [{reading.tone for reading in entry(book, c, False).possible} for c in exercise.lines[0]]
        assert tones == [{tone} for tone in exercise.answer]


@pytest.mark.parametrize("book", BOOKS)
def test_only_one_option_scans(book):
    for exercise in make_exercises(12, ["missing"], book, 0):
        verdicts = {c: check(with_character(exercise.lines, exercise.place, c), book).verdict for c in exercise.options}
        assert verdicts.pop(exercise.answer) == "regular"
        assert list(verdicts.values()) == ["irregular"] * 3


@pytest.mark.parametrize("book", BOOKS)
def test_only_the_planted_character_can_be_the_fault(book):
    for exercise in make_exercises(12, ["fault"], book, 0):
        places = [(row, column) for row, line in enumerate(exercise.lines) for column in range(len(line))]
        curing = [place for place in places if not check(with_character(exercise.lines, place, "_"), book).faults]
        assert curing == [exercise.place]
