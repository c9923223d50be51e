"""From source poems to clean training and held-out sets."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from workbench.corpus.poems import CorpusPoem, Split, split_of
from workbench.corpus.scripts import simplify, standardise


def standardised(poem: CorpusPoem, *, simplified: bool) -> CorpusPoem:
    return poem._replace(lines=tuple(standardise(line, simplified=simplified) for line in poem.lines))


def clean_splits(shipped: Iterable[CorpusPoem], further: Iterable[CorpusPoem]) -> dict[Split, list[CorpusPoem]]:
    """Standard forms, each poem once. Only shipped poems are held out; further poems have no `popularity`."""
    splits: dict[Split, list[CorpusPoem]] = {"train": [], "validation": [], "test": []}
    for poem in shipped:
        splits[split_of(poem)].append(standardised(poem, simplified=False))
    for poem in further:
        if split_of(poem) == "train":
            text = "".join(poem.lines)
            splits["train"].append(standardised(poem, simplified=simplify(text) == text))
    gives_away = _leak_test([_plain_lines(poem) for poem in splits["validation"] + splits["test"]])
    distinct: dict[tuple[str, ...], CorpusPoem] = {}
    for poem in splits["train"]:
        lines = _plain_lines(poem)
        if not gives_away(lines):
            distinct.setdefault(lines, poem)
    splits["train"] = list(distinct.values())
    return splits


def _leak_test(held_out: list[tuple[str, ...]]) -> Callable[[tuple[str, ...]], bool]:
    """True of a poem that quotes two held-out lines, or has two lines much like those of one held-out poem."""
    quotable = {line for lines in held_out for line in lines}
    owners: defaultdict[str, set[int]] = defaultdict(set)
    for index, lines in enumerate(held_out):
        for line in lines:
            owners[line[:-2]].add(index)
            owners[line[2:]].add(index)

    def gives_away(lines: tuple[str, ...]) -> bool:
        alike = Counter(index for line in lines for index in {*owners.get(line[:-2], ()), *owners.get(line[2:], ())})
        return max(sum(line in quotable for line in lines), *alike.values(), 0) >= 2

    return gives_away


def _plain_lines(poem: CorpusPoem) -> tuple[str, ...]:
    return tuple(simplify(" ".join(poem.lines)).split())
