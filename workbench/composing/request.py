"""Turns a first line, an acrostic, borrowed rhyme words and the like into one grid of given and blank cells."""

import regex

from workbench.composing.values import Poem, Settings
from workbench.errors import RefusalError
from workbench.language import say
from workbench.prosody.books import Reading, find_rhyme
from workbench.prosody.checker import Place, check
from workbench.prosody.cleaning import is_han, words_of
from workbench.prosody.metre import BLANK, LENGTHS
from workbench.prosody.schemes import SCHEMES
from workbench.prosody.text import read_verse

MAX_KEYWORDS = 6


def build_request(
    text: str | None,
    settings: Settings,
    *,
    length: int | None = None,
    width: int | None = None,
    acrostic: str = "",
    rhyme_words: str = "",
) -> Poem:
    """`text` None starts from nothing. What the poet gave is locked. A form left open follows the rest."""
    lines = read_verse(text, blanks=True).lines if text is not None else ()
    heads = _characters(acrostic, "bad_acrostic", 8)
    ends, model_width = _rhyme_words(rhyme_words, settings.book)
    needed = max(len(lines), len(heads), *(row + 1 for row in ends))
    length = length or (4 if needed <= 4 else 8)
    if needed > length:
        raise RefusalError("too_many_lines", count=needed, length=length)
    if lines and width and width != len(lines[0]):
        raise RefusalError("other_width", count=len(lines[0]), width=width)
    poem = Poem(lines or (BLANK * (width or model_width or 7),), settings).resized(length)
    wanted: dict[Place, str] = {(row, 0): head for row, head in enumerate(heads)}
    wanted |= {(row, poem.width - 1): end for row, end in ends.items()}
    for (row, column), character in wanted.items():
        if (given := poem.at((row, column))) not in (BLANK, character):
            raise RefusalError("cell_taken", line=row + 1, column=column + 1, given=given, wanted=character)
    poem = poem.with_cells(wanted)
    wished_rhyme(settings)
    return poem.with_locks(poem.places)


def read_keywords(text: str) -> tuple[str, ...]:
    words = dict.fromkeys(_characters(word, "bad_keyword", 4) for word in words_of(text))
    if len(keywords := tuple(words)) > MAX_KEYWORDS:
        raise RefusalError("too_many_keywords", limit=MAX_KEYWORDS)
    return keywords


def wished_rhyme(settings: Settings) -> Reading | None:
    name = regex.sub("^[上下]平[声聲]?|^[平上去入][声聲]|(?<=.)[韵韻部]$", "", "".join(words_of(settings.rhyme)))
    rhyme = find_rhyme(settings.book, name) if name else None
    if name and not rhyme:
        raise RefusalError("unknown_rhyme", rhyme=settings.rhyme, book=say(f"terms.{settings.book}"))
    return rhyme


def wished_opening(poem: Poem) -> str | None:
    """The type of line 1 in the wished-for scheme."""
    for scheme in SCHEMES.values():
        if scheme.width == poem.width and scheme.opening_name == poem.settings.opening:
            return scheme.opening
    return None


def _characters(text: str, refusal: str, most: int) -> str:
    bare = "".join(words_of(text))
    if len(bare) > most or not is_han(bare):
        raise RefusalError(refusal, text=text[:40])
    return bare


def _rhyme_words(text: str, book: str) -> tuple[dict[int, str], int | None]:
    """次韵: each rhyming line's last character, from a whole poem or from the words alone; and the poem's width."""
    words = _characters(text, "bad_rhyme_words", 5) if sum(map(is_han, text)) <= 5 else None
    if words is None:
        lines = read_verse(text).lines
        if len(lines) not in LENGTHS:
            raise RefusalError("bad_rhyme_words", text=text[:40])
        rhyming = check(lines, book).rhyming
        return {row: line[-1] for row, line in enumerate(lines) if row % 2 or rhyming[row]}, len(lines[0])
    if len(words) == 1:
        raise RefusalError("bad_rhyme_words", text=text)
    rows = ((0,) if len(words) % 2 else ()) + (1, 3, 5, 7)
    return dict(zip(rows, words, strict=False)), None
