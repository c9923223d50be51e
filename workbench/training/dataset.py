"""The cleaned poems as tensors, and the order in which training meets them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.corpus.poems import CorpusPoem, Split
from workbench.network.vocabulary import RESERVED, Style, Vocabulary
from workbench.prosody.checker import check

FORMS = ((4, 5), (4, 7), (8, 5), (8, 7))
POPULAR_PERCENTILE = 85


class Poems(NamedTuple):
    """Poems of one form, so that no batch needs padding."""

    characters: Tensor  # [N, L, W]
    styles: Tensor  # [N, styles] bool: the styles that each poem is an example of

    def pick(self, which: Tensor | slice) -> Poems:
        return Poems(*(field[which] for field in self))


@dataclass(frozen=True)
class Dataset:
    vocabulary: Vocabulary
    splits: dict[Split, list[Poems]]


def build_dataset(splits: dict[Split, list[CorpusPoem]], size: int) -> Dataset:
    counts = Counter("".join("".join(poem.lines) for poem in splits["train"]))
    vocabulary = Vocabulary(character for character, _ in counts.most_common(size - len(RESERVED)))
    return Dataset(vocabulary, {split: encode_poems(poems, vocabulary) for split, poems in splits.items()})


def encode_poems(poems: list[CorpusPoem], vocabulary: Vocabulary) -> list[Poems]:
    forms = []
    for form in FORMS:
        if chosen := [poem for poem in poems if (len(poem.lines), len(poem.lines[0])) == form]:
            ids = vocabulary.encode("".join("".join(poem.lines) for poem in chosen))
            styles = torch.tensor([[style in found for style in Style] for found in map(_styles, chosen)])
            forms.append(Poems(torch.tensor(ids, dtype=torch.int16).view(-1, *form), styles))
    return forms


def _styles(poem: CorpusPoem) -> set[Style]:
    if poem.popularity is None:
        return {Style.EXCERPT if poem.excerpt else Style.FURTHER}
    fits = {Style.TANG: poem.dynasty == "唐", Style.POPULAR: poem.popularity >= POPULAR_PERCENTILE}
    narrow = {style for style, holds in fits.items() if holds}
    # Hymns, old-style poems and misprints stay out of the narrow styles, which are the ones composed in.
    return {Style.TANG_SONG, *(narrow if narrow and check(poem.lines).verdict == "regular" else ())}


def batches(forms: list[Poems], characters: int) -> Iterator[Poems]:
    """Endless shuffled passes. The order is fixed, so a resumed run only has to skip what it has seen."""
    for epoch in count():
        random = torch.Generator().manual_seed(epoch)
        plan = []
        for poems in forms:
            # Batches of one size can all replay one CUDA graph; the few poems left over differ with each pass.
            size = max(1, characters // poems.characters[0].numel())
            shuffled = torch.randperm(len(poems.characters), generator=random)
            plan += [(poems, rows) for rows in shuffled.split(size)[: max(1, len(shuffled) // size)]]
        for index in torch.randperm(len(plan), generator=random).tolist():
            poems, rows = plan[index]
            yield poems.pick(rows)


def shipped_only(forms: list[Poems]) -> list[Poems]:
    kept = (poems.pick(poems.styles[:, Style.TANG_SONG]) for poems in forms)
    return [poems for poems in kept if len(poems.characters)]


def whole_only(forms: list[Poems]) -> list[Poems]:
    return [poems.pick(~poems.styles[:, Style.EXCERPT]) for poems in forms]


@dataclass
class Curriculum:
    """Batches of all the poems until `closes_after` characters, then of the Tang and Song poems alone."""

    forms: list[Poems]
    batch: int
    closes_after: int
    closing: bool = False

    def __iter__(self) -> Iterator[Poems]:
        seen = 0
        for poems in batches(self.forms, self.batch):
            if seen >= self.closes_after:
                break
            seen += poems.characters.numel()
            yield poems
        self.closing = True
        yield from batches(shipped_only(self.forms), self.batch)
