"""A reader's taste, as bonuses and penalties in units of log-probability.

The network alone favours what is safe in any poem. These terms pull it toward this poem's subject, and away
from its own habits, clashing seasons and words that no poet has used.
"""

import tomllib
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from workbench.corpus.scripts import plain_form, standardise
from workbench.network.vocabulary import UNKNOWN
from workbench.network.weights import Model, ending_codes
from workbench.paths import RESOURCES
from workbench.prosody.parallelism import SCALE, counterpart_vector


@dataclass(frozen=True)
class Taste:
    subject: float = 2.0
    empty_turn: float = 2.0
    clash: float = 4.0
    unattested: float = 1.5
    ending: float = 4.0  # against a last three characters that no poet has used: most nonsense forced by the rhyme
    echo: float = 5.0  # against a character that returns later in its line, which is more often padding than art
    particle: float = 1.0
    parallel: float = 0.8
    change: float = 0.25  # for each character in which a line departs from its draft
    consensus: float = 30.0  # at variety 0, for a character that every draft holds
    contrast: float = 0.35  # the share of a line's likelihood under unrelated lines that is taken off


class Wording:
    def __init__(self, model: Model, taste: Taste) -> None:
        self.taste, self._usage = taste, model.usage
        characters, device = model.vocabulary.characters, model.usage.words.device
        self._size = len(characters)
        plain = [plain_form(character) for character in characters]
        lists = tomllib.loads((RESOURCES / "text" / "wording.toml").read_text(encoding="utf-8"))
        self._settings = [
            torch.tensor([[c in group for c in plain] for group in lists[name]], device=device)
            for name in ("seasons", "hours", "skies")
        ]
        # Poets use more particles than the composer does, but lines that it builds on them say little.
        particles = torch.tensor([c in lists["particles"] for c in plain], device=device)
        habits = self._usage.character_habits
        self._characters = torch.where(particles, habits.clamp(min=0) + taste.particle, habits)
        habitual = self._usage.word_habits > 0
        penalties: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        habits_of_words = self._usage.words[habitual].tolist(), self._usage.word_habits[habitual].tolist()
        for code, penalty in zip(*habits_of_words, strict=True):
            penalties[code // self._size][code % self._size] += penalty
        for phrase in lists["empty_turns"].split():
            first, second = model.vocabulary.encode(standardise(phrase, simplified=True))
            penalties[first][second] += taste.empty_turn
        # [V, N] the few characters that are penalised after each one, padded with blanks at no cost.
        shape = self._size, max(map(len, penalties.values()))
        followers, costs = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for first, seconds in penalties.items():
            followers[first, : len(seconds)], costs[first, : len(seconds)] = list(seconds), list(seconds.values())
        self._followers, self._phrases = torch.from_numpy(followers).to(device), -torch.from_numpy(costs).to(device)
        vectors = [counterpart_vector(character) for character in characters]
        none = (0,) * max(map(len, vectors))
        self._counterparts = torch.from_numpy(np.array([vector or none for vector in vectors])).to(device) / SCALE

    def for_poems(self, poems: Tensor, given: Tensor, boldness: float) -> Tensor:
        """[P, V] for poems [P, L, W] as far as they are written. What the poet gave weighs most."""
        cells = poems.flatten(1)
        weights = (cells > UNKNOWN) * (1 + 2 * (given.flatten() > UNKNOWN))
        subject = (self._usage.subjects[cells] * weights[..., None]).sum(1) / weights.sum(1, keepdim=True).clamp(min=6)
        bonus = boldness * (self.taste.subject * subject @ self._usage.themes.T - self._characters)
        for groups in self._settings:
            present = groups[:, cells].any(-1).T  # [P, groups]
            clashing = ((~present & present.any(1, keepdim=True)).float() @ groups.float()) > 0
            bonus = bonus - self.taste.clash * clashing
        return bonus

    def after(self, previous: Tensor) -> tuple[Tensor, Tensor]:
        """[B, N] characters that would make a poor phrase after `previous`, and what each would score."""
        return self._followers.index_select(0, previous), self._phrases.index_select(0, previous)

    def facing(self, partner: Tensor) -> Tensor:
        """[..., V] for answering the characters of a parallel line."""
        return self.taste.parallel * (self._counterparts[partner] @ self._counterparts.T).clamp(max=2.5)

    def for_phrases(self, lines: Tensor) -> Tensor:
        """[B] the sum of `after` over lines [B, W]."""
        followers, scores = self.after(lines[:, :-1].flatten())
        return (scores * (followers == lines[:, 1:].reshape(-1, 1))).view(len(lines), -1).sum(1)

    def for_words(self, lines: Tensor) -> Tensor:
        """[B] against the words and endings of lines [B, W] that no poet has used, and against echoes."""
        codes = (lines[:, :-1] * self._size + lines[:, 1:]).int()
        new = _absent(codes, self._usage.words)
        # A line is pairs, then three characters that divide either way.
        unattested = new[:, :-2:2].sum(1) + new[:, -2:].mean(1) + new[:, -2:].prod(1)
        new_ending = _absent(ending_codes(lines), self._usage.endings)
        echoes = (lines[:, :, None] == lines[:, None]).triu(2).flatten(1).any(1)
        return -(self.taste.unattested * unattested + self.taste.ending * new_ending + self.taste.echo * echoes)


def _absent(codes: Tensor, known: Tensor) -> Tensor:
    return (known[torch.searchsorted(known, codes) % len(known)] != codes).float()
