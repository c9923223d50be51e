"""Each character of a checked poem as it is shown: its tone, the reading taken, and that reading's pinyin."""

from functools import cache, lru_cache
from typing import NamedTuple

from pypinyin import Style, lazy_pinyin
from pypinyin.constants import PHRASES_DICT
from pypinyin.contrib.tone_convert import to_tone
from pypinyin.seg.mmseg import seg

from workbench.paths import RESOURCES
from workbench.prosody.books import Entry, Reading, modern_reading, record, share_part
from workbench.prosody.checker import Report, entries_of
from workbench.prosody.metre import BLANK, LEVEL, OBLIQUE, UNKNOWN, judgements, opposite


class Cell(NamedTuple):
    character: str
    tone: str
    reading: Reading | None
    pinyin: str
    entry: Entry
    rhymes: bool
    undecided: bool  # commonly read both ways, in a place that allows either


def cells_of(report: Report) -> list[list[Cell]]:
    return [cells_of_line(report, row) for row in range(len(report.lines))]


def cells_of_line(report: Report, row: int) -> list[Cell]:
    line, cells = report.lines[row], []
    pins = {(0, column): reading for (at, column), reading in report.pins.items() if at == row}
    (entries,) = entries_of([line], report.book, pins)
    for column, (character, entry, spoken) in enumerate(zip(line, entries, _spoken(line), strict=True)):
        tone = report.tones[row][column]
        rhymes = column == len(line) - 1 and report.rhyming[row : row + 1] == (True,) and character != BLANK
        undecided = len({r.tone for r in entry.usual}) > 1 and _is_free(report, row, column)
        reading, pinyin = _reading(report.book, character, entry, tone, spoken, report.rhyme if rhymes else None)
        cells.append(Cell(character, tone, reading, pinyin, entry, rhymes, undecided))
    return cells


def _reading(
    book: str, character: str, entry: Entry, tone: str, spoken: str, rhyme: Reading | None
) -> tuple[Reading | None, str]:
    options = [reading for reading in entry.usual if reading.tone == tone]
    if rhyme:
        options = [rhyme] if rhyme in options else [reading for reading in options if share_part(book, reading, rhyme)]
    agreeing = [reading for reading in options if spoken in syllables(book, character, reading)]
    reading = next(iter(agreeing or options), None)
    return reading, pinyin_of(book, character, reading, spoken)


def syllables(book: str, character: str, reading: Reading) -> list[str]:
    """The numbered Mandarin syllables that agree with a reading."""
    if book == "pingshui":
        return record(character).syllables.get(reading.rhyme, [])
    changed = {"一": ["yi4"], "不": ["bu2"]}.get(character, [])
    return [s for s in record(character).mandarin + changed if modern_reading(book, s) == reading]


@cache
def pinyin_of(book: str, character: str, reading: Reading | None, spoken: str = "") -> str:
    options = (syllables(book, character, reading) if reading else []) or record(character).mandarin
    if spoken not in options:
        # 朝 is cháo or zhāo in one rhyme; only the word that it stands in can tell.
        spoken = next(iter(options), "")
    return str(to_tone(spoken)) if spoken else ""


@lru_cache(maxsize=256)
def _spoken(line: str) -> list[str]:
    """pypinyin's reading of each character in its word, corrected for verse."""
    words = list(seg.cut(line))
    spoken = [syllable for word in words for syllable in lazy_pinyin(word, Style.TONE3, errors=list)]
    alone = [len(word) == 1 or word not in PHRASES_DICT for word in words for _ in word]
    for character, syllable, *contexts in _verse_readings():
        for column in (column for column, found in enumerate(line) if found == character):
            if any(word in line[max(0, column - 1) : column + 2] for word in contexts) if contexts else alone[column]:
                spoken[column] = syllable
    return spoken


@cache
def _verse_readings() -> list[list[str]]:
    rows = (RESOURCES / "rhymes" / "verse-pinyin.txt").read_text(encoding="utf-8").splitlines()
    return [row.split() for row in rows if not row.startswith("#")]


def _is_free(report: Report, row: int, column: int) -> bool:
    pattern = report.tones[row]
    if not report.line_types:
        return True
    if column == len(pattern) - 1 or any((row, column) in f.related for f in report.of_kinds(["daao"])):
        return False
    table = judgements(report.line_types[row], len(pattern), row % 2 == 0)
    flipped = pattern[:column] + opposite(pattern[column]) + pattern[column + 1 :]
    return all(
        table[pattern.replace(UNKNOWN, tone)] == table[flipped.replace(UNKNOWN, tone)] for tone in (LEVEL, OBLIQUE)
    )
