"""`tuiqiao` with no command."""

from argparse import Namespace

from workbench.composing.engine import Engine
from workbench.gui.application import launch
from workbench.paths import default_library


def run(arguments: Namespace) -> int:
    return launch(arguments.library or default_library(), Engine(arguments.device, arguments.model), arguments.language)
