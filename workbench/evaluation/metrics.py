"""The paper's automatic metrics (section 4.4), with bootstrap intervals over poems."""

from collections import Counter
from collections.abc import Sequence
from operator import eq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU

from workbench.evaluation.held_out import Lines
from workbench.evaluation.statistics import divergence, entropy
from workbench.prosody.books import entry
from workbench.prosody.checker import check

ORDERS, RESAMPLES = 3, 500
RHYMING_ROWS = (1, 3)


class Estimate(NamedTuple):
    value: float
    margin: float  # half the width of the central 95% of the resampled values


def score(written: Sequence[Lines], real: Sequence[Lines], corpus: Counter[str]) -> dict[str, Estimate]:
    """Lines 2 to 4 of each quatrain against the real one's. `corpus` counts the characters that KL is taken from."""
    tallies = np.array([_tally(*pair) for pair in zip(written, real, strict=True)])
    texts = np.array(["".join(lines[1:]) for lines in written])
    resamples = np.random.default_rng(0).integers(len(real), size=(RESAMPLES, len(real)))
    whole = _metrics(tallies, "".join(texts), corpus)
    resampled = [list(_metrics(tallies[rows], "".join(texts[rows]), corpus).values()) for rows in resamples]
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0)
    return {
        name: Estimate(round(value, 2), round(float(width) / 2, 2))
        for (name, value), width in zip(whole.items(), high - low, strict=True)
    }


def _tally(written: Lines, real: Lines) -> list[float]:
    """One poem's matching n-grams, all its n-grams, and its shares of agreeing tones and rhymes."""
    bleu = BLEU(tokenize="char", max_ngram_order=ORDERS).corpus_score(written[1:], [real[1:]])
    tones = ["".join(check(lines).tones[1:]) for lines in (written, real)]
    rhymes = [_share_rhyme(written[row][-1], real[row][-1]) for row in RHYMING_ROWS]
    return [*bleu.counts, *bleu.totals, sum(map(eq, *tones, strict=True)) / len(tones[0]), sum(rhymes) / len(rhymes)]


def _share_rhyme(first: str, second: str) -> bool:
    return not set(entry("pingshui", first, True).usual).isdisjoint(entry("pingshui", second, True).usual)


def _metrics(tallies: NDArray[np.float64], text: str, corpus: Counter[str]) -> dict[str, float]:
    matching, total = tallies[:, : 2 * ORDERS].sum(0).astype(int).reshape(2, ORDERS).tolist()
    bleu = {
        f"bleu{order}": BLEU.compute_bleu(matching, total, len(text), len(text), max_ngram_order=order).score
        for order in range(1, ORDERS + 1)
    }
    q1, q2 = tallies[:, -2:].mean(0).tolist()
    return bleu | {"q1": q1, "q2": q2, "entropy": entropy([text]), "kl": divergence(text, corpus)}
