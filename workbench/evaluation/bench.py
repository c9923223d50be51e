"""What every measure is given, and what it gives."""

from pathlib import Path
from typing import NamedTuple

from workbench.composing.engine import Engine
from workbench.evaluation.held_out import HeldOut

Record = dict[str, object]  # one row of a table


class Bench(NamedTuple):
    engine: Engine
    held_out: HeldOut
    limit: int | None  # poems for each measure, in place of its own number
    checkpoints: Path  # where `train --baseline` left the paper's polisher
    output: Path
