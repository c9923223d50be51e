"""Learns from the middle couplets of the training poems which characters answer which."""

from collections import Counter

import numpy as np

from workbench.corpus.poems import CorpusPoem, split_of
from workbench.corpus.scripts import plain_form
from workbench.prosody.parallelism import COUNTERPARTS, PARALLEL_LINES, SCALE

CHARACTERS, DIMENSIONS = 3600, 40


def write_counterparts(poems: list[CorpusPoem]) -> None:
    chosen = [poem.lines for poem in poems if len(poem.lines) == 8 and split_of(poem) == "train"]
    upper, lower = ("".join(lines[row - up] for lines in chosen for row in PARALLEL_LINES) for up in (1, 0))
    plain = {form: plain_form(form) for form in sorted({*upper, *lower})}
    common = Counter(plain[form] for form in upper + lower).most_common(CHARACTERS)
    index = {character: number for number, (character, _) in enumerate(common)}
    counts = np.zeros((len(index) + 1,) * 2)
    np.add.at(counts, tuple(np.array([index.get(plain[c], -1) for c in text]) for text in (upper, lower)), 1)
    counts = (counts + counts.T)[:-1, :-1]
    totals = counts.sum(0)
    association = np.log((counts + 0.5) / (np.outer(totals, totals) / totals.sum() + 0.5))
    # Facing characters mostly differ in tone and never repeat. Both show as negative eigenvalues, and are dropped.
    np.fill_diagonal(association, association.max(0))
    weight = (totals / totals.mean()) ** 0.25
    strength, directions = np.linalg.eigh(association * np.outer(weight, weight))
    vectors = directions[:, -DIMENSIONS:] * np.sqrt(strength[-DIMENSIONS:]) / weight[:, None]
    rows = [" ".join(map(str, vector)) for vector in np.rint(vectors * SCALE).astype(int).tolist()]
    forms = plain | {character: character for character in index}
    text = "".join(f"{form}\t{rows[index[simple]]}\n" for form, simple in forms.items() if simple in index)
    COUNTERPARTS.write_text(text, encoding="utf-8", newline="\n")
