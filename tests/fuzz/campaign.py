"""What the fuzzers share: damaging bytes, and running one seeded trial after another."""

import argparse
import random
import tempfile
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path


def mutated(content, pieces, chance):
    """Text or bytes with a few stretches cut, repeated, moved, or replaced by one of `pieces`."""
    for _ in range(chance.choice((1, 1, 2, 4, 12))):
        start, source = chance.randint(0, len(content)), chance.randint(0, len(content))
        borrowed = content[source : source + chance.randint(0, 40)]
        insertion = chance.choice((chance.choice(pieces), chance.choice(pieces), borrowed, content[:0]))
        repeats = chance.choice((2, 8, 3000)) if chance.random() < 0.01 else 1
        content = content[:start] + insertion * repeats + content[start + chance.choice((0, 0, 1, 1, 5, 30)) :]
    return content


def campaign(trial):
    """`trial(chance, folder)` makes one input, asserts what must hold of it, and names the outcome."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes, slowest, deadline = Counter(), (0.0, 0), time.monotonic() + arguments.seconds
    with tempfile.TemporaryDirectory() as folder:
        for seed in count(arguments.first_seed):
            started = time.process_time()
            try:
                outcomes[trial(random.Random(seed), Path(folder))] += 1
            except Exception:
                outcomes["failed"] += 1
                print(f"seed {seed}:", traceback.format_exc(), flush=True)
            slowest = max(slowest, (time.process_time() - started, seed))
            if time.monotonic() > deadline:
                break
    print(f"{outcomes.total()} inputs: {dict(outcomes)}; slowest {slowest[0]:.2f} s of CPU, seed {slowest[1]}")
    return int(outcomes["failed"] > 0)
