"""The poet's desk: entry, stage and inspector, wired together."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSplitter, QStackedWidget

from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.figures.palette import Palette
from workbench.figures.scene import Spot
from workbench.gui import editing, jobs
from workbench.gui.composing import Composing
from workbench.gui.desk import Desk
from workbench.gui.entry import Entry
from workbench.gui.inspector.focus import Focus
from workbench.gui.inspector.inspector import Inspector
from workbench.gui.services import Services
from workbench.gui.stage import Stage
from workbench.gui.starting import Starting
from workbench.gui.welcome import Welcome
from workbench.gui.widgets import column, holder, tr
from workbench.library.session import MAX_TITLE, Kind, as_text
from workbench.prosody.books import Reading
from workbench.prosody.checker import Place
from workbench.prosody.metre import BLANK


class WritingPage(QSplitter):
    said = Signal(str, bool)  # a message, and whether it is an error

    def __init__(self, services: Services, desk: Desk, palette: Palette) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=5)
        self._services, self._desk = services, desk
        self.entry, self.welcome, self.stage = Entry(), Welcome(), Stage(desk, palette)
        self.inspector = Inspector(services, desk, palette)
        self.composing = Composing(services, desk, self.entry, self.stage)
        self.starting = Starting(desk, self.entry, self.stage, self.composing)
        self._middle = QStackedWidget()
        self._middle.setMinimumHeight(260)  # or unfolding the settings would push the window off a small screen
        self._middle.addWidget(self.welcome)
        self._middle.addWidget(self.stage)
        self.centre = column(self.entry, (self._middle, 1), margin=10, spacing=0)
        self.addWidget(holder(self.centre, "page"))
        self.addWidget(self.inspector)
        self.setStretchFactor(0, 1)
        self.setSizes([660, 415])
        self._lookup = QTimer(self, singleShot=True, interval=300)
        self._connect()

    @property
    def line(self) -> list[Place]:
        return [place for place in self._desk.poem.places if place[0] == self.stage.view.place[0]]

    def enter(self) -> None:
        (self.entry.text if self.starting.idle else self.stage.view).setFocus()

    def escape(self) -> None:
        """Stops whatever is going on, and goes back to the poem."""
        while self.stage.title.hasFocus() and self.stage.title.isUndoAvailable():
            self.stage.title.undo()
        self.composing.stop()
        self.stage.view.setFocus()

    def at_cursor(self, edit: Callable[[], object]) -> None:
        """Only the desk's poem can be edited, which is not the one meant while the cursor is in the other."""
        if self.stage.inspected[0].editable:
            edit()
        else:
            self.said.emit(tr("aside_only", take=self.stage.aside.take.text()), True)

    def retrace(self, step: Callable[[], None]) -> None:
        """Undo or redo, from the finished poem."""
        self.composing.settle()
        self.said.emit("", False)
        step()

    def rewrite(self) -> None:
        """The selection if there is one, else the cursor's line."""
        selection = self.stage.view.selection
        self.composing.rewrite(selection if len(selection) > 1 else self.line)

    def toggle_locks(self, places: list[Place]) -> None:
        poem = self._desk.poem
        written = {place for place in places if poem.at(place) != BLANK}
        self.apply(poem.with_locks(places, not written <= poem.locks))

    def open_tab(self, name: str) -> None:
        """A tab that is only read leaves the keyboard with the poem. With no poem, a blank sheet is opened."""
        if self.stage.fragment:
            return
        if self.starting.idle:
            self.starting.open_blank()
        self.inspector.open_tab(name)
        panel = self.stage.inspected[0] if name in ("attention", "why") else getattr(self.inspector, name)
        panel.setFocus(Qt.FocusReason.ShortcutFocusReason)  # for this reason, a query is selected

    def switch_scope(self) -> None:
        scope = self.inspector.attention.scope
        scope.button(1 - scope.checkedId()).click()
        self.open_tab("attention")

    def copy(self) -> None:
        """The selection if there is one, else the whole poem."""
        view, poem = self.stage.inspected
        several = len(view.selection) > 1
        text = editing.text_of(poem, view.selection) if several else as_text(poem, self._desk.title)
        QGuiApplication.clipboard().setText(text)
        self.said.emit(tr("copied"), False)

    def paste(self) -> None:
        def pasted(poem: Poem, selection: list[Place]) -> tuple[Poem, Place]:
            poem, place, title = editing.paste(poem, selection[0], QGuiApplication.clipboard().text())
            if title and not self._desk.title:
                self._desk.annotate(title[:MAX_TITLE], self._desk.notes)
                self.stage.title.setText(self._desk.title)
            return poem, place

        self._edit(pasted, apart=True)

    def apply(self, poem: Poem, kind: Kind = "edited", *, apart: bool = False) -> None:
        self.composing.settle()
        self.said.emit("", False)
        if poem != self._desk.poem:
            self._desk.change(poem, kind, apart=apart)

    def _edit(self, edit: Callable[[Poem, list[Place]], tuple[Poem, Place]], *, apart: bool = False) -> None:
        if self.stage.fragment:
            self.entry.text.setFocus()
            return None
        try:
            poem, place = edit(self._desk.poem, self.stage.view.selection)
        except RefusalError as refusal:
            return self.said.emit(str(refusal), True)
        with QSignalBlocker(self.stage):  # the inspector follows once, when the cursor has moved too
            self.apply(poem, apart=apart)
        return self.stage.go_to(place)

    def _connect(self) -> None:
        view, inspector = self.stage.view, self.inspector
        for source in (self.composing, self.starting, inspector.versions):
            source.said.connect(self.said)
        self.welcome.chosen.connect(self.starting.try_line)
        self.welcome.blank_wanted.connect(self.starting.open_blank)
        self.welcome.surprise_wanted.connect(self.starting.surprise)
        self.entry.stopped.connect(self.composing.stop)
        self.stage.looked.connect(self._inspect)
        view.typed.connect(lambda text: self._edit(lambda poem, cells: editing.type_text(poem, cells[0], text)))
        view.erased.connect(lambda backwards: self._edit(lambda poem, cells: editing.erase(poem, cells, backwards)))
        view.activated.connect(partial(self.open_tab, "words"))
        for each in (view, self.stage.aside.view):
            each.pointed.connect(lambda spot, each=each: self._point(each, spot))
        inspector.attention.warmed.connect(lambda heat: self.stage.inspected[0].warm(heat))
        inspector.header.pinned.connect(self._pin)
        inspector.words.chosen.connect(self._take)
        inspector.words.lines_wanted.connect(lambda: self.composing.find_candidates(view.place[0]))
        inspector.versions.compared.connect(self._compare)
        self.composing.candidates_found.connect(self._show_candidates)
        self._desk.changed.connect(self._lookup.start)
        self._lookup.timeout.connect(self._find_sources)

    def _inspect(self) -> None:
        view, poem = self.stage.inspected
        idle = self.starting.idle
        self._middle.setCurrentWidget(self.welcome if idle else self.stage)
        view.warm({})
        focus = Focus(poem, view.place, tuple(view.selection), self.stage.overlays.script, view.editable)
        self.inspector.show_focus(None if idle or self.stage.fragment else focus)

    def _point(self, view: object, spot: Spot | None) -> None:
        watching = self.inspector.attention.isVisible() and not self.stage.playback.frame and not self.stage.fragment
        if watching and view is self.stage.inspected[0]:
            self.inspector.attention.point_at(spot)

    def _pin(self, reading: Reading | None) -> None:
        self.apply(self._desk.poem.with_pin(self.stage.view.place, reading))

    def _take(self, poem: Poem, kind: Kind) -> None:
        self.apply(poem, kind)
        self.stage.view.setFocus()

    def _compare(self, poem: Poem, heading: str) -> None:
        self.composing.settle()
        self.stage.aside.offer("revision", poem, heading)
        self.stage.refresh()
        self.stage.aside.take.setFocus()

    def _show_candidates(self, line: int, candidates: tuple[Poem, ...]) -> None:
        self.inspector.open_tab("words")
        self.inspector.words.show_candidates(line, candidates)

    def _find_sources(self) -> None:
        poem = self._desk.poem
        own = tuple(line for row, line in enumerate(poem.lines) if BLANK not in line and not poem.current_working(row))
        if own and self._services.composer.is_busy():  # the poem that is awaited needs the processor more
            self._lookup.start()
        elif own:
            self._services.reader.submit("sources", partial(jobs.sources_of, own), self._show_sources)

    def _show_sources(self, sources: dict[str, tuple[str, str]]) -> None:
        if not sources.items() <= self.stage.sources.items():
            self.stage.sources |= sources
            self.stage.show_notes()
