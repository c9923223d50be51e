"""What typing, pasting and erasing do to a poem."""

from collections.abc import Sequence

from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.prosody.checker import Place
from workbench.prosody.cleaning import is_han, plain, without_apparatus, words_of
from workbench.prosody.metre import BLANK, LENGTHS, WIDTHS
from workbench.prosody.text import read_verse


def type_text(poem: Poem, start: Place, text: str) -> tuple[Poem, Place]:
    """Writes over the cells from `start`, and says where the cursor goes. Punctuation takes no cell."""
    pieces = without_apparatus(plain(text)).split(BLANK)
    characters = BLANK.join("".join(words_of(piece)) for piece in pieces)
    places = poem.places[poem.places.index(start) :]
    if stray := "".join(c for c in characters if c not in (BLANK, "々") and not is_han(c)):
        raise RefusalError("not_chinese", line=start[0] + 1, text=stray[:20])
    if len(characters) > len(places):
        raise RefusalError("no_room", text=characters[:20], count=len(characters), room=len(places))
    for (row, column), character in zip(places, characters, strict=False):
        if character == "々" and not column:
            raise RefusalError("nothing_to_repeat", line=row + 1)
        poem = poem.with_cells({(row, column): poem.at((row, column - 1)) if character == "々" else character})
    return poem, places[min(len(characters), len(places) - 1)]


def paste(poem: Poem, start: Place, text: str) -> tuple[Poem, Place, str]:
    """A whole poem replaces the grid, whole lines go in from the cursor's line, and a few characters as if typed.

    Also gives the title that came with the text.
    """
    if len("".join(words_of(text))) + text.count(BLANK) < min(WIDTHS):
        return *type_text(poem, start, text), ""
    try:
        lines, title, _ = read_verse(text, blanks=True)
    except RefusalError:
        if len(words_of(text)) == 1 and len(words_of(text)[0]) < poem.width - start[1] + 1:
            return *type_text(poem, start, text), ""
        raise
    if len(lines) == 1 and len(lines[0]) < poem.width and len(poem.blanks) < len(poem.places):
        return *type_text(poem, start, lines[0]), ""
    first = 0 if len(lines) in LENGTHS and (len(lines) >= len(poem.lines) or not start[0]) else start[0]
    if (needed := first + len(lines)) > max(LENGTHS):
        raise RefusalError("too_many_lines", count=needed, length=max(LENGTHS))
    if len(lines[0]) != poem.width:
        if len(lines) not in LENGTHS and len(poem.blanks) < len(poem.places):
            raise RefusalError("uneven_line", line=first + 1, count=len(lines[0]), width=poem.width, text=lines[0])
        poem = Poem((BLANK * len(lines[0]),) * 4, poem.settings)
    poem = poem.resized(8 if needed > 4 else len(poem.lines))
    for row, line in enumerate(lines, first):
        poem = poem if line == poem.lines[row] else poem.with_line(row, BLANK * poem.width).with_line(row, line)
    return poem, (min(needed, len(poem.lines) - 1), 0), title


def erase(poem: Poem, selection: Sequence[Place], backwards: bool) -> tuple[Poem, Place]:
    """Backspace on an empty cell takes the character before it, as it would in running text."""
    if backwards and len(selection) == 1 and poem.at(selection[0]) == BLANK:
        selection = [poem.places[max(0, poem.places.index(selection[0]) - 1)]]
    return poem.with_cells(dict.fromkeys(selection, BLANK)), selection[0]


def text_of(poem: Poem, selection: Sequence[Place]) -> str:
    rows = sorted({row for row, _ in selection})
    return "\n".join("".join(poem.at(place) for place in selection if place[0] == row) for row in rows)
