"""The loop of a worker process. It imports no Qt, which the model's process has no use for."""

import os
import signal
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from workbench.errors import RefusalError
from workbench.language import use_language


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # on two cores, the window goes first
    with suppress(EOFError, OSError):
        while True:
            language, call = pipe.recv()
            use_language(language)
            try:
                result = call()
            except RefusalError as refusal:
                result = refusal
            except Exception as error:
                traceback.print_exc()
                result = RefusalError("unexpected", cause=repr(error))
            pipe.send([result])
