"""The engine's speed and memory: `python -m tests.benchmarks.engine [POEMS]`."""

import math
import sys
import time
from statistics import median, quantiles

import workbench.composing  # noqa: F401  (before torch, as in the program, since it sets how threads wait)

# isort: split
import torch

from workbench.composing.alternatives import alternatives
from workbench.composing.composer import Composer
from workbench.composing.engine import Engine
from workbench.composing.request import build_request
from workbench.composing.search import context_of
from workbench.composing.values import Poem, Settings
from workbench.evaluation.held_out import HeldOut
from workbench.network.weights import load_model
from workbench.paths import MODELS


def request_for(lines, seed):
    return build_request(lines[0], Settings(method=("atos", "stoa")[seed % 2], seed=seed), length=len(lines))


def seconds(composer, lines, seed):
    request = request_for(lines, seed)
    began = time.perf_counter()
    composer.compose(request)
    return time.perf_counter() - began


def seconds_for_cell(composer, lines, seed):
    began = time.perf_counter()
    alternatives(composer, Poem(lines), [(seed % 4, seed % 7)])
    return time.perf_counter() - began


@torch.inference_mode()
def perplexity(composer, quatrains):
    """By the path that the search takes."""
    lexicon = composer.lexicon(Poem(quatrains[0]))
    poems = torch.stack([lexicon.encode(lines) for lines in quatrains])
    owner = torch.arange(len(poems), device=poems.device)
    rows = [context_of(composer.model.network, poems, row).likelihood(owner, poems[:, row]) for row in (1, 2, 3)]
    return math.exp(-torch.stack(rows).mean())


def main(count):
    held_out = HeldOut("test")
    quatrains, lushi = held_out.regular(4, 7), held_out.regular(8, 7)
    fast, plain = Engine("cpu").composer, Composer(load_model(MODELS, torch.device("cpu")))
    for composer in (fast, plain):
        seconds(composer, quatrains[-1], 0)
    pairs = [[seconds(c, lines, seed) for c in (fast, plain)] for seed, lines in enumerate(quatrains[: count // 4])]
    quick, slow = map(median, zip(*pairs, strict=True))
    print(f"fast path {quick:.3f} s, plain float32 {slow:.3f} s: {slow / quick:.2f} times as fast")
    print("perplexity: fast {:.2f}, plain {:.2f}".format(*(perplexity(c, quatrains[:300]) for c in (fast, plain))))
    for name, timed, poems in (
        ("quatrain", seconds, quatrains[:count]),
        ("lushi", seconds, lushi[: count // 2]),
        ("alternatives", seconds_for_cell, quatrains[:count]),
    ):
        times = [timed(fast, lines, seed) for seed, lines in enumerate(poems)]
        print(f"{name}: median {median(times):.3f} s, 95th percentile {quantiles(times, n=20)[-1]:.3f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 80)
