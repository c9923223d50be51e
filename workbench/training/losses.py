"""What the drafter and the polisher are trained to minimise."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from workbench.network.choosing import sample
from workbench.network.cues import BLANK, Cues, cues_for, echo_gaps
from workbench.network.model import TONE_CLASSES, Decoder, Memory, Network
from workbench.network.stepping import Context, Draft
from workbench.network.vocabulary import Style

COMMON = 1200  # characters that every sampled softmax includes
SAMPLED_SHARE = 0.1  # of the others, beside those in the batch
MOST_RESAMPLED = 0.7


def hinted_cues(poems: Tensor, style: Tensor) -> Cues:
    """Cues in which a few lines know their last character, some given cells, or a keyword."""
    chance = torch.rand(*poems.shape[:2], 1, device=poems.device)
    noise = torch.rand(poems.shape, device=poems.device)
    last = torch.arange(poems.shape[2], device=poems.device) == poems.shape[2] - 1
    given = torch.where(chance < 0.03, last, (chance < 0.07) & (noise < torch.rand_like(chance) * 0.7))
    # Words begin at even columns, or in a line's last two; ids rise with rarity, and keywords are rare words.
    starts = torch.tensor([*range(0, poems.shape[2] - 2, 2), poems.shape[2] - 2], device=poems.device)
    pairs = poems.unfold(2, 2, 1)[:, :, starts]
    rarest = (pairs.float().log1p().sum(-1) + 4 * noise[..., : len(starts)]).argmax(-1)
    keywords = pairs.take_along_dim(rarest[..., None, None], 2).squeeze(2)
    single = F.pad(keywords.amax(-1, keepdim=True), (0, 1))
    keywords = torch.where(chance > 0.96, keywords, torch.where(chance > 0.94, single, BLANK))
    return cues_for(poems, style, poems * given, keywords)


def drafter_losses(network: Network, poems: Tensor, cues: Cues) -> Tensor:
    """[B, L, W] negative log-probability of each character."""
    encoder, drafter, width = network.encoder, network.drafter, poems.shape[2]
    onward = encoder(cues)
    keys, values = drafter.attention.remember(encoder.recall(onward, poems[:, :-1]))
    memories = [drafter.attention.remember(encoder.opening)]
    memories += [Memory(keys[:, :end], values[:, :end]) for end in range(width, keys.shape[1] + 1, width)]
    features, _ = drafter(drafter.read(encoder, cues, onward, memories)[0])
    logits, rows = _logits(network, drafter, features, poems, cues, poems)
    return _surprise(logits, rows[poems])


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
    logits, rows = _logits(network, polisher, stacked, poems, cues, torch.cat([poems, drafted]))
    if polisher.anchored:
        odds, kept = polisher.keep_odds(stacked, network.encoder.embed(drafted)), poems == drafted
        # The same distribution as `Polisher.choose`, without a float32 copy of every logit.
        others = logits.scatter(-1, rows[drafted].flatten(1)[..., None], -100)
        losses = F.binary_cross_entropy_with_logits(odds, kept.float(), reduction="none")
        losses = losses + _surprise(others, rows[poems]) * ~kept
    else:
        losses = _surprise(logits, rows[poems])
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
        if chosen.any():
            logits = context.logits(
                context.network.drafter, writing.pick(chosen.nonzero()[:, 0]), step.features[chosen], column
            )
            writing.lines[chosen, column] = sample(logits[:, 0], torch.rand(len(logits)))
        writing = step.writing
        states.append(step.states)
    return Draft(writing.lines, torch.cat(states, 1))


def _logits(
    network: Network, decoder: Decoder, features: Tensor, poems: Tensor, cues: Cues, needed: Tensor
) -> tuple[Tensor, Tensor]:
    """Scores, and the column that each character has in them.

    While training, only the common characters, the `needed` ones and a reweighted sample of the rest are
    scored, which makes the output layer three times cheaper.
    """
    table: Tensor = network.encoder.character.weight
    bias: Tensor = decoder.bias
    rows = torch.arange(len(table), device=table.device)
    if decoder.training:
        certain = (rows < COMMON).index_fill(0, needed.flatten(), True)
        scored = certain | (torch.rand(len(table), device=table.device) < SAMPLED_SHARE)
        ids = rows[scored]
        table = F.embedding(ids, table)
        bias = (bias - torch.where(certain, 1, SAMPLED_SHARE).log())[ids]
        rows = scored.cumsum(0) - 1
    gaps = echo_gaps(cues.place[0].flatten(), poems[0].numel())
    scores = F.linear(features.flatten(0, 2), table, bias)
    return decoder.echoed(scores, features.flatten(1, 2), rows[poems.flatten(1)], gaps), rows


def _surprise(logits: Tensor, targets: Tensor) -> Tensor:
    # Outside autocast the softmax stays in the logits' own precision, at half the memory traffic.
    with torch.autocast(logits.device.type, enabled=False):
        return F.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none").float().view_as(targets)


@torch.no_grad()
def perplexity(network: Network, poems: Tensor, *, polished: bool = False) -> float:
    """On lines 2 onward of poems [N, L, W], told only that they are Tang or Song.

    It is the drafter's or, if `polished`, the polisher's given anchored drafts.
    """
    total = 0.0
    for batch in poems.long().split(128):
        cues = cues_for(batch, batch.new_full((len(batch),), Style.TANG_SONG), torch.full_like(batch, BLANK))
        losses = polisher_losses(network, batch, cues)[0] if polished else drafter_losses(network, batch, cues)
        total += losses[:, 1:].sum().item()
    return math.exp(total / poems[:, 1:].numel())


def draw_styles(styles: Tensor) -> Tensor:
    """One of each poem's styles; the narrow ones are favoured, as they have few examples."""
    odds = torch.tensor([1.0 if style is Style.TANG_SONG else 2.0 for style in Style], device=styles.device)
    return torch.multinomial(styles * odds, 1)[:, 0]
