"""`tuiqiao` with no command."""

import gc
import signal
import sys
from argparse import Namespace

from PySide6.QtWidgets import QApplication

from workbench.composing.engine import Engine
from workbench.gui.services import Services
from workbench.paths import default_library


def run(arguments: Namespace) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see Ctrl+C
    application = QApplication(["tuiqiao"])
    services = Services(arguments.library or default_library(), Engine(arguments.device, arguments.model))
    services.warm_up()

    # Imported only now, so that the model loads on another core meanwhile.
    from workbench.gui.application import Workbench

    workbench = Workbench(application, services, arguments.language)
    tune_interpreter()
    status = application.exec()
    workbench.services.close()
    return status


def tune_interpreter() -> None:
    gc.freeze()  # a full collection would walk every dictionary loaded so far, and stall the window
    sys.setswitchinterval(0.0005)  # the library's thread must give way to the window at once
