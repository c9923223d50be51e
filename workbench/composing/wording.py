"""A reader's taste, as bonuses and penalties in units of log-probability.

The network alone favours what is safe in any poem. These terms pull it toward this poem's subject, and away
from stock phrases, clashing seasons and words that no poet has used.
"""

import tomllib
from dataclasses import dataclass

import torch
from torch import Tensor

from workbench.corpus.scripts import plain_form, standardise
from workbench.network.vocabulary import UNKNOWN
from workbench.network.weights import Model
from workbench.paths import RESOURCES
from workbench.prosody.parallelism import SCALE, counterpart_vector

STOCK_SHARE = -9.6  # a pair of characters with a higher log frequency counts as a stock phrase


@dataclass(frozen=True)
class Taste:
    subject: float = 1.5
    stock: float = 0.9
    empty_turn: float = 2.0
    clash: float = 4.0
    unattested: float = 1.5
    parallel: float = 0.8
    rarity: float = 0.0
    change: float = 0.5
    contrast: float = 0.4  # the share of a line's likelihood under unrelated lines that is taken off


class Wording:
    def __init__(self, model: Model, taste: Taste) -> None:
        self.taste, self._usage = taste, model.usage
        characters, device = model.vocabulary.characters, model.usage.words.device
        self._size = len(characters)
        lists = tomllib.loads((RESOURCES / "text" / "wording.toml").read_text(encoding="utf-8"))
        self._settings = [
            torch.tensor([[plain_form(c) in group for c in characters] for group in lists[name]], device=device)
            for name in ("seasons", "hours")
        ]
        beginnings = torch.zeros(self._size, device=device).index_add(
            0, self._usage.words // self._size, self._usage.word_shares.exp()
        )
        self._rarity = -beginnings.clamp(min=2e-4).log()
        self._rarity -= 6.5
        stock = self._usage.word_shares > STOCK_SHARE
        excess = self._usage.word_shares[stock] - STOCK_SHARE
        penalties = dict(zip(self._usage.words[stock].tolist(), (excess * taste.stock).tolist(), strict=True))
        for phrase in lists["empty_turns"].split():
            first, second = model.vocabulary.encode(standardise(phrase, simplified=True))
            code = first * self._size + second
            penalties[code] = penalties.get(code, 0) + taste.empty_turn
        # Only a few hundred characters begin such a phrase, so only they have a row; row 0 is for all others.
        codes = torch.tensor(list(penalties), device=device)
        firsts, rows = (codes // self._size).unique(return_inverse=True)
        self._phrase_row = torch.zeros(self._size, dtype=torch.long, device=device)
        self._phrase_row[firsts] = torch.arange(1, len(firsts) + 1, device=device)
        self._phrases = torch.zeros(len(firsts) + 1, self._size, device=device)
        self._phrases[rows + 1, codes % self._size] = -torch.tensor(list(penalties.values()), device=device)
        vectors = [counterpart_vector(character) for character in characters]
        none = (0,) * max(map(len, vectors))
        self._counterparts = torch.tensor([vector or none for vector in vectors], device=device) / SCALE

    def for_poems(self, poems: Tensor, given: Tensor) -> Tensor:
        """[P, V] for poems [P, L, W] as far as they are written. What the poet gave weighs most."""
        cells = poems.flatten(1)
        weights = (cells > UNKNOWN) * (1 + 2 * (given.flatten() > UNKNOWN))
        subject = (self._usage.subjects[cells] * weights[..., None]).sum(1) / weights.sum(1, keepdim=True).clamp(min=6)
        bonus = self.taste.subject * subject @ self._usage.themes.T
        bonus = bonus + self.taste.rarity * self._rarity
        for groups in self._settings:
            present = groups[:, cells].any(-1).T  # [P, groups]
            clashing = ((~present & present.any(1, keepdim=True)).float() @ groups.float()) > 0
            bonus = bonus - self.taste.clash * clashing
        return bonus

    def after(self, previous: Tensor) -> Tensor:
        """[B, V] for each character that might follow `previous`."""
        return self._phrases[self._phrase_row[previous]]

    def facing(self, partner: Tensor) -> Tensor:
        """[..., V] for answering the characters of a parallel line."""
        return self.taste.parallel * (self._counterparts[partner] @ self._counterparts.T).clamp(max=2.5)

    def for_lines(self, lines: Tensor) -> Tensor:
        """[B] what only whole lines [B, W] show: their stock phrases, and their words that no poet has used."""
        stock = self._phrases[self._phrase_row[lines[:, :-1]], lines[:, 1:]].sum(1)
        codes = (lines[:, :-1] * self._size + lines[:, 1:]).int()
        words = self._usage.words
        new = (words[torch.searchsorted(words, codes).clamp(max=len(words) - 1)] != codes).float()
        # A line is pairs, then three characters that divide either way.
        unattested = new[:, :-2:2].sum(1) + new[:, -2:].mean(1) + new[:, -2:].prod(1)
        return stock - self.taste.unattested * unattested
