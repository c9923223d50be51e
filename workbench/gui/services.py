"""What outlives any one window: the library's thread, the worker processes and the preferences."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QSettings, Signal

from workbench.composing.engine import Engine
from workbench.errors import RefusalError
from workbench.gui.worker import Worker
from workbench.library.store import Library
from workbench.paths import data_folder

Result = TypeVar("Result")


class Keeper(QObject):
    """The library on a thread of its own. Jobs run in the order given, so a read sees every earlier write."""

    failed = Signal(object)  # a RefusalError
    _finished = Signal(object)

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file, self._library = file, Library(file)
        self._thread = ThreadPoolExecutor(1)
        self._finished.connect(self._deliver)

    def do(self, job: Callable[[Library], Result], then: Callable[[Result], object] | None = None) -> None:
        future = self._thread.submit(job, self._library)
        future.add_done_callback(lambda done: self._finished.emit([done, then]))

    def flush(self) -> None:
        """Waits for all that has been asked, and delivers the answers."""
        self._thread.submit(lambda: None).result()
        QCoreApplication.sendPostedEvents(self)

    def _deliver(self, reply: list[Any]) -> None:
        future, then = reply
        if isinstance(refusal := future.exception(), RefusalError):
            self.failed.emit(refusal)
        else:
            result = future.result()
            if then:
                then(result)


class Services:
    def __init__(self, library: Path, engine: Engine) -> None:
        self.engine, self.keeper = engine, Keeper(library)
        # Separate processes, so that a heatmap never queues behind a poem, nor a look-up behind a PDF.
        self.composer, self.painter, self.reader = Worker(), Worker(), Worker()
        self.preferences = QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.composer, self.painter, self.reader

    def preference(self, name: str, default: str = "") -> str:
        return str(self.preferences.value(name, default, str))

    def close(self) -> None:
        self.keeper.flush()
        self.preferences.sync()
        for worker in self.workers:
            worker.close()
