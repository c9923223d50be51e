"""The stages of training: the teacher, then encoder and drafter, then polisher and gate."""

import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from workbench.network.cues import Cues
from workbench.network.devices import fast_precision, has_bfloat16
from workbench.network.model import Network
from workbench.training.dataset import Curriculum, Dataset, Poems, batches, shipped_only
from workbench.training.loop import Stage, run_stage
from workbench.training.losses import (
    drafter_logits,
    drafter_losses,
    draw_styles,
    hinted_cues,
    imitation_loss,
    perplexity,
    perplexity_by,
    polisher_losses,
    surprise,
)
from workbench.training.priors import start_from_drafter
from workbench.training.shortlist import shortlist_for
from workbench.training.teacher import Teacher

CLOSING_SHARE = 0.08
SMALL = {"embedding": 256, "hidden": 384, "backward": 96, "context": 192, "feedforward": 768}


@dataclass(frozen=True)
class Recipe:
    teacher_characters: int  # with none, the drafter learns straight from the poems
    drafter_characters: int
    polisher_characters: int
    habit_poems: int
    batch: int  # characters; the polisher takes half
    sizes: dict[str, Any] = field(default_factory=dict)  # overrides for `Config`
    teacher_sizes: dict[str, Any] = field(default_factory=dict)
    start_from: Path | None = None  # a model whose encoder and drafter go on learning, whatever `sizes` says


def train_teacher(teacher: Teacher, dataset: Dataset, recipe: Recipe, checkpoint: Path) -> None:
    def losses(poems: Tensor, cues: Cues) -> Tensor:
        return surprise(teacher(cues), poems)

    stage = Stage(
        "teacher",
        teacher,
        lambda poems: losses(*_hinted(poems)).mean(),
        lambda: perplexity_by(losses, _validation(dataset).to(teacher.bias.device)),
        recipe.teacher_characters,
        learning_rate=2e-3,
        weight_decay=1.0,
    )
    run_stage(stage, _curriculum(dataset, recipe.batch, stage.characters), checkpoint)


def train_drafter(network: Network, teacher: Teacher, dataset: Dataset, recipe: Recipe, checkpoint: Path) -> None:
    curriculum = _curriculum(dataset, recipe.batch, recipe.drafter_characters)

    def loss(poems: Poems) -> Tensor:
        characters, cues = _hinted(poems)
        if not recipe.teacher_characters:
            # The batches that close the stage are worth the whole vocabulary, and a GPU does not feel it.
            exact = curriculum.closing or not characters.is_cpu
            shortlist = None if exact else shortlist_for(characters, len(dataset.vocabulary))
            return drafter_losses(network, characters, cues, shortlist).mean()
        with torch.no_grad():
            taught = teacher(cues)
        return imitation_loss(drafter_logits(network, characters, cues), taught)

    stage = Stage(
        "drafter",
        nn.ModuleList([network.encoder, network.drafter]),
        loss,
        lambda: perplexity(network, _validation(dataset).to(network.drafter.bias.device)),
        recipe.drafter_characters,
        learning_rate=3e-3,
    )
    run_stage(stage, curriculum, checkpoint)


def train_polisher(network: Network, dataset: Dataset, recipe: Recipe, checkpoint: Path) -> None:
    device = network.drafter.bias.device

    def loss(poems: Poems) -> Tensor:
        losses, gate = polisher_losses(network, *_hinted(poems))
        return losses.mean() + gate

    def validate() -> float:
        torch.manual_seed(0)  # the same drafts every time
        with fast_precision(device):
            return perplexity(network, _validation(dataset)[:1024].to(device), polished=True)

    start_from_drafter(network, dataset.vocabulary)
    frozen = nn.ModuleList([network.encoder, network.drafter]).requires_grad_(False)
    exact = copy.deepcopy(frozen.state_dict())
    # Autocast would convert frozen weights afresh at every step of every draft.
    frozen.to(torch.bfloat16 if has_bfloat16(device) else torch.float32)
    stage = Stage("polisher", network.polisher, loss, validate, recipe.polisher_characters, learning_rate=1e-3)
    run_stage(stage, batches(shipped_only(dataset.splits["train"]), recipe.batch // 2), checkpoint)
    frozen.float().load_state_dict(exact)


def _curriculum(dataset: Dataset, batch: int, characters: int) -> Curriculum:
    return Curriculum(dataset.splits["train"], batch, int(characters * (1 - CLOSING_SHARE)))


def _hinted(poems: Poems) -> tuple[Tensor, Cues]:
    characters = poems.characters.long()
    return characters, hinted_cues(characters, draw_styles(poems.styles))


def _validation(dataset: Dataset) -> Tensor:
    """The seven-character quatrains, or the nearest form that a small corpus has."""
    return dataset.splits["validation"][:2][-1].characters
