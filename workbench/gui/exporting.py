"""Files out and in. Their contents are made in a helper process."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.corpus.scripts import in_script
from workbench.errors import RefusalError
from workbench.figures.palette import Palette
from workbench.figures.panels import Chart, chart_csv
from workbench.figures.scansion import report_of
from workbench.figures.scene import Overlays
from workbench.figures.sheets import lesson_sheet, picture
from workbench.gui import jobs, widgets
from workbench.gui.desk import Desk
from workbench.gui.services import Services
from workbench.gui.widgets import tr
from workbench.library.session import Revision, Session, as_text, exported, imported, working_title

if TYPE_CHECKING:
    from workbench.library.store import Library


class Exporter(QObject):
    said = Signal(str, bool)
    imported = Signal(int)  # the last session added

    def __init__(self, window: QWidget, services: Services, desk: Desk, palette: Palette) -> None:
        super().__init__(window)
        self._window, self._services, self._desk, self._palette = window, services, desk, palette
        self._channels: set[str] = set()

    @property
    def busy(self) -> bool:
        return any(map(self._services.painter.is_busy, self._channels))

    def save(self, name: str, makers: Mapping[str, Callable[[], bytes]]) -> None:
        """Asks for a file, whose suffix picks the maker."""
        file = widgets.ask_where_to_save(self._window, name, *makers)
        if file is None:
            return
        if maker := makers.get(file.suffix.lower().removeprefix(".")):
            self._channels.add(channel := f"save {file}")
            self.said.emit(tr("saving_to", file=file), False)
            done = partial(self.said.emit, tr("saved_to", file=file), False)
            self._services.painter.submit(channel, partial(jobs.write_made, file, maker), lambda _: done())
        else:
            self.said.emit(str(RefusalError("bad_suffix", suffixes=", ".join(f".{s}" for s in makers))), True)

    def text(self) -> None:
        self.save(self._name, {"txt": (as_text(self._desk.poem, self._desk.title) + "\n").encode})

    def picture(self, script: str, vertical: bool) -> None:
        lines = [in_script(line, script) for line in self._desk.poem.lines]
        self.save(self._name, {"png": partial(picture, lines, self._desk.title, vertical=vertical)})

    def sheet(self, overlays: Overlays, vertical: bool) -> None:
        desk = self._desk
        sheet = partial(lesson_sheet, report_of(desk.poem), desk.title, desk.notes, overlays, vertical=vertical)
        self.save(self._name, {"pdf": sheet})

    def chart(self, chart: Chart | None) -> None:
        if chart:
            makers = {kind: partial(jobs.render_chart, chart, self._palette, kind, 3) for kind in ("png", "svg", "pdf")}
            self.save(tr("tab_attention"), {**makers, "csv": partial(chart_csv, chart)})

    def session(self) -> None:
        """With every revision if the library can be read; the poem on the desk in any case."""
        desk = self._desk
        poem, title, notes, ticket = desk.poem, desk.title, desk.notes, desk.ticket

        def whole(library: Library) -> Session:
            revisions: tuple[Revision, ...] = ()
            with suppress(RefusalError):
                revisions = library.read(ticket.number).revisions if ticket and ticket.number else ()
            if not revisions or revisions[-1].poem != poem:
                revisions += (Revision(time.time(), "edited", poem),)
            return Session(title, notes, revisions)

        self._services.keeper.do(whole, lambda session: self.save(self._name, {"json": partial(exported, [session])}))

    def import_sessions(self) -> None:
        for file in widgets.ask_what_to_open(self._window, "*.json"):
            self._services.keeper.do(partial(_import, file), self._show_imported)

    def _show_imported(self, numbers: list[int]) -> None:
        if numbers:
            self.imported.emit(numbers[-1])

    @property
    def _name(self) -> str:
        return working_title(self._desk.title, self._desk.poem.lines)


def _import(file: Path, library: Library) -> list[int]:
    return library.add(*imported(file))
