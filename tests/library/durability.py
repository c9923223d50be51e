"""python -m tests.library.durability

Real processes, killed while they save or set to write all at once. The tests run the same with small numbers.
"""

import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.library.samples import COMPOSED, SESSIONS
from workbench.library.store import Library

ROOT = Path(__file__).parents[2]
SEEDS_EACH = 30_000  # divides by three; see the writer's KINDS


def start_writer(manner, file, turn, count=SEEDS_EACH, pause=0):
    command = [sys.executable, "-m", "tests.library.writer", manner, file, *map(str, (turn * SEEDS_EACH, count, pause))]
    return subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT)


def reports_in(output):
    """A line that a kill cut short reported nothing."""
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def verify(file, reports):
    """All that was reported is there and whole, no import is there in part, and the file is sound."""
    library = Library(file)
    listed = {listing.session for listing in library.search()}
    assert (len(listed) - 1) % len(SESSIONS) == 0
    stored = {revision.poem.settings.seed: revision.poem for revision in library.read(1).revisions}
    assert all(poem == COMPOSED.with_settings(seed=seed) for seed, poem in stored.items())
    for report in reports:
        if "seed" in report:
            assert report["seed"] in stored or (report["seed"] % 3 == 0 and report["seed"] + 1 in stored), report
        else:
            assert library.read(report["session"]) == SESSIONS[(report["session"] - 2) % len(SESSIONS)], report
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def kill_while_saving(file, kills, seed=0):
    Library(file).start(COMPOSED, "composed")
    chance, tally, every_report = random.Random(seed), Counter(), []
    for turn in range(1, kills + 1):
        with start_writer(("command", "window")[turn % 2], file, turn) as writer:
            first = writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.05))
            assert writer.poll() is None
            writer.kill()
            reports = reports_in(first + writer.stdout.read())
        tally.update(kills=1, reported=len(reports), within_a_transaction=Path(f"{file}-journal").exists())
        verify(file, reports)
        every_report += reports
    verify(file, every_report)
    return dict(tally)


def write_at_once(file, count):
    Library(file).start(COMPOSED, "composed")
    manners = ("window", "window", "command")
    # With no pause one writer would keep the lock to itself, and they would hardly interleave.
    writers = [start_writer(manner, file, turn, count, pause=0.02) for turn, manner in enumerate(manners, 1)]
    reports = [report for writer in writers for report in reports_in(writer.communicate()[0])]
    assert [writer.returncode for writer in writers] == [0, 0, 0]
    verify(file, reports)
    turns = [revision.poem.settings.seed // SEEDS_EACH for revision in Library(file).read(1).revisions[1:]]
    return {"reported": len(reports), "handovers": sum(map(int.__ne__, turns, turns[1:], strict=False))}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print("kills:", kill_while_saving(Path(folder, "killed.sqlite"), 200), flush=True)
        print("three writers:", write_at_once(Path(folder, "shared.sqlite"), 300))
