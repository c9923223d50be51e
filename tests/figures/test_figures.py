import csv
import io
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from msgspec.structs import replace
from PIL import Image, ImageFilter
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from workbench.composing.values import Poem
from workbench.corpus.classics import classics
from workbench.figures.brush import Brush
from workbench.figures.frames import caption, frames_of, scene_at
from workbench.figures.geometry import Geometry
from workbench.figures.heatmap import draw, render
from workbench.figures.palette import DARK, LIGHT
from workbench.figures.panels import LABEL, TITLE, chart_csv, fitted, line_panels, poem_panel
from workbench.figures.poem_painter import Emphasis, paint_scene
from workbench.figures.scene import Link, Overlays, poem_scene
from workbench.figures.screen import BandPictures
from workbench.figures.typeface import family
from workbench.language import say, use_language
from workbench.prosody.cleaning import is_han

TOWER = Poem(("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"))


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_plotted_numbers_and_labels_are_the_engines(composed, palette):
    working = composed.working(2)
    figure = draw(fitted(line_panels(working), "", 420), palette)
    meshes = [mesh.get_array() for mesh in figure.artists if mesh.get_array() is not None]
    # Each panel is followed by its colour scale.
    for mesh, matrix in zip(meshes[::2], working.attention.values(), strict=True):
        np.testing.assert_array_equal(mesh.T, matrix)
    labels = [text for text in figure.texts if is_han(text.get_text())]
    earlier = "".join(composed.lines[:2])
    assert "".join(text.get_text() for text in labels[:42]) == working.draft + earlier + working.text + earlier
    assert [text.get_color() for text in labels[7:14]] == [palette.of_tone(tone) for tone in "PPZZZPP"]


def test_the_screens_outlines_put_ink_where_the_files_text_does(composed):
    context = ("朝辞白帝彩云间", "千里江陵一日还")
    working = replace(composed.working(2), context=context, draft="两岸猿声啼不尽", text="两岸猿声啼不住")
    chart, pictures = fitted(line_panels(working), "$x$ 诗", 420), []
    for outlined in (False, True):
        canvas = FigureCanvasAgg(draw(chart, LIGHT, outlined=outlined))
        canvas.draw()
        grey = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("L")
        pictures.append(np.asarray(grey.filter(ImageFilter.GaussianBlur(3)), float))
    assert np.abs(pictures[0] - pictures[1]).max() < 20  # of 255


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_caption_fits_under_a_lone_panel(composed, language):
    use_language(language)
    words = say("window.chart_caption", method="AtoS", seed=999_999)
    figure = draw(fitted(line_panels(composed.working(1))[2:], words, 400), LIGHT)
    box = figure.texts[0].get_window_extent(FigureCanvasAgg(figure).get_renderer())
    assert (figure.texts[0].get_text(), box.x0 >= 0, box.x1 <= figure.bbox.x1) == (words, True, True)


def test_pointing_and_the_csv_give_the_same_numbers(composed):
    chart = fitted(poem_panel([working for _, working in composed.workings]), "", 420)
    written, seen, weight = chart.cell_at(chart.left_of(0) + 8.5 * chart.cell, TITLE + LABEL + 9.5 * chart.cell)
    assert (written.place, seen.place, weight) == ((2, 1), (1, 2), composed.working(2).polish_context[1][9])
    assert chart.cell_at(chart.left_of(0) + 1, TITLE + LABEL + 9.5 * chart.cell) is None  # line 2 cannot see itself
    rows = list(csv.reader(io.StringIO(chart_csv(chart).decode("utf-8-sig"))))[1:]
    assert [float(row[-1]) for row in rows] == [
        w for _, working in composed.workings for r in working.polish_context for w in r
    ]


@pytest.mark.parametrize(
    ("file_format", "signature"), [("png", b"\x89PNG"), ("svg", b"LXGWWenKai"), ("pdf", b"LXGWWenKai")]
)
@pytest.mark.filterwarnings("error:Glyph")
def test_every_format_carries_the_chinese(composed, file_format, signature):
    assert signature in render(fitted(line_panels(composed.working(1)), "$x$ 诗", 420), LIGHT, file_format, 1)


def test_links_join_the_cells_that_the_rules_bind():
    links = poem_scene(Poem(("人事有代谢", "往来成古今", "水落鱼梁浅", "天寒梦泽深")), Overlays(links=True)).links
    assert set(links) == {
        Link("dui", (0, 1), (1, 1), False),
        Link("nian", (1, 1), (2, 1), True),
        Link("dui", (2, 1), (3, 1), False),
        Link("rescue", (0, 3), (1, 2), False),
        Link("rescue", (1, 0), (1, 2), False),
    }


@pytest.mark.parametrize("size", [(636, 400), (310, 380), (1256, 500)])
@pytest.mark.parametrize("vertical", [False, True])
def test_a_lushi_with_every_row_stays_in_bounds_and_no_two_cells_overlap(size, vertical):
    poem = Poem(next(verse.lines for verse in classics() if verse.title == "登高"))
    scene, bounds = poem_scene(poem, Overlays(True, True, True, True, "xinyun")), QRectF(0, 0, *size)
    geometry = Geometry(scene, bounds, 56, vertical=vertical)
    squares = [geometry.square(place) for place in poem.places]
    assert all(bounds.contains(square) for square in squares)
    assert not any(first.intersects(second) for first, second in combinations(squares, 2))
    assert [geometry.cell_at(square.center())[0] for square in squares] == poem.places


def test_a_lushi_is_legible_on_a_small_screen():
    poem = Poem(next(verse.lines for verse in classics() if verse.title == "登高"))
    assert Geometry(poem_scene(poem, Overlays()), QRectF(0, 0, 636, 340), 56).unit > 30


def test_comparing_books_picks_out_the_characters_that_differ():
    bands = poem_scene(TOWER, Overlays(compared_book="xinyun")).bands
    assert [g.text for band in bands for g, other in zip(band.glyphs, band.compared, strict=True) if other.changed] == [
        "白"
    ]


def test_a_hidden_cell_gives_nothing_away():
    scene = poem_scene(TOWER, Overlays(template=True, links=True)).without_tones({(0, 1)})
    glyphs = scene.bands[0].glyphs
    assert (glyphs[0].mark, glyphs[1].mark, glyphs[1].tone, scene.bands[0].template[:2]) == (
        "entering",
        "none",
        "?",
        "中 ",
    )
    assert len(scene.links) == 2


def test_frames_go_from_the_request_to_the_poem(composed):
    scene, frames = poem_scene(composed, Overlays()), frames_of(composed, range(4))
    shown = [["".join(g.text for g in band.glyphs) for band in scene_at(scene, composed, f).bands] for f in frames]
    assert (shown[0], shown[-1]) == ([composed.lines[0], *["_______"] * 3], list(composed.lines))
    assert [frame.phase for frame in frames[:15]] == ["allowed"] + ["draft"] * 7 + ["polish"] * 7
    assert "十五删" in caption(composed, frames[0])
    assert all(caption(composed, frame) for frame in frames)


def test_a_tall_chart_shrinks_to_fit_only_while_it_stays_legible(composed):
    panels = line_panels(composed.working(3))
    roomy, snug, cramped = (fitted(panels, "", 500, height) for height in (1000, 400, 300))
    assert snug.size[1] <= 400 < roomy.size[1]
    assert cramped == roomy


def painted(ratio, poem, overlays, side, emphasis, pictures):
    family()
    image, scene = QImage(900, 900, QImage.Format.Format_RGB32), poem_scene(poem, overlays)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_scene(Brush(painter, LIGHT), scene, Geometry(scene, QRectF(0, 0, side, side), 56), emphasis, pictures)
    return np.array(image.constBits(), int)


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
def test_a_copied_blank_square_lies_within_a_pixel_of_a_stroked_one(ratio):
    blank = Poem(("_____",) * 4)
    copied, stroked = (
        255 - painted(ratio, blank, Overlays(), 440, None, pictures).reshape(900, 900, 4)[..., 0]
        for pictures in (BandPictures().paint, None)
    )
    assert copied.sum() == pytest.approx(stroked.sum(), rel=0.03)
    for axis in (0, 1):
        edges = [np.flatnonzero(ink.sum(axis))[[0, -1]] for ink in (copied, stroked)]
        assert np.abs(edges[0] - edges[1]).max() <= 1


@pytest.mark.parametrize("ratio", [1, 1.5, 2])
def test_kept_pictures_of_lines_look_as_fresh_strokes_do(composed, ratio):
    pictures, edited = BandPictures().paint, composed.with_cells({(1, 1): "风"})
    everything = Overlays(pinyin=True, template=True, links=True, compared_book="xinyun")
    for moment in (
        (composed, Overlays(), 440, None),
        (edited, Overlays(), 440, None),
        (edited, Overlays(), 440, Emphasis(lit=[(2, 2)])),
        (edited, everything, 440, None),
        (edited, everything, 200, None),
        (TOWER, everything, 200, None),
    ):
        assert np.abs(painted(ratio, *moment, pictures) - painted(ratio, *moment, None)).max() < 16  # of 255
