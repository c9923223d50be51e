"""The PPG baseline's plan: a keyword for each line, each the usual sequel of the one before."""

from collections.abc import Sequence

import numpy as np

from workbench.evaluation.smt import BASE, Codes, Counts
from workbench.network.vocabulary import UNKNOWN

LEAST_USES = 30


class Planner:
    def __init__(self, forms: Sequence[Codes]) -> None:
        self._uses = Counts([_words(form) for form in forms])
        keywords = [self._keywords(form) for form in forms]
        self._after_word = Counts([k[:, :-1] * BASE**2 + k[:, 1:] for k in keywords])
        self._after_character = Counts([k[:, :-1] % BASE * BASE**2 + k[:, 1:] for k in keywords])

    def plan(self, lines: Sequence[Sequence[int]], count: int) -> list[tuple[int, int]]:
        """Keywords for the `count` lines after these. None shares a character with what went before."""
        keyword, planned = int(self._keywords(np.array(lines))[-1]), []
        used = {UNKNOWN, *np.ravel(lines).tolist()}
        for _ in range(count):
            sequels = (
                *self._after_word.following(keyword, BASE**2)[0].tolist(),
                *self._after_character.following(keyword % BASE, BASE**2)[0].tolist(),
            )
            keyword = next((word for word in sequels if used.isdisjoint(divmod(word, BASE))), 0)
            used.update(divmod(keyword, BASE))
            planned.append(divmod(keyword, BASE))
        return planned

    def _keywords(self, lines: Codes) -> Codes:
        """Each line's rarest word of those in real use or, if it has none, its commonest."""
        words = _words(lines)
        uses = self._uses.of(words)
        choice = np.where(uses >= LEAST_USES, uses, BASE**2 - uses).argmin(-1)
        return np.take_along_axis(words, choice[..., None], -1)[..., 0]


def _words(lines: Codes) -> Codes:
    starts = np.array([*range(0, lines.shape[-1] - 2, 2), lines.shape[-1] - 2])
    return np.asarray(lines[..., starts] * BASE + lines[..., starts + 1])
