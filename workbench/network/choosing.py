"""Sampling and beam steps. Both go first to a block of characters, which is far quicker than ranking them all."""

import torch
import torch.nn.functional as F
from torch import Tensor

BLOCK = 64


def sample(logits: Tensor, uniform: Tensor, rows: Tensor | None = None) -> Tensor:
    """An id from each row of [N, V], or from each of `rows`, by inverting the running total at a random number."""
    if rows is None:
        rows = torch.arange(len(logits), device=logits.device)
    blocks = _blocks(logits.float().softmax(-1), 0.0)
    block, rest = _invert(blocks.sum(-1).index_select(0, rows), (1 - uniform.to(logits.device))[:, None])
    inside = blocks.flatten(0, 1).index_select(0, rows * blocks.shape[1] + block[:, 0])
    return (block * BLOCK + _invert(inside, rest)[0])[:, 0]


def extend(totals: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """One step of several independent beam searches: the new totals, and each survivor's parent and character."""
    # totals: [searches, beams]; scores: [searches * beams, V]
    blocks = _blocks(scores, -torch.inf)
    per_beam = blocks.shape[1]
    peaks = (blocks.amax(-1) + totals.view(-1, 1)).view(len(totals), -1)
    chosen = peaks.topk(min(beam, peaks.shape[1])).indices
    chosen += torch.arange(len(totals), device=chosen.device)[:, None] * peaks.shape[1]
    joint = F.embedding(chosen, blocks.flatten(0, 1)) + totals.flatten()[chosen // per_beam, None]
    best, index = joint.flatten(1).topk(min(beam, totals.shape[1] * scores.shape[1]))
    block = chosen.gather(1, index // BLOCK)
    return best, (block // per_beam).flatten(), (block % per_beam * BLOCK + index % BLOCK).flatten()


def _blocks(values: Tensor, filler: float) -> Tensor:
    if missing := -values.shape[1] % BLOCK:
        values = F.pad(values, (0, missing), value=filler)
    return values.reshape(len(values), -1, BLOCK)


def _invert(weights: Tensor, share: Tensor) -> tuple[Tensor, Tensor]:
    """Where a share in (0, 1] of each row's total is reached, and how far into that item's own weight."""
    totals = weights.cumsum(-1)
    target = share * totals[:, -1:]
    index = torch.searchsorted(totals, target)
    return index, (1 - (totals.gather(1, index) - target) / weights.gather(1, index)).clamp(1e-6, 1)
