"""Chooses the line types, the rhyme and the readings together, for the fewest and lightest faults."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from workbench.prosody.books import Reading, share_part
from workbench.prosody.metre import (
    LEVEL,
    OBLIQUE,
    TEMPLATES,
    UNKNOWN,
    Judgement,
    ending,
    head,
    judgements,
    opposite,
    rescues,
)

# Costs, each far above any sum of the smaller ones. An unlikelier reading costs 1.
FAULT = 10**10
HEAVIER = 10**8  # breaks ties: a line keeps its nearest type, and as many lines rhyme as can
LATER_RHYME = 10**6
LICENCE = 10**4
UNRHYMED_OPENING = 10**2

# A cell's tones, likelier first, and the one letter that stands for them in a line's `tones`.
CHOICES = {LEVEL: "P", OBLIQUE: "Z", "p": "PZ", "z": "ZP", UNKNOWN: "PZ"}


class Line(NamedTuple):
    """What the diagnosis needs of a line."""

    tones: str  # a key of CHOICES for each cell
    last: tuple[Reading, ...]  # the last character's readings; none if it could be anything
    last_character: str | None


class Choice(NamedTuple):
    cost: int
    line_type: str
    pattern: str
    judgement: Judgement


class Diagnosis(NamedTuple):
    cost: int
    rhyme: Reading
    choices: tuple[Choice, ...]
    endings: tuple[str | None, ...]  # see `end_of_line`


def tone_key(readings: Sequence[Reading]) -> str:
    if not readings:
        return UNKNOWN
    first = readings[0].tone
    return first if all(reading.tone == first for reading in readings) else first.lower()


def line_cost(judgement: Judgement) -> int:
    faults = sum(FAULT + HEAVIER * (kind == "shiti") for kind, _ in judgement.faults)
    # Between two ways of reading a line, a named licence is preferred to a caution or a needed rescue.
    return faults + LICENCE * (2 * len(judgement.licences) + 3 * len(judgement.cautions) + 4 * judgement.needs_rescue)


def patterns_of(tones: str) -> list[str]:
    return list(map("".join, product(*(CHOICES[key] for key in tones))))


@lru_cache(maxsize=1 << 16)
def _choices(tones: str, line_end: str, opens_couplet: bool, opening: str | None) -> tuple[Choice, ...]:
    """The best patterns for a line that should end in this tone: one for each way it bears on its neighbours."""
    best: dict[tuple[str, bool, bool], Choice] = {}
    for line_type in opening or TEMPLATES:
        if ending(line_type) != line_end:
            continue
        table = judgements(line_type, len(tones), opens_couplet)
        for pattern in patterns_of(tones):
            judgement = table[pattern]
            unlikely = sum(key.islower() and key.upper() != tone for key, tone in zip(tones, pattern, strict=True))
            choice = Choice(line_cost(judgement) + unlikely, line_type, pattern, judgement)
            key = (line_type, judgement.needs_rescue, not opens_couplet and rescues(pattern))
            if key not in best or choice.cost < best[key].cost:
                best[key] = choice
    # A line that is sound by itself keeps its own type, and is blamed through 对 and 粘.
    sound = {c.line_type for c in best.values() if c.cost < FAULT and not c.judgement.needs_rescue}
    if not sound or UNKNOWN in tones:
        return tuple(best.values())
    return tuple(choice for choice in best.values() if choice.line_type in sound or choice.cost < FAULT)


def end_of_line(book: str, row: int, last: Sequence[Reading], rhyme: Reading, tone: str) -> str | None:
    """How a line that should end in `tone` stands to the rhyme: `rhyme`, `guyan`, a fault's kind, or None."""
    if tone != rhyme.tone:
        return "baijiao" if last and all(reading.tone != tone for reading in last) else None
    if not last or rhyme in last:
        return "rhyme"
    if row == 0 and tone == OBLIQUE:
        return None
    neighbour = any(reading.tone == tone and share_part(book, reading, rhyme) for reading in last)
    return "guyan" if row == 0 and book == "pingshui" and neighbour else "chuyun"


_END_COSTS = {None: 0, "rhyme": 0, "guyan": 2 * LICENCE, "baijiao": FAULT, "chuyun": FAULT + HEAVIER}


def diagnose(book: str, lines: Sequence[Line], rhyme: Reading, opening: str | None = None) -> Diagnosis:
    """The best reading of the poem on one rhyme; with `opening`, among those whose line 1 has that type."""
    paths: list[tuple[int, tuple[Choice, ...], tuple[str | None, ...]]] = []
    rhyme_words = [line.last_character for line in lines[1::2] if line.last_character]
    for tone in ending(opening) if opening else CHOICES[lines[0].tones[-1]]:
        end = end_of_line(book, 0, lines[0].last, rhyme, tone)
        cost = _END_COSTS[end] + UNRHYMED_OPENING * (end is None)
        if tone not in CHOICES[lines[0].tones[-1]]:
            end = "chuyun" if tone == rhyme.tone else "baijiao"
            cost = _END_COSTS[end]
        if tone == rhyme.tone and end and lines[0].last_character in rhyme_words:
            cost += FAULT  # 重韵
        for choice in _choices(ending_in(lines[0].tones, tone), tone, True, opening):
            paths.append((cost + choice.cost, (choice,), (end,)))
    for row, line in enumerate(lines[1:], 1):
        opens_couplet = row % 2 == 0
        tone = opposite(rhyme.tone) if opens_couplet else rhyme.tone
        end = end_of_line(book, row, line.last, rhyme, tone)
        extended = []
        for choice in _choices(ending_in(line.tones, tone), tone, opens_couplet, None):
            costs = [cost + _link_cost(row, above[-1], choice) for cost, above, _ in paths]
            _, choices, ends = paths[costs.index(cost := min(costs))]
            extended.append((cost + choice.cost + _END_COSTS[end], (*choices, choice), (*ends, end)))
        paths = extended
    cost, choices, ends = min(paths, key=lambda path: path[0])
    if rhyme.tone == OBLIQUE:
        cost += 2 * LICENCE if len(lines) <= 4 else FAULT
    return Diagnosis(cost, rhyme, choices, ends)


def link_faults(row: int, above: Choice, below: Choice) -> tuple[str, ...]:
    """What is wrong between the line at `row` and the one above it."""
    alike = head(above.line_type) == head(below.line_type)
    if row % 2 == 0:
        return () if alike else ("shinian",)
    unrescued = ("shijiu",) if above.judgement.needs_rescue and not rescues(below.pattern) else ()
    return (*unrescued, "shidui") if alike else unrescued


def _link_cost(row: int, above: Choice, below: Choice) -> int:
    """In a tie, a second character that is itself 失替 is not also blamed for 对 or 粘, which its real tone keeps."""
    if not (faults := link_faults(row, above, below)):
        return 0
    blamed_twice = faults != ("shijiu",) and ("shiti", 1) in above.judgement.faults + below.judgement.faults
    return FAULT * len(faults) + HEAVIER // 2 * blamed_twice


def ending_in(tones: str, tone: str) -> str:
    return tones[:-1] + tone if tone in CHOICES[tones[-1]] else tones


ANY_RHYME = (Reading("", LEVEL), Reading("", OBLIQUE))  # while no rhyme word is written


def candidate_rhymes(lines: Sequence[Line]) -> dict[Reading, int]:
    """The rhymes worth trying, each with its cost: in a tie the earliest even line sets the rhyme."""
    costs: dict[Reading, int] = {}
    for rank, line in enumerate(lines[1::2]):
        for reading in line.last:
            costs.setdefault(reading, LATER_RHYME * rank)
    if not all(line.last for line in lines[1::2]) or not costs:
        opening = [reading for reading in lines[0].last if reading.tone == LEVEL]
        for reading in opening if costs else (*opening, *ANY_RHYME):
            costs.setdefault(reading, LATER_RHYME * len(lines))
    return costs


def best_diagnosis(book: str, lines: Sequence[Line]) -> Diagnosis:
    found = ((cost, diagnose(book, lines, rhyme)) for rhyme, cost in candidate_rhymes(lines).items())
    return min(found, key=lambda pair: pair[0] + pair[1].cost)[1]
