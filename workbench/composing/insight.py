"""Replays the drafter and the polisher over a chosen line, to record what they saw and weighed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.composing.lexicon import TONE_SETS
from workbench.composing.search import LineSearch
from workbench.composing.values import Decision, Matrix, Odds, Reason, Restriction
from workbench.network.stepping import Step, Study

SHOWN = 6


class Replay(NamedTuple):
    search: LineSearch
    drafted: Step
    polished: Step
    study: Study


def replay(search: LineSearch, poem: int, draft: Tensor, line: Tensor) -> Replay:
    """For one of the search's poems, and ids [W]."""
    context, owner = search.context, draft.new_tensor([poem])
    drafted, read = search.read_draft(owner, draft[None])
    study = context.study(read)
    return Replay(search, drafted, context.run(context.begin(owner, line[None]), 0, search.width, study), study)


def attention_in(replayed: Replay) -> tuple[Matrix, Matrix, Matrix]:
    """The drafter's and the polisher's to the earlier lines, and the polisher's to the draft."""
    search, drafted, polished, _ = replayed
    assert polished.to_draft is not None
    cells = search.context.row * search.width
    by_drafter, by_polisher = (_matrix(step.to_context[..., :cells]) for step in (drafted, polished))
    return by_drafter, by_polisher, _matrix(polished.to_draft)


def decisions_in(replayed: Replay) -> tuple[Decision | None, ...]:
    """One for each blank. Every column is weighed at once, as if it were a candidate of its own."""
    search, drafted, polished, study = replayed
    context, mask, network = search.context, search.mask, search.network
    draft, line = drafted.writing.lines[0], polished.writing.lines[0]
    columns = torch.arange(search.width, device=line.device)
    each = torch.zeros_like(columns)
    drafts, lines = drafted.writing.pick(each), polished.writing.pick(each)
    open_to_draft, open_to_line, open_to_other = _states(search, draft, line)
    unmasked = search.draft_scores(
        drafts, context.logits(network.drafter, drafted.writing, drafted.features, 0), columns
    )
    masked = unmasked + mask.barred(open_to_draft, drafts.owner, columns) * search.masks_drafts
    logits = context.logits(network.polisher, polished.writing, polished.features, 0)
    plain, gated, odds = search.polish_scores(lines, polished.features[0], logits, study.pick(each), columns)
    guarded = gated + mask.barred(open_to_line, lines.owner, columns) * search.settings.guarded
    decisions = map(
        Decision,
        [TONE_SETS[tones] for tones in mask.open_tones(open_to_draft, columns).tolist()],
        _restrictions(search, unmasked, masked),
        _restrictions(search, plain, guarded),
        [round(share, 4) for share in odds.sigmoid().tolist()],
        _reasons(search, open_to_other, lines.owner, torch.stack([draft, line], 1)),
        strict=True,
    )
    return tuple(decision if free else None for decision, free in zip(decisions, search.free, strict=True))


def _states(search: LineSearch, draft: Tensor, line: Tensor) -> Tensor:
    """[3, W] the mask's state at each column: after the draft's earlier cells, the line's, and all its others."""
    columns = torch.arange(search.width, device=line.device)
    later = columns > columns[:, None]
    counted = torch.cat([later, later, later | later.T], 1)  # [cell, 3 * W]
    characters = torch.stack([draft, line, line], 1).repeat_interleave(search.width, 1)
    states = search.mask.begin(3 * search.width)
    for cell in (cell for cell, free in enumerate(search.free) if free):
        states = torch.where(counted[cell], search.mask.after(states, cell, characters[cell]), states)
    return states.view(3, -1)


def _matrix(weights: Tensor) -> Matrix:
    # weights: [1, heads, T, S]
    return tuple(map(tuple, weights[0].mean(0).cpu().double().round(decimals=4).tolist()))


def _restrictions(search: LineSearch, before: Tensor, after: Tensor) -> list[Restriction]:
    before, after = before.softmax(-1), after.softmax(-1)

    def merged(shares: list[float], ids: list[int]) -> Odds:
        total: defaultdict[str, float] = defaultdict(float)  # 閑 and 閒 are both 闲
        for index, share in zip(ids, shares, strict=True):
            total[search.lexicon.shown[index]] += share
        ranked = sorted(total.items(), key=lambda item: -item[1])[:SHOWN]
        return tuple((text, round(share, 4)) for text, share in ranked if share >= 5e-5)

    def likeliest(probabilities: Tensor) -> Iterator[Odds]:
        shares, ids = probabilities.topk(2 * SHOWN)
        return map(merged, shares.tolist(), ids.tolist(), strict=True)

    removed = [round(share, 4) for share in (before - after).clamp(min=0).sum(1).tolist()]
    return list(map(Restriction, likeliest(before), likeliest(after), removed, strict=True))


def _reasons(search: LineSearch, states: Tensor, owner: Tensor, pairs: Tensor) -> Iterator[Reason | None]:
    """Puts each of the draft's characters back into the polished line, and asks whether it could have stayed."""
    # pairs: [W, 2] the draft's character and the line's
    columns = torch.arange(search.width, device=pairs.device)
    in_tone = search.mask.in_tone(states[:, None], columns[:, None], pairs)
    barred = search.mask.barred(states, owner, columns).gather(1, pairs)
    for (old, new), fits, (drafted, written) in zip(pairs.tolist(), in_tone.tolist(), barred.tolist(), strict=True):
        yield None if old == new else "tone" if fits == [False, True] else "rhyme" if drafted < written else "wording"
