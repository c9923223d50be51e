"""What a view keeps between paintings, since stroking a whole poem afresh would keep a typist waiting."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap, QTransform

from workbench.figures.brush import Brush
from workbench.figures.geometry import Geometry
from workbench.figures.palette import Palette
from workbench.figures.poem_painter import paint_band
from workbench.figures.scene import Band, Scene


class BandPictures:
    """Each line as one view last painted it. A keystroke changes only one."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[object, QPixmap]] = {}

    def paint(self, brush: Brush, scene: Scene, geometry: Geometry, row: int, band: Band) -> None:
        ratio, box = brush.painter.device().devicePixelRatioF(), geometry.around_line(row)
        # On whole pixels of the screen, or the picture would be blurred.
        pixels = QTransform.fromScale(ratio, ratio).mapRect(box).toAlignedRect()
        corner = QPointF(pixels.topLeft()) / ratio
        look = (band, box, geometry.unit, scene.rows, len(scene.bands), brush.palette, ratio)
        kept_look, picture = self._kept.get(row, (None, QPixmap()))
        if look != kept_look:
            picture = _clear_picture(pixels.size(), ratio)
            with QPainter(picture) as painter:
                painter.translate(-corner)
                paint_band(_StampingBrush(painter, brush.palette), scene, geometry, row, band)
            self._kept[row] = look, picture
        brush.painter.drawPixmap(corner, picture)


class _StampingBrush(Brush):
    """Dashes are slow to stroke, so every blank square is copied from one picture, to the nearest pixel."""

    def blank(self, centre: QPointF, unit: float) -> None:
        ratio = self.painter.device().devicePixelRatioF()
        picture = _blank_square(unit, ratio, self.palette)
        self.painter.drawPixmap(QPointF((centre * ratio).toPoint() - picture.rect().center()) / ratio, picture)


@lru_cache(maxsize=8)
def _blank_square(unit: float, ratio: float, palette: Palette) -> QPixmap:
    side = ceil((1.2 * unit + 4) * ratio)
    picture = _clear_picture(QSize(side, side), ratio)
    with QPainter(picture) as painter:
        Brush(painter, palette).blank(QPointF(picture.rect().center()) / ratio, unit)
    return picture


def _clear_picture(size: QSize, ratio: float) -> QPixmap:
    picture = QPixmap(size)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    return picture
