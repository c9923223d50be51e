"""Paints a scene. The window, the presentation, pictures and printed sheets all use it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF

from workbench.figures.brush import Brush, tint
from workbench.figures.geometry import Geometry
from workbench.figures.link_painter import paint_links
from workbench.figures.scene import Band, Glyph, Scene, Spot
from workbench.prosody.checker import Place
from workbench.prosody.explaining import TONE_NAMES
from workbench.prosody.metre import BLANK

_GUTTER_LABELS = {"draft": "稿", "template": "谱", "compared": "比"}


@dataclass(frozen=True)
class Emphasis:
    """What the moment adds to a scene."""

    cursor: Place | None = None
    selection: Collection[Place] = ()
    lit: Collection[Place] = ()
    heat: Mapping[Spot, float] = field(default_factory=dict)


def paint_scene(
    brush: Brush,
    scene: Scene,
    geometry: Geometry,
    emphasis: Emphasis | None = None,
    band_painter: Callable[[Brush, Scene, Geometry, int, Band], None] | None = None,
) -> None:
    emphasis, unit, palette = emphasis or Emphasis(), geometry.unit, brush.palette
    if geometry.blocks > 1:
        frame, x = geometry.frame, geometry.frame.center().x() - unit * 0.08
        brush.pen(palette.rule, 1)
        brush.painter.drawLine(QPointF(x, frame.top() + unit / 4), QPointF(x, frame.bottom() - unit / 4))
    _paint_locks(brush, scene, geometry)
    for place in emphasis.selection:
        brush.fill(geometry.rect(place), tint(palette.level, 0.15), 0)
    for place in emphasis.lit:
        brush.fill(geometry.square(place), tint(palette.wash, 0.6), unit * 0.12)
    _paint_heat(brush, geometry, emphasis.heat)
    if not emphasis.heat and not emphasis.lit:  # or the wash would be taken for light
        _paint_changes(brush, scene, geometry)
    for row, band in enumerate(scene.bands):
        (band_painter or paint_band)(brush, scene, geometry, row, band)
    paint_links(brush, geometry, scene.links)
    if emphasis.cursor is not None:
        margin = unit * 0.04
        box = geometry.square(emphasis.cursor).adjusted(-margin, -margin, margin, margin)
        brush.outline(box, palette.ink, 1.4, unit * 0.14)


def paint_band(brush: Brush, scene: Scene, geometry: Geometry, row: int, band: Band) -> None:
    unit, palette = geometry.unit, brush.palette
    mark_radius, gutter_size = max(unit * 0.105, 2.8), max(unit * 0.26, 11)
    if scene.rows and len(scene.bands) > 1:
        brush.text(geometry.rect((row, -1)), str(row + 1), gutter_size, palette.quiet)
    for name, label in _GUTTER_LABELS.items():
        if getattr(band, name):
            brush.text(geometry.rect((row, -1), name), label, gutter_size, palette.quiet)
    for column, glyph in enumerate(band.glyphs):
        place = (row, column)
        _paint_character(brush, geometry.square(place), glyph, unit)
        if "mark" in scene.rows:
            brush.mark(geometry.rect(place, "mark").center(), mark_radius, glyph)
        if "pinyin" in scene.rows:
            brush.text(geometry.rect(place, "pinyin"), glyph.pinyin, max(unit * 0.3, 10), palette.quiet)
    for column, glyph in enumerate(band.draft):
        box = geometry.square((row, column), "draft")
        # Once the polisher has kept a character, its draft is only an echo and steps back.
        brush.painter.setOpacity(0.5 if band.glyphs[column].text == glyph.text and not glyph.faulty else 0.95)
        brush.text(box, glyph.text, unit * 0.48, palette.of_tone(glyph.tone))
        if glyph.text:
            brush.mark(box.center() + geometry.offset(0.36, -0.12), unit * 0.046, glyph._replace(rhymes=False))
        brush.painter.setOpacity(1)
        if glyph.faulty:
            brush.outline(box, palette.fault, 1, unit * 0.08)
        if glyph.changed:
            brush.pen(tint(palette.ink, 0.55), max(1.0, unit / 45))
            inset = QPointF(unit * 0.08, -unit * 0.1)
            brush.painter.drawLine(box.bottomLeft() + inset, box.topRight() - inset)
    for column, name in enumerate(band.template):
        departs = name in "平仄" and TONE_NAMES[band.glyphs[column].tone] == {"平": "仄", "仄": "平"}[name]
        box = geometry.square((row, column), "template")
        brush.text(box, name, max(unit * 0.35, 11), palette.ink if departs else palette.quiet)
        if departs:
            brush.outline(box, palette.ink, 1, unit * 0.05)
    for column, glyph in enumerate(band.compared):
        box = geometry.square((row, column), "compared")
        if glyph.changed:
            brush.fill(box.adjusted(-unit * 0.3, 0, unit * 0.3, 0), tint(palette.wash, 0.75), unit * 0.17)
        brush.mark(box.center(), mark_radius, glyph)


def _paint_character(brush: Brush, box: QRectF, glyph: Glyph, unit: float) -> None:
    palette = brush.palette
    if glyph.text == BLANK:
        brush.blank(box.center(), unit)
    else:
        brush.text(box, glyph.text, unit, palette.of_tone(glyph.tone))
    if glyph.faulty:
        brush.outline(box, palette.fault, max(1.6, unit / 22), unit * 0.1)


def _paint_changes(brush: Brush, scene: Scene, geometry: Geometry) -> None:
    for row, band in enumerate(scene.bands):
        for column, glyph in enumerate(band.glyphs):
            if glyph.changed and glyph.text != BLANK:
                brush.fill(geometry.square((row, column)), tint(brush.palette.wash, 0.3), geometry.unit * 0.6)


def _paint_locks(brush: Brush, scene: Scene, geometry: Geometry) -> None:
    unit, colour = geometry.unit, brush.palette.quiet
    for _, run in groupby(enumerate(sorted(scene.locks)), key=lambda item: (item[1][0], item[1][1] - item[0])):
        places = [place for _, place in run]
        strip = geometry.square(places[0]).united(geometry.square(places[-1]))
        brush.fill(strip.adjusted(-unit * 0.08, 0, unit * 0.08, 0), tint(colour, 0.08), unit * 0.12)
        size = max(unit * 0.15, 6)
        body = QRectF(strip.right() - size * 0.3, strip.top() + size * 0.2, size, size * 0.75)
        brush.outline(body.adjusted(size * 0.22, -size * 0.5, -size * 0.22, -size * 0.2), colour, 1.1, size * 0.3)
        brush.fill(body, colour, 1)


def _paint_heat(brush: Brush, geometry: Geometry, heat: Mapping[Spot, float]) -> None:
    for name in ("main", "draft"):
        weights = {place: weight for (place, row_name), weight in heat.items() if row_name == name}
        for place, weight in weights.items():
            # Squared, or attention that is spread over many cells would light them all alike.
            strength = (weight / (max(weights.values()) or 1)) ** 2
            brush.fill(geometry.square(place, name), tint(brush.palette.wash, 0.9 * strength), geometry.unit * 0.1)
