"""A file of one poem or many, each with its title and author, or with the reason it cannot be read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.errors import RefusalError
from workbench.files import read_text
from workbench.prosody.credits import is_signature, sort_headings, title_and_author
from workbench.prosody.headings import mark_headings, rhyme_faults
from workbench.prosody.rows import Row, rows_of, size
from workbench.prosody.tables import has_header, table_rows
from workbench.prosody.text import Verse, credits_of, verse_of


class Submission(NamedTuple):
    source: str
    row: int  # where it starts in its file, from 1
    verse: Verse  # no lines if it was refused
    refusal: RefusalError | None = None


def read_files(files: Iterable[Path]) -> Iterator[Submission]:
    """Nothing stops it: a file or a poem that cannot be read comes out as a refusal in its place."""
    for file in files:
        try:
            yield from read_many(read_text(file), str(file), table=file.suffix.lower() in (".csv", ".tsv"))
        except RefusalError as refusal:
            yield Submission(str(file), 1, Verse(()), refusal)


def read_many(text: str, source: str, *, table: bool = False) -> Iterator[Submission]:
    """A table in which no poem is found is read as text: its one column may hold a line a row."""
    headed = has_header(text)
    if (table or headed) and (cells := table_rows(text, source)):
        for number, rows, title, author in cells:
            found = _submission(source, number, rows)
            verse = Verse(found.verse.lines, title or found.verse.title, author or found.verse.author)
            yield found._replace(verse=verse, refusal=found.refusal if rows else RefusalError("no_poem"))
    elif not headed and (rows := rows_of(text)):
        for poem in _poems(mark_headings(rows)):
            yield _submission(source, poem[0].number, poem)
    else:
        raise RefusalError("no_poems")


def _submission(source: str, number: int, rows: list[Row]) -> Submission:
    try:
        return Submission(source, number, verse_of(rows))
    except RefusalError as refusal:
        return Submission(source, number, Verse((), *credits_of(rows)), refusal)


def _poems(rows: list[Row]) -> Iterator[list[Row]]:
    """A heading or a blank row ends a poem, unless the blank row only parts lines or couplets."""
    blocks = [(block, size(block)) for stanza in _stanzas(rows) for block in _poem_rows(stanza)]
    spacing = min((block[0].gap for block, lines in blocks[1:] if 0 < lines < 4), default=0)
    poem: list[Row] = []
    written, pieces = 0, False
    for block, lines in blocks:
        continues = pieces and lines < 4 and not block[0].headings and block[0].gap <= spacing and written < 8
        signs = not lines and (block is blocks[-1][0] or is_signature(block[0].text))
        if written and not continues and not (signs and not _both_titled(poem, block)):
            yield from _parted(poem, written)
            poem, written = [], 0
        elif poem and not written and (_both_titled(poem, block) or _is_credited(block)):
            # Headings with no poem: the file's own if they open it, or else work that was not handed in.
            if poem[0] is not rows[0] or (_is_credited(poem) and _both_titled(poem, block)):
                yield poem
            poem = []
        poem += block
        written, pieces = written + lines, lines < 4
    yield from _parted(poem, written)


def _headings(rows: list[Row]) -> list[str]:
    """The first few are enough to judge by, however many rows there are."""
    return [heading for row in rows[:6] for heading in row.headings]


def _both_titled(first: list[Row], second: list[Row]) -> bool:
    return all(sort_headings(_headings(rows))[0] for rows in (first, second))


def _is_credited(rows: list[Row]) -> bool:
    return all(title_and_author(_headings(rows)))


def _stanzas(rows: list[Row]) -> Iterator[list[Row]]:
    stanza: list[Row] = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        signature = not row.lines and (following is None or following.gap > 0 or is_signature(row.text))
        if stanza and (row.gap or (row.headings and stanza[-1].lines and not signature) or _ends_signed(stanza)):
            yield stanza
            stanza = []
        stanza.append(row)
    yield stanza


def _ends_signed(stanza: list[Row]) -> bool:
    return not stanza[-1].lines and len(stanza) > 1 and bool(stanza[-2].lines)


def _poem_rows(stanza: list[Row]) -> list[list[Row]]:
    """Parts a stanza in which each row is a whole poem."""
    verse = [row for row in stanza if row.lines]
    if len(verse) < 2 or sum(len(row.lines) >= 4 for row in verse) * 2 < len(verse) or _is_one_lushi(verse):
        return [stanza]
    return [stanza[: stanza.index(verse[0]) + 1], *([row] for row in verse[1:])]


def _parted(rows: list[Row], written: int) -> Iterator[list[Row]]:
    """Two untitled quatrains typed in couplets with even spacing are told from a 律诗 by their rhymes."""
    if (
        written == 8
        and not rows[0].headings
        and any(row.gap for row in rows[1:] if row.lines)
        and not _is_one_lushi(rows)
    ):
        for cut in range(1, len(rows)):
            if size(rows[:cut]) == 4 and rows[cut].gap:
                yield from (rows[:cut], rows[cut:])
                return
    yield rows


def _is_one_lushi(rows: list[Row]) -> bool:
    lines = [line for row in rows for line in row.lines]
    if len(lines) != 8 or len({len(line) for line in lines[:4]} & {len(line) for line in lines[4:]}) == 0:
        return False
    return rhyme_faults(lines) < 2
