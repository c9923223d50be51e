"""Paints what binds two cells: 对 and 粘 as ties, and a 拗 and its 救 as rings with a thread between them."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from workbench.figures.brush import Brush
from workbench.figures.geometry import Geometry
from workbench.figures.scene import Link

_LABELS = {"dui": "对", "nian": "粘", "rescue": "救"}


def paint_links(brush: Brush, geometry: Geometry, links: Iterable[Link]) -> None:
    """Every stroke first, so that none runs over a label."""
    labels = []
    for link in links:
        usual = brush.palette.lawful if link.kind == "rescue" else brush.palette.quiet
        colour = brush.palette.fault if link.broken else usual
        brush.pen(colour, max(1.1, geometry.unit / 36), dashed=link.broken)
        stroke = _rescue if link.kind == "rescue" else _tie
        name = "失" * link.broken + _LABELS[link.kind]
        labels += [(point, text or name, colour, link.broken) for point, text in stroke(brush, geometry, link)]
    size = max(geometry.unit * 0.29, 11)
    for point, text, colour, broken in labels:
        badge = QRectF(0, 0, size * (len(text) + 0.4), size * 1.4)
        badge.moveCenter(point)
        brush.fill(badge, colour if broken else brush.palette.paper, size * 0.7)
        brush.outline(badge, colour, 1, size * 0.7)
        brush.text(badge, text, size, brush.palette.paper if broken else colour)


def _tie(brush: Brush, geometry: Geometry, link: Link) -> list[tuple[QPointF, str]]:
    """A bow from the side of one character to the side of the other, clear of the rows between them."""
    offset = geometry.offset
    start = geometry.square(link.start).center() + offset(-0.54, 0.2)
    end = geometry.square(link.end).center() + offset(-0.54, -0.2)
    for anchor in (start, end):
        brush.painter.drawEllipse(anchor, geometry.unit / 40, geometry.unit / 40)
    if geometry.block_of(link.start) == geometry.block_of(link.end):
        return [(_bow(brush, start, end, offset(-0.2, 0)), "")]
    # Lines 4 and 5 stand in different blocks, so each gets its half of the tie.
    halves = ((start + offset(-0.2, 0.7), start), (end + offset(-0.2, -0.42), end))
    for label, anchor in halves:
        _bow(brush, anchor, label, offset(-0.05, 0))
    return [(label, "") for label, _ in halves]


def _rescue(brush: Brush, geometry: Geometry, link: Link) -> list[tuple[QPointF, str]]:
    offset, radius = geometry.offset, geometry.unit * 0.62
    first, second = (geometry.square(place).center() for place in (link.start, link.end))
    for centre in (second,) if link.broken else (first, second):  # a fault has a box already
        brush.painter.drawEllipse(centre, radius, radius)
    if link.start[0] == link.end[0]:
        corner, bulge = offset(-0.56, -0.5), offset(0, -0.42 - geometry.pinyin_height)
    elif link.start[1] == link.end[1]:
        corner, bulge = offset(0.56, 0.5), offset(0.16, 0)
    else:
        corner, bulge = offset(-0.56, 0.5), QPointF()
    start, end = first + corner, second + offset(0.56, -0.5)
    _bow(brush, start, end, bulge)
    return [(start, "拗"), (end, "")]


def _bow(brush: Brush, start: QPointF, end: QPointF, bulge: QPointF) -> QPointF:
    """Gives the curve's middle, which lies `bulge` away from the straight line's."""
    path = QPainterPath(start)
    path.cubicTo(start + bulge * 4 / 3, end + bulge * 4 / 3, end)
    brush.painter.drawPath(path)
    return (start + end) / 2 + bulge
