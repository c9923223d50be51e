"""Exercises made from real poems. The checker confirms of each that it has exactly one right answer."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from workbench.corpus.classics import classics
from workbench.corpus.scripts import plain_form
from workbench.language import say
from workbench.prosody.books import entry, has_entering_tone
from workbench.prosody.checker import Place, Report, check
from workbench.prosody.explaining import explanations, term, tone_names
from workbench.prosody.mending import smallest_mends
from workbench.prosody.metre import BLANK
from workbench.prosody.parallelism import counterparts_of
from workbench.prosody.text import Verse

KINDS = ("tones", "fault", "missing")


class Exercise(NamedTuple):
    kind: str
    source: str
    question: str
    lines: tuple[str, ...]  # as set
    place: Place  # the planted or missing cell; for `tones`, the start of the line
    answer: str  # the tone pattern, the planted character, or the missing one
    options: tuple[str, ...]
    explanation: str
    report: Report  # of the poem that the key shows


def make_exercises(count: int, kinds: Sequence[str], book: str, seed: int) -> list[Exercise]:
    """The kinds take turns, and no poem is used again until all have been."""
    random = Random(seed)
    poems = [verse for verse in classics() if check(verse.lines, book).verdict == "regular"]
    random.shuffle(poems)
    makers = {"tones": _mark_the_tones, "fault": _find_the_fault, "missing": _choose_the_missing}
    supply = cycle(poems)
    return [
        next(exercise for verse in supply for exercise in makers[kind](verse, book, random))
        for kind in islice(cycle(kinds), count)
    ]


def _mark_the_tones(verse: Verse, book: str, random: Random) -> Iterator[Exercise]:
    report = check(verse.lines, book)
    for row in random.sample(range(len(verse.lines)), len(verse.lines)):
        line = verse.lines[row]
        if all(_has_one_tone(book, character) for character in line):
            entering = [c for c in line if book == "pingshui" and has_entering_tone(c)]
            why = f"{line}：{tone_names(report.tones[row])}。"
            why += say("sheets.entering_here", characters="、".join(dict.fromkeys(entering))) if entering else ""
            question = say("sheets.ask_tones", book=term(book))
            yield Exercise("tones", _source(verse), question, (line,), (row, 0), report.tones[row], (), why, report)


def _find_the_fault(verse: Verse, book: str, random: Random) -> Iterator[Exercise]:
    for place in _places(verse, book, random):
        for character, report in islice(_spoilers(verse, book, place), 3):
            lone = [fault[:2] for fault in report.faults] == [place] and not report.of_kinds(["shidui", "shinian"])
            if lone and smallest_mends(report.lines, book, {}, (), 2) == [{place}]:
                why = say("sheets.was", original=verse.lines[place[0]][place[1]]) + explanations(report)[0].text
                question = say("sheets.ask_fault", book=term(book))
                yield Exercise("fault", _source(verse), question, report.lines, place, character, (), why, report)


def _choose_the_missing(verse: Verse, book: str, random: Random) -> Iterator[Exercise]:
    for place in _places(verse, book, random):
        wrong = dict(islice(_spoilers(verse, book, place), 3))
        if len(wrong) == 3:
            answer = verse.lines[place[0]][place[1]]
            options = tuple(random.sample([answer, *wrong], 4))
            faults = (f"{character}：{term(report.faults[0].kind)}" for character, report in wrong.items())
            why = say("sheets.only_this", answer=answer, others="；".join(faults))
            question, lines = say("sheets.ask_missing", book=term(book)), _with(verse.lines, place, BLANK)
            yield Exercise(
                "missing", _source(verse), question, lines, place, answer, options, why, check(verse.lines, book)
            )


def _places(verse: Verse, book: str, random: Random) -> list[Place]:
    """Cells whose tone the metre fixes."""
    width = len(verse.lines[0])
    places = [(row, column) for row in range(len(verse.lines)) for column in (*range(1, width, 2), width - 1)]
    random.shuffle(places)
    return [(row, column) for row, column in places if _has_one_tone(book, verse.lines[row][column])]


def _spoilers(verse: Verse, book: str, place: Place) -> Iterator[tuple[str, Report]]:
    """Characters of like meaning that no listed reading could make scan here."""
    text = "".join(verse.lines)
    for character in counterparts_of(verse.lines[place[0]][place[1]], 60):
        if character not in text and plain_form(character) == character and _has_one_tone(book, character):
            report = check(_with(verse.lines, place, character), book)
            if report.verdict == "irregular":
                yield character, report


def _has_one_tone(book: str, character: str) -> bool:
    sandhi = book != "pingshui" and character in "一不"
    found = entry(book, character, False)
    return found.verified and not sandhi and len({reading.tone for reading in found.possible}) == 1


def _with(lines: tuple[str, ...], place: Place, character: str) -> tuple[str, ...]:
    row, column = place
    return (*lines[:row], lines[row][:column] + character + lines[row][column + 1 :], *lines[row + 1 :])


def _source(verse: Verse) -> str:
    return f"{verse.author}《{verse.title}》"
