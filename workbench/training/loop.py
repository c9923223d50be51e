"""One resumable stage of optimisation."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from workbench.training.dataset import Poems
from workbench.training.gradients import Gradients
from workbench.training.optimisers import Optimisers

CHECKPOINT_SECONDS = 60
VALIDATIONS = 20


@dataclass(frozen=True)
class Stage:
    name: str
    modules: nn.Module  # the part being trained
    loss: Callable[[Poems], Tensor]
    validate: Callable[[], float]
    characters: int
    learning_rate: float
    weight_decay: float = 0.1
    decay_share: float = 0.7  # the rate falls linearly to nothing over this last part of the stage
    warmup_steps: int = 100


def run_stage(stage: Stage, batches: Iterable[Poems], checkpoint: Path) -> None:
    """Trains until `stage.characters` are seen. After a kill it goes on from the checkpoint, to the same end."""
    optimisers, gradients = Optimisers(stage.modules, stage.weight_decay), Gradients(stage.modules, stage.loss)
    step = seen = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        stage.modules.load_state_dict(saved["weights"])
        optimisers.restore(saved["optimisers"])
        step, seen = saved["step"], saved["seen"]
    saved_at, unseen = time.monotonic(), islice(batches, step, None)
    with tqdm(desc=stage.name, total=stage.characters, initial=seen, unit="char", unit_scale=True) as progress:
        while seen < stage.characters:
            torch.manual_seed(step)
            poems = next(unseen)
            remaining = (1 - seen / stage.characters) / stage.decay_share
            gradients.compute(poems)
            optimisers.step(stage.learning_rate * min(1, (step + 1) / stage.warmup_steps, remaining))

            before, step, seen = seen, step + 1, seen + poems.characters.numel()
            progress.update(min(seen, stage.characters) - before)
            if seen * VALIDATIONS // stage.characters > before * VALIDATIONS // stage.characters:
                report = f"{stage.name}: {seen:,} characters, validation perplexity {stage.validate():.2f}"
                progress.write(report, file=progress.fp)
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS or seen >= stage.characters:
                state = {"weights": stage.modules.state_dict(), "optimisers": optimisers.state()}
                save_atomically(state | {"step": step, "seen": seen}, checkpoint)
                saved_at = time.monotonic()


def save_atomically(value: object, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, file.with_suffix(".partial"))
    file.with_suffix(".partial").replace(file)
