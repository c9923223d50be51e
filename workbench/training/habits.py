"""A linear critic: which characters and words tell the composer's poems from the poets'.

Any search for good lines comes back to the same few (萧萧, 一枕). So the composer writes poems in rounds, and
after each round whatever it used more than poets do costs a little more, and whatever it shunned a little less.
"""

import copy
from random import Random

import torch
from torch import Tensor
from tqdm import tqdm

from workbench.composing.composer import Composer
from workbench.composing.planning import lay_out
from workbench.composing.values import METHODS, Poem, Settings
from workbench.network.quickening import quicken
from workbench.network.vocabulary import UNKNOWN
from workbench.network.weights import Model, Usage
from workbench.training.dataset import Poems, shipped_only

ROUND = 100  # poems
STOCK_SHARE = -9.6  # a word with a higher log frequency starts with a penalty
STOCK_PENALTY = 0.6
CHARACTER_STEP, WORD_STEP = 0.45, 0.8
CHARACTER_PRIOR, WORD_PRIOR = 3.0, 1.5  # counts added to both sides, so that one use says little
RARE = 0.2  # poets' uses in a round, below which the composer's single use of a word is put down to chance


def learn_habits(model: Model, training: list[Poems], count: int) -> Usage:
    """From `count` quatrains on the first lines of training poems."""
    network, size, device = copy.deepcopy(model.network), len(model.vocabulary), model.usage.words.device
    quicken(network)
    quatrains = [form.characters.long() for form in shipped_only(training) if form.characters.shape[1] == 4]
    poets = torch.cat([form.flatten() for form in quatrains]).bincount(minlength=size).to(device)
    openings = [line for form in quatrains for line in form[:, 0].tolist() if UNKNOWN not in line]
    openings = Random(0).choices(openings, k=count)
    usage = model.usage._replace(word_habits=STOCK_PENALTY * (model.usage.word_shares - STOCK_SHARE).clamp(min=0))
    for start in tqdm(range(0, count, ROUND), "habits", unit="round"):
        composer = Composer(model._replace(network=network, usage=usage))
        poems = [_continue(composer, line, seed) for seed, line in enumerate(openings[start : start + ROUND], start)]
        characters = torch.cat([poem.flatten() for poem in poems]).bincount(minlength=size)
        pairs = torch.cat([(poem[:, :-1] * size + poem[:, 1:]).flatten() for poem in poems]).int()
        attested = pairs[torch.isin(pairs, usage.words)]
        words = torch.searchsorted(usage.words, attested).bincount(minlength=len(usage.words))
        overused = _excess(characters, poets / poets.sum() * characters.sum(), CHARACTER_PRIOR)
        repeated = word_excess(words, usage.word_shares.exp() * len(pairs))
        # Steps shrink in the second half, or the last rounds' luck would make new favourites.
        pace = min(1, 2 * (1 - start / count))
        usage = usage._replace(
            character_habits=usage.character_habits + pace * CHARACTER_STEP * overused,
            word_habits=(usage.word_habits + pace * WORD_STEP * repeated).clamp(min=0),
        )
    return usage


def word_excess(used: Tensor, expected: Tensor) -> Tensor:
    """How far each word was overused in one round, from the composer's counts and the poets'."""
    return _excess(used * ((used > 1) | (expected > RARE)), expected, WORD_PRIOR)


@torch.inference_mode()
def _continue(composer: Composer, opening: list[int], seed: int) -> Tensor:
    """[3, W] the lines that the composer writes after `opening`."""
    settings = Settings(method=METHODS[seed % 2], seed=seed, script="traditional")
    request = Poem((composer.model.vocabulary.decode(opening),), settings).resized(4)
    return composer.search(lay_out(request, Random(seed))).poems[0, 1:]


def _excess(used: Tensor, expected: Tensor, prior: float) -> Tensor:
    return ((used + prior) / (expected + prior)).log()
