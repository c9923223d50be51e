"""Counts how poets really read each character, at the places where the metre leaves no choice."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from workbench.corpus.poems import CorpusPoem
from workbench.prosody.books import classical_reading
from workbench.prosody.metre import template
from workbench.prosody.pingshui import RHYMES
from workbench.prosody.schemes import line_types
from workbench.rebuild.rhymes import Table

# Line 1's end is not a fixed place, so the two other openings are these again.
_ORDERS = (line_types("A", 8), line_types("C", 8))


def count_usage(poems: Iterable[CorpusPoem], table: Table) -> dict[str, Counter[str]]:
    """Per character: `inner` or `end` plus a tone, and each rhyme that it was rhymed in."""
    tones = {character: {classical_reading(rhyme).tone for rhyme in rhymes} for character, rhymes in table.items()}
    only_tone = {character: both.pop() for character, both in tones.items() if len(both) == 1}
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for poem in poems:
        lines = poem.lines
        fitting = [
            places
            for order in _ORDERS
            for places in [_fixed_places(order, lines)]
            if all(only_tone.get(character, tone) == tone for character, _, tone in places)
        ]
        if len(fitting) != 1:
            continue
        for character, place, tone in fitting[0]:
            usage[character][place + tone] += 1
        ends = [line[-1] for line in lines[1::2]]
        shared = set.intersection(*(set(table.get(end, ())) for end in ends))
        if len(level := [rhyme for rhyme in shared if RHYMES[rhyme] == "平"]) == 1:
            for end in ends:
                usage[end][level[0]] += 1
    return usage


def _fixed_places(order: str, lines: tuple[str, ...]) -> list[tuple[str, str, str]]:
    places = []
    for row, (line_type, line) in enumerate(zip(order, lines, strict=False)):
        tones = template(line_type, len(line))
        # 拗 may change the last even column of an odd line.
        for column in range(1, len(line) - (0 if row % 2 else 2), 2):
            places.append((line[column], "inner", tones[column]))
        if row:
            places.append((line[-1], "end", tones[-1]))
    return places
