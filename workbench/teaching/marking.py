"""A class's poems with their verdicts, and the spreadsheet of them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workbench.errors import RefusalError
from workbench.files import spreadsheet
from workbench.language import say
from workbench.prosody.checker import Report, check
from workbench.prosody.collection import Submission, read_files, read_many
from workbench.prosody.explaining import explanations, scheme_label, term, tone_names
from workbench.prosody.pingshui import rhyme_label

MOST_AT_ONCE = 5000  # in the window, which holds them all; `check` has no such limit


class Marked(NamedTuple):
    submission: Submission
    report: Report | None  # None if it could not be read

    @property
    def place(self) -> str:
        return f"{Path(self.submission.source).name}:{self.submission.row}" if self.submission.source else ""


def mark(submission: Submission, book: str) -> Marked:
    return Marked(submission, None if submission.refusal else check(submission.verse.lines, book))


def mark_all(source: Sequence[Path] | str, book: str) -> list[Marked]:
    """Files, or text that was pasted."""
    submissions = list(
        islice(read_many(source, "") if isinstance(source, str) else read_files(source), MOST_AT_ONCE + 1)
    )
    if len(submissions) > MOST_AT_ONCE:
        raise RefusalError("too_many_poems", limit=MOST_AT_ONCE)
    return [mark(submission, book) for submission in submissions]


def marks_csv(marks: Iterable[Marked]) -> bytes:
    return spreadsheet([say("sheets.csv_header").split(","), *map(_row, marks)])


def _row(marked: Marked) -> list[object]:
    (source, row, (lines, title, author), refusal), report = marked
    if report is None:
        return [source, row, author, title, "", "", say("sheets.unreadable"), "", "", "", str(refusal), "", ""]

    notes = explanations(report)
    return [
        *(source, row, author, title, " ".join(lines), " ".join(map(tone_names, report.tones))),
        term(report.verdict),
        scheme_label(report.scheme) if report.scheme else "",
        rhyme_label(report.rhyme.rhyme) if report.rhyme else "",
        len(report.faults),
        *("\n".join(n.text for n in notes if n.weight in weights) for weights in ("fault doubt", "licence", "caution")),
    ]
