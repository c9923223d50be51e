"""`tuiqiao check`"""

import sys
from argparse import Namespace
from collections.abc import Iterator

from workbench.cli.output import REFUSED, emit, refuse, report_record, report_text
from workbench.errors import RefusalError
from workbench.files import decode_text, write_file
from workbench.prosody.collection import Submission, read_files, read_many
from workbench.prosody.text import Verse, read_verse
from workbench.teaching.marking import Marked, mark, marks_csv


def run(arguments: Namespace) -> int:
    inputs = {file.resolve() for file in arguments.files}
    for output in (arguments.csv, arguments.pdf):
        if output and output.resolve() in inputs:
            raise RefusalError("overwrites_input", file=output)
    kept: list[Marked] = []
    status = 0
    for submission in _submissions(arguments):
        marked = mark(submission, arguments.book)
        source, row, (_, title, author), refusal = submission
        if arguments.csv or arguments.pdf:
            kept.append(marked)
        if refusal:
            refuse(
                refusal, arguments.json, source, row, **{k: v for k, v in (("title", title), ("author", author)) if v}
            )
            status = REFUSED
        elif marked.report and arguments.json:
            emit(
                report_record(marked.report) | {"source": source or None, "row": row, "title": title, "author": author}
            )
        elif marked.report:
            heading = "  ".join(filter(None, (source and f"{source}:{row}", title, author)))
            print(f"{heading}\n{report_text(marked.report)}\n".lstrip(), flush=True)
    if arguments.csv:
        write_file(arguments.csv, marks_csv(kept))
    if arguments.pdf:
        from workbench.figures.sheets import marked_sheets

        write_file(arguments.pdf, marked_sheets(kept, vertical=arguments.vertical))
    return status


def _submissions(arguments: Namespace) -> Iterator[Submission]:
    if arguments.text is not None:
        try:
            yield Submission("", 1, read_verse(arguments.text))
        except RefusalError as refusal:
            yield Submission("", 1, Verse(()), refusal)
    elif not arguments.files:
        yield from read_many("" if sys.stdin.isatty() else decode_text(sys.stdin.buffer, "stdin"), "")
    yield from read_files(arguments.files)
