"""The three rhyme books: what each character may be read as, and what it usually is."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from workbench.paths import RESOURCES
from workbench.prosody.mandarin import RHYME_OF_FINAL, final_of, is_level
from workbench.prosody.metre import LEVEL, OBLIQUE
from workbench.prosody.pingshui import PARTS, RHYMES, rhyme_label

READINGS = RESOURCES / "rhymes" / "readings.tsv"
BOOKS = ("pingshui", "xinyun", "tongyun")
USUAL_SHARE, ENOUGH_TOKENS = 0.97, 30
COMMON_SHARE = 0.1


class Reading(NamedTuple):
    rhyme: str
    tone: str

    @property
    def entering(self) -> bool:
        """入声, which Mandarin has lost."""
        return RHYMES.get(self.rhyme) == "入"


class Entry(NamedTuple):
    """A character inside a line, or at its end. Readings come likeliest first; none means unknown."""

    possible: tuple[Reading, ...] = ()
    usual: tuple[Reading, ...] = ()
    level_share: float | None = None  # of counted tokens, where there are enough
    verified: bool = False  # listed by the book itself


class Record(NamedTuple):
    """A row of the readings file."""

    syllables: dict[str, list[str]]  # 平水 rhyme -> the Mandarin syllables that agree with it
    rhymed: dict[str, int]  # 平水 rhyme -> how often the corpus rhymes the character in it
    verified: bool
    tallies: tuple[int, ...]  # 平 and 仄 inside a line, 平 and 仄 at its end
    mandarin: list[str]


@cache
def _rows() -> dict[str, str]:
    return {row[0]: row for row in READINGS.read_text(encoding="utf-8").splitlines()}


def characters() -> Iterable[str]:
    return _rows().keys()


@cache
def record(character: str) -> Record:
    _, classical, source, tallies, mandarin = _rows().get(character, "\t" * 4).split("\t")
    rhymes = [item.split(":") for item in classical.split()]
    return Record(
        {rhyme: syllables.split(",") if syllables else [] for rhyme, _, syllables in rhymes},
        {rhyme: int(count) for rhyme, count, _ in rhymes},
        not source,
        tuple(map(int, tallies.split())) or (0, 0, 0, 0),
        mandarin.split(),
    )


def classical_reading(rhyme: str) -> Reading:
    return Reading(rhyme, LEVEL if RHYMES[rhyme] == "平" else OBLIQUE)


def modern_reading(book: str, syllable: str) -> Reading:
    return Reading(RHYME_OF_FINAL[book][final_of(syllable)], LEVEL if is_level(syllable) else OBLIQUE)


@cache
def entry(book: str, character: str, at_end: bool) -> Entry:
    facts = record(character)
    # 仄 rhymes have no counts, so the one that today's syllable comes from goes first: 食 shí before 食 sì.
    today = facts.mandarin[0] if facts.mandarin else None
    rhymes = sorted(facts.rhymed, key=lambda rhyme: (-facts.rhymed[rhyme], today not in facts.syllables[rhyme]))
    classical = [classical_reading(rhyme) for rhyme in rhymes]
    level, oblique = facts.tallies[2:] if at_end else facts.tallies[:2]
    if level + oblique < ENOUGH_TOKENS:
        level, oblique = sum(facts.tallies[::2]), sum(facts.tallies[1::2])
    share = level / (level + oblique) if level + oblique >= ENOUGH_TOKENS else None
    if book == "pingshui":
        possible, verified = classical, facts.verified
    else:
        possible, verified = list(dict.fromkeys(modern_reading(book, s) for s in facts.mandarin)), True
        # The counts are of classical usage, which says nothing about a tone that has shifted since.
        if len({reading.tone for reading in classical}) < 2 or any(r.entering for r in classical):
            share = None
    usual = possible
    if share is not None:
        likelier = LEVEL if share >= 0.5 else OBLIQUE
        # The counts miss words' first syllables, so inside a line a tone that Mandarin alone kept comes first.
        spoken = {LEVEL if is_level(syllable) else OBLIQUE for syllable in facts.mandarin}
        first = spoken.pop() if len(spoken) == 1 and not at_end and not any(r.entering for r in classical) else likelier
        usual = possible = sorted(possible, key=lambda reading: reading.tone != first)
        if max(share, 1 - share) >= USUAL_SHARE:
            usual = [reading for reading in possible if reading.tone == likelier] or possible
    return Entry(tuple(possible), tuple(usual), share, verified and bool(possible))


def has_entering_tone(character: str) -> bool:
    """Whether its likeliest 仄 reading in 平水韵 is 入声."""
    return next((r.entering for r in entry("pingshui", character, False).usual if r.tone == OBLIQUE), False)


def sandhi(book: str, character: str, following: str) -> Reading | None:
    """The changed tone that 一 or 不 may take before the next character, in the modern books."""
    if book == "pingshui" or character not in "一不":
        return None
    tones = {syllable[-1] for syllable in record(following).mandarin}
    if character == "不":
        return modern_reading(book, "bu2") if "4" in tones else None
    return modern_reading(book, "yi4") if tones - {"4"} else None


def rhymes_of(book: str) -> list[Reading]:
    """In the book's order."""
    if book == "pingshui":
        return [classical_reading(rhyme) for rhyme in RHYMES]
    names = dict.fromkeys(RHYME_OF_FINAL[book].values())
    return [Reading(name, tone) for tone in (LEVEL, OBLIQUE) for name in names]


def share_part(book: str, first: Reading, second: Reading) -> bool:
    """Whether two readings share a 词林正韵 part or, in a modern book, a group; tone apart."""
    if book == "pingshui":
        return not PARTS[first.rhyme].isdisjoint(PARTS.get(second.rhyme, ()))
    return first.rhyme == second.rhyme


@cache
def common_readings(book: str, character: str, at_end: bool) -> tuple[Reading, ...]:
    """The usual readings that a reader would also expect; the composer uses no others."""
    _, usual, level_share, verified = entry(book, character, at_end)
    if not verified:
        return ()
    if book != "pingshui":
        # Without a dictionary word to go by, a reader takes the first syllable.
        return usual if level_share is not None and len(usual) == len({r.tone for r in usual}) else usual[:1]
    rhymed = record(character).rhymed
    shares = {LEVEL: 1.0, OBLIQUE: 1.0} if level_share is None else {LEVEL: level_share, OBLIQUE: 1 - level_share}
    common = tuple(
        reading
        for reading in usual
        if shares[reading.tone] >= COMMON_SHARE
        and (reading.tone == OBLIQUE or rhymed[reading.rhyme] >= COMMON_SHARE * sum(rhymed.values()))
    )
    return common or usual[:1]


def find_rhyme(book: str, name: str) -> Reading | None:
    """A rhyme by its name (一東, 东), or else the likeliest rhyme of a character."""
    for reading in rhymes_of(book):
        if rhyme_label(name) in (rhyme_label(reading.rhyme), rhyme_label(reading.rhyme[-1])):
            return reading
    readings = common_readings(book, name, True)
    return min(readings, key=lambda reading: reading.tone != LEVEL, default=None)
