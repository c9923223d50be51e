"""Draws attention with matplotlib. The screen and every file format get the same figure."""

import io
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, QuadMesh
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import NDArray

from workbench.figures.palette import LIGHT, Palette
from workbench.figures.panels import FOOT, LABEL, TITLE, Chart, Label, Panel
from workbench.paths import FONT

DPI = 96
_BASELINE = 0.36  # below the middle of a character, as a share of its size


class _Text(NamedTuple):
    x: float  # of its middle, in pixels from the top left
    y: float
    text: str
    size: float
    colour: str


def draw(chart: Chart, palette: Palette, *, outlined: bool = False) -> Figure:
    """Straight on the figure, in pixels: axes and ticks would take several times as long.

    So would laying out each label as text, which `outlined` spares where the text need not stay selectable.
    """
    width, height = chart.size
    figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI, facecolor=palette.panel)
    pixels = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure
    colours = LinearSegmentedColormap.from_list("heat", [palette.field, palette.heat])
    texts = [_Text(width / 2, height - FOOT / 4, chart.caption, 12, palette.quiet)]

    def mesh(xs: NDArray[Any], ys: NDArray[Any], values: NDArray[Any]) -> None:
        # Each has its own scale: weights shared among 21 characters would look blank beside those shared among 7.
        corners, scale = np.stack(np.meshgrid(xs, ys), -1), Normalize(0, np.nanmax(values))
        figure.add_artist(
            QuadMesh(corners, array=values, cmap=colours, norm=scale, antialiased=False, lw=0, transform=pixels)
        )

    for index, panel in enumerate(chart.panels):
        weights = np.full((len(panel.seen), len(panel.written)), np.nan)
        for column, seen in enumerate(panel.weights):
            weights[: len(seen), column] = seen
        xs = chart.left_of(index) + chart.cell * np.arange(len(panel.written) + 1.0)
        ys = TITLE + LABEL + chart.cell * np.arange(len(panel.seen) + 1.0)
        mesh(xs, ys, weights)
        figure.add_artist(LineCollection(_line_ends(panel, xs, ys), colors=palette.panel, lw=1.5, transform=pixels))
        foot = ys[-1] + 12
        mesh(np.linspace(xs[0] + 12, xs[-1] - 30, 25), np.array([foot - 3, foot + 3]), np.arange(24)[None])
        texts.append(_Text(xs[0] + 4, foot, "0", 11, palette.quiet))
        texts.append(_Text(xs[-1] - 13, foot, f"{np.nanmax(weights):.2f}", 11, palette.quiet))
        texts += _labels(panel, xs, ys, palette)
    (_outline if outlined else _typeset)(figure, [text for text in texts if text.text], pixels)
    return figure


def render(chart: Chart, palette: Palette, file_format: str, scale: float) -> bytes:
    """`png`, `svg` or `pdf`; the vector formats carry the glyphs with them."""
    content, is_picture = io.BytesIO(), file_format == "png"
    quick: dict[str, Any] = {"pil_kwargs": {"compress_level": 1}} if is_picture else {}
    draw(chart, palette, outlined=is_picture).savefig(content, format=file_format, dpi=DPI * scale, **quick)
    return content.getvalue()


def _line_ends(panel: Panel, xs: NDArray[Any], ys: NDArray[Any]) -> list[list[tuple[float, float]]]:
    """Rules between the poem's lines."""
    down = [[(x, ys[0]), (x, ys[-1])] for x, label in zip(xs, panel.written, strict=False) if not label.place[1]]
    across = [[(xs[0], y), (xs[-1], y)] for y, label in zip(ys, panel.seen, strict=False) if not label.place[1]]
    return down[1:] + across[1:]


def _labels(panel: Panel, xs: NDArray[Any], ys: NDArray[Any], palette: Palette) -> list[_Text]:
    cell = xs[1] - xs[0]
    title = (panel.title.replace(" →", "\n→") if xs[-1] - xs[0] < 200 else panel.title).splitlines()
    texts = [
        _Text((xs[0] + xs[-1]) / 2, TITLE / 2 + 15 * (number - (len(title) - 1) / 2), row, 13, palette.ink)
        for number, row in enumerate(title)
    ]
    places = [(x + cell / 2, ys[0] - LABEL / 2) for x in xs[:-1]] + [(xs[0] - LABEL / 2, y + cell / 2) for y in ys[:-1]]
    return texts + [
        _Text(x, y, label.character, min(cell - 1, 17), palette.of_tone(label.tone))
        for (x, y), label in zip(places, panel.written + panel.seen, strict=True)
    ]


def _typeset(figure: Figure, texts: list[_Text], pixels: Transform) -> None:
    for x, y, text, size, colour in texts:
        font = FontProperties(fname=FONT, size=size * 72 / DPI)
        figure.text(x, y + size * _BASELINE, text, font=font, c=colour, ha="center", transform=pixels, parse_math=False)


def _outline(figure: Figure, texts: list[_Text], pixels: Transform) -> None:
    shapes = [_shape(text).transformed(Affine2D().scale(size).translate(x, y)) for x, y, text, size, _ in texts]
    colours = [text.colour for text in texts]
    figure.add_artist(PathCollection(shapes, facecolors=colours, lw=0, transform=pixels))


@lru_cache(maxsize=256)  # a few charts' worth: every poem has a new caption, and its outline is large
def _shape(text: str) -> Path:
    """One pixel high, about its middle, and upside down as the figure's pixels are."""
    vertices, codes = text_to_path.get_text_path(FontProperties(fname=FONT), text, ismath=False)
    points = np.array(vertices) / text_to_path.FONT_SCALE * (1, -1)
    middle = 0.5 if len(text) == 1 and not text.isascii() else (points[:, 0].min() + points[:, 0].max()) / 2
    return Path(points + np.array([-middle, _BASELINE]), codes)


def warm_up() -> None:
    """Loads the font and the renderer before the first real figure is wanted."""
    label = (Label("诗", "P", (0, 0), "main"),)
    render(Chart((Panel("", label, label, ((1.0,),)),), "", 16), LIGHT, "png", 1)
