"""A worker process and its loop. This imports no Qt, so the model's process can start before Qt has loaded."""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from workbench.errors import RefusalError
from workbench.language import use_language


def spawn(*modules: str) -> tuple[BaseProcess, Connection]:
    """The process imports the modules while it waits for its first job."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, modules), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _serve(pipe: Connection, modules: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _give_way()
    _preload(modules)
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


def _give_way() -> None:
    """On two cores, the window goes first."""
    if hasattr(os, "nice"):
        os.nice(5)
    if sys.platform == "linux":
        with suppress(OSError):  # so that waking for a job does not take the core from a window about to paint
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _preload(modules: tuple[str, ...]) -> None:
    gc.disable()  # importing makes many objects and next to no garbage
    for module in modules:
        with suppress(Exception):  # the job that needs the module will report what is wrong with it
            import_module(module)
    gc.freeze()
    gc.enable()
