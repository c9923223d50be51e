"""python -m tests.benchmarks.library

A library of 10,000 sessions, each a different quatrain carrying a composed poem's drafts and attention.
"""

import statistics
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests.library.samples import COMPOSED
from workbench.corpus.poems import shipped_poems
from workbench.library.session import MAX_TITLE, Revision, Session
from workbench.library.store import Library

SESSIONS, LISTED, REPEATS = 10_000, 200, 9  # the window lists 200 at a time


def fill(file):
    poems = [poem for poem in shipped_poems() if list(map(len, poem.lines)) == [7] * 4][:SESSIONS]
    Library(file).add(
        *(
            Session(
                poem.title[:MAX_TITLE], poem.author, (Revision(at, "composed", replace(COMPOSED, lines=poem.lines)),)
            )
            for at, poem in enumerate(poems, 1_700_000_000)
        )
    )


def measure(name, job):
    clocks, cpus = [], []
    for _ in range(REPEATS):
        clock, cpu = time.perf_counter(), time.process_time()
        job()
        clocks.append(1000 * (time.perf_counter() - clock))
        cpus.append(1000 * (time.process_time() - cpu))
    print(f"{name}: median {statistics.median(clocks):.1f} ms ({statistics.median(cpus):.1f} ms of CPU)", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fill(file := Path(folder, "library.sqlite"))
        library = Library(file)
        print(f"{len(library.search()):,} sessions, {file.stat().st_size / 2**20:.0f} MiB")
        measure(f"open and list the newest {LISTED}", lambda: Library(file).search(limit=LISTED))
        measure("open and list all", lambda: Library(file).search())
        for query in ("月", "春风 江", "查无此句"):
            measure(f"search {query}, {len(library.search(query))} found", lambda query=query: library.search(query))
        measure("open a session", lambda: library.open(SESSIONS // 2))
        measure("first save, which checks the whole file", lambda: Library(file).save(1, COMPOSED, "composed"))
        measure("later saves", lambda: library.save(1, COMPOSED, "composed"))
