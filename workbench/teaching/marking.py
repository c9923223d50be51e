"""A class's poems with their verdicts, and the spreadsheet of them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.files import spreadsheet
from workbench.language import say
from workbench.prosody.checker import CAUTIONS, FAULTS, HINTS, LICENCES, Report, check
from workbench.prosody.collection import Submission, read_files
from workbench.prosody.explaining import describe, remarks, scheme_label, term, tone_names
from workbench.prosody.pingshui import rhyme_label


class Marked(NamedTuple):
    submission: Submission
    report: Report | None  # None if it could not be read

    @property
    def place(self) -> str:
        return f"{Path(self.submission.source).name}:{self.submission.row}" if self.submission.source else ""


def mark(submission: Submission, book: str) -> Marked:
    return Marked(submission, None if submission.refusal else check(submission.verse.lines, book))


def mark_files(files: Sequence[Path], book: str) -> list[Marked]:
    return [mark(submission, book) for submission in read_files(files)]


def marks_csv(marks: Iterable[Marked]) -> bytes:
    return spreadsheet([say("sheets.csv_header").split(","), *map(_row, marks)])


def _row(marked: Marked) -> list[object]:
    (source, row, (lines, title, author), refusal), report = marked
    if report is None:
        return [source, row, author, title, "", "", say("sheets.unreadable"), "", "", "", str(refusal), "", ""]

    def sentences(kinds: tuple[str, ...]) -> list[str]:
        return [f"[{term(finding.kind)}] {describe(report, finding)}" for finding in report.of_kinds(kinds)]

    return [
        *(source, row, author, title, " ".join(lines), " ".join(map(tone_names, report.tones))),
        term(report.verdict),
        scheme_label(report.scheme) if report.scheme else "",
        rhyme_label(report.rhyme.rhyme) if report.rhyme else "",
        len(report.faults),
        "\n".join(sentences(FAULTS) + [message for _, message in remarks(report)]),
        "\n".join(sentences(LICENCES)),
        "\n".join(sentences(CAUTIONS + HINTS)),
    ]
