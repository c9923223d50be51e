"""The two stages of training: encoder and drafter, then polisher and gate."""

import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from workbench.network.cues import Cues
from workbench.network.devices import fast_precision, has_bfloat16
from workbench.network.model import Network
from workbench.training.dataset import Dataset, Poems, batches, closing_on_shipped, shipped_only
from workbench.training.loop import Stage, run_stage
from workbench.training.losses import drafter_losses, draw_styles, hinted_cues, perplexity, polisher_losses
from workbench.training.priors import start_from_drafter

CLOSING_SHARE = 0.08


@dataclass(frozen=True)
class Recipe:
    drafter_characters: int
    polisher_characters: int
    habit_poems: int = 0
    batch: int = 4096
    sizes: dict[str, Any] = field(default_factory=dict)  # overrides for `Config`


def train_drafter(network: Network, dataset: Dataset, recipe: Recipe, checkpoint: Path) -> None:
    stage = Stage(
        "drafter",
        nn.ModuleList([network.encoder, network.drafter]),
        lambda poems: drafter_losses(network, *_hinted(network, poems)).mean(),
        lambda: perplexity(network, _validation(network, dataset)),
        recipe.drafter_characters,
        learning_rate=1.5e-3,
    )
    closing = int(recipe.drafter_characters * (1 - CLOSING_SHARE))
    run_stage(stage, closing_on_shipped(dataset.splits["train"], recipe.batch, closing), checkpoint)


def train_polisher(network: Network, dataset: Dataset, recipe: Recipe, checkpoint: Path) -> None:
    device = network.drafter.bias.device

    def loss(poems: Poems) -> Tensor:
        losses, gate = polisher_losses(network, *_hinted(network, poems))
        return losses.mean() + gate

    def validate() -> float:
        torch.manual_seed(0)  # the same drafts every time
        with fast_precision(device):
            return perplexity(network, _validation(network, dataset)[:256], polished=True)

    start_from_drafter(network, dataset.vocabulary)
    frozen = nn.ModuleList([network.encoder, network.drafter]).requires_grad_(False)
    exact = copy.deepcopy(frozen.state_dict())
    # Autocast would convert frozen weights afresh at every step of every draft.
    frozen.to(torch.bfloat16 if has_bfloat16(device) else torch.float32)
    stage = Stage("polisher", network.polisher, loss, validate, recipe.polisher_characters, learning_rate=8e-4)
    run_stage(stage, batches(shipped_only(dataset.splits["train"]), recipe.batch), checkpoint)
    frozen.float().load_state_dict(exact)


def _hinted(network: Network, poems: Poems) -> tuple[Tensor, Cues]:
    characters = poems.characters.to(network.drafter.bias.device).long()
    return characters, hinted_cues(characters, draw_styles(poems.styles).to(characters.device))


def _validation(network: Network, dataset: Dataset) -> Tensor:
    """The seven-character quatrains, or the nearest form that a small corpus has."""
    return dataset.splits["validation"][:2][-1].characters.to(network.drafter.bias.device)
