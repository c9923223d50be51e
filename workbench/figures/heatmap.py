"""Draws attention with matplotlib. The screen and every file format get the same figure."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from workbench.figures.palette import LIGHT, Palette
from workbench.figures.panels import FOOT, LABEL, TITLE, Chart, Label, Panel
from workbench.paths import FONT

DPI = 96


def draw(chart: Chart, palette: Palette) -> Figure:
    """One axes in pixel coordinates, with plain texts for labels: ticks would take several times as long."""
    width, height = chart.size
    figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI, facecolor=palette.panel)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    colours = LinearSegmentedColormap.from_list("heat", [palette.field, palette.heat])
    strongest = max(max(weights) for panel in chart.panels for weights in panel.weights)
    cell, top = chart.cell, TITLE + LABEL
    for index, panel in enumerate(chart.panels):
        left, span = chart.left_of(index), len(panel.written) * cell
        weights = np.full((len(panel.seen), len(panel.written)), np.nan)
        for column, seen in enumerate(panel.weights):
            weights[: len(seen), column] = seen
        xs, ys = left + cell * np.arange(weights.shape[1] + 1), top + cell * np.arange(weights.shape[0] + 1)
        axes.pcolormesh(xs, ys, weights, cmap=colours, vmin=0, vmax=strongest)
        line_starts = [
            [edge for edge, label in zip(edges[1:-1], labels[1:], strict=True) if label.place[1] == 0]
            for edges, labels in ((xs, panel.written), (ys, panel.seen))
        ]
        axes.vlines(line_starts[0], top, ys[-1], colors=palette.panel, linewidth=1.5)
        axes.hlines(line_starts[1], left, xs[-1], colors=palette.panel, linewidth=1.5)
        title = panel.title.replace(" →", "\n→") if span < 200 else panel.title
        _text(axes, left + span / 2, TITLE / 2, title, 13, palette.ink)
        size = min(cell - 1, 17)
        for x, label in zip(xs, panel.written, strict=False):
            _text(axes, x + cell / 2, top - LABEL / 2, label.character, size, palette.of_tone(label.tone))
        for y, label in zip(ys, panel.seen, strict=False):
            _text(axes, left - LABEL / 2, y + cell / 2, label.character, size, palette.of_tone(label.tone))
    scale, foot = np.linspace(0, 1, 33), height - FOOT
    axes.pcolormesh(width / 2 - 50 + 100 * scale, [foot + 9, foot + 16], scale[None, 1:], cmap=colours, vmin=0, vmax=1)
    _text(axes, width / 2 - 60, foot + 13, "0", 11, palette.quiet)
    _text(axes, width / 2 + 68, foot + 13, f"{strongest:.2f}", 11, palette.quiet)
    _text(axes, width / 2, foot + 30, chart.caption, 12, palette.quiet)
    return figure


def render(chart: Chart, palette: Palette, file_format: str, scale: float) -> bytes:
    """`png`, `svg` or `pdf`; the vector formats carry the glyphs with them."""
    content = io.BytesIO()
    quick = {"pil_kwargs": {"compress_level": 1}} if file_format == "png" else {}
    draw(chart, palette).savefig(content, format=file_format, dpi=DPI * scale, **quick)
    return content.getvalue()


def _text(axes: Axes, x: float, y: float, text: str, pixels: float, colour: str) -> None:
    font = FontProperties(fname=FONT, size=pixels * 72 / DPI)
    axes.text(x, y, text, font=font, color=colour, ha="center", va="center", parse_math=False)


def warm_up() -> None:
    """Loads the font and the renderer before the first real figure is wanted."""
    label = (Label("诗", "P", (0, 0), "main"),)
    render(Chart((Panel("", label, label, ((1.0,),)),), "", 16), LIGHT, "png", 1)
