"""What the window asks of its helper processes. Heavy modules are imported there, never in the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.corpus.classics import classics
from workbench.corpus.scripts import plain_text
from workbench.figures.palette import Palette
from workbench.figures.panels import Chart
from workbench.files import write_file
from workbench.prosody.books import Reading

if TYPE_CHECKING:
    from workbench.corpus.concordance import Concordance


def write_made(file: Path, maker: Callable[[], bytes]) -> None:
    write_file(file, maker())


def render_chart(chart: Chart, palette: Palette, file_format: str, scale: float) -> bytes:
    from workbench.figures.heatmap import render

    return render(chart, palette, file_format, scale)


def warm_up_charts() -> None:
    from workbench.figures.heatmap import warm_up

    warm_up()


def _concordance() -> Concordance:
    from workbench.corpus.concordance import concordance

    return concordance()


def warm_up_concordance() -> None:
    _concordance()


Counts = list[tuple[str, int]]


def word_use(word: str) -> tuple[str, int, list[tuple[str, ...]], Counts]:
    """As plain tuples, so that reading the reply does not import numpy."""
    _, uses, precedents, counterparts = _concordance().word(word)
    return word, uses, [tuple(precedent) for precedent in precedents], counterparts


def rhyme_use(book: str, rhyme: Reading) -> tuple[Counts, Counts]:
    characters, words = _concordance().rhyme(book, rhyme)
    return characters, words


def sources_of(lines: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """The author and title of each line that the corpus holds."""
    from workbench.corpus.originality import is_copied

    famous = {line: (verse.author, verse.title) for verse in classics() for line in verse.lines}
    sources = {}
    for line in lines:
        if plain_text(line) in famous:
            sources[line] = famous[plain_text(line)]
        elif is_copied(line) and (precedent := _concordance().whose(line)):
            sources[line] = precedent.author, precedent.title
    return sources
