"""What outlives any one window: the library's thread, the worker processes and the preferences."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QObject, QSettings, Qt, Signal

from workbench.composing.engine import Engine
from workbench.errors import RefusalError
from workbench.gui.worker import Worker
from workbench.paths import data_folder

if TYPE_CHECKING:
    from workbench.library.store import Library


class Keeper(QObject):
    """The library on a thread of its own. Jobs run in the order given, so a read sees every earlier write."""

    failed = Signal(object)  # a RefusalError
    _finished = Signal(object)

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file = file
        self._thread, self._unanswered = ThreadPoolExecutor(1), 0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)  # even for a job already done

    @property
    def busy(self) -> bool:
        return self._unanswered > 0

    def do[Result](self, job: Callable[[Library], Result], then: Callable[[Result], object] | None = None) -> None:
        self._unanswered += 1
        future = self._thread.submit(lambda: job(self._library))
        future.add_done_callback(lambda done: self._finished.emit([done, then]))

    def flush(self) -> None:
        """Waits for all that has been asked, and for whatever its answers go on to ask."""
        while self.busy:
            self._thread.submit(lambda: None).result()
            QCoreApplication.sendPostedEvents(self)

    @cached_property
    def _library(self) -> Library:
        # Imported on the library's own thread, so that the window need not wait for SQLAlchemy.
        from workbench.library.store import Library

        return Library(self.file)

    def _deliver(self, reply: list[Any]) -> None:
        future, then = reply
        self._unanswered -= 1
        if isinstance(refusal := future.exception(), RefusalError):
            self.failed.emit(refusal)
        else:
            result = future.result()
            if then:
                then(result)


class Services(QObject):
    warmed = Signal()  # the model has loaded

    def __init__(self, library: Path, engine: Engine) -> None:
        super().__init__()
        self.engine, self.keeper = engine, Keeper(library)
        # Separate processes, so that a heatmap never queues behind a poem, nor a look-up behind a PDF.
        self.composer, self.painter, self.reader = Worker(), Worker(), Worker()
        self.preferences = QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.composer, self.painter, self.reader

    def warm_up(self) -> None:
        self.composer.submit("warm up", self.engine.warm_up, lambda _: self.warmed.emit())

    def drop_answers(self) -> None:
        """For a window that is going away."""
        self.keeper.flush()
        for worker in self.workers:
            worker.cancel()

    def preference(self, name: str, default: str = "") -> str:
        return str(self.preferences.value(name, default, str))

    def close(self) -> None:
        self.keeper.flush()
        self.preferences.sync()
        for worker in self.workers:
            worker.close()
