"""From source poems to clean training and held-out sets."""

from collections.abc import Iterable

from workbench.corpus.poems import Poem, Split, split_of
from workbench.corpus.scripts import simplify, standardise


def standardised(poem: Poem, *, simplified: bool) -> Poem:
    return poem._replace(lines=tuple(standardise(line, simplified=simplified) for line in poem.lines))


def clean_splits(shipped: Iterable[Poem], further: Iterable[Poem]) -> dict[Split, list[Poem]]:
    """Standard forms, each poem once. Only shipped poems are held out; further poems have no `popularity`.

    A training poem is dropped as a near-duplicate if it shares two lines with a held-out one.
    """
    splits: dict[Split, list[Poem]] = {"train": [], "validation": [], "test": []}
    for poem in shipped:
        splits[split_of(poem)].append(standardised(poem, simplified=False))
    for poem in further:
        if split_of(poem) == "train":
            text = "".join(poem.lines)
            splits["train"].append(standardised(poem, simplified=simplify(text) == text))
    held_out = {line for poem in splits["validation"] + splits["test"] for line in _plain_lines(poem)}
    distinct: dict[tuple[str, ...], Poem] = {}
    for poem in splits["train"]:
        lines = _plain_lines(poem)
        if sum(line in held_out for line in lines) < 2:
            distinct.setdefault(lines, poem)
    splits["train"] = list(distinct.values())
    return splits


def _plain_lines(poem: Poem) -> tuple[str, ...]:
    return tuple(simplify(" ".join(poem.lines)).split())
