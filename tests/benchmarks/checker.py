"""python -m tests.benchmarks.checker [--poems N …]

`check` as a whole command, start-up included: one poem, then files of Tang and Song poems.
The corpus has 99,467 quatrains; only a larger file repeats any.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from workbench.corpus.poems import shipped_poems
from workbench.library.session import as_text

MAIN = Path(__file__).parents[2] / "main.py"


def timed(*arguments):
    """Seconds on the clock, seconds of CPU (zero on Windows), and results printed."""
    started, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, MAIN, "check", "--json", *arguments], capture_output=True, check=True)
    clock, after = time.perf_counter() - started, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return clock, cpu, done.stdout.count(b"\n")


def one_poem(name, poems):
    clocks, cpus, _ = zip(*(timed("--text", as_text(poem)) for poem in poems), strict=True)
    print(f"one {name}: median {statistics.median(clocks):.2f} s ({statistics.median(cpus):.2f} s of CPU)", flush=True)


def in_bulk(name, poems, file):
    file.write_text("\n\n".join(as_text(poem, f"习作{n}") for n, poem in enumerate(poems)), encoding="utf-8")
    clock, cpu, printed = timed(file)
    assert printed == len(poems)
    print(f"{printed:,} {name}: {clock:.1f} s ({cpu:.1f} s of CPU), {printed / clock:,.0f} a second", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--poems", type=int, nargs="+", default=[10_000, 100_000], help="quatrains in each file")
    sizes = parser.parse_args().poems
    corpus = shipped_poems()
    random.Random(0).shuffle(corpus)
    quatrains, lushi = ([poem for poem in corpus if len(poem.lines) == length] for length in (4, 8))
    one_poem("quatrain", quatrains[:7])
    one_poem("律诗", lushi[:7])
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            in_bulk("quatrains", list(islice(cycle(quatrains), size)), Path(folder, "poems.txt"))
        in_bulk("律诗", lushi[: min(sizes)], Path(folder, "poems.txt"))
