"""What the metre allows in the blank cells of a poem."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from workbench.prosody.books import Reading, common_readings, rhymes_of
from workbench.prosody.checker import Pins, entries_of, lines_of
from workbench.prosody.diagnosis import (
    FAULT,
    LICENCE,
    Diagnosis,
    Line,
    candidate_rhymes,
    diagnose,
    ending_in,
    patterns_of,
)
from workbench.prosody.metre import LEVEL, TEMPLATES, ending, judgements, rescues


class Plan(NamedTuple):
    """One way to complete a poem with as few faults as its given cells permit."""

    faults: int
    line_types: str
    rhymes: tuple[Reading, ...]  # any one of these, for the whole poem
    rhyming: tuple[bool, ...]  # the lines that must end in it
    patterns: tuple[tuple[str, ...], ...]  # the tone patterns that each line may take


def plans_for(
    lines: Sequence[str], book: str, pins: Pins, opening: str | None = None, rhyme: Reading | None = None
) -> list[Plan]:
    """The most lawful plans, one for each order of line types; if asked, with this type of line 1 or rhyme."""
    poem = lines_of(lines, entries_of(lines, book, pins))
    found = [
        diagnose(book, poem, candidate, line_type)
        for line_type in opening or TEMPLATES
        for candidate in ([rhyme] if rhyme else candidate_rhymes(poem))
    ]
    least = min(diagnosis.cost // LICENCE for diagnosis in found)
    by_order: dict[str, list[Diagnosis]] = defaultdict(list)
    for diagnosis in found:
        if diagnosis.cost // LICENCE == least:
            by_order["".join(choice.line_type for choice in diagnosis.choices)].append(diagnosis)
    return [_plan(book, lines, poem, order, alike) for order, alike in by_order.items()]


def _plan(book: str, lines: Sequence[str], poem: list[Line], order: str, alike: list[Diagnosis]) -> Plan:
    best = alike[0]
    rhymes = [diagnosis.rhyme for diagnosis in alike]
    if not all(rhyme.rhyme for rhyme in rhymes):
        rhymes = [rhyme for rhyme in rhymes_of(book) if rhyme.tone == best.rhyme.tone]
    # 还 is listed under 一先 too, but a poem that opens on it should go on in 十五刪.
    for line, end in zip(lines, best.endings, strict=True):
        if end == "rhyme":
            rhymes = [rhyme for rhyme in rhymes if rhyme in common_readings(book, line[-1], True)] or rhymes
    rhyming = tuple(
        ending(line_type) == best.rhyme.tone and (row > 0 or best.rhyme.tone == LEVEL)
        for row, line_type in enumerate(order)
    )
    patterns = tuple(_patterns(row, line, best) for row, line in enumerate(poem))
    return Plan(best.cost // FAULT, order, tuple(rhymes), rhyming, patterns)


def _patterns(row: int, line: Line, diagnosis: Diagnosis) -> tuple[str, ...]:
    """Those no worse than the diagnosis's own: 大拗 and 三仄尾 only where given cells force them."""
    _, line_type, own, forced = diagnosis.choices[row]
    must_rescue = row % 2 == 1 and diagnosis.choices[row - 1].judgement.needs_rescue and rescues(own)
    table = judgements(line_type, len(own), row % 2 == 0)
    return tuple(
        pattern
        for pattern in patterns_of(ending_in(line.tones, ending(line_type)))
        if len(table[pattern].faults) <= len(forced.faults)
        and len(table[pattern].cautions) <= len(forced.cautions)
        and table[pattern].needs_rescue <= forced.needs_rescue
        and rescues(pattern) >= must_rescue
    )
