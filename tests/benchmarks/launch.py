"""The real program with a typist in place of its event loop. `tests.benchmarks.window` starts it and reads its marks.

Worker processes import this module again, so it loads nothing until it is run.
"""

import multiprocessing
import os
import sys
import time
from pathlib import Path


def processes():
    return [Path(f"/proc/{pid}") for pid in (os.getpid(), *(child.pid for child in multiprocessing.active_children()))]


def processor_seconds():
    """Of this process and its workers. Unlike the clock, it does not count waiting for a busy machine."""
    tasks = (task for process in processes() for task in process.glob("task/*/schedstat"))
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def megabytes(field):
    rows = (row.split() for process in processes() for row in (process / "smaps_rollup").read_text().splitlines())
    return sum(int(row[1]) for row in rows if row[0] == f"{field}:") / 1024


def typist(application):
    from workbench.gui.window import MainWindow

    (window,) = (widget for widget in application.topLevelWidgets() if isinstance(widget, MainWindow))
    page = window.writing
    page.entry.text.insert("江上孤舟带月归")
    application.processEvents()
    print("typing", time.time(), time.process_time())
    page.entry.go.click()

    from tests.gui.user import User  # only now, as loading it is no part of the launch

    user = User(Path(os.environ["TUIQIAO_HOME"]), window.services.workers)
    user.bench = window  # it has the desk and the services, which is all that is asked of it here
    user.until(lambda: not user.poem.blanks)
    print("poem", time.time(), processor_seconds())
    if "--memory" not in sys.argv:
        return 0
    page.composing.settle()
    for tab in ("attention", "words", "precedents", "rhymes"):
        page.open_tab(tab)
        user.wait()
    user.save_as("lesson.pdf", window.menus.actions["export_sheet"].trigger)
    print("memory", megabytes("Pss"), megabytes("Rss"))
    return 0


if __name__ == "__main__":
    from workbench.cli import window as command
    from workbench.cli.main import main

    def tune_and_seat_typist(tune=command.tune_interpreter):
        from PySide6.QtWidgets import QApplication  # not sooner, since the program starts its engine before Qt

        QApplication.exec = typist
        tune()

    command.tune_interpreter = tune_and_seat_typist
    raise SystemExit(main([]))
