"""The few strokes that poems and sheets are painted with, tone marks among them."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from workbench.figures.palette import Palette
from workbench.figures.scene import Glyph
from workbench.figures.typeface import kai
from workbench.language import say
from workbench.prosody.metre import LEVEL, OBLIQUE

LEGEND = {
    "level": Glyph("", LEVEL, "level"),
    "oblique": Glyph("", OBLIQUE, "oblique"),
    "entering": Glyph("", OBLIQUE, "entering"),
    "rhyme": Glyph("", LEVEL, "level", rhymes=True),
    "undecided": Glyph("", LEVEL, "undecided"),
}
_CENTRED = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip)
_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()


def tint(colour: str, opacity: float) -> str:
    return f"#{round(255 * max(0.0, min(1.0, opacity))):02x}{colour[1:]}"


# A poem is some thousand strokes, and making their pens afresh would take longer than drawing them.
@lru_cache(maxsize=256)
def _pen(colour: str, width: float = 1, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap)


@lru_cache(maxsize=256)
def _solid(colour: str) -> QBrush:
    return QBrush(QColor(colour))


class Brush:
    def __init__(self, painter: QPainter, palette: Palette) -> None:
        self.painter, self.palette = painter, palette
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

    def pen(self, colour: str, width: float, dashed: bool = False) -> None:
        self.painter.setPen(_pen(colour, width, dashed))
        self.painter.setBrush(_NO_BRUSH)

    def text(self, rect: QRectF, text: str, size: float, colour: str) -> None:
        self.painter.setFont(kai(size))
        self.painter.setPen(_pen(colour))
        self.painter.drawText(rect, _CENTRED, text)

    def fill(self, rect: QRectF, colour: str, radius: float) -> None:
        self.painter.setPen(_NO_PEN)
        self.painter.setBrush(_solid(colour))
        self.painter.drawRoundedRect(rect, radius, radius)

    def outline(self, rect: QRectF, colour: str, width: float, radius: float, dashed: bool = False) -> None:
        self.pen(colour, width, dashed)
        self.painter.drawRoundedRect(rect, radius, radius)

    def mark(self, centre: QPointF, radius: float, glyph: Glyph) -> None:
        """○ 平, ● 仄, ▲ 入声, ◐ undecided; a ring around any of them for a rhyme."""
        painter, colour = self.painter, self.palette.of_tone(glyph.tone)
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        if glyph.mark == "unknown":
            self.text(box, "?", 3 * radius, self.palette.quiet)
        if glyph.mark in ("unknown", "none"):
            return
        self.pen(colour, max(1.0, radius / 4))
        if glyph.rhymes:
            painter.drawEllipse(centre, radius * 1.4, radius * 1.4)
            radius *= 0.68
        if glyph.mark in ("oblique", "entering"):
            painter.setBrush(_solid(colour))
        if glyph.mark == "entering":
            corners = ((0, -1.05), (1.05, 0.85), (-1.05, 0.85))
            painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in corners]))
        else:
            painter.drawEllipse(centre, radius, radius)
        if glyph.mark == "undecided":
            # The filled half is on the left if 平 was taken, on the right if 仄.
            painter.setBrush(_solid(colour))
            painter.drawPie(box, 16 * (90 if glyph.tone == LEVEL else 270), 16 * 180)

    def blank(self, centre: QPointF, unit: float) -> None:
        """A copybook square."""
        across, down = QPointF(unit * 0.54, 0), QPointF(0, unit * 0.54)
        self.outline(QRectF(centre - across - down, centre + across + down), self.palette.rule, 1.2, unit * 0.06)
        self.pen(tint(self.palette.rule, 0.8), 1, dashed=True)
        for half in (across, down):
            self.painter.drawLine(centre - half, centre + half)

    def legend(self, rect: QRectF, size: float) -> None:
        labels = {name: say(f"terms.mark_{name}") for name in LEGEND}
        self.painter.setFont(kai(size))
        widths = [self.painter.fontMetrics().horizontalAdvance(labels[name]) for name in LEGEND]
        needed = sum(widths) + 2.4 * size * len(widths) - size
        if needed > rect.width() and size > 9:
            return self.legend(rect, size - 1)
        x = rect.center().x() - needed / 2
        for (name, glyph), width in zip(LEGEND.items(), widths, strict=True):
            self.mark(QPointF(x + size / 2, rect.center().y()), size * 0.3, glyph)
            self.text(QRectF(x + 1.3 * size, rect.top(), width, rect.height()), labels[name], size, self.palette.quiet)
            x += width + 2.4 * size
        return None
