"""How the commands print poems and refusals, as text or as JSON."""

import json
import sys

from workbench.errors import RefusalError
from workbench.prosody.checker import CAUTIONS, FAULTS, HINTS, LICENCES, Report
from workbench.prosody.explaining import describe, explanations, remarks, summary, tone_names

REFUSED = 2  # the exit status


def emit(record: dict[str, object]) -> None:
    print(json.dumps(record, ensure_ascii=False), flush=True)


def printable(text: str) -> str:
    """Text from a file on one row, with nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def refuse(refusal: RefusalError, as_json: bool, source: str | None = None, row: int = 0, **facts: object) -> None:
    """`facts` say which item was refused; empty ones are left out."""
    facts = {name: fact for name, fact in facts.items() if fact}
    if as_json:
        emit({"error": str(refusal), **({"source": source, "row": row} if source else {}), **facts})
    else:
        place = [f"{source}:{row}"] if source else []
        print(printable(": ".join(map(str, [*place, *facts.values(), refusal]))), file=sys.stderr, flush=True)


def report_record(report: Report) -> dict[str, object]:
    def findings(kinds: tuple[str, ...]) -> list[dict[str, object]]:
        return [
            {"kind": f.kind, "line": f.line + 1, "column": f.column + 1, "message": describe(report, f)}
            for f in report.of_kinds(kinds)
        ]

    return {
        "lines": report.lines,
        "tones": report.tones,
        "verdict": report.verdict,
        "scheme": report.scheme and report.scheme.name,
        "rhyme": report.rhyme and report.rhyme.rhyme,
        "faults": findings(FAULTS),
        "cautions": findings(CAUTIONS),
        "licences": sorted({finding.kind for finding in report.of_kinds(LICENCES)}),
        "hints": findings(HINTS),
        "doubts": [{"line": row + 1, "column": column + 1, "message": m} for (row, column), m in remarks(report)],
    }


def report_text(report: Report, beside: dict[int, str] | None = None) -> str:
    rows = [summary(report)]
    for row, (line, tones) in enumerate(zip(report.lines, report.tones, strict=True)):
        rows.append(f"  {line}  {tone_names(tones)}  {(beside or {}).get(row, '')}".rstrip())
    return "\n".join([*rows, *(f"{note.symbol} {note.text}" for note in explanations(report))])
