import math
from collections import Counter
from dataclasses import replace

import pytest
import torch

from workbench.cli import train as train_command
from workbench.cli.main import main
from workbench.composing.engine import Engine
from workbench.composing.request import build_request
from workbench.composing.values import Settings
from workbench.corpus.classics import classics
from workbench.corpus.poems import CorpusPoem
from workbench.corpus.scripts import standardise
from workbench.errors import RefusalError
from workbench.network.cues import cues_for
from workbench.network.model import RHYME_CLASSES, TONE_CLASSES, Config
from workbench.network.weights import load_model
from workbench.training import loop, run, shortlist, stages
from workbench.training.dataset import build_dataset
from workbench.training.habits import learn_habits, word_excess
from workbench.training.losses import drafter_losses, perplexity, polisher_losses
from workbench.training.run import train
from workbench.training.stages import Recipe, train_polisher

SIZES = {"embedding": 24, "hidden": 24, "backward": 8, "attention": 8, "heads": 2, "context": 8, "feedforward": 16}
POEMS = [
    CorpusPoem(tuple(standardise(line, simplified=True) for line in v.lines), "唐", "", "", 99) for v in classics()
]
RECIPE = Recipe(30_000, 24_000, 4_000, habit_poems=4, batch=200, sizes=SIZES, teacher_sizes={"width": 64, "layers": 1})
CPU = torch.device("cpu")


@pytest.fixture(scope="module", autouse=True)
def _validate_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "VALIDATIONS", 1)
        yield


@pytest.fixture(scope="module")
def dataset():
    return build_dataset({"train": POEMS, "validation": POEMS}, size=1000)


@pytest.fixture(scope="module")
def trained(dataset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(dataset, RECIPE, folder, folder / "model", CPU)
    return folder / "model"


def test_training_learns(dataset, trained):
    poems, network = dataset.splits["train"][0].characters, load_model(trained, CPU).network
    assert perplexity(network, poems, polished=True) < perplexity(network, poems) < len(dataset.vocabulary) * 0.7


@pytest.mark.parametrize(
    ("device", "teacher_characters"),
    [
        ("cpu", 0),
        pytest.param("cuda", 30_000, marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")),
    ],
)
def test_it_learns_without_a_teacher_and_on_a_gpu(dataset, tmp_path, device, teacher_characters):
    train(dataset, replace(RECIPE, teacher_characters=teacher_characters), tmp_path, tmp_path, torch.device(device))
    network = load_model(tmp_path, CPU).network
    assert perplexity(network, dataset.splits["train"][0].characters) < len(dataset.vocabulary) * 0.7


def test_training_goes_on_from_an_earlier_model(dataset, trained, tmp_path):
    train(dataset, replace(RECIPE, teacher_characters=0, sizes={}, start_from=trained), tmp_path, tmp_path, CPU)
    earlier, later = (load_model(folder, CPU).network for folder in (trained, tmp_path))
    poems = dataset.splits["train"][0].characters
    assert later.config == earlier.config
    assert perplexity(later, poems) < perplexity(earlier, poems)


def test_a_model_of_other_poems_is_no_start(trained, tmp_path):
    other = build_dataset({"train": POEMS[:9], "validation": POEMS}, size=1000)
    with pytest.raises(RefusalError, match="--start-from"):
        train(other, replace(RECIPE, start_from=trained), tmp_path, tmp_path, CPU)


@pytest.mark.parametrize(("others", "tolerance"), [(10_000, 1e-5), (200, 0.02)])
def test_a_shortlist_estimates_the_whole_vocabularys_loss(dataset, trained, monkeypatch, others, tolerance):
    monkeypatch.setattr(shortlist, "OTHERS", others)
    torch.manual_seed(0)
    poems, network = dataset.splits["train"][1].characters[:4].long(), load_model(trained, CPU).network
    cues = cues_for(poems, poems.new_zeros(len(poems)), poems * 0)
    estimate = drafter_losses(network, poems, cues, shortlist.shortlist_for(poems, len(dataset.vocabulary)))
    assert estimate.mean().item() == pytest.approx(drafter_losses(network, poems, cues).mean().item(), rel=tolerance)


def test_a_processor_samples_the_vocabulary_until_the_stage_closes(dataset, trained, tmp_path, monkeypatch):
    sampled = []

    def noting(network, poems, cues, chosen):
        sampled.append(chosen is not None)
        return drafter_losses(network, poems, cues, chosen)

    monkeypatch.setattr(stages, "drafter_losses", noting)
    monkeypatch.setattr(stages, "CLOSING_SHARE", 0.5)
    recipe = replace(RECIPE, teacher_characters=0, drafter_characters=2_000)
    stages.train_drafter(load_model(trained, CPU).network.requires_grad_(), None, dataset, recipe, tmp_path / "d.pt")
    assert sampled == sorted(sampled, reverse=True)
    assert sum(sampled) == pytest.approx(len(sampled) / 2, abs=1)


def test_the_gate_learns_the_tones(dataset, trained, tmp_path):
    poems, network = dataset.splits["train"][1].characters.long(), load_model(trained, CPU).network
    train_polisher(network.requires_grad_(), dataset, replace(RECIPE, polisher_characters=16_000), tmp_path / "p.pt")
    cues = cues_for(poems, poems.new_zeros(len(poems)), poems * 0)
    guessing = math.log(TONE_CLASSES) + math.log(RHYME_CLASSES) / poems.shape[2]
    assert polisher_losses(network, poems, cues)[1] < 0.95 * guessing


def test_a_killed_run_resumes_to_the_very_same_weights(dataset, trained, tmp_path, monkeypatch):
    saves, save = [], loop.save_atomically

    def save_then_die(value, file):
        save(value, file)
        saves.append(file.name)
        if saves.count(file.name) == 9:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(loop, "save_atomically", save_then_die)
    for stage in ("teacher.pt", "drafter.pt", "polisher.pt"):
        with pytest.raises(KeyboardInterrupt):
            train(dataset, RECIPE, tmp_path, tmp_path / "model", CPU)
        assert saves[-1] == stage
    train(dataset, RECIPE, tmp_path, tmp_path / "model", CPU)
    assert load_model(tmp_path / "model", CPU).identity == load_model(trained, CPU).identity


@pytest.mark.parametrize("method", ["atos", "stoa"])
def test_the_mask_makes_even_a_tiny_model_regular(trained, method):
    engine = Engine("cpu", trained)
    for seed in range(3):
        poem = engine.compose(build_request("白日依山盡", Settings(method=method, seed=seed, variety=1))).poem
        assert poem.report().verdict == "regular"


def test_only_atos_drafts_are_masked_and_only_the_guard_binds_the_polisher(trained):
    def faults(method, guarded, of):
        poem = (
            Engine("cpu", trained)
            .compose(build_request("月落烏啼霜滿天", Settings(method=method, guarded=guarded)))
            .poem
        )
        texts = ((row, getattr(working, of)) for row, working in poem.workings)
        return sum(len(poem.with_line(row, text).report().faults) for row, text in texts)

    assert faults("atos", True, "draft") == 0 < faults("stoa", True, "draft")
    assert faults("stoa", True, "text") == 0 < faults("stoa", False, "text")


def test_damaged_weights_are_refused_by_name(trained, tmp_path):
    for file in trained.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes()[: -1 if file.stem == "polisher" else None])
    with pytest.raises(RefusalError, match=r"polisher\.safetensors"):
        load_model(tmp_path, CPU)


def test_what_the_composer_overuses_comes_to_cost_more(dataset, trained):
    model = load_model(trained, CPU)
    fresh = model._replace(usage=model.usage._replace(character_habits=model.usage.character_habits * 0))
    habits = learn_habits(fresh, dataset.splits["train"], 6).character_habits
    engine = Engine("cpu", trained)
    favourite = Counter("".join(engine.compose(build_request(None, Settings(script="traditional"))).poem.lines))
    assert habits.max() > 0 > habits.min()
    assert habits[model.vocabulary.encode("".join(favourite))].mean() > habits.mean()


def test_a_common_word_used_half_again_as_often_as_by_poets_comes_to_cost_more():
    expected, random = torch.ones(4000), torch.Generator().manual_seed(0)
    assert word_excess(torch.poisson(1.5 * expected, random), expected).mean() > 0.05
    assert word_excess(torch.poisson(expected, random), expected).mean() <= 0


def test_one_use_of_a_rare_word_costs_nothing():
    once, twice = word_excess(torch.tensor([1, 2]), torch.tensor([0.01, 0.01]))
    assert once <= 0 < twice


def test_the_baseline_keeps_the_drafter_and_has_no_switch(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "shipped_poems", list)
    monkeypatch.setattr(run, "clean_splits", lambda *_: {"train": POEMS, "validation": POEMS})
    model = load_model(trained, CPU)
    run.train_baseline(model, RECIPE, tmp_path)
    baseline = load_model(run.baseline_folder(tmp_path, model), CPU).network
    torch.testing.assert_close(baseline.drafter.state_dict(), model.network.drafter.state_dict())
    logits = torch.randn(2, 9)
    torch.testing.assert_close(baseline.polisher.choose(logits, torch.ones(2), torch.arange(2)), logits.log_softmax(-1))


@pytest.mark.parametrize(("options", "hidden"), [([], 640), (["--small"], 384)])
def test_the_command_sizes_the_network(dataset, tmp_path, monkeypatch, options, hidden):
    recipes = []
    monkeypatch.setattr(train_command, "prepare", lambda *_: dataset)
    monkeypatch.setattr(train_command, "train", lambda _, recipe, *__: recipes.append(recipe))
    assert main(["train", "--checkpoints", str(tmp_path), "--output", str(tmp_path), *options]) == 0
    assert [Config(1, **recipe.sizes).hidden for recipe in recipes] == [hidden]
