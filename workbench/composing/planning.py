"""Settles a request's scheme and rhyme, and where its keywords go, before anything is written."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from workbench.composing.request import wished_opening, wished_rhyme
from workbench.composing.values import Poem
from workbench.corpus.scripts import plain_text
from workbench.prosody.books import Reading
from workbench.prosody.metre import BLANK, LEVEL, ending
from workbench.prosody.plan import Plan, plans_for

Notices = list[tuple[str, str]]


class Layout(NamedTuple):
    poem: Poem  # with its keywords placed
    plan: Plan
    notices: Notices


def lay_out(poem: Poem, random: Random) -> Layout:
    """A wish is met only if that costs no fault; one that is not met is named."""
    settings, notices = poem.settings, Notices()
    opening, rhyme = wished_opening(poem), wished_rhyme(settings)

    def plans(grid: Poem, opening: str | None, rhyme: Reading | None) -> list[Plan]:
        return plans_for(grid.lines, settings.book, grid.pinned, opening, rhyme)

    faults = plans(poem, None, None)[0].faults
    if rhyme and plans(poem, None, rhyme)[0].faults > faults:
        notices.append(("rhyme_unmet", rhyme.rhyme))
        rhyme = None
    if opening and plans(poem, opening, rhyme)[0].faults > faults:
        notices.append(("scheme_unmet", settings.opening))
        opening = None
    tone = plans(poem, opening, rhyme)[0].rhymes[0].tone
    for keyword in sorted(settings.keywords, key=len, reverse=True):
        if not any(plain_text(keyword) in plain_text(line) for line in poem.lines):
            grids = _placements(poem, keyword, random)
            tried = ((grid, plans(grid, opening, rhyme)[0]) for grid in grids)
            lawful = (grid for grid, plan in tried if plan.faults <= faults and plan.rhymes[0].tone == tone)
            if placed := next(lawful, None):
                poem = placed
            else:
                notices.append(("keyword_unmet", keyword))
    options = plans(poem, opening, rhyme)
    # Poets rhyme line 1 in most seven-character poems, and in few five-character ones.
    usual = [(ending(plan.line_types[0]) == LEVEL) == (poem.width == 7) for plan in options]
    return Layout(poem, random.choices(options, [1 + 6 * common for common in usual])[0], notices)


def _placements(poem: Poem, keyword: str, random: Random) -> Iterator[Poem]:
    """Emptier lines first, and within a line the places where a word would naturally stand."""
    width, size = poem.width, len(keyword)
    word_starts = {*range(0, width - 2, 2), width - 2} if size > 1 else set(range(width - 1))
    places = [
        (row, column)
        for row, line in enumerate(poem.lines)
        for column in range(width - size + 1)
        if line[column : column + size] == BLANK * size
    ]
    random.shuffle(places)
    places.sort(key=lambda place: (place[1] not in word_starts, -poem.lines[place[0]].count(BLANK), place[0] > 3))
    for row, column in places:
        yield poem.with_cells({(row, column + offset): character for offset, character in enumerate(keyword)})
