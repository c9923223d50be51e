"""Which of many polished lines is the best for its poem."""

import torch
from torch import Tensor

from workbench.composing.lexicon import readable
from workbench.composing.search import Candidates, LineSearch, context_of
from workbench.corpus.originality import is_copied
from workbench.network.model import Network
from workbench.network.stepping import Context
from workbench.network.vocabulary import UNKNOWN

COPIED = -500.0


def distinct(candidates: Candidates) -> Candidates:
    """Each line once for each poem. Of several drafts that led to it, it keeps the nearest."""
    keys = torch.cat([candidates.owner[:, None], candidates.lines], 1).tolist()
    first: dict[tuple[int, ...], int] = {}
    for index in (candidates.lines != candidates.drafts).sum(1).argsort(stable=True).tolist():
        first.setdefault(tuple(keys[index]), index)
    return Candidates(*(field[list(first.values())] for field in candidates))


def unaided_context(network: Network, poems: Tensor, row: int, earlier: Context | None) -> Context:
    """In which `merits` judges lines: the poems without hints and, last, a stranger. It reuses an `earlier` one."""
    judged = torch.cat([readable(poems), _stranger(poems[:1])])
    return context_of(network, judged, row, known=earlier.known_of(judged) if earlier else None)


def merits(search: LineSearch, unaided: Context, candidates: Candidates) -> Tensor:
    """[B] how likely each line is after this poem's lines, and how much likelier than after any others."""
    owner, lines, row = candidates.owner, candidates.lines, search.context.row
    wording = search.wording
    contrast = wording.taste.contrast * min(search.boldness, 0.5 + search.boldness / 2)
    if row and contrast:
        strangers = torch.full_like(owner, search.poem_count)
        own, other = unaided.likelihood(torch.cat([owner, strangers]), lines.repeat(2, 1)).chunk(2)
        score = (own - contrast * other).sum(1)
    else:
        score = unaided.likelihood(owner, lines).sum(1) * (1 - contrast)
    columns = torch.arange(search.width, device=lines.device)
    score += search.bonus[columns, owner[:, None], lines].sum(1)
    score += search.boldness * wording.for_phrases(lines) + wording.for_words(lines)
    if any(search.free):
        copied = [is_copied(search.lexicon.vocabulary.decode(line)) for line in lines.tolist()]
        score += COPIED * search.lexicon.tensor(copied)
    changes = (lines != candidates.drafts).sum(1)
    return score + candidates.penalty - wording.taste.change * 2 * (1 - search.settings.polish) * changes


def _stranger(poems: Tensor) -> Tensor:
    """A poem that says nothing but its rhyme."""
    hidden = torch.full_like(poems, UNKNOWN)
    hidden[:, :2, -1] = readable(poems)[:, :2, -1]
    return hidden
