"""The SMT baseline: each line is translated from the one before, phrase by phrase, under a trigram model.

Phrases are one or two characters and stay in their columns, as the lines of a couplet do.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int64]
BASE = 1 << 15  # characters are numbered below it, so that four fit in one integer
BEAM, OPTIONS = 20, 30
TRANSLATION_WEIGHT, INVERSE_WEIGHT = 0.5, 0.2  # the language model's is 1
BACKOFF = 0.4
UNTRANSLATED = -30.0


class Counts:
    def __init__(self, codes: Sequence[Codes]) -> None:
        self.codes, self.counts = np.unique(np.concatenate([c.ravel() for c in codes]), return_counts=True)

    def of(self, codes: Codes) -> Codes:
        at = self.codes.searchsorted(codes) % len(self.codes)
        return np.where(self.codes[at] == codes, self.counts[at], 0)

    def following(self, prefix: int, room: int) -> tuple[Codes, Codes]:
        """The commonest remainders of the codes `prefix * room + remainder`, and their counts."""
        start, stop = self.codes.searchsorted([prefix * room, (prefix + 1) * room])
        best = start + np.argsort(-self.counts[start:stop], kind="stable")[:OPTIONS]
        return self.codes[best] % room, self.counts[best]


def _grams(lines: Codes, size: int) -> Codes:
    windows = np.lib.stride_tricks.sliding_window_view(lines, size, axis=-1)
    return np.asarray(windows @ BASE ** np.arange(size - 1, -1, -1))


class Translator:
    def __init__(self, forms: Sequence[Codes]) -> None:
        # forms: [N, L, W] for each form; id 0 stands before a line
        padded = [np.pad(form, ((0, 0), (0, 0), (2, 0))) for form in forms]
        self._grams = {size: Counts([_grams(form, size) for form in padded]) for size in (1, 2, 3)}
        self._pairs = {
            size: Counts([_grams(form[:, :-1], size) * BASE**size + _grams(form[:, 1:], size) for form in forms])
            for size in (1, 2)
        }
        self._total = self._grams[1].counts.sum()

    def translate(self, source: Sequence[int]) -> list[int]:
        stacks: list[list[tuple[Codes, NDArray[np.float64]]]] = [[] for _ in range(len(source))]
        lines, scores = np.zeros((1, 2), dtype=np.int64), np.zeros(1)
        for column in range(len(source)):
            for size in (1, 2)[: len(source) - column]:
                phrases, fits = self._options(source[column : column + size])
                longer = np.hstack([lines.repeat(len(phrases), 0), np.tile(phrases, (len(lines), 1))])
                totals = (scores[:, None] + fits).ravel() + self._fluency(longer[:, -size - 2 :])
                stacks[column + size - 1].append((longer, totals))
            lines, scores = (np.concatenate(part) for part in zip(*stacks[column], strict=True))
            best = np.argsort(-scores, kind="stable")
            best = best[np.sort(np.unique(lines[best], axis=0, return_index=True)[1])[:BEAM]]
            lines, scores = lines[best], scores[best]
        return list(lines[0, 2:].tolist())

    def _options(self, phrase: Sequence[int]) -> tuple[Codes, NDArray[np.float64]]:
        size = len(phrase)
        source = _grams(np.array(phrase), size)
        targets, together = self._pairs[size].following(int(source[0]), BASE**size)
        if not len(targets):
            return np.array([phrase]), np.array([UNTRANSLATED * size])
        forward, inverse = (np.log(together / self._grams[size].of(codes)) for codes in (source, targets))
        characters = np.stack(np.divmod(targets, BASE), 1)[:, -size:]
        return characters, TRANSLATION_WEIGHT * forward + INVERSE_WEIGHT * inverse

    def _fluency(self, lines: Codes) -> NDArray[np.float64]:
        """Of all but each row's first two characters, by stupid backoff."""
        trigrams = _grams(lines, 3)
        share = (self._grams[1].of(trigrams % BASE) + 1) / self._total
        for size in (2, 3):
            grams = trigrams % BASE**size
            seen, history = self._grams[size].of(grams), self._grams[size - 1].of(grams // BASE)
            share = np.where(seen > 0, seen / np.maximum(history, 1), BACKOFF * share)
        return np.asarray(np.log(share).sum(1))
