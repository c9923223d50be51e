"""Where each part of a scene goes, set in rows or, in the classical way, in columns from the right."""

from PySide6.QtCore import QPointF, QRectF

from workbench.figures.scene import Scene
from workbench.prosody.checker import Place

# In units of the main characters' size.
PITCH, GUTTER = 1.46, 0.8
ROW_SIZES = {"draft": 0.68, "pinyin": 0.36, "main": 1.2, "mark": 0.34, "template": 0.44, "compared": 0.38}


class Geometry:
    def __init__(self, scene: Scene, bounds: QRectF, largest: float, *, vertical: bool = False) -> None:
        self.vertical, self._scene = vertical, scene
        self._starts: dict[str, float] = {}
        self._band = 0.0
        for name, size in ROW_SIZES.items():
            if name == "main" or name in scene.rows:
                self._starts[name] = self._band
                self._band += size
        self._gap = 0.68 if scene.links else 0.42 if vertical else 0.24
        self._band += self._gap
        self._length = max((len(band.glyphs) for band in scene.bands), default=1) * PITCH + 2 * GUTTER
        room = (bounds.height(), bounds.width()) if vertical else (bounds.width(), bounds.height())
        count = max(1, len(scene.bands))

        def unit(blocks: int) -> float:
            return min(room[0] / (self._length * blocks), room[1] / (self._band * count / blocks), largest)

        # On a wide screen a 律诗 is larger as two quatrains side by side.
        blocks = 2 if count == 8 and not vertical and unit(2) > 1.25 * unit(1) else 1
        self.unit, self._per_block = max(unit(blocks), 1.0), count // blocks
        self.size = (self._length * blocks * self.unit, self._band * self._per_block * self.unit)
        if vertical:
            self.size = self.size[::-1]
        self.frame = QRectF(0, 0, *self.size)
        self.frame.moveCenter(bounds.center())

    def rect(self, place: Place, row_name: str = "main") -> QRectF:
        """Column -1 is the gutter before the line."""
        block, line = divmod(place[0], self._per_block)
        along = block * self._length + GUTTER + place[1] * PITCH
        start, length = (along + PITCH - GUTTER, GUTTER) if place[1] < 0 else (along, PITCH)
        across, size = line * self._band + self._starts[row_name] + 0.1, ROW_SIZES[row_name]
        unit, frame = self.unit, self.frame
        if self.vertical:
            return QRectF(
                frame.right() - (across + size) * unit, frame.top() + start * unit, size * unit, length * unit
            )
        return QRectF(frame.left() + start * unit, frame.top() + across * unit, length * unit, size * unit)

    def square(self, place: Place, row_name: str = "main") -> QRectF:
        """The box that a character fills."""
        side = ROW_SIZES[row_name] * self.unit * (1 if row_name == "main" else 0.94)
        square = QRectF(0, 0, side, side)
        square.moveCenter(self.rect(place, row_name).center())
        return square

    def gap_after(self, place: Place) -> QPointF:
        """The middle of the space between this cell's line and the next."""
        last = list(self._starts)[-1]
        distance = (ROW_SIZES[last] + self._gap) / 2 * self.unit
        return self.rect(place, last).center() + (QPointF(-distance, 0) if self.vertical else QPointF(0, distance))

    def cell_at(self, point: QPointF) -> tuple[Place, str] | None:
        """The cell under a point, and `draft` or `main`."""
        for row, band in enumerate(self._scene.bands):
            for column in range(len(band.glyphs)):
                for name in self._starts:
                    if self.rect((row, column), name).contains(point):
                        return (row, column), "draft" if name == "draft" and band.draft else "main"
        return None
