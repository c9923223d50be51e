"""The poem alone, full screen, for the back of a classroom."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from workbench.composing.values import Poem
from workbench.figures.frames import caption, frames_of, scene_at
from workbench.figures.palette import Palette
from workbench.figures.scansion import report_of
from workbench.figures.scene import Overlays, notes_on, poem_scene
from workbench.gui.findings import Legend
from workbench.gui.playback import Playback
from workbench.gui.poem_view import PoemView
from workbench.gui.widgets import button, column, holder, label, named, row, tr
from workbench.prosody.checker import Place
from workbench.prosody.explaining import Explanation, summary


class Presentation(QWidget):
    def __init__(self, parent: QWidget, poem: Poem, title: str, overlays: Overlays, palette: Palette) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        named(self, "presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("present"))
        self._poem, self._overlays = poem, overlays
        self._modern_book, self._note = overlays.compared_book or "xinyun", -1
        self.hidden: set[Place] = set()
        self.playback = Playback(self)
        self.view, self.caption = PoemView(palette, largest=400), label(centred=True)
        frames = frames_of(poem, range(len(poem.lines)))
        self.controls: dict[str, QPushButton] = {}
        for name, key in (("pinyin", "P"), ("template", "T"), ("links", "L")):
            self._control(name, key, partial(self._toggle, name)).setCheckable(True)
            self.controls[name].setChecked(getattr(overlays, name))
        self._control("books", "B", self._compare_books).setCheckable(True)
        self.controls["books"].setChecked(bool(overlays.compared_book))
        self._control("hide_tones", "H", self._hide_or_show).setCheckable(True)
        self._control("reveal_cell", "Space", self._reveal_cell)
        self._control("reveal_line", "Return", self._reveal_line)
        self._control("next_finding", "F", self._next_note)
        self._control("step_back", "PgUp", partial(self.playback.step, frames, False)).setEnabled(bool(frames))
        self._control("step_on", "PgDown", partial(self.playback.step, frames, True)).setEnabled(bool(frames))
        self._control("close", "Esc", self.close)
        self.setGeometry(parent.screen().geometry())  # the screen that the window is on, as a projector may be
        controls = row(None, *self.controls.values(), None, spacing=2)
        self.setLayout(column((self._body(title), 1), Legend(palette, 18), controls, margin=12, spacing=0))
        self.playback.advanced.connect(self._refresh)
        self.view.clicked.connect(lambda: self._set_hidden(self.hidden ^ {self.view.place}))
        self._refresh()
        self.view.setFocus()

    @property
    def _notes(self) -> list[Explanation]:
        return notes_on(report_of(self._poem), self._overlays)

    def _body(self, title: str) -> QLayout:
        """A quatrain is limited by the screen's height, so its words stand beside it; a 律诗 needs the width."""
        heading, size = label(title, centred=True), self.height() // 24
        heading.setVisible(bool(title))
        heading.setStyleSheet(f"font-size: {size * 5 // 4}px")
        self.caption.setStyleSheet(f"font-size: {size}px")
        if len(self._poem.lines) > 4:
            self.caption.setFixedHeight(size * 4)
            return column(heading, (self.view, 1), self.caption, spacing=0)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        words = holder(column(None, heading, (self.caption, 5), spacing=size, margin=size // 2))
        words.setFixedWidth(self.width() // 3)
        return row((self.view, 1), words)

    def _control(self, name: str, key: str, act: Callable[[], object]) -> QPushButton:
        self.controls[name] = control = button(
            f"{tr(f'{name}_short')} ({key.replace('Return', 'Enter')})", act, "switch"
        )
        QShortcut(QKeySequence(key), self, control.click)
        control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        control.setMinimumWidth(40)
        return control

    def _toggle(self, name: str) -> None:
        self._overlays = replace(self._overlays, **{name: self.controls[name].isChecked()})  # type: ignore[arg-type]
        self._refresh()

    def _compare_books(self) -> None:
        book = self._modern_book if self.controls["books"].isChecked() else ""
        self._overlays, self._note = replace(self._overlays, compared_book=book), -1
        self._refresh()

    def _hide_or_show(self) -> None:
        self._set_hidden(set() if self.hidden else set(self._poem.places))
        self.view.move_to((0, 0))

    def _reveal_cell(self) -> None:
        self._set_hidden(self.hidden - {self.view.place})
        self.view.move_to(self.view.stepped(1))

    def _reveal_line(self) -> None:
        line = self.view.place[0]
        self._set_hidden({place for place in self.hidden if place[0] != line})
        self.view.move_to((min(line + 1, len(self._poem.lines) - 1), 0))

    def _set_hidden(self, hidden: set[Place]) -> None:
        self.hidden, self._note = hidden, -1
        self.controls["hide_tones"].setChecked(bool(hidden))
        self._refresh()

    def _next_note(self) -> None:
        self.playback.clear()
        self._note = self._note + 1 if self._note + 1 < len(self._notes) else -1
        self._refresh()

    def _refresh(self) -> None:
        frame = self.playback.frame
        scene = poem_scene(self._poem, replace(self._overlays, drafts=frame is not None))._replace(locks=frozenset())
        note = self._notes[self._note] if self._note >= 0 and not frame else None
        if frame:
            scene = scene_at(scene, self._poem, frame, show_allowed=True)
            self.view.move_to((frame.row, max(0, frame.column)))
        self.view.show_scene(scene.without_tones(self.hidden))
        self.view.shows_cursor = bool(self.hidden or frame)
        self.view.light(note.cells if note else ())
        verdict = "" if self.hidden else summary(report_of(self._poem))
        self.caption.setText(caption(self._poem, frame) if frame else note.text if note else verdict)
