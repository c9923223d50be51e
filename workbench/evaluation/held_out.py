"""The real poems that the model is measured against."""

from collections import Counter
from functools import cache, cached_property
from random import Random

from workbench.corpus.poems import CorpusPoem, Split, shipped_poems, split_of
from workbench.corpus.scripts import plain_text
from workbench.evaluation.statistics import commonest_phrases
from workbench.prosody.checker import check

Lines = tuple[str, ...]


class HeldOut:
    def __init__(self, split: Split) -> None:
        self._corpus = shipped_poems()
        self.poems: list[CorpusPoem] = [poem for poem in self._corpus if split_of(poem) == split]
        self.regular = cache(self._regular)

    def _regular(self, length: int | None = None, width: int | None = None) -> list[Lines]:
        """In one fixed random order, and in simplified script, as most users type."""
        shaped = (p.lines for p in self.poems if length in (None, len(p.lines)) and width in (None, len(p.lines[0])))
        simplified = [tuple(map(plain_text, lines)) for lines in shaped if check(lines).verdict == "regular"]
        chosen = [lines for lines in simplified if check(lines).verdict == "regular"]
        Random(0).shuffle(chosen)
        return chosen

    def character_counts(self, width: int) -> Counter[str]:
        """In lines 2 to 4 of all the corpus's quatrains of one width."""
        quatrains = (p.lines for p in self._corpus if len(p.lines) == 4 and len(p.lines[0]) == width)
        return Counter("".join(plain_text(line) for lines in quatrains for line in lines[1:]))

    @cached_property
    def stock_phrases(self) -> set[str]:
        """The whole corpus's twenty commonest."""
        return commonest_phrases(plain_text(line) for poem in self._corpus for line in poem.lines)
