"""Replays the drafter and the polisher over a chosen line, to record what they saw and weighed."""

from collections import Counter

import torch
from torch import Tensor

from workbench.composing.search import LineSearch
from workbench.composing.values import Decision, Matrix, Odds, Reason, Restriction
from workbench.prosody.metre import LEVEL, OBLIQUE

SHOWN = 6


def replay(
    search: LineSearch, draft: Tensor, line: Tensor
) -> tuple[tuple[Matrix, Matrix, Matrix], tuple[Decision | None, ...]]:
    """For a search over one poem, and ids [W]: the three attention matrices, and a decision for each blank."""
    context, mask, settings = search.context, search.mask, search.settings
    owner = draft.new_zeros(1)
    drafted, read = search.read_draft(owner, draft[None])
    study = context.study(read)
    polished = context.run(context.begin(owner, line[None]), 0, search.width, study)
    assert polished.to_draft is not None
    draft_logits = context.logits(search.network.drafter, drafted.writing, drafted.features, 0)
    polish_logits = context.logits(search.network.polisher, polished.writing, polished.features, 0)
    open_to_draft = open_to_line = mask.begin(1)
    decisions: list[Decision | None] = [None] * search.width
    for column in (column for column, free in enumerate(search.free) if free):
        unmasked = search.draft_scores(drafted.writing, draft_logits[:, column], column)
        masked = unmasked + mask.barred(open_to_draft, owner, column) * search.masks_drafts
        plain, gated, odds = search.polish_scores(
            polished.writing, polished.features[:, column], polish_logits[:, column], study, column
        )
        guarded = gated + mask.barred(open_to_line, owner, column) * settings.guarded
        level, oblique = mask.open_tones(open_to_draft, column)[0].tolist()
        decisions[column] = Decision(
            LEVEL * level + OBLIQUE * oblique,
            _restriction(search, unmasked[0], masked[0]),
            _restriction(search, plain[0], guarded[0]),
            round(odds.sigmoid().item(), 4),
            _reason(search, draft, line, column),
        )
        open_to_draft = mask.after(open_to_draft, column, draft[column, None])
        open_to_line = mask.after(open_to_line, column, line[column, None])
    matrices = _matrix(drafted.to_context[0]), _matrix(polished.to_context[0]), _matrix(polished.to_draft[0])
    return matrices, tuple(decisions)


def _matrix(weights: Tensor) -> Matrix:
    # Renormalised because bfloat16 keeps under three digits.
    rows = weights.float() / weights.float().sum(1, keepdim=True)
    return tuple(tuple(round(weight, 4) for weight in row) for row in rows.tolist())


def _restriction(search: LineSearch, before: Tensor, after: Tensor) -> Restriction:
    before, after = before.softmax(-1), after.softmax(-1)

    def likeliest(probabilities: Tensor) -> Odds:
        shares, ids = probabilities.topk(2 * SHOWN)
        merged: Counter[str] = Counter()  # 閑 and 閒 are both 闲
        for index, share in zip(ids.tolist(), shares.tolist(), strict=True):
            merged[search.lexicon.shown[index]] += share
        return tuple((text, round(share, 4)) for text, share in merged.most_common(SHOWN) if share >= 5e-5)

    return Restriction(likeliest(before), likeliest(after), round((before - after).clamp(min=0).sum().item(), 4))


def _reason(search: LineSearch, draft: Tensor, line: Tensor, column: int) -> Reason | None:
    """Puts the draft's character back into the polished line, and asks the mask whether it could have stayed."""
    if draft[column] == line[column]:
        return None
    mask, owner = search.mask, draft.new_zeros(1)
    patterns = mask.begin(1)
    for other in (other for other, free in enumerate(search.free) if free and other != column):
        patterns = mask.after(patterns, other, line[other, None])
    pair = torch.stack([draft[column], line[column]])
    if mask.in_tone(patterns, column)[0, pair].tolist() == [False, True]:
        return "tone"
    drafted, written = mask.barred(patterns, owner, column)[0, pair].tolist()
    return "rhyme" if drafted < written else "wording"
