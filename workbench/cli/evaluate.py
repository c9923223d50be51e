"""`tuiqiao evaluate`"""

from argparse import Namespace

from workbench.cli.output import emit
from workbench.composing.engine import Engine
from workbench.evaluation.held_out import HeldOut
from workbench.evaluation.measures import MEASURES


def run(arguments: Namespace) -> int:
    engine = Engine(arguments.device, arguments.model)
    engine.warm_up()
    held_out = HeldOut(arguments.split)
    for name in [arguments.only] if arguments.only else MEASURES:
        for record in MEASURES[name](engine, held_out, arguments.limit):
            if arguments.json:
                emit(record)
            else:
                print(f"{name}:", ", ".join(f"{key} {value}" for key, value in record.items()), flush=True)
    return 0
