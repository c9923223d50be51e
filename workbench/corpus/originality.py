"""Whether a line already stands in the shipped corpus, without loading the corpus."""

import zlib
from functools import cache

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.scripts import plain_text
from workbench.paths import RESOURCES

FINGERPRINTS = RESOURCES / "corpus" / "fingerprints.npy"


def fingerprint(line: str) -> int:
    return zlib.crc32(plain_text(line).encode())


@cache
def _fingerprints() -> NDArray[np.uint32]:
    return np.asarray(np.load(FINGERPRINTS))


def is_copied(line: str) -> bool:
    """Never misses a copy; takes one new line in 3,000 for one."""
    known, code = _fingerprints(), np.uint32(fingerprint(line))
    return bool(known[known.searchsorted(code) % len(known)] == code)
