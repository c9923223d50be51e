"""Records as a Markdown table."""

from collections.abc import Sequence

from workbench.evaluation.bench import Record
from workbench.evaluation.metrics import Estimate


def markdown(records: Sequence[Record]) -> str:
    columns = list(dict.fromkeys(name for record in records for name in record))
    rows = [columns, ["---"] * len(columns), *([_cell(record.get(name)) for name in columns] for record in records)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, Estimate):
        return f"{value.value:.2f} ±{value.margin:.2f}"
    return "" if value is None else str(value)
