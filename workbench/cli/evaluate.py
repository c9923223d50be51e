"""`tuiqiao evaluate`"""

from argparse import Namespace
from collections.abc import Iterable

from workbench.cli.output import emit
from workbench.composing.engine import Engine
from workbench.evaluation import experiment, measures
from workbench.evaluation.bench import Bench, Record
from workbench.evaluation.held_out import HeldOut
from workbench.evaluation.rating import measure_ratings
from workbench.evaluation.tables import markdown
from workbench.files import make_folder, write_file

MEASURES = {
    "perplexity": measures.measure_perplexity,
    "systems": experiment.measure_systems,
    "variety": experiment.measure_variety,
    "poems": measures.measure_poems,
    "requests": measures.measure_requests,
    "alternatives": measures.measure_alternatives,
    "parallelism": measures.measure_parallelism,
}


def run(arguments: Namespace) -> int:
    make_folder(arguments.output)
    if arguments.ratings:
        _report("ratings", measure_ratings(arguments.output, arguments.ratings), arguments)
        return 0
    engine = Engine(arguments.device, arguments.model)
    engine.warm_up()
    bench = Bench(engine, HeldOut(arguments.split), arguments.limit, arguments.checkpoints, arguments.output)
    for name in [arguments.only] if arguments.only else MEASURES:
        _report(name, MEASURES[name](bench), arguments)
    return 0


def _report(name: str, records: Iterable[Record], arguments: Namespace) -> None:
    rows = []
    for record in records:
        rows.append(record)
        if arguments.json:
            emit(record)
    write_file(arguments.output / f"{name}.md", markdown(rows).encode())
    if not arguments.json:
        print(f"## {name}", markdown(rows), sep="\n\n", flush=True)
