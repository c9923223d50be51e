"""A GPU against the CPU, in results and in speed: `python -m tests.benchmarks.devices [POEMS]`."""

import sys
from statistics import median

import torch

from tests.benchmarks.engine import perplexity, request_for, seconds
from workbench.composing.composer import Composer
from workbench.composing.engine import Engine
from workbench.evaluation.held_out import HeldOut
from workbench.network.devices import choose_device
from workbench.network.weights import load_model
from workbench.paths import MODELS


def main(count):
    torch.set_num_threads(2)
    quatrains, gpu = HeldOut("test").regular(4, 7), choose_device("auto")
    composers = {
        "CPU, fast path": Engine("cpu").composer,
        "CPU, float32": Composer(load_model(MODELS, torch.device("cpu"))),
        gpu.type: Composer(load_model(MODELS, gpu)),
    }
    poems = {
        name: [composer.compose(request_for(lines, seed)).poem for seed, lines in enumerate(quatrains[:count])]
        for name, composer in composers.items()
    }
    for name, composer in composers.items():
        taken = median(seconds(composer, lines, seed) for seed, lines in enumerate(quatrains[:count]))
        regular = sum(poem.report().verdict == "regular" for poem in poems[name])
        same = sum(a.lines == b.lines for a, b in zip(poems[name], poems["CPU, float32"], strict=True))
        print(f"{name}: {taken:.3f} s a quatrain, perplexity {perplexity(composer, quatrains[:300]):.3f},", end=" ")
        print(f"{regular} of {count} regular, {same} as in float32 on the CPU")
    print("auto takes", Engine("auto").composer.model.usage.words.device.type)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
