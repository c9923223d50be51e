"""Tells titles and names from verse."""

from collections.abc import Sequence
from itertools import groupby

from workbench.prosody.checker import check, usual_width
from workbench.prosody.cleaning import words_of
from workbench.prosody.metre import LENGTHS, WIDTHS
from workbench.prosody.rows import MAX_TEXT, Row, is_poem, size


def mark_headings(rows: list[Row]) -> list[Row]:
    """Finds the unmarked titles and names: odd rows that stand where no poem is unfinished, and before a whole one.

    Any other odd row stays a line, so that a mistyped line is reported and never dropped.
    """
    rows = _with_lines_restored(rows)
    marked, start, written, count = list(rows), 0, 0, 0
    while start < len(rows):
        row = rows[start]
        # A poem that is broken off must not take the rest of the file with it.
        odd = written and (_clearly_no_line(row) or rows[start - 1].punctuated > row.punctuated)
        if row.headings or (row.gap and (odd or written >= 4)):
            written = 0
        may_start = row.lines and not row.headings and not count and (odd or written in (0, *LENGTHS))
        count = _heading_count(rows, start, written) if may_start else 0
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
    first, plausible = rows[start], 0
    if start == len(rows) - 1:
        return int((written in LENGTHS or bool(start and first.gap and not written)) and _clearly_no_line(first))
    ends_stanza = not first.gap and rows[start + 1].gap and _alike(first, rows[start - 1])
    if written and (ends_stanza or written + len(first.lines) in LENGTHS):
        return 0
    for count in range(1, min(5, len(rows) - start)):
        heads = rows[start : start + count]
        # A title may be as long as a line, but two such rows are verse.
        if _cannot_be_heading(last := heads[-1]) or sum(row.shaped for row in heads) > 1:
            break
        body = _body(rows, start + count)
        if not body or _clearly_no_line(body[0]):
            continue
        lines = [line for row in body for line in row.lines]
        if usual_width(lines) is None:
            # What follows will be refused, and the refusal should say whose it is.
            if not plausible and written in (0, *LENGTHS) and _clearly_no_line(last) and body[0].punctuated:
                plausible = count
            continue
        if not body[0].punctuated and len(body) > 1 and all(row.punctuated for row in body[1:]):
            continue
        completes = count == 1 and written + size(heads) + len(lines) in LENGTHS
        if len(lines) in LENGTHS and not completes and (not _alike(last, body[0]) or _stands_apart(heads, body)):
            if body[0].shaped or body[0].punctuated:
                return count
            plausible = count  # the poem's odd first row may yet prove to be a name
        odd = _clearly_no_line(last) or (body[0].punctuated > last.punctuated and not _is_couplet(last))
        if odd and not (written or plausible or completes):
            plausible = count
    return plausible


def _stands_apart(heads: list[Row], body: list[Row]) -> bool:
    """Whether a row that looks like a line is set off by a blank row, or is all that stops the poem rhyming."""
    if size(heads) > 1:
        return False
    lines = [line for row in body for line in row.lines]
    set_off = body[0].gap > max((row.gap for row in body[1:]), default=0)
    return set_off or (is_poem(lines) and not rhyme_faults(lines) and rhyme_faults(heads[0].lines + lines[:-1]) > 0)


def rhyme_faults(lines: Sequence[str]) -> int:
    return len(check(lines).of_kinds(["chuyun", "chongyun", "baijiao"]))


def _alike(row: Row, verse: Row) -> bool:
    """Typed in the same way, with lines of the same length."""
    widths = [len(line) for line in verse.lines]
    same_layout = row.punctuated == verse.punctuated and (row.punctuated or len(row.lines) == len(widths))
    return row.shaped and same_layout and {*map(len, row.lines)} <= {*widths}


def _is_couplet(row: Row) -> bool:
    return sum(len(line) in WIDTHS for line in row.lines) > 1


def _cannot_be_heading(row: Row) -> bool:
    if len(row.text) > MAX_TEXT or (len(row.lines) >= min(LENGTHS) and _is_couplet(row)):
        return True
    return row.punctuated and (any(len(line) in WIDTHS for line in row.lines) or row.text.rstrip().endswith("。"))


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
