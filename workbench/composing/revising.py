"""Work on the lines of a written poem: other wordings, polishing, mending, and reading for attention."""

from random import Random

import torch
from msgspec.structs import replace

from workbench.composing.composer import Composer
from workbench.composing.insight import attention_in, replay
from workbench.composing.planning import Layout, lay_out
from workbench.composing.search import REPEATED, context_of
from workbench.composing.values import Poem, Reason, Working
from workbench.errors import RefusalError
from workbench.network.vocabulary import UNKNOWN
from workbench.prosody.checker import Place
from workbench.prosody.mending import smallest_mends
from workbench.prosody.metre import BLANK
from workbench.prosody.plan import plans_for

LINES_OFFERED, MENDS_TRIED = 6, 4


@torch.inference_mode()
def line_candidates(composer: Composer, poem: Poem, row: int) -> tuple[Poem, ...]:
    """The poem with several different rewritings of one line's unlocked cells."""
    layout = _only_rows(composer, poem, poem.blanked((row, column) for column in range(poem.width)), {row})
    found = composer.search(layout, keep=composer.effort.drafts)
    free = layout.poem.lines[row].count(BLANK)
    taken = [composer.lexicon(layout.poem).encode(poem.lines)[row]]
    chosen: list[Poem] = []
    for index, line in enumerate(found.poems[:, row]):
        if len(chosen) == LINES_OFFERED or found.scores[index] < found.scores[0] + REPEATED / 4:
            break
        if all((line != other).sum() * 2 >= free for other in taken):
            taken.append(line)
            chosen.append(_merged(poem, composer.recorded(layout, found, index), {row}))
    return tuple(chosen)


@torch.inference_mode()
def polish_line(composer: Composer, poem: Poem, row: int) -> Poem:
    """The poet's own line goes to the polisher as its draft. Characters that the model lacks are kept."""
    if BLANK in poem.lines[row]:
        raise RefusalError("unfinished_line", line=row + 1)
    ids = composer.lexicon(poem).encode(poem.lines)[row].tolist()
    request = poem.blanked((row, column) for column, known in enumerate(ids) if known != UNKNOWN)
    layout = _only_rows(composer, poem, request, {row})
    found = composer.search(layout, drafts={row: poem.lines[row]}, keep=composer.effort.drafts)
    changes = (found.poems[:, row] != found.drafts[:, row]).sum(1)
    # Each change must earn its place, and the dial says how many there may be.
    most = 1 + round(poem.settings.polish * (poem.width - 2) * 0.8)
    unfit = (changes == 0) | (changes > most)
    index = int((found.scores - 1.5 * changes - 100 * unfit).argmax())
    return _as_typed(poem, composer.recorded(layout, found, index, "polished"), {row})


@torch.inference_mode()
def mend(composer: Composer, poem: Poem) -> Poem:
    """Changes as few unlocked characters as will leave no fault."""
    if not poem.report().faults:
        raise RefusalError("nothing_to_mend")
    mends = smallest_mends(poem.lines, poem.settings.book, poem.pinned, poem.locks, MENDS_TRIED)
    if not mends:
        raise RefusalError("locked_fault")
    tried = []
    for cells in mends:
        rows = {row for row, _ in cells}
        layout = _only_rows(composer, poem, poem.blanked(cells), rows, guarded=True)
        found = composer.search(layout, drafts={row: poem.lines[row] for row in rows})
        mended = _as_typed(poem, composer.recorded(layout, found, 0, "polished"), rows)
        tried.append((len(mended.report().faults), -_likelihood(composer, mended), mended))
    return min(tried, key=lambda attempt: attempt[:2])[2]


@torch.inference_mode()
def observe(composer: Composer, poem: Poem) -> Poem:
    """Runs the model over each finished line that it did not write as it now stands, with the line as its own draft."""
    plan = plans_for(poem.lines, poem.settings.book, poem.pinned)[0]
    observed = poem
    for row, line in enumerate(poem.lines):
        if BLANK not in line and not poem.current_working(row):
            unaided = composer.in_script_of(poem, poem.with_line(row, BLANK * poem.width))
            search = composer.line_search(unaided, plan, composer.beginning(unaided, plan), row)
            ids = composer.lexicon(poem).encode(poem.lines)[row]
            matrices, nothing = attention_in(replay(search, 0, ids, ids)), (None,) * poem.width
            identity = composer.model.identity
            working = Working(line, line, poem.lines[:row], *matrices, nothing, (), "observed", poem.settings, identity)
            observed = observed.with_line(row, line, working)
    return observed


def _likelihood(composer: Composer, poem: Poem) -> float:
    ids = composer.lexicon(poem).encode(poem.lines)[None]
    finished = [row for row, line in enumerate(poem.lines) if BLANK not in line]
    contexts = ((row, context_of(composer.model.network, ids, row)) for row in finished)
    return sum(context.likelihood(ids.new_zeros(1), ids[:, row]).sum().item() for row, context in contexts)


def _only_rows(composer: Composer, poem: Poem, request: Poem, rows: set[int], **settings: object) -> Layout:
    """A layout in which the other lines' blanks are passed over as unknown characters."""
    if not any(BLANK in request.lines[row] for row in rows):
        raise RefusalError("nothing_blank")
    request = composer.in_script_of(poem, request).with_settings(keywords=(), **settings)
    layout = lay_out(request, Random(poem.settings.seed))
    elsewhere = {place: "?" for place in request.blanks if place[0] not in rows}
    return layout._replace(poem=request.with_cells(elsewhere))


def _merged(poem: Poem, written: Poem, rows: set[int]) -> Poem:
    for row in sorted(rows):
        working = written.working(row)
        assert working is not None
        poem = poem.with_line(row, written.lines[row], replace(working, context=poem.lines[:row]))
    return poem


def _as_typed(poem: Poem, polished: Poem, rows: set[int]) -> Poem:
    """A character that the polisher kept stays in the form that the poet gave it."""
    for row in sorted(rows):
        own, working = poem.lines[row], polished.working(row)
        assert working is not None
        kept = (new == old for new, old in zip(working.text, working.draft, strict=True))
        text = "".join(own[column] if same else working.text[column] for column, same in enumerate(kept))
        polished = polished.with_line(row, text, replace(working, draft=own, text=text))
    polished = _merged(poem, polished, rows)
    for row in sorted(rows):
        working = polished.working(row)
        assert working is not None
        decisions = tuple(
            replace(decision, reason=_reason(poem, polished, (row, column)))
            if decision and decision.reason
            else decision
            for column, decision in enumerate(working.decisions)
        )
        polished = polished.with_line(row, working.text, replace(working, decisions=decisions))
    return polished


def _reason(poem: Poem, polished: Poem, place: Place) -> Reason:
    """The checker's word on the poet's character put back: the mask knows neither pins nor rare characters."""
    restored = polished.with_cells({place: poem.at(place)}).with_pin(place, poem.pinned.get(place)).report()
    known = polished.report().faults
    kinds = {fault.kind for fault in restored.faults if fault not in known}
    if not kinds:
        return "wording"
    same_tone = restored.tones[place[0]][place[1]] == polished.report().tones[place[0]][place[1]]
    return "rhyme" if same_tone and kinds & {"chuyun", "chongyun"} else "tone"
