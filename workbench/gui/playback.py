"""Reveals a finished composition at a pace that a person can follow, or a step at a time."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.figures.frames import Frame

PACES = {"normal": 1.0, "slow": 2.2, "instant": 0.0}
_MILLISECONDS = {"allowed": 260, "draft": 80, "polish": 130}
_PAUSE = 260  # after a draft, so that it can be read before it changes


class Playback(QObject):
    advanced = Signal()
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._frames: list[Frame] = []
        self._index, self._pace = 0, 1.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)

    @property
    def frame(self) -> Frame | None:
        return self._frames[self._index] if self._frames else None

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self, frames: list[Frame], pace: float) -> None:
        self._frames, self._index, self._pace = frames if pace else [], -1, pace
        self._tick()

    def step(self, frames: list[Frame], forwards: bool) -> None:
        """From the finished poem, forwards starts at the first moment and backwards at the last."""
        self._timer.stop()
        index = self._index + (1 if forwards else -1) if self._frames else 0 if forwards else len(frames) - 1
        self._frames, self._index = self._frames or frames, max(0, index)
        if self._index >= len(self._frames):
            self.clear()
        self.advanced.emit()

    def clear(self) -> None:
        self._timer.stop()
        self._frames = []

    def _tick(self) -> None:
        self._index += 1
        if self._index >= len(self._frames):
            self.clear()
            self.finished.emit()
            return
        phases = [frame.phase for frame in self._frames[self._index : self._index + 2]]
        self._timer.start(round(self._pace * (_MILLISECONDS[phases[0]] + _PAUSE * (phases == ["draft", "polish"]))))
        self.advanced.emit()
