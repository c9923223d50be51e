"""python -m tests.library.writer window|command LIBRARY FIRST COUNT PAUSE

Saves as the window or the command does, and prints a JSON line for each thing that it was told is stored.
"""

import sys
import time
from pathlib import Path

from tests.library.samples import COMPOSED, EXPORT
from workbench.cli.main import main
from workbench.cli.output import emit
from workbench.library.store import Library

KINDS = ("edited", "edited", "composed")  # so only a seed that divides by three may be replaced, by the next


def write_as_window(file, seeds):
    library = Library(file)
    for seed in seeds:
        library.save(1, COMPOSED.with_settings(seed=seed), KINDS[seed % 3])
        emit({"seed": seed})


def write_as_command(file, seeds):
    for _ in seeds:
        if status := main(["sessions", "--library", str(file), "--import", str(EXPORT), "--json"]):
            sys.exit(status)


def paced(seeds, pause):
    for seed in seeds:
        yield seed
        time.sleep(pause)


if __name__ == "__main__":
    manner, file, first, count, pause = sys.argv[1:]
    write = {"window": write_as_window, "command": write_as_command}[manner]
    write(Path(file), paced(range(int(first), int(first) + int(count)), float(pause)))
