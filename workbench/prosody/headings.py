"""Tells titles and names from verse."""

from itertools import groupby

from workbench.prosody.checker import usual_width
from workbench.prosody.cleaning import words_of
from workbench.prosody.metre import LENGTHS, WIDTHS
from workbench.prosody.rows import MAX_TEXT, Row


def mark_headings(rows: list[Row]) -> list[Row]:
    """Finds the unmarked titles and names: odd rows that stand where no poem is unfinished, and before a whole one.

    Any other odd row stays a line, so that a mistyped line is reported and never dropped.
    """
    rows = _with_lines_restored(rows)
    marked, start, written, count = list(rows), 0, 0, 0
    while start < len(rows):
        row = rows[start]
        # A poem that is broken off must not take the rest of the file with it.
        breaks_off = written and (written >= 4 or _clearly_no_line(row) or rows[start - 1].punctuated > row.punctuated)
        if row.headings or (row.gap and breaks_off):
            written = 0
        count = _heading_count(rows, start, written) if written in (0, *LENGTHS) and row.lines and not count else 0
        for index in range(start, start + count):
            if rows[index].lines:
                marked[index] = rows[index]._replace(lines=[], headings=[rows[index].text], punctuated=False)
        written = 0 if count else written + len(row.lines)
        start += count or 1
    return marked


def _with_lines_restored(rows: list[Row]) -> list[Row]:
    """`《离骚》读罢夜深沉` looks like a title and name, but is verse if it completes a poem of bare lines."""

    def as_line(row: Row) -> Row:
        return row if row.lines else row._replace(lines=["".join(words_of(row.text))], headings=[])

    def bare_width(row: Row) -> int:
        return 0 if row.punctuated or len(row.lines) > 1 else len(as_line(row).lines[0])

    restored: list[Row] = []
    for bare, group in groupby(rows, key=lambda row: not row.punctuated):
        stretch = list(group)
        if not bare or len(stretch) < min(LENGTHS):
            restored += stretch
            continue
        for width, alike in groupby(stretch, key=bare_width):
            run = list(alike)
            whole = width in WIDTHS and len(run) in LENGTHS and not any(row.gap for row in run[1:])
            restored += map(as_line, run) if whole else run
    return restored


def _heading_count(rows: list[Row], start: int, written: int) -> int:
    """How many rows from `start` are headings. One that leaves a whole poem wins over one that merely looks odd."""
    plausible = 0
    for count in range(1, min(5, len(rows) - start)):
        last, body = rows[start + count - 1], _body(rows, start + count)
        # A title may be as long as a line, but two such rows are verse.
        if _cannot_be_heading(last) or sum(row.shaped for row in rows[start : start + count]) > 1:
            break
        lines = [line for row in body for line in row.lines]
        if not body or _clearly_no_line(body[0]):
            continue
        if (width := usual_width(lines)) is None:
            # What follows will be refused, and the refusal should say whose it is.
            plausible = count if not plausible and _clearly_no_line(last) and body[0].punctuated else plausible
            continue
        punctuated = [row.punctuated for row in body]
        if not punctuated[0] and len(body) > 1 and all(punctuated[1:]):
            continue
        like_the_verse = last.lines and last.punctuated == punctuated[0] and {*map(len, last.lines)} == {width}
        stands_apart = count == 1 and body[0].gap > max((row.gap for row in body[1:]), default=0)
        if len(lines) in LENGTHS and (not like_the_verse or stands_apart):
            return count
        odd = _clearly_no_line(last) or punctuated[0] > last.punctuated
        if odd and not written and not plausible and (count > 1 or len(lines) + len(last.lines) not in LENGTHS):
            plausible = count
    signs = start == len(rows) - 1 and (written or (start and rows[start].gap)) and _clearly_no_line(rows[start])
    return plausible or int(bool(signs))


def _cannot_be_heading(row: Row) -> bool:
    shaped = sum(len(line) in WIDTHS for line in row.lines)
    return (
        len(row.text) > MAX_TEXT or shaped > 1 or (row.punctuated and (shaped > 0 or row.text.rstrip().endswith("。")))
    )


def _clearly_no_line(row: Row) -> bool:
    return not row.punctuated and sum(map(len, row.lines)) <= 3


def _body(rows: list[Row], start: int) -> list[Row]:
    """The rows from `start` that make one poem."""
    body: list[Row] = []
    written = 0
    for row in rows[start : start + 16]:
        odd = body and (row.punctuated != body[-1].punctuated or not (row.shaped or row.punctuated))
        spaced = body and row.gap > (body[-1].gap if len(body) > 1 else 0)
        if (row.headings and (body or not row.lines)) or written >= 8 or (spaced and len(body) > 1):
            break
        if written >= 4 and (odd or spaced):
            break
        body.append(row)
        written += len(row.lines)
    return body
