"""The 0/1 tone-and-rhyme mask of eq. 7, which also guards the polisher.

It follows, for each candidate, which of the plan's tone patterns are still open, so a tone is allowed only
while it has a lawful ending.
"""

import torch
from torch import Tensor

from workbench.composing.lexicon import Lexicon
from workbench.prosody.metre import OBLIQUE
from workbench.prosody.plan import Plan

UNLAWFUL = -1e4  # finite, so that a line can always be finished


class Mask:
    def __init__(self, lexicon: Lexicon, plan: Plan, row: int, rhymes: Tensor) -> None:
        # rhymes: [P, rhymes] those still open to each poem
        self._lexicon = lexicon
        self._patterns = lexicon.tensor([[int(tone == OBLIQUE) for tone in p] for p in plan.patterns[row]])
        self._last = self._patterns.shape[1] - 1
        # What each set of open tones admits: none, 平, 仄, both.
        self._in_tone = torch.stack([lexicon.tones[:, :0].any(1), *lexicon.tones.unbind(1), lexicon.tones.any(1)], 1)
        in_play = rhymes.any(0)
        endings = (rhymes[:, in_play].float() @ lexicon.in_rhyme[in_play].float() > 0) | (not plan.rhyming[row])
        if row == 0 and not plan.rhyming[row]:
            endings &= ~lexicon.two_toned  # or line 1 could be read as rhyming, which is another scheme
        self._inside = ~self._in_tone[0] * UNLAWFUL
        self._at_end = ~(self._in_tone[1] & endings[:, None]).flatten(0, 1) * UNLAWFUL

    def begin(self, count: int) -> Tensor:
        """[B, patterns] all open."""
        return torch.ones(count, len(self._patterns), dtype=torch.bool, device=self._patterns.device)

    def open_tones(self, patterns: Tensor, column: int) -> Tensor:
        """[B, 2] whether 平 and 仄 may come next."""
        oblique = self._patterns[:, column].bool()
        return torch.stack([(patterns & ~oblique).any(1), (patterns & oblique).any(1)], 1)

    def in_tone(self, patterns: Tensor, column: int) -> Tensor:
        """[B, V]"""
        return self._in_tone[int(column == self._last), self._tone_set(patterns, column)]

    def barred(self, patterns: Tensor, owner: Tensor, column: int) -> Tensor:
        """[B, V] to add to scores: nothing where tone and rhyme allow a character."""
        tones = self._tone_set(patterns, column)
        if column < self._last:
            return self._inside.index_select(0, tones)
        return self._at_end.index_select(0, owner * 4 + tones)

    def after(self, patterns: Tensor, column: int, characters: Tensor) -> Tensor:
        """The patterns left once a blank is filled. A polyphone keeps both of its tones open.

        A character that fits none, as in a StoA draft, is passed over.
        """
        tones = self._lexicon.tones[int(column == self._last)]
        left = patterns & tones[:, characters][self._patterns[:, column]].T
        return torch.where(left.any(1, keepdim=True), left, patterns)

    def _tone_set(self, patterns: Tensor, column: int) -> Tensor:
        tones = self.open_tones(patterns, column)
        return tones[:, 0] + 2 * tones[:, 1]
