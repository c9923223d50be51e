"""`tuiqiao train`"""

from argparse import Namespace

from workbench.errors import RefusalError
from workbench.network.devices import choose_device
from workbench.training.run import Recipe, prepare, train


def run(arguments: Namespace) -> int:
    device = choose_device(arguments.device)
    recipe = Recipe(arguments.characters, arguments.polisher_characters)
    try:
        # Made first, so that a folder that cannot be written is found out now and not after hours.
        for folder in (arguments.checkpoints, arguments.output):
            folder.mkdir(parents=True, exist_ok=True)
        train(prepare(arguments.poems, arguments.checkpoints), recipe, arguments.checkpoints, arguments.output, device)
    except OSError as error:
        raise RefusalError("cannot_write", file=error.filename, cause=error.strerror) from error
    return 0
