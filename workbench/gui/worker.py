"""Runs functions in another process, so that the window never waits, and brings it back if it dies."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench.errors import RefusalError
from workbench.gui.serving import spawn
from workbench.language import current_language


class _Job(NamedTuple):
    channel: str
    call: Callable[[], Any]
    then: Callable[[Any], object]


def _send(pipe: Connection, message: bytes) -> None:
    with suppress(OSError):  # the process has just died, which the listener reports
        pipe.send_bytes(message)


class Worker(QObject):
    """One job runs at a time. A new job replaces its channel's earlier one, whose result is then dropped."""

    refused = Signal(str, object)  # the channel, and the RefusalError
    died = Signal()
    _replied = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.process: BaseProcess | None = None
        self._waiting: dict[str, _Job] = {}
        self._running: _Job | None = None
        self._wanted = False
        self._replied.connect(self._deliver)

    def adopt(self, process: BaseProcess, pipe: Connection) -> None:
        """Takes what `spawn` gives. A worker that has no process spawns one for its first job."""
        self.process, self._pipe = process, pipe
        self._listener = threading.Thread(target=self._listen, args=(pipe,), daemon=True)
        self._listener.start()

    def submit[Result](self, channel: str, call: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """`call` must pickle: a module's function, a bound method, or a `partial` of one."""
        self.cancel(channel)
        self._waiting[channel] = _Job(channel, call, then)
        self._advance()

    def cancel(self, channel: str | None = None) -> None:
        """With no channel, everything."""
        self._waiting = {name: job for name, job in self._waiting.items() if channel not in (None, name)}
        if self._running and channel in (None, self._running.channel):
            self._wanted = False

    def is_busy(self, channel: str | None = None) -> bool:
        """Whether an answer is awaited on this channel, or on any."""
        awaited = [*self._waiting, *([self._running.channel] if self._running and self._wanted else [])]
        return channel in awaited if channel else bool(awaited)

    def close(self) -> None:
        self.cancel()
        if process := self.process:
            self.process = None
            process.kill()
            self._listener.join()
            process.join()

    def _advance(self) -> None:
        if self._running or not self._waiting:
            return
        if self.process is None:
            self.adopt(*spawn())
        self._running, self._wanted = self._waiting.pop(next(iter(self._waiting))), True
        # A large job fills the pipe, and would keep the window waiting until the process had read it.
        message = pickle.dumps((current_language(), self._running.call))
        threading.Thread(target=_send, args=(self._pipe, message), daemon=True).start()

    def _listen(self, pipe: Connection) -> None:
        with pipe, suppress(EOFError, OSError):
            while True:
                self._replied.emit(pipe.recv())
        self._replied.emit(None)

    def _deliver(self, reply: list[object] | None) -> None:
        job, wanted, self._running = self._running, self._wanted, None
        if self.process is None:
            return
        if reply is None:
            self.process = None
            self.died.emit()
        elif job and wanted and isinstance(reply[0], RefusalError):
            self.refused.emit(job.channel, reply[0])
        elif job and wanted:
            job.then(reply[0])
        self._advance()
