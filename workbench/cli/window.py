"""`tuiqiao` with no command."""

import gc
import signal
import sys
from argparse import Namespace

from workbench.gui.serving import spawn
from workbench.paths import default_library


def run(arguments: Namespace) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see Ctrl+C
    gc.disable()  # until the window is up: collecting while the dictionaries load finds nothing, slowly
    engine_process = spawn("workbench.composing.runner")

    # Imported only now, so that torch loads on another core meanwhile.
    from PySide6.QtWidgets import QApplication

    from workbench.composing.engine import Engine
    from workbench.gui.application import Workbench
    from workbench.gui.services import Services

    application = QApplication(["tuiqiao"])
    services = Services(arguments.library or default_library(), Engine(arguments.device, arguments.model))
    services.composer.adopt(*engine_process)
    services.warm_up()
    workbench = Workbench(application, services, arguments.language)
    tune_interpreter()
    status = application.exec()
    workbench.services.close()
    return status


def tune_interpreter() -> None:
    gc.freeze()  # a full collection would walk every dictionary loaded so far, and stall the window
    gc.set_threshold(1000, 3, 100)  # many short collections, so that none holds up a keystroke
    gc.enable()
    sys.setswitchinterval(0.0005)  # the library's thread must give way to the window at once
