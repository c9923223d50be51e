"""Section 4 of the paper: every system under every metric, and the trade along the variety dial."""

import statistics
import sys
import time
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from workbench.composing.engine import Engine
from workbench.corpus.originality import is_copied
from workbench.evaluation.bench import Bench, Record
from workbench.evaluation.held_out import Lines
from workbench.evaluation.metrics import score
from workbench.evaluation.plot import plot_variety
from workbench.evaluation.rating import REAL, write_sheet
from workbench.evaluation.statistics import share_kept, share_true
from workbench.evaluation.systems import System, Systems, Written, shipped
from workbench.prosody.checker import check
from workbench.training.run import baseline_folder

WIDTHS = (5, 7)
VARIETIES = (0.0, 0.25, 0.5, 0.75, 1.0)
RATED = 20  # poems of each width and system, as in the paper


def measure_systems(bench: Bench) -> Iterator[Record]:
    folder = baseline_folder(bench.checkpoints, bench.engine.composer.model)
    baseline = Engine(bench.engine.device, folder) if (folder / "model.json").exists() else None
    if not baseline:
        print("The systems with the paper's polisher are left out: run `tuiqiao train --baseline`.", file=sys.stderr)
    systems, rated = Systems(bench.engine, baseline).all(), []
    for width in WIDTHS:
        real = bench.held_out.regular(4, width)[: bench.limit or 100]
        corpus = bench.held_out.character_counts(width)
        for name, system in systems.items():
            heading: Record = {"system": name, "width": width}
            yield heading | {"context": "true"} | score(_guided(system, real, name), real, corpus)
            written, seconds = _free(system, real, name)
            poems = [poem.lines for poem in written]
            yield heading | {"context": "own"} | score(poems, real, corpus) | _ours(written) | {"seconds": seconds}
            rated += [(name, lines) for lines in poems[:RATED] if ", no " not in name]
        yield {"system": REAL, "width": width, "context": "own"} | score(real, real, corpus)
        rated += [(REAL, lines) for lines in real[:RATED]]
    write_sheet(bench.output, "systems", rated)


def measure_variety(bench: Bench) -> Iterator[Record]:
    """AtoS as shipped, each line given the true earlier ones."""
    points = {}
    for width in WIDTHS:
        real = bench.held_out.regular(4, width)[: bench.limit or 400]
        corpus = bench.held_out.character_counts(width)
        for variety in VARIETIES:
            written = _guided(shipped(bench.engine.composer, variety=variety), real, f"variety {variety}")
            scores = points[width, variety] = score(written, real, corpus)
            yield {"variety": variety, "width": width, "count": len(real), **scores}
        yield {"variety": REAL, "width": width, "count": len(real), **score(real, real, corpus)}
    plot_variety(points, bench.output / "variety.png")


def _guided(system: System, real: Sequence[Lines], name: str) -> list[Lines]:
    return [
        (lines[0], *(system.write(lines[:row], row + 1, seed).lines[row] for row in (1, 2, 3)))
        for seed, lines in enumerate(tqdm(real, f"{name}, line by line", leave=False))
    ]


def _free(system: System, real: Sequence[Lines], name: str) -> tuple[list[Written], float]:
    written, seconds = [], []
    for seed, lines in enumerate(tqdm(real, f"{name}, from line 1", leave=False)):
        began = time.perf_counter()
        written.append(system.write(lines[:1], len(lines), seed))
        seconds.append(time.perf_counter() - began)
    return written, round(statistics.median(seconds), 2)


def _ours(written: Sequence[Written]) -> Record:
    pairs = [pair for lines, drafts in written if drafts for pair in zip(drafts[1:], lines[1:], strict=True)]
    return {
        "regular": share_true(check(poem.lines).verdict == "regular" for poem in written),
        "copied": share_true(is_copied(line) for poem in written for line in poem.lines[1:]),
        "kept": round(share_kept(pairs), 2) if pairs else None,
    }
