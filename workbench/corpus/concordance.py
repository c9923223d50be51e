"""Looks words and rhymes up in the shipped poems, in either script."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.poems import shipped_poems
from workbench.corpus.scripts import fold_variants, plain_form, plain_text
from workbench.prosody.books import Reading, common_readings
from workbench.prosody.parallelism import PARALLEL_LINES


class Precedent(NamedTuple):
    line: str
    author: str
    title: str


class WordUse(NamedTuple):
    word: str
    uses: int
    precedents: list[Precedent]
    counterparts: list[tuple[str, int]]  # what poets set against it, in the middle couplets of 律诗


class RhymeUse(NamedTuple):
    characters: list[tuple[str, int]]  # by how often each ends a rhyming line
    words: list[tuple[str, int]]


class Concordance:
    """All the poems as one array of code points, best known first, with a space after each line."""

    def __init__(self) -> None:
        in_order = shipped_poems()
        self._ages = np.argsort(
            [-(poem.popularity or 0) - 15 * (poem.dynasty == "唐") for poem in in_order], stable=True
        )
        poems = [in_order[age] for age in self._ages.tolist()]
        self._credits = [f"{poem.author}\t{poem.title}" for poem in poems]
        self._widths = np.array([len(poem.lines[0]) + 1 for poem in poems])
        self._lengths = np.array([len(poem.lines) for poem in poems])
        self._starts = np.cumsum(self._widths * self._lengths) - self._widths * self._lengths
        self._text = _codes("".join(" ".join(poem.lines) + " " for poem in poems))
        present = np.flatnonzero(np.bincount(self._text))
        table = np.zeros(present[-1] + 1, np.uint32)
        table[present] = [ord(plain_form(chr(code))) for code in present]
        self._plain = table[self._text]
        ends = np.flatnonzero(self._text == ord(" ")) - 1
        self._rhyme_ends = ends[1::2]  # every poem has an even number of lines

    def word(self, word: str, most: int = 60) -> WordUse:
        hits = self._find(word)
        poems = self._starts.searchsorted(hits, "right") - 1
        widths = self._widths[poems]
        rows = (hits - self._starts[poems]) // widths
        parallel = (self._lengths[poems] == 8) & np.isin(rows | 1, PARALLEL_LINES)
        facing = (hits + np.where(rows % 2, -widths, widths))[parallel]
        precedents = dict.fromkeys(self._precedent(hit) for hit in hits[:most].tolist())
        return WordUse(word, len(hits), list(precedents), self._commonest(facing, len(word), 24))

    def whose(self, line: str) -> Precedent | None:
        """The poem that holds this very line; of several, the earliest that is not made of quotations (集句)."""
        hits = self._find(line)
        by_age = hits[np.argsort(self._ages[self._starts.searchsorted(hits, "right") - 1])]
        found = [precedent for precedent in map(self._precedent, by_age.tolist()) if len(precedent.line) == len(line)]
        return min(found, key=lambda precedent: "集句" in precedent.title, default=None)

    def rhyme(self, book: str, rhyme: Reading) -> RhymeUse:
        last = self._text[self._rhyme_ends]
        present = np.flatnonzero(np.bincount(last))
        belongs = np.zeros(present[-1] + 1, bool)
        belongs[present] = [rhyme in common_readings(book, chr(code), True) for code in present]
        ends = self._rhyme_ends[belongs[last]]
        return RhymeUse(self._commonest(ends, 1, 400), self._commonest(ends - 1, 2, 200))

    def _find(self, word: str) -> NDArray[np.intp]:
        first, *rest = _codes(plain_text(word))
        hits = np.flatnonzero(self._plain[: -len(word)] == first)
        for offset, code in enumerate(rest, 1):
            hits = hits[self._plain[hits + offset] == code]
        return hits

    def _precedent(self, hit: int) -> Precedent:
        poem = int(self._starts.searchsorted(hit, "right")) - 1
        start = hit - (hit - self._starts[poem]) % self._widths[poem]
        line = self._text[start : start + self._widths[poem] - 1].tobytes().decode("utf-32-le")
        return Precedent(line, *self._credits[poem].split("\t"))

    def _commonest(self, starts: NDArray[np.intp], size: int, most: int) -> list[tuple[str, int]]:
        words = np.ascontiguousarray(self._text[starts[:, None] + np.arange(size)]).view(f"<U{size}")
        counts: Counter[str] = Counter()
        for word, count in Counter(words.ravel().tolist()).most_common(2 * most):
            counts[fold_variants(word)] += count
        return counts.most_common(most)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


@cache
def concordance() -> Concordance:
    return Concordance()
