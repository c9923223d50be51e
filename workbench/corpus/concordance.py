"""Looks words and rhymes up in the shipped poems, in either script."""

import lzma
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.poems import SHIPPED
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
    """All the poems as one array of code points, best known first, with a space or a newline after each line."""

    def __init__(self) -> None:
        # Straight from the rows: a value for every line would take twice the time and memory.
        texts, credits, fame = [], [], []
        with lzma.open(SHIPPED, "rt", encoding="utf-8") as rows:
            for row in rows:
                dynasty, author, title, popularity, text = row.split("\t")
                texts.append(text)
                credits.append(f"{author}\t{title}")
                fame.append(int(popularity) + 15 * (dynasty == "唐"))
        self._ages = np.argsort(-np.array(fame), stable=True)
        texts, credits = ([items[age] for age in self._ages.tolist()] for items in (texts, credits))
        # One string, because many small ones would keep all this memory from being given back.
        self._credits, self._credit_starts = "".join(credits), np.cumsum([0, *map(len, credits)])
        self._widths = np.array([text.index(" ") + 1 for text in texts])
        sizes = np.array([len(text) for text in texts])
        self._lengths, self._starts = sizes // self._widths, np.cumsum(sizes) - sizes
        whole = "".join(texts)
        del texts, credits
        self._text = _codes(whole)
        present = np.zeros(self._text.max() + 1, bool)
        present[self._text] = True
        self._plain = np.zeros(len(present), np.uint32)  # for each code point, that of its plain form
        self._plain[present] = [ord(plain_form(chr(code))) for code in np.flatnonzero(present)]
        ends = np.flatnonzero(self._text <= ord(" ")) - 1
        self._rhyme_ends = ends[1::2].copy()  # every poem has an even number of lines

    def word(self, word: str, most: int = 40) -> WordUse:
        hits = self._find(word)
        poems = self._starts.searchsorted(hits, "right") - 1
        widths = self._widths[poems]
        rows = (hits - self._starts[poems]) // widths
        parallel = (self._lengths[poems] == 8) & np.isin(rows | 1, PARALLEL_LINES)
        facing = (hits + np.where(rows % 2, -widths, widths))[parallel]
        precedents = _by_turns(dict.fromkeys(self._precedent(hit) for hit in hits[: 5 * most].tolist()))
        return WordUse(word, len(hits), precedents[:most], self._commonest(facing, len(word), 24))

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
        forms = np.flatnonzero(self._plain == first).tolist()
        found = [np.flatnonzero(self._text[: -len(word)] == form) for form in forms]
        hits = np.sort(np.concatenate([np.empty(0, np.intp), *found]))
        for offset, code in enumerate(rest, 1):
            hits = hits[self._plain[self._text[hits + offset]] == code]
        return hits

    def _precedent(self, hit: int) -> Precedent:
        poem = int(self._starts.searchsorted(hit, "right")) - 1
        start = hit - (hit - self._starts[poem]) % self._widths[poem]
        line = self._text[start : start + self._widths[poem] - 1].tobytes().decode("utf-32-le")
        return Precedent(line, *self._credits[slice(*self._credit_starts[poem : poem + 2])].split("\t"))

    def _commonest(self, starts: NDArray[np.intp], size: int, most: int) -> list[tuple[str, int]]:
        words = np.ascontiguousarray(self._text[starts[:, None] + np.arange(size)]).view(f"<U{size}")
        counts: Counter[str] = Counter()
        for word, count in Counter(words.ravel().tolist()).most_common(2 * most):
            counts[fold_variants(word)] += count
        return counts.most_common(most)


def _by_turns(precedents: Iterable[Precedent]) -> list[Precedent]:
    """Two from each poet before any poet's third, so that one famous name does not fill the list."""
    counts: Counter[str] = Counter()

    def turn(precedent: Precedent) -> int:
        counts[precedent.author] += 1
        return (counts[precedent.author] - 1) // 2

    return sorted(precedents, key=turn)


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


@cache
def concordance() -> Concordance:
    return Concordance()
