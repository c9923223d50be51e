"""What is counted, not learnt: starting weights, and the word usage that ranking consults."""

import torch
import torch.nn.functional as F
from torch import Tensor

from workbench.network.cues import MAX_WIDTH
from workbench.network.model import RHYME_CLASSES, Network
from workbench.network.vocabulary import Vocabulary
from workbench.network.weights import Usage, ending_codes
from workbench.prosody.books import entry, rhymes_of
from workbench.prosody.diagnosis import tone_key
from workbench.training.dataset import Poems

LEAST_WORD_COUNT = 3
TOPICS = 96


def sound_classes(vocabulary: Vocabulary) -> tuple[Tensor, Tensor]:
    """The gate's tone class and rhyme class of each character."""
    rhymes = rhymes_of("pingshui")[: RHYME_CLASSES - 1]
    tone_classes, rhyme_classes = [], []
    for character in vocabulary.characters:
        tone_classes.append({"P": 0, "Z": 1}.get(tone_key(entry("pingshui", character, False).usual), 2))
        level = [rhymes.index(r) for r in entry("pingshui", character, True).usual if r in rhymes]
        rhyme_classes.append(level[0] if level else RHYME_CLASSES - 1)
    return torch.tensor(tone_classes), torch.tensor(rhyme_classes)


@torch.no_grad()
def start_from_counts(network: Network, vocabulary: Vocabulary, forms: list[Poems]) -> None:
    """Embeddings from factored co-occurrence counts, which stand in for the paper's word2vec, plus sound."""
    size, dimensions = network.encoder.character.weight.shape
    poems = [form.characters.long() for form in forms]
    counts = torch.bincount(torch.cat([form.flatten() for form in poems]), minlength=size) + 1
    network.drafter.bias.copy_(counts.log() - counts.log().mean())
    beside = _pairs([form[..., :-1] * size + form[..., 1:] for form in poems], size)
    facing = _pairs([form[:, ::2] * size + form[:, 1::2] for form in poems], size)
    company = torch.cat([_association(table) for table in (beside, beside.T, facing + facing.T)], 1)
    left, strength, _ = torch.svd_lowrank(F.normalize(company - company.mean(0)), min(dimensions, size), niter=1)
    meaning = F.normalize(F.pad(left * strength.sqrt(), (0, dimensions - len(strength))))
    meaning = meaning @ torch.linalg.qr(torch.randn(dimensions, dimensions)).Q
    tones, rhymes = sound_classes(vocabulary)
    tone_axis, *rhyme_axes = F.normalize(torch.randn(1 + RHYME_CLASSES, dimensions))
    sound = torch.tensor([1.0, -1.0, 0.0])[tones, None] * tone_axis + torch.stack(rhyme_axes)[rhymes]
    network.encoder.character.weight.copy_((meaning + 0.3 * sound) * 0.05 * dimensions**0.5)


@torch.no_grad()
def start_from_drafter(network: Network, vocabulary: Vocabulary) -> None:
    """The polisher begins as the drafter, and at first takes nothing from the draft."""
    polisher = network.polisher
    polisher.load_state_dict(network.drafter.state_dict(), strict=False)
    polisher.draft_pair.weight.zero_()
    polisher.draft_attention.merge.weight.zero_()
    # Each head starts near its own distance from the cell being written: there, or a little ahead.
    offsets = polisher.draft_attention.offset.weight
    ahead = MAX_WIDTH - torch.arange(len(offsets))[:, None]
    offsets.copy_(-(ahead - (torch.arange(offsets.shape[1]) - 1).clamp(min=0)).abs().clamp(max=4))
    for buffer, classes in zip((polisher.tone_class, polisher.rhyme_class), sound_classes(vocabulary), strict=True):
        buffer.copy_(classes)


def count_usage(forms: list[Poems], size: int) -> Usage:
    beside, together = torch.zeros(size, size), torch.zeros(size, size)
    for form in forms:
        for poems in form.characters.long().split(30_000):
            beside += _pairs([poems[..., :-1] * size + poems[..., 1:]], size)
            together += _pairs([poems[:, 0, :, None] * size + poems[:, 1:4].flatten(1)[:, None]], size)
    words = (beside.flatten() >= LEAST_WORD_COUNT).nonzero()[:, 0]
    together = together + together.T
    expected = together.sum(1, keepdim=True) * together.sum(0) / together.sum()
    affinity = ((together + 8) / (expected + 8)).log().fill_diagonal_(0)
    left, strength, right = torch.svd_lowrank(affinity, min(TOPICS, size), niter=2)
    shares = (beside.flatten()[words] / beside.sum()).log()
    endings = torch.cat([ending_codes(form.characters.long()).flatten() for form in forms]).unique()
    return Usage(words.int(), shares, endings, left * strength, right, torch.zeros(size), torch.zeros(len(words)))


def _pairs(codes: list[Tensor], size: int) -> Tensor:
    flat = torch.cat([code.flatten() for code in codes])
    return torch.bincount(flat, minlength=size * size).view(size, size).float()


def _association(counts: Tensor) -> Tensor:
    """Smoothed positive pointwise mutual information."""
    expected = counts.sum(1, keepdim=True) * counts.sum(0) / counts.sum()
    return torch.log1p(counts / (expected + 0.5))
