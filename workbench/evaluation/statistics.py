"""Figures that describe a body of lines."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from operator import add
from statistics import fmean


def phrases(line: str) -> Iterable[str]:
    return map(add, line, line[1:], strict=False)


def commonest_phrases(lines: Iterable[str], count: int = 20) -> set[str]:
    seen = Counter(phrases(" ".join(lines)))
    return set([phrase for phrase, _ in seen.most_common() if " " not in phrase][:count])


def share_holding(lines: Sequence[str], wanted: Collection[str]) -> float:
    return sum(any(phrase in wanted for phrase in phrases(line)) for line in lines) / len(lines)


def entropy(lines: Iterable[str]) -> float:
    """Of single characters, in nats. It grows with the sample, so compare only samples of one size."""
    counts = Counter("".join(lines))
    total = counts.total()
    return -sum(seen / total * math.log(seen / total) for seen in counts.values())


def share_kept(pairs: Iterable[tuple[str, str]]) -> float:
    """Of the characters of (draft, polished line) pairs."""
    same = [old == new for draft, line in pairs for old, new in zip(draft, line, strict=True)]
    return sum(same) / len(same)


def divergence(text: str, reference: Counter[str]) -> float:
    """KL(text ‖ reference) of single characters, in nats. One that the reference lacks counts as seen once."""
    total = reference.total()
    return -entropy([text]) - sum(math.log(max(reference[c], 1) / total) * n for c, n in Counter(text).items()) / len(
        text
    )


def share_true(truths: Iterable[bool]) -> float:
    return round(fmean(truths), 3)
