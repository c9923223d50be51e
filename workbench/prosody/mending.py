"""The fewest cells that must change for a poem to scan."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from workbench.prosody.books import Reading
from workbench.prosody.checker import Pins, Place, entries_of, lines_of
from workbench.prosody.diagnosis import ANY_RHYME, CHOICES, Line, candidate_rhymes, end_of_line
from workbench.prosody.metre import LEVEL, TEMPLATES, ending, judgements, rescues
from workbench.prosody.schemes import line_types

Cells = frozenset[Place]


def smallest_mends(lines: Sequence[str], book: str, pins: Pins, locks: Collection[Place], most: int) -> list[Cells]:
    """Up to `most` equally small sets of unlocked cells whose rewriting would leave no fault."""
    poem = lines_of(lines, entries_of(lines, book, pins))
    rhymes = dict.fromkeys([*candidate_rhymes(poem), *poem[0].last, ANY_RHYME[0]])
    mends: dict[Cells, None] = {}
    for rhyme, opening in product(rhymes, TEMPLATES):
        if rhyme.tone == LEVEL or len(lines) == 4:
            order = line_types(opening, len(lines), rhyme.tone)
            ends = set(_wrong_ends(book, poem, order, rhyme, locks))
            couplets = [_mend_couplet(poem, order, row, ends, locks) for row in range(0, len(lines), 2)]
            mends |= dict.fromkeys(frozenset().union(*parts) for parts in islice(product(*couplets), most))
    return _smallest(mends)[:most]


def _smallest(mends: Collection[Cells]) -> list[Cells]:
    least = min(map(len, mends), default=0)
    return [cells for cells in mends if len(cells) == least]


def _wrong_ends(book: str, poem: list[Line], order: str, rhyme: Reading, locks: Collection[Place]) -> Iterator[Place]:
    last, used = len(poem[0].tones) - 1, set()
    # Of two lines that share a rhyme word, a locked one keeps it.
    for row in sorted(range(len(poem)), key=lambda row: (row, last) not in locks):
        end = end_of_line(book, row, poem[row].last, rhyme, ending(order[row]))
        word = poem[row].last_character if end in ("rhyme", "guyan") else None
        if end in ("chuyun", "baijiao") or word in used:
            yield row, last
        elif word:
            used.add(word)


def _mend_couplet(poem: list[Line], order: str, row: int, ends: set[Place], locks: Collection[Place]) -> list[Cells]:
    def ways(row: int, rescuing: bool, needing: bool) -> list[Cells]:
        tones = poem[row].tones
        found = {
            frozenset((row, column) for column, tone in enumerate(pattern) if tone not in CHOICES[tones[column]])
            | {end for end in ends if end[0] == row}: None
            for pattern, judgement in judgements(order[row], len(tones), row % 2 == 0).items()
            if pattern[-1] == ending(order[row]) and not judgement.faults
            if judgement.needs_rescue == needing and rescues(pattern) >= rescuing
        }
        return _smallest([cells for cells in found if cells.isdisjoint(locks)])

    return _smallest(
        [
            first | second
            for daao in (False, True)
            for first, second in product(ways(row, False, daao), ways(row + 1, daao, False))
        ]
    )
