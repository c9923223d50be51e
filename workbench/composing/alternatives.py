"""Other characters or words for a place in a poem."""

from collections.abc import Sequence

import torch

from workbench.composing.composer import Composer
from workbench.composing.search import REPEATED, LineSearch, context_of
from workbench.composing.values import Alternative, Poem
from workbench.corpus.scripts import plain_text
from workbench.errors import RefusalError
from workbench.network.choosing import extend
from workbench.network.vocabulary import UNKNOWN
from workbench.prosody.checker import Place
from workbench.prosody.metre import BLANK
from workbench.prosody.plan import plans_for

SHORTLIST, FINALISTS, OFFERED = 96, 28, 20


@torch.inference_mode()
def alternatives(composer: Composer, poem: Poem, places: Sequence[Place]) -> tuple[Alternative, ...]:
    """Lawful replacements for adjacent cells, ranked by the likelihood of their line and of the lines after it."""
    if len({row for row, _ in places}) != 1:
        raise RefusalError("one_line_only")
    row, columns = places[0][0], sorted(column for _, column in places)
    request = composer.in_script_of(poem, poem.with_cells(dict.fromkeys(places, BLANK)))
    plans = plans_for(request.lines, poem.settings.book, request.pinned)
    network, lexicon = composer.model.network, composer.lexicon(request)
    given = lexicon.encode(request.lines)
    context = context_of(network, given[None], row)
    searches = (composer.line_search(request, p, composer.beginning(request, p), row, context.recalled) for p in plans)
    lines = torch.cat([_shortlist(search, columns, SHORTLIST // len(plans)) for search in searches]).unique(dim=0)
    if not len(lines):
        return ()
    # Only as far as the line is written: a blank says nothing for or against a choice.
    written = (lines[0] != 0).cumprod(0).bool().index_fill(0, lexicon.tensor(columns), True)
    likelihood = context.likelihood(lines.new_zeros(len(lines)), lines.clamp(min=UNKNOWN))
    scores, best = likelihood[:, written].sum(1).topk(min(FINALISTS, len(lines)))
    poems = given.repeat(len(best), 1, 1)
    poems[:, row] = lines[best]
    for later in range(row + 1, min(row + 3, len(given))):
        if BLANK not in request.lines[later]:
            owner = torch.arange(len(best), device=best.device)
            context = context_of(network, poems, later, known=context.recalled)
            scores += context.likelihood(owner, poems[:, later]).sum(1)
    shares: dict[str, float] = {}
    for line, share in zip(poems[:, row].tolist(), scores.softmax(0).tolist(), strict=True):
        text = lexicon.spell(line, request.lines[row])[columns[0] : columns[-1] + 1]
        shares[text] = shares.get(text, 0) + share
    current = plain_text(poem.lines[row][columns[0] : columns[-1] + 1])
    ranked = sorted(shares, key=lambda text: -shares[text])
    return tuple(Alternative(text, round(shares[text], 4)) for text in ranked if plain_text(text) != current)[:OFFERED]


def _shortlist(search: LineSearch, columns: list[int], beam: int) -> torch.Tensor:
    """[N, W] the drafter's beam over the chosen cells, aiming at the given cells after them."""
    writing, patterns = search.begin(search.given.new_zeros(1)), search.mask.begin(1)
    totals, done = torch.zeros(1, 1, device=search.given.device), 0
    # A neighbour may be doubled (萧萧); the whole line's likelihood then says whether that is meant.
    beside = search.given[[c for c in (columns[0] - 1, columns[-1] + 1) if 0 <= c < search.width]]
    forbidden = search.forbidden.index_fill(1, beside[search.lexicon.writable[beside]], 0)
    for column in columns:
        step = search.context.run(writing._replace(lines=writing.lines.clamp(min=UNKNOWN)), done, column + 1)
        logits = search.context.logits(search.network.drafter, step.writing, step.features[:, -1:], column)
        scores = logits.log_softmax(-1) + forbidden + search.mask.barred(patterns, writing.owner, column)
        totals, parents, characters = extend(totals, scores, beam)
        writing, done = step.writing._replace(lines=writing.lines).pick(parents), column + 1
        writing.lines[:, column] = characters
        patterns = search.mask.after(patterns[parents], column, characters)
    return writing.lines[totals[0] > REPEATED / 2]
