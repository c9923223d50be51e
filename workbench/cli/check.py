"""`tuiqiao check`"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from workbench.cli.output import REFUSED, emit, printable, refuse, report_record, report_text
from workbench.errors import RefusalError
from workbench.files import decode_text, protect_inputs, write_file
from workbench.prosody.collection import Submission, read_files, read_many
from workbench.prosody.text import Verse, read_verse
from workbench.teaching.marking import Marked, mark, marks_csv

QUICK = 2000  # poems that take too little time to need a progress bar


def run(arguments: Namespace) -> int:
    protect_inputs(arguments.files, arguments.csv, arguments.pdf)
    kept: list[Marked] = []
    status = 0
    for submission in _counted(_submissions(arguments)):
        marked = mark(submission, arguments.book)
        source, row, (_, title, author), refusal = submission
        if arguments.csv or arguments.pdf:
            kept.append(marked)
        if refusal:
            refuse(refusal, arguments.json, source, row, title=title, author=author)
            status = REFUSED
        elif marked.report and arguments.json:
            emit(
                report_record(marked.report) | {"source": source or None, "row": row, "title": title, "author": author}
            )
        elif marked.report:
            heading = printable("  ".join(filter(None, (source and f"{source}:{row}", title, author))))
            print(f"{heading}\n{report_text(marked.report)}\n".lstrip(), flush=True)
    if arguments.csv:
        write_file(arguments.csv, marks_csv(kept))
    if arguments.pdf:
        from workbench.figures.sheets import marked_sheets

        write_file(arguments.pdf, marked_sheets(kept, vertical=arguments.vertical))
    return status


def _counted(submissions: Iterator[Submission]) -> Iterator[Submission]:
    yield from islice(submissions, QUICK)
    if sys.stderr.isatty() and not sys.stdout.isatty() and (following := next(submissions, None)):
        from tqdm import tqdm

        yield following
        yield from tqdm(submissions, initial=QUICK + 1, unit=" poems", leave=False)
    yield from submissions


def _submissions(arguments: Namespace) -> Iterator[Submission]:
    if arguments.text is not None:
        try:
            yield Submission("", 1, read_verse(arguments.text))
        except RefusalError as refusal:
            yield Submission("", 1, Verse(()), refusal)
    elif not arguments.files:
        yield from read_many("" if sys.stdin.isatty() else decode_text(sys.stdin.buffer, "stdin"), "")
    yield from read_files(arguments.files)
