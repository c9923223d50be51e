"""`tuiqiao train`"""

from argparse import Namespace

import torch

from workbench.errors import RefusalError
from workbench.files import make_folder
from workbench.network.devices import choose_device
from workbench.network.weights import load_model
from workbench.training.run import prepare, train, train_baseline
from workbench.training.stages import SMALL, Recipe


def run(arguments: Namespace) -> int:
    # Vanishing probabilities slow a CPU's softmax severalfold. Only threads started after this call inherit it.
    torch.set_flush_denormal(True)
    device, checkpoints = choose_device(arguments.device), arguments.checkpoints
    recipe = Recipe(
        arguments.teacher_characters,
        arguments.characters,
        arguments.polisher_characters,
        arguments.habit_poems,
        arguments.batch,
        SMALL if arguments.small else {},
        start_from=arguments.start_from,
    )
    # Made first, so that a folder that cannot be written is found out now and not after hours.
    for folder in (checkpoints, arguments.output):
        make_folder(folder)
    try:
        if arguments.baseline:
            train_baseline(load_model(arguments.output, device), recipe, checkpoints)
        else:
            train(prepare(arguments.poems, checkpoints), recipe, checkpoints, arguments.output, device)
    except OSError as error:
        raise RefusalError("cannot_write", file=error.filename, cause=error.strerror) from error
    return 0
