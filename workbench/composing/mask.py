"""The 0/1 tone-and-rhyme mask of eq. 7, which also guards the polisher.

It follows, for each candidate, which of the plan's tone patterns are still open, so a tone is allowed only
while it has a lawful ending. Each set of open patterns is numbered, and a candidate's state is that number.
"""

from functools import lru_cache

import torch
from torch import Tensor

from workbench.composing.lexicon import TONE_SETS, Lexicon
from workbench.network.stepping import Column
from workbench.prosody.plan import Plan

UNLAWFUL = -1e4  # finite, so that a line can always be finished


@lru_cache(maxsize=64)
def _automaton(patterns: tuple[str, ...], device: torch.device) -> tuple[Tensor, Tensor]:
    """[W, states] the set of tones open at each cell, and [W, states, sets] the state after a character there."""
    columns = range(len(patterns[0]))
    states = [frozenset(patterns)]
    numbers = {states[0]: 0}
    open_tones, following = [], []
    for state in states:  # which grows as new ones are reached
        left = [[frozenset(p for p in state if p[column] in tones) for tones in TONE_SETS] for column in columns]
        for found in (found for choices in left for found in choices if found and found not in numbers):
            numbers[found] = len(states)
            states.append(found)
        open_tones.append([bool(level) + 2 * bool(oblique) for _, level, oblique, _ in left])
        following.append([[numbers[found or state] for found in choices] for choices in left])
    return torch.tensor(open_tones, device=device).T, torch.tensor(following, device=device).transpose(0, 1)


class Mask:
    def __init__(self, lexicon: Lexicon, plan: Plan, row: int, rhymes: Tensor) -> None:
        # rhymes: [P, rhymes] those still open to each poem
        self._open, self._following = _automaton(plan.patterns[row], lexicon.device)
        at_end = lexicon.tensor([0] * (len(self._open) - 1) + [1])
        self._tones = lexicon.tone_sets[at_end]  # [W, V]
        in_play = rhymes.any(0)
        endings = (rhymes[:, in_play].float() @ lexicon.in_rhyme[in_play].float() > 0) | (not plan.rhyming[row])
        if row == 0 and not plan.rhyming[row]:
            endings &= ~lexicon.two_toned  # or line 1 could be read as rhyming, which is another scheme
        # A row for each set of open tones: first inside a line, then at the end of each poem's.
        inside, last = lexicon.admitted
        self._barred = ~torch.cat([inside, (last & endings[:, None]).flatten(0, 1)]) * UNLAWFUL
        first_rows = at_end[:, None] * torch.arange(1, len(rhymes) + 1, device=lexicon.device) * len(TONE_SETS)
        self._rows = first_rows[:, :, None] + self._open[:, None]  # [W, P, states]

    def begin(self, count: int) -> Tensor:
        """[B] states with every pattern open."""
        return self._open.new_zeros(count)

    def open_tones(self, states: Tensor, column: Column) -> Tensor:
        """[B] which of `TONE_SETS` may come next."""
        return self._open[column, states]

    def in_tone(self, states: Tensor, column: Column, characters: Tensor) -> Tensor:
        return self.open_tones(states, column) & self._tones[column, characters] > 0

    def barred(self, states: Tensor, owner: Tensor, column: Column) -> Tensor:
        """[B, V] to add to scores: nothing where tone and rhyme allow a character."""
        return self._barred.index_select(0, self._rows[column, owner, states])

    def after(self, states: Tensor, column: int, characters: Tensor) -> Tensor:
        """The states once a blank is filled. A polyphone keeps both of its tones open.

        A character that fits no pattern, as in a StoA draft, is passed over.
        """
        return self._following[column, states, self._tones[column].index_select(0, characters)]
