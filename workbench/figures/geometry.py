"""Where each part of a scene goes, set in rows or, in the classical way, in columns from the right."""

from PySide6.QtCore import QPointF, QRectF

from workbench.figures.scene import Scene, Spot
from workbench.prosody.checker import Place

# In units of the main characters' size.
WIDE, TIGHT, GUTTER = 1.46, 1.28, 0.7
ROW_SIZES = {"draft": 0.64, "pinyin": 0.36, "main": 1.2, "mark": 0.34, "template": 0.46, "compared": 0.38}
_AFTER = {1: GUTTER, 2: 0.45}  # the least margin after a line, by the number of blocks
_AIR = 0.22  # what the gap between lines may grow by, where there is room


class Geometry:
    def __init__(self, scene: Scene, bounds: QRectF, largest: float, *, vertical: bool = False) -> None:
        self.vertical, self._scene = vertical, scene
        self._starts: dict[str, float] = {}
        rows = 0.0
        for name, size in ROW_SIZES.items():
            if name == "main" or name in scene.rows:
                self._starts[name] = rows
                rows += size
        # Lines must stand further apart than their characters do, or the eye reads across them.
        gap = 0.5 if scene.links or not scene.rows else 0.3 if vertical else 0.2
        pitch = WIDE if scene.links or "pinyin" in scene.rows else TIGHT
        widest = WIDE if scene.rows and not vertical else pitch
        columns, count = max((len(band.glyphs) for band in scene.bands), default=1) or 1, len(scene.bands) or 1
        along, across = (bounds.height(), bounds.width()) if vertical else (bounds.width(), bounds.height())

        def unit(blocks: int) -> float:
            length = blocks * (GUTTER + columns * pitch + _AFTER[blocks])
            return min(along / length, across / ((rows + gap) * count / blocks), largest)

        # On a wide screen a 律诗 is larger as two quatrains side by side.
        self.blocks = blocks = 2 if count == 8 and not vertical and unit(2) > 1.2 * unit(1) else 1
        self.unit, self._per_block = max(unit(blocks), 1.0), count // blocks
        # The characters are sized for the tightest spacing, which then opens out into the room that is left.
        room = along / self.unit / blocks - GUTTER
        self._pitch = min(widest, (room - _AFTER[blocks]) / columns)
        self._gap = min(gap + _AIR, across / self.unit / self._per_block - rows)
        self._band, self._length = rows + self._gap, GUTTER + min(room, columns * widest + GUTTER)
        size_in_rows = (self._length * blocks * self.unit, self._band * self._per_block * self.unit)
        self.size = size_in_rows[::-1] if vertical else size_in_rows
        self.frame = QRectF(0, 0, *self.size)
        self.frame.moveCenter(bounds.center())

    @property
    def pinyin_height(self) -> float:
        return ROW_SIZES["pinyin"] * ("pinyin" in self._starts)

    def block_of(self, place: Place) -> int:
        return place[0] // self._per_block

    def rect(self, place: Place, row_name: str = "main") -> QRectF:
        """Column -1 is the gutter before the line."""
        block, line = divmod(place[0], self._per_block)
        start, length = (0.0, GUTTER) if place[1] < 0 else (GUTTER + place[1] * self._pitch, self._pitch)
        start += block * self._length
        across, size = line * self._band + self._gap / 2 + self._starts[row_name], ROW_SIZES[row_name]
        unit, frame = self.unit, self.frame
        if self.vertical:
            return QRectF(
                frame.right() - (across + size) * unit, frame.top() + start * unit, size * unit, length * unit
            )
        return QRectF(frame.left() + start * unit, frame.top() + across * unit, length * unit, size * unit)

    def around_line(self, row: int) -> QRectF:
        """Holds all that is painted of a line, even small print that overflows its row."""
        names, end = list(self._starts), len(self._scene.bands[row].glyphs) - 1
        box = self.rect((row, -1), names[0]).united(self.rect((row, end), names[-1]))
        margin = max(self.unit / 2, 20)
        return box.adjusted(-margin, -margin, margin, margin)

    def offset(self, along: float, across: float) -> QPointF:
        """So far towards the line's end, and so far towards the next line."""
        return (QPointF(-across, along) if self.vertical else QPointF(along, across)) * self.unit

    def square(self, place: Place, row_name: str = "main") -> QRectF:
        """The box that a character fills."""
        side = ROW_SIZES[row_name] * self.unit * (1 if row_name == "main" else 0.94)
        square = QRectF(0, 0, side, side)
        square.moveCenter(self.rect(place, row_name).center())
        return square

    def cell_at(self, point: QPointF) -> Spot | None:
        for row, band in enumerate(self._scene.bands):
            for column in range(len(band.glyphs)):
                for name in self._starts:
                    if self.rect((row, column), name).contains(point):
                        return (row, column), "draft" if name == "draft" and band.draft else "main"
        return None
