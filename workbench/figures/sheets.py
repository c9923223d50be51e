"""Printed sheets, which read in black and white, and pictures of a poem."""

from collections.abc import Sequence
from textwrap import wrap

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter

from workbench.figures.brush import Brush
from workbench.figures.geometry import Geometry
from workbench.figures.palette import LIGHT, PRINT
from workbench.figures.poem_painter import paint_scene
from workbench.figures.scene import Band, Glyph, Overlays, Scene, bare_scene, notes_on, report_scene
from workbench.figures.typeface import family, kai
from workbench.language import say
from workbench.prosody.checker import Report
from workbench.prosody.explaining import summary, term
from workbench.teaching.exercises import Exercise
from workbench.teaching.marking import Marked

_WRAP = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft
_UNIT, _LESSON_UNIT, _TEXT, _MARGIN = 32, 72, 20, 26  # at 144 dots an inch


class _Pages:
    """Blocks of a heading, a poem and its notes, flowed over A4 pages."""

    def __init__(self, title: str, vertical: bool) -> None:
        family()
        self._vertical, self._buffer = vertical, QBuffer()
        self._buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setResolution(144)
        self._writer.setTitle(title)
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF(15, 14, 15, 12), QPageLayout.Unit.Millimeter)
        self._brush = Brush(QPainter(self._writer), PRINT)
        self._width, self._height = self._writer.width(), self._writer.height() - 40
        self._page, self._y = 0, 0.0
        self.turn(title)

    def turn(self, title: str = "") -> None:
        if self._page:
            self._writer.newPage()
        self._page, self._y = self._page + 1, 0.0
        foot = QRectF(0, self._height + 12, self._width, 28)
        self._brush.legend(foot, 16)
        self._brush.text(foot.adjusted(self._width - 40, 0, 0, 0), str(self._page), 16, PRINT.quiet)
        if title:
            self._y = self._paragraph(0, 0, title, 30) + _MARGIN / 2

    def block(self, heading: str, scene: Scene | None, notes: Sequence[str]) -> None:
        """The notes stand beside the poem. The room is so low that a 律诗 is set as two quatrains."""
        room = QRectF(0, 0, self._width * 0.62, 400 if self._vertical else 300)
        if scene and len(scene.bands) > 8:
            room.setHeight(self._height - 150)
        width, height = Geometry(scene, room, _UNIT, vertical=self._vertical).size if scene else (0.0, 0.0)
        left = width + _MARGIN / 2 if scene else 0
        needed = max(height, sum(self._measure(left, note, _TEXT) + 8 for note in notes))
        if self._y + self._measure(0, heading, 22) + needed + _MARGIN > self._height and self._y > 100:
            self.turn()
        self._rule()
        self._y += self._paragraph(0, self._y, heading, 22) + 8
        page, bottom = self._page, self._y + height
        if scene:
            self._paint(scene, QRectF(0, self._y, width, height), _UNIT)
        self._notes(left, notes, _TEXT)
        self._y = max(self._y, bottom if page == self._page else 0) + _MARGIN / 2

    def spread(self, scene: Scene, notes: Sequence[str]) -> None:
        """One poem across the page, and its notes beneath."""
        room = QRectF(0, self._y, self._width, self._height * 0.62)
        room.setHeight(Geometry(scene, room, _LESSON_UNIT, vertical=self._vertical).size[1])
        self._paint(scene, room, _LESSON_UNIT)
        self._y = room.bottom() + _MARGIN
        self._rule()
        self._notes(0, notes, 23)

    def finish(self) -> bytes:
        self._brush.painter.end()
        return bytes(self._buffer.data().data())

    def _rule(self) -> None:
        self._brush.pen(PRINT.rule, 1)
        self._brush.painter.drawLine(0, int(self._y), self._width, int(self._y))
        self._y += 12

    def _paint(self, scene: Scene, room: QRectF, unit: int) -> None:
        paint_scene(self._brush, scene, Geometry(scene, room, unit, vertical=self._vertical))

    def _notes(self, left: float, notes: Sequence[str], size: int) -> None:
        for note in notes:
            if self._y + self._measure(left, note, size) > self._height:
                self.turn()
            self._y += self._paragraph(left, self._y, note, size) + 8

    def _measure(self, left: float, text: str, size: int) -> float:
        self._brush.painter.setFont(kai(size))
        return self._brush.painter.boundingRect(QRectF(0, 0, self._width - left, 1e4), _WRAP, text).height()

    def _paragraph(self, left: float, top: float, text: str, size: int) -> float:
        height = self._measure(left, text, size)
        self._brush.painter.setPen(QColor(PRINT.ink))
        self._brush.painter.drawText(QRectF(left, top, self._width - left, height), _WRAP, text)
        return height


def marked_sheets(marks: Sequence[Marked], *, vertical: bool = False) -> bytes:
    pages = _Pages(say("sheets.marks_title"), vertical)
    for marked in marks:
        report, verse = marked.report, marked.submission.verse
        heading = "  ".join(filter(None, (verse.author, verse.title and f"《{verse.title}》", marked.place)))[:200]
        if report is None:
            pages.block(f"{heading}  — {say('sheets.unreadable')}", None, [str(marked.submission.refusal)])
        else:
            scene = marked_scene(report)
            pages.block(f"{heading}  — {term(report.verdict)}", scene if scene.bands else None, _notes(report))
    return pages.finish()


def marked_scene(report: Report) -> Scene:
    """Only the links that need remark. A text too long to be a poem gets its findings alone."""
    scene = report_scene(report, Overlays(links=True)) if len(report.lines) <= 16 else Scene(())
    return scene._replace(links=[link for link in scene.links if link.broken or link.kind == "rescue"])


def lesson_sheet(report: Report, title: str, notes: str, overlays: Overlays, *, vertical: bool = False) -> bytes:
    """One poem as it is shown, with its findings and then the teacher's own notes."""
    pages = _Pages(title or say("sheets.lesson_title"), vertical)
    # In pieces, as a paragraph is never split between pages.
    own = [piece for paragraph in notes.splitlines() for piece in wrap(paragraph, 1000)]
    pages.spread(report_scene(report, overlays), [*_notes(report, overlays), *own])
    return pages.finish()


def exercise_sheets(exercises: Sequence[Exercise], *, vertical: bool = False) -> bytes:
    """The questions, then the key on pages of its own."""
    pages = _Pages(say("sheets.exercises_title"), vertical)
    for number, exercise in enumerate(exercises, 1):
        scene = bare_scene(exercise.lines)
        if exercise.kind == "tones":  # a square to answer in, under each character
            scene = scene._replace(bands=[*scene.bands, Band([Glyph("_")] * len(exercise.lines[0]))])
        options = ["    ".join(f"{letter}. {text}" for letter, text in zip("ABCD", exercise.options, strict=False))]
        pages.block(f"{number}. {exercise.question}", scene, [exercise.source, *options])
    pages.turn(say("sheets.key_title"))
    for number, exercise in enumerate(exercises, 1):
        pages.block(f"{number}. {exercise.source}", exercise_key_scene(exercise), [exercise.explanation])
    return pages.finish()


def exercise_key_scene(exercise: Exercise) -> Scene:
    scene = report_scene(exercise.report, Overlays())
    return scene._replace(bands=[scene.bands[exercise.place[0]]]) if exercise.kind == "tones" else scene


def picture(lines: Sequence[str], title: str, *, vertical: bool) -> bytes:
    """A PNG of the poem alone, in ink on paper."""
    family()
    unit, margin, scene = 96, 110, bare_scene(lines)
    width, height = Geometry(scene, QRectF(0, 0, 1e5, 1e5), unit, vertical=vertical).size
    title, band = " ".join(title.split()), 130 if title.strip() else 0
    size = (width + 2 * margin + band, height + margin) if vertical else (width + margin, height + 2 * margin + band)
    image = QImage(int(size[0]), int(size[1]), QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    brush = Brush(QPainter(image), LIGHT)
    brush.outline(QRectF(image.rect()).adjusted(36, 36, -36, -36), LIGHT.rule, 2, 0)
    body = QRectF(margin, margin / 2, width, height) if vertical else QRectF(margin / 2, margin + band, width, height)
    paint_scene(brush, scene, Geometry(scene, body, unit, vertical=vertical))
    step = min(60.0, ((height if vertical else width) - 2 * unit) / max(1, len(title)))
    if vertical:
        for index, character in enumerate(title):
            box = QRectF(body.right(), body.top() + unit + index * step, band, step)
            brush.text(box, character, step * 0.88, LIGHT.accent)
    else:
        brush.text(QRectF(0, margin - 20, image.width(), band), title, step * 0.9, LIGHT.accent)
    brush.painter.end()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _notes(report: Report, overlays: Overlays | None = None) -> list[str]:
    return [summary(report), *(f"{note.symbol} {note.text}" for note in notes_on(report, overlays or Overlays()))]
