"""One resumable stage of optimisation."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from workbench.network.devices import fast_precision
from workbench.training.dataset import Poems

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
    decay_share: float = 0.6  # the rate falls linearly to nothing over this last part of the stage
    warmup_steps: int = 100


def run_stage(stage: Stage, batches: Iterator[Poems], checkpoint: Path) -> None:
    """Trains until `stage.characters` are seen. After a kill it goes on from the checkpoint, to the same end."""
    torch.set_flush_denormal(True)  # vanishing probabilities otherwise slow the softmax severalfold
    parameters = list(stage.modules.parameters())
    groups = [
        {"params": [p for p in parameters if p.ndim == 2], "weight_decay": stage.weight_decay},
        {"params": [p for p in parameters if p.ndim != 2], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    step = seen = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        stage.modules.load_state_dict(saved["weights"])
        optimiser.load_state_dict(saved["optimiser"])
        step, seen = saved["step"], saved["seen"]
    saved_at, batches = time.monotonic(), islice(batches, step, None)
    with tqdm(desc=stage.name, total=stage.characters, initial=seen, unit="char", unit_scale=True) as progress:
        while seen < stage.characters:
            torch.manual_seed(step)
            poems = next(batches)
            remaining = (1 - seen / stage.characters) / stage.decay_share
            for group in optimiser.param_groups:
                group["lr"] = stage.learning_rate * min(1, (step + 1) / stage.warmup_steps, remaining)
            stage.modules.train()
            with fast_precision(parameters[0].device):
                loss = stage.loss(poems)
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            stage.modules.eval()

            before, step, seen = seen, step + 1, seen + poems.characters.numel()
            progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
            progress.update(min(seen, stage.characters) - before)
            if seen * VALIDATIONS // stage.characters > before * VALIDATIONS // stage.characters:
                report = f"{stage.name}: {seen:,} characters, validation perplexity {stage.validate():.2f}"
                progress.write(report, file=progress.fp)
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS or seen >= stage.characters:
                state = {"weights": stage.modules.state_dict(), "optimiser": optimiser.state_dict()}
                save_atomically(state | {"step": step, "seen": seen}, checkpoint)
                saved_at = time.monotonic()


def save_atomically(value: object, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, file.with_suffix(".partial"))
    file.with_suffix(".partial").replace(file)
