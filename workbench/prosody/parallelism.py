"""对仗, judged by how readily poets set one character against another. It is a hint, never a fault."""

import heapq
from collections.abc import Sequence
from functools import cache
from math import sumprod

from workbench.paths import RESOURCES

COUNTERPARTS = RESOURCES / "rhymes" / "counterparts.tsv"
PARALLEL_LINES = (3, 5)  # from zero: the lines of a 律诗 that answer the one above
SCALE = 100  # vectors are stored as integers
LOOSE = 0.5  # about one real middle couplet in twenty scores lower


@cache
def _rows() -> dict[str, str]:
    return {row[0]: row[2:] for row in COUNTERPARTS.read_text(encoding="utf-8").splitlines()}


@cache
def counterpart_vector(character: str) -> tuple[int, ...]:
    """Empty for a character too rare to judge."""
    return tuple(map(int, _rows().get(character, "").split()))


def pairings(upper: str, lower: str) -> list[float | None]:
    """For each column, roughly the log of how much oftener than chance its two characters are paired."""
    vectors = zip(map(counterpart_vector, upper), map(counterpart_vector, lower), strict=True)
    return [sumprod(above, below) / SCALE**2 if above and below else None for above, below in vectors]


def parallelism(upper: str, lower: str) -> float | None:
    """The mean pairing, if most columns can be judged."""
    known = [score for score in pairings(upper, lower) if score is not None]
    return sum(known) / len(known) if len(known) >= len(upper) - 1 else None


def loose_couplets(lines: Sequence[str]) -> list[tuple[int, int]]:
    """The lower line and weakest column of each middle couplet that hardly answers itself."""
    loose = []
    for row in PARALLEL_LINES if len(lines) == 8 else ():
        score = parallelism(lines[row - 1], lines[row])
        if score is not None and score < LOOSE:
            scores = pairings(lines[row - 1], lines[row])
            loose.append((row, scores.index(min(s for s in scores if s is not None))))
    return loose


def counterparts_of(character: str, count: int) -> list[str]:
    """The characters most readily set against this one."""
    vector = counterpart_vector(character)
    return heapq.nlargest(
        count, _rows() if vector else (), key=lambda other: sumprod(vector, counterpart_vector(other))
    )
