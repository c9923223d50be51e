"""The 0/1 tone-and-rhyme mask of eq. 7, which also guards the polisher.

It follows, for each candidate, which of the plan's tone patterns are still open, so a tone is allowed only
while it has a lawful ending.
"""

import torch
from torch import Tensor

from workbench.composing.lexicon import Lexicon
from workbench.prosody.metre import OBLIQUE
from workbench.prosody.plan import Plan


class Mask:
    def __init__(self, lexicon: Lexicon, plan: Plan, row: int, rhymes: Tensor) -> None:
        # rhymes: [P, rhymes] those still open to each poem
        self._lexicon = lexicon
        self._patterns = lexicon.tensor([[int(tone == OBLIQUE) for tone in p] for p in plan.patterns[row]])
        self._last = self._patterns.shape[1] - 1
        self._endings = (rhymes.float() @ lexicon.in_rhyme.float()) > 0 if plan.rhyming[row] else None

    def begin(self, count: int) -> Tensor:
        """[B, patterns] all open."""
        return torch.ones(count, len(self._patterns), dtype=torch.bool, device=self._patterns.device)

    def open_tones(self, patterns: Tensor, column: int) -> Tensor:
        """[B, 2] whether 平 and 仄 may come next."""
        oblique = self._patterns[:, column].bool()
        return torch.stack([(patterns & ~oblique).any(1), (patterns & oblique).any(1)], 1)

    def in_tone(self, patterns: Tensor, column: int) -> Tensor:
        level, oblique = self._lexicon.tones[int(column == self._last)]
        tones = self.open_tones(patterns, column)
        return tones[:, :1] & level | tones[:, 1:] & oblique

    def allowed(self, patterns: Tensor, owner: Tensor, column: int) -> Tensor:
        """[B, V]"""
        allowed = self.in_tone(patterns, column)
        return allowed & self._endings[owner] if column == self._last and self._endings is not None else allowed

    def after(self, patterns: Tensor, column: int, characters: Tensor) -> Tensor:
        """The patterns left once a blank is filled. A polyphone keeps both of its tones open.

        A character that fits none, as in a StoA draft, is passed over.
        """
        tones = self._lexicon.tones[int(column == self._last)]
        left = patterns & tones[:, characters][self._patterns[:, column]].T
        return torch.where(left.any(1, keepdim=True), left, patterns)
