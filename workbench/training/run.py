"""`tuiqiao train`: from poems to the files of a model."""

import sys
from dataclasses import replace
from pathlib import Path

import torch

from workbench.corpus.cleaning import clean_splits
from workbench.corpus.poems import folder_poems, shipped_poems
from workbench.errors import RefusalError
from workbench.network.model import Config, Network
from workbench.network.vocabulary import RESERVED, Vocabulary
from workbench.network.weights import Model, Usage, load_model, save_model
from workbench.training.dataset import Dataset, Poems, build_dataset, encode_poems, whole_only
from workbench.training.habits import learn_habits
from workbench.training.loop import save_atomically
from workbench.training.priors import count_usage, start_from_counts
from workbench.training.stages import Recipe, train_drafter, train_polisher, train_teacher
from workbench.training.teacher import Teacher

VOCABULARY = 6720  # a multiple of 64 suits matrix units


def prepare(further: Path | None, checkpoints: Path) -> Dataset:
    file = checkpoints / "dataset.pt"
    source = str(further.resolve()) if further else ""
    if not file.exists():
        print("Preparing the poems…", file=sys.stderr)
        extra = list(folder_poems(further)) if further else []
        dataset = build_dataset(clean_splits(shipped_poems(), extra), VOCABULARY)
        splits = {split: list(map(tuple, forms)) for split, forms in dataset.splits.items()}
        save_atomically({"characters": dataset.vocabulary.characters, "splits": splits, "further": source}, file)
    saved = torch.load(file)
    if saved["further"] != source:
        raise RefusalError("other_run", folder=checkpoints)
    vocabulary = Vocabulary(saved["characters"].removeprefix(RESERVED))
    return Dataset(vocabulary, {split: [Poems(*f) for f in forms] for split, forms in saved["splits"].items()})


def train(dataset: Dataset, recipe: Recipe, checkpoints: Path, output: Path, device: torch.device) -> None:
    torch.manual_seed(0)
    training = dataset.splits["train"]
    if recipe.start_from:
        earlier = load_model(recipe.start_from, torch.device("cpu"))
        if earlier.vocabulary.characters != dataset.vocabulary.characters:
            raise RefusalError("other_vocabulary", folder=recipe.start_from)
        network = _with_new_polisher(earlier.network, anchored=True)
    else:
        network = Network(Config(len(dataset.vocabulary), **recipe.sizes)).eval()
        if not (checkpoints / "drafter.pt").exists():
            start_from_counts(network, dataset.vocabulary, training)
    teacher = Teacher(len(dataset.vocabulary), **recipe.teacher_sizes).eval().to(device)
    train_teacher(teacher, dataset, recipe, checkpoints / "teacher.pt")
    train_drafter(network.to(device), teacher, dataset, recipe, checkpoints / "drafter.pt")
    train_polisher(network, dataset, recipe, checkpoints / "polisher.pt")
    usage = Usage(*(counts.to(device) for counts in count_usage(whole_only(training), len(dataset.vocabulary))))
    model = Model(network.requires_grad_(False), usage, dataset.vocabulary, "")
    save_model(network, dataset.vocabulary, learn_habits(model, training, recipe.habit_poems), output)


def train_baseline(model: Model, recipe: Recipe, checkpoints: Path) -> None:
    """Gives a model the paper's polisher, for `evaluate` to compare with."""
    torch.manual_seed(0)
    network = _with_new_polisher(model.network, anchored=False).to(model.usage.words.device)
    splits = clean_splits(shipped_poems(), [])
    dataset = Dataset(model.vocabulary, {name: encode_poems(poems, model.vocabulary) for name, poems in splits.items()})
    folder = baseline_folder(checkpoints, model)
    train_polisher(network, dataset, recipe, folder / "polisher.pt")
    save_model(network, model.vocabulary, model.usage, folder)


def _with_new_polisher(trained: Network, *, anchored: bool) -> Network:
    network = Network(replace(trained.config, anchored=anchored)).eval()
    for part in ("encoder", "drafter"):
        network.get_submodule(part).load_state_dict(trained.get_submodule(part).state_dict())
    return network


def baseline_folder(checkpoints: Path, model: Model) -> Path:
    return checkpoints / f"baseline-{model.identity}"
