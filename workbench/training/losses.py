"""What the drafter and the polisher are trained to minimise."""

import math
from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from workbench.network.choosing import sample
from workbench.network.cues import BLANK, Cues, cues_for, echo_gaps, with_keywords
from workbench.network.model import TONE_CLASSES, Decoder, Network
from workbench.network.stepping import Context, Draft
from workbench.network.vocabulary import Style
from workbench.training.shortlist import Shortlist

MOST_RESAMPLED = 0.7


def hinted_cues(poems: Tensor, style: Tensor) -> Cues:
    """Cues in which a few lines know their last character, some given cells, or a keyword."""
    chance = torch.rand(*poems.shape[:2], 1, device=poems.device)
    noise = torch.rand(poems.shape, device=poems.device)
    last = torch.arange(poems.shape[2], device=poems.device) == poems.shape[2] - 1
    given = torch.where(chance < 0.03, last, (chance < 0.07) & (noise < torch.rand_like(chance) * 0.7))
    # Words begin at even columns, or in a line's last two; ids rise with rarity, and keywords are rare words.
    starts = torch.arange(0, poems.shape[2], 2, device=poems.device).clamp(max=poems.shape[2] - 2)
    pairs = poems.unfold(2, 2, 1)[:, :, starts]
    rarest = (pairs.float().log1p().sum(-1) + 4 * noise[..., : len(starts)]).argmax(-1)
    keywords = pairs.take_along_dim(rarest[..., None, None], 2).squeeze(2)
    single = F.pad(keywords.amax(-1, keepdim=True), (0, 1))
    keywords = torch.where(chance > 0.96, keywords, torch.where(chance > 0.94, single, BLANK))
    return with_keywords(cues_for(poems, style, poems * given), poems, keywords)


def drafter_logits(network: Network, poems: Tensor, cues: Cues, shortlist: Shortlist | None = None) -> Tensor:
    """[B, L * W, V], or only the shortlist's columns."""
    encoder, drafter, width = network.encoder, network.drafter, poems.shape[2]
    onward = encoder(cues)
    memory = drafter.attention.remember(encoder.recall(onward, poems[:, :-1]))
    memories = [drafter.attention.remember(encoder.opening)]
    memories += [memory.until(row * width) for row in range(1, poems.shape[1])]
    inputs = drafter.read(encoder, onward, cues.previous, drafter.cued(encoder, cues))
    inputs = inputs + drafter.attention.for_poems(inputs, cues.place[0], memories)
    features = drafter(inputs.flatten(0, 1))[0].unflatten(0, poems.shape[:2])
    return _logits(network, drafter, features, poems, cues, shortlist)


def drafter_losses(network: Network, poems: Tensor, cues: Cues, shortlist: Shortlist | None = None) -> Tensor:
    return surprise(drafter_logits(network, poems, cues, shortlist), shortlist.poems if shortlist else poems)


def imitation_loss(logits: Tensor, taught: Tensor) -> Tensor:
    """Cross-entropy with the teacher's whole distribution, which says far more than the one character written."""
    return F.cross_entropy(logits.flatten(0, 1).float(), taught.flatten(0, 1).float().softmax(-1))


def polisher_losses(network: Network, poems: Tensor, cues: Cues) -> tuple[Tensor, Tensor]:
    """[B, L, W] negative log-probability of each character given a draft, and the gate's loss.

    Under the paper's loss (eq. 6) the draft is sampled without sight of the true line, says nothing about
    it, and is soon ignored. An anchored draft is the true line with some characters resampled.
    """
    polisher = network.polisher
    drafts, features = [], []
    for row in range(poems.shape[1]):
        with torch.no_grad():
            context = Context(network, poems, cues, row)
            draft = _training_draft(context, poems[:, row], free=cues.reach[:, row] != 1)
        writing = context.begin(torch.arange(len(poems), device=poems.device), poems[:, row])
        features.append(context.run(writing, 0, poems.shape[2], context.study(draft)).features)
        drafts.append(draft.lines)
    stacked, drafted = torch.stack(features, 1), torch.stack(drafts, 1)
    logits = _logits(network, polisher, stacked, poems, cues)
    if polisher.anchored:
        odds, kept = polisher.keep_odds(stacked, network.encoder.embed(drafted)), poems == drafted
        # The same distribution as `Polisher.choose`.
        others = logits.scatter(-1, drafted.flatten(1)[..., None], -100)
        losses = F.binary_cross_entropy_with_logits(odds, kept.float(), reduction="none")
        losses = losses + surprise(others, poems) * ~kept
    else:
        losses = surprise(logits, poems)
    tones, rhymes = polisher.gate(stacked)
    gate = F.nll_loss(tones.flatten(0, 2), polisher.tone_class[poems].flatten(), ignore_index=TONE_CLASSES)
    rhyming = F.nll_loss(rhymes[:, :, -1].flatten(0, 1), polisher.rhyme_class[poems[..., -1]].flatten())
    return losses, gate + rhyming / poems.shape[2]


def _training_draft(context: Context, true: Tensor, free: Tensor) -> Draft:
    rate = torch.rand(len(true), 1, device=true.device) * MOST_RESAMPLED
    resampled = free & (torch.rand(true.shape, device=true.device) < (rate if context.network.config.anchored else 1))
    writing, states = context.begin(torch.arange(len(true), device=true.device), true.clone()), []
    for column, chosen in enumerate(resampled.T):
        step = context.run(writing, column, column + 1)
        logits = context.logits(context.network.drafter, writing, step.features, column)
        sampled = sample(logits, torch.rand(len(logits), device=true.device))
        writing.lines[:, column] = torch.where(chosen, sampled, true[:, column])
        writing = step.writing
        states.append(step.states)
    return Draft(writing.lines, torch.cat(states, 1))


def _logits(
    network: Network, decoder: Decoder, features: Tensor, poems: Tensor, cues: Cues, shortlist: Shortlist | None = None
) -> Tensor:
    gaps = echo_gaps(cues.place[0].flatten(), poems[0].numel())
    weight: Tensor = network.encoder.character.weight
    bias: Tensor = decoder.bias
    if shortlist:
        listed, log_weights, poems = shortlist
        weight, bias = weight.index_select(0, listed), bias.index_select(0, listed) + log_weights
    scores = F.linear(features.flatten(0, 2), weight, bias)
    scores = decoder.echoed(scores, features.flatten(1, 2), poems.flatten(1), gaps)
    return torch.unflatten(scores, 0, (len(poems), -1))


def surprise(logits: Tensor, poems: Tensor) -> Tensor:
    """[B, L, W] negative log-probability of each character."""
    return F.cross_entropy(logits.flatten(0, 1).float(), poems.flatten(), reduction="none").view_as(poems)


def perplexity(network: Network, poems: Tensor, *, polished: bool = False) -> float:
    """The drafter's or, if `polished`, the polisher's given anchored drafts."""
    if polished:
        return perplexity_by(lambda batch, cues: polisher_losses(network, batch, cues)[0], poems)
    return perplexity_by(partial(drafter_losses, network), poems)


@torch.no_grad()
def perplexity_by(losses: Callable[[Tensor, Cues], Tensor], poems: Tensor) -> float:
    """On lines 2 onward of poems [N, L, W], told only that they are Tang or Song."""
    total = 0.0
    for batch in poems.long().split(512):
        cues = cues_for(batch, batch.new_full((len(batch),), Style.TANG_SONG), torch.full_like(batch, BLANK))
        total += losses(batch, cues)[:, 1:].sum().item()
    return math.exp(total / poems[:, 1:].numel())


def draw_styles(styles: Tensor) -> Tensor:
    """One of each poem's styles; the narrow ones are favoured, as they have few examples."""
    narrow = torch.arange(len(Style), device=styles.device) != Style.TANG_SONG
    odds = styles * (1.0 + narrow)
    return (odds / torch.empty_like(odds).exponential_()).argmax(1)
