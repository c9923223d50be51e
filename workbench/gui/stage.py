"""The middle of the window: the poem with its title, verdict and findings, and any second poem beside it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.composing.values import Poem
from workbench.corpus.scripts import simplify
from workbench.figures.frames import caption, scene_at
from workbench.figures.palette import Palette
from workbench.figures.scansion import report_of
from workbench.figures.scene import Overlays, Scene, difference_scene, notes_on, poem_scene, report_scene
from workbench.gui.aside import Aside
from workbench.gui.desk import Desk
from workbench.gui.findings import Findings, Legend
from workbench.gui.playback import Playback
from workbench.gui.poem_view import PoemView
from workbench.gui.widgets import column, holder, label, line_edit, recolour, row, tr
from workbench.library.session import MAX_TITLE
from workbench.prosody.checker import Report
from workbench.prosody.explaining import Explanation, summary, term


class Stage(QWidget):
    looked = Signal()  # the inspected poem, cursor or selection has changed

    def __init__(self, desk: Desk, palette: Palette) -> None:
        super().__init__()
        self._desk, self._palette = desk, palette
        self.overlays = Overlays()
        self.sources: dict[str, tuple[str, str]] = {}  # line -> author and title
        self.fragment: Report | None = None  # text that is not yet a poem, shown in the desk's stead
        self.playback = Playback(self)
        self.title = line_edit(tr("untitled"), "title", longest=MAX_TITLE)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.summary = label(look="quiet", centred=True)
        self.view, self.aside = PoemView(palette, editable=True), Aside(palette)
        self.view.setAccessibleName(tr("poem"))
        self.findings, self.tools, self.switches = Findings(palette), row(spacing=4), row(spacing=2)
        self._tool_bar = holder(row(None, self.tools, None))
        self._inspected = self.view
        poems = row((column(self.summary, (self.view, 1), margin=4), 1), (self.aside, 1), spacing=0)
        bars = column(self._tool_bar, self.aside.controls, margin=4, spacing=0)
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=5)
        parts.addWidget(holder(column(self.title, (poems, 1), bars, spacing=0)))
        parts.addWidget(holder(row((self.findings, 1), (self.aside.changes, 1))))
        parts.setSizes([1060, 180])
        self.setLayout(column((parts, 1), row((Legend(palette), 1), self.switches), spacing=2))

        desk.opened.connect(self._clear)
        desk.changed.connect(self.refresh)
        self.playback.advanced.connect(self._follow)
        self.playback.finished.connect(self.refresh)
        self.aside.revised.connect(self.refresh)
        self.title.textEdited.connect(lambda title: desk.annotate(title, desk.notes))
        # Forgets its undo history, so that Esc gives up only an edit in progress.
        self.title.editingFinished.connect(lambda: self.title.setText(self.title.text()))
        self.title.returnPressed.connect(self.view.setFocus)
        self.findings.chosen.connect(lambda cells: self.inspected[0].light(cells))
        self.findings.entered_at.connect(lambda place: self.go_to(place, self.inspected[0]))
        for view in (self.view, self.aside.view):
            view.moved.connect(lambda view=view: self._inspect(view))
        self._clear()

    @property
    def inspected(self) -> tuple[PoemView, Poem]:
        """The view that was last used, and its poem."""
        if self._inspected is self.aside.view and self.aside.poem:
            return self.aside.view, self.aside.poem
        return self.view, self._desk.poem

    def go_to(self, place: tuple[int, int], view: PoemView | None = None) -> None:
        view = view or self.view
        view.setFocus()
        view.move_to(place)

    def paint_in_turns(self) -> None:
        """Lets input in after new poems have been worked out, and again between painting one and the other."""

        def resume(view: PoemView, *others: PoemView) -> None:
            view.setUpdatesEnabled(True)
            if others:
                QTimer.singleShot(1, self, lambda: resume(*others))

        views = self.view, self.aside.view
        for view in views:
            view.setUpdatesEnabled(False)
        QTimer.singleShot(1, self, lambda: resume(*views))

    def refresh(self) -> None:
        poem, other = self._desk.poem, self.aside.poem
        report = self.fragment or report_of(poem)
        self._show_scenes()
        self.view.light(())
        self.summary.setText("" if self.fragment else self._summary(poem, report))
        recolour(self.summary, self._palette.fault if report.verdict == "irregular" else self._palette.quiet)
        self._tool_bar.setVisible(other is None)
        if other and self.aside.role == "rival":
            self.aside.heading.setText(self._summary(other, report_of(other)))
        elif other and self.aside.role == "proposal":
            self.aside.heading.setText(f"{tr('proposal')} · {term(report_of(other).verdict)}")
        self.show_notes()
        self.looked.emit()

    def show_notes(self) -> None:
        if not self.playback.frame:
            report = report_of(self.inspected[1])
            hint = tr("no_findings") if report.verdict == "regular" else ""
            self.findings.show_notes([] if self.fragment else self._notes(report), hint)

    def _notes(self, report: Report) -> list[Explanation]:
        notes = notes_on(report, self.overlays)
        known: dict[tuple[str, str], list[int]] = {}
        for line_number, line in enumerate(report.lines):
            if line in self.sources:
                known.setdefault(self.sources[line], []).append(line_number)
        for (author, title), rows in known.items():
            text = tr(
                "already_written",
                lines=tr("list_comma").join(str(each + 1) for each in rows),
                author=simplify(author),
                title=simplify(title),
            )
            cells = tuple((each, cell) for each in rows for cell in range(len(report.lines[each])))
            notes.append(Explanation("caution", text, cells))
        return notes

    def _summary(self, poem: Poem, report: Report) -> str:
        if len(poem.blanks) == len(poem.places):
            return tr("blank_hint")
        if self.aside.role == "rival":
            return f"{term(poem.settings.method)} · {term(report.verdict)}"
        return summary(report)

    def _show_scenes(self) -> None:
        poem, other = self._desk.poem, self.aside.poem
        if self.fragment:
            self.view.show_scene(report_scene(self.fragment, self.overlays).padded(len(poem.lines), poem.width))
        elif other and self.aside.role != "rival":
            self.view.show_scene(difference_scene(poem, other, self.overlays))
            self.aside.view.show_scene(difference_scene(other, poem, self.overlays))
        else:
            self.view.show_scene(self._scene(poem))
            if other:
                self.aside.view.show_scene(self._scene(other))

    def _scene(self, poem: Poem) -> Scene:
        scene, frame = poem_scene(poem, self.overlays), self.playback.frame
        return scene_at(scene, poem, frame, show_allowed=not self.playback.playing) if frame else scene

    def _follow(self) -> None:
        frame = self.playback.frame
        if frame is None:
            return self.refresh()
        self._show_scenes()
        place = (frame.row, max(0, frame.column))
        if self.playback.playing:
            doing = tr("polishing" if frame.phase == "polish" else "drafting", line=frame.row + 1)
            self.summary.setText(f"{term(self._desk.poem.settings.method)} · {doing}" if self.aside.poem else doing)
            self.findings.show_notes([], tr("playing_hint"))
        else:
            self.findings.show_notes([Explanation("doubt", caption(self._desk.poem, frame), (place,))], bare=True)
        if frame.phase == "polish" or not self.playback.playing:
            self.view.move_to(place)
        return None

    def _inspect(self, view: PoemView) -> None:
        if view is not self._inspected:
            self._inspected.light(())
            self._inspected = view
            self.show_notes()
        view.light(())
        self.looked.emit()

    def _clear(self) -> None:
        self.fragment, self._inspected = None, self.view
        self.playback.clear()
        self.aside.put_away()
        self.title.setText(self._desk.title)
        self.view.reset_cursor()
