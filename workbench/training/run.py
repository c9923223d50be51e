"""`tuiqiao train`: prepare the poems, train encoder and drafter, then polisher and gate, and write the model."""

import copy
import sys
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from workbench.corpus.cleaning import clean_splits
from workbench.corpus.poems import folder_poems, shipped_poems
from workbench.errors import RefusalError
from workbench.network.cues import Cues
from workbench.network.devices import fast_precision, has_bfloat16
from workbench.network.model import Config, Network
from workbench.network.vocabulary import RESERVED, Vocabulary
from workbench.network.weights import save_model
from workbench.training.dataset import (
    Dataset,
    Poems,
    batches,
    build_dataset,
    closing_on_shipped,
    shipped_only,
)
from workbench.training.loop import Stage, run_stage, save_atomically
from workbench.training.losses import drafter_losses, draw_styles, hinted_cues, perplexity, polisher_losses
from workbench.training.priors import count_usage, start_from_counts, start_from_drafter

LEAST_COUNT = 10  # rarer characters stay out of the vocabulary
CLOSING_SHARE = 0.08


@dataclass(frozen=True)
class Recipe:
    drafter_characters: int
    polisher_characters: int
    batch: int = 4096
    sizes: dict[str, int] = field(default_factory=dict)  # overrides for `Config`


def prepare(further: Path | None, checkpoints: Path) -> Dataset:
    file = checkpoints / "dataset.pt"
    source = str(further.resolve()) if further else ""
    if not file.exists():
        print("Preparing the poems…", file=sys.stderr)
        extra = list(folder_poems(further)) if further else []
        dataset = build_dataset(clean_splits(shipped_poems(), extra), LEAST_COUNT)
        splits = {split: list(map(tuple, forms)) for split, forms in dataset.splits.items()}
        save_atomically({"characters": dataset.vocabulary.characters, "splits": splits, "further": source}, file)
    saved = torch.load(file)
    if saved["further"] != source:
        raise RefusalError("other_run", folder=checkpoints)
    vocabulary = Vocabulary(saved["characters"].removeprefix(RESERVED))
    return Dataset(vocabulary, {split: [Poems(*f) for f in forms] for split, forms in saved["splits"].items()})


def train(dataset: Dataset, recipe: Recipe, checkpoints: Path, output: Path, device: torch.device) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # vanishing probabilities otherwise slow the softmax severalfold
    network = Network(Config(len(dataset.vocabulary), **recipe.sizes)).eval()
    training = dataset.splits["train"]
    # The seven-character quatrains, or the nearest form that a small corpus has.
    validation = dataset.splits["validation"][:2][-1].characters.to(device)
    if not (checkpoints / "drafter.pt").exists():
        start_from_counts(network, dataset.vocabulary, training)
    network.to(device)

    def hinted(poems: Poems) -> tuple[Tensor, Cues]:
        characters = poems.characters.to(device).long()
        return characters, hinted_cues(characters, draw_styles(poems.styles).to(device))

    first = Stage(
        "drafter",
        nn.ModuleList([network.encoder, network.drafter]),
        lambda poems: drafter_losses(network, *hinted(poems)).mean(),
        lambda: perplexity(network, validation),
        recipe.drafter_characters,
        learning_rate=1.5e-3,
    )
    closing = int(recipe.drafter_characters * (1 - CLOSING_SHARE))
    run_stage(first, closing_on_shipped(training, recipe.batch, closing), checkpoints / "drafter.pt")

    def polisher_loss(poems: Poems) -> Tensor:
        losses, gate = polisher_losses(network, *hinted(poems))
        return losses.mean() + gate

    def validate_polisher() -> float:
        torch.manual_seed(0)  # the same drafts every time
        with fast_precision(device):
            return perplexity(network, validation[:256], polished=True)

    start_from_drafter(network, dataset.vocabulary)
    exact = copy.deepcopy(first.modules.state_dict())
    # Autocast would convert frozen weights afresh at every step of every draft.
    first.modules.requires_grad_(False).to(torch.bfloat16 if has_bfloat16(device) else torch.float32)
    second = Stage("polisher", network.polisher, polisher_loss, validate_polisher, recipe.polisher_characters, 8e-4)
    run_stage(second, batches(shipped_only(training), recipe.batch), checkpoints / "polisher.pt")
    first.modules.float().load_state_dict(exact)
    save_model(network, dataset.vocabulary, count_usage(training, len(dataset.vocabulary)), output)
