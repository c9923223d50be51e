import copy

import pytest
import torch

from workbench.composing.values import Poem
from workbench.corpus.classics import classics
from workbench.errors import RefusalError
from workbench.network.choosing import extend, sample
from workbench.network.cues import KEYWORD, cues_for, with_keywords
from workbench.network.devices import choose_device
from workbench.network.gru import GRU, Start
from workbench.network.model import Config, Network
from workbench.network.quickening import TabulatedEncoder
from workbench.network.stepping import Context, Draft
from workbench.network.weights import load_model
from workbench.paths import MODELS
from workbench.training.losses import drafter_losses

TINY = Config(30, embedding=8, hidden=12, backward=4, attention=4, heads=2, context=8, feedforward=8)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(TINY).eval()


def cues(poems, given=None):
    return cues_for(poems, torch.zeros(len(poems), dtype=torch.long), poems * 0 if given is None else given)


def test_gru_equals_torchs_own_forwards_and_backwards():
    torch.manual_seed(0)
    ours, theirs = GRU(3, 4), torch.nn.GRU(3, 4, batch_first=True)
    with torch.no_grad():
        theirs.weight_ih_l0.copy_(ours.input.weight)
        theirs.bias_ih_l0.copy_(ours.input.bias)
        theirs.weight_hh_l0.copy_(ours.recurrent.weight)
        theirs.bias_hh_l0.zero_()
    inputs, state = torch.randn(2, 5, 3, requires_grad=True), torch.randn(2, 4, requires_grad=True)
    outputs = ours(inputs, Start(state)), theirs(inputs, state[None])[0]
    torch.testing.assert_close(*outputs)
    weights = ours.recurrent.weight, theirs.weight_hh_l0
    torch.testing.assert_close(
        *(torch.autograd.grad(o.square().sum(), (inputs, state, w)) for o, w in zip(outputs, weights, strict=True))
    )


@pytest.mark.parametrize(("lines", "width"), [(4, 5), (8, 7)])
def test_no_character_sees_itself_or_a_later_one(network, lines, width):
    poems = torch.randint(2, 30, (1, lines, width)).repeat(30, 1, 1)
    poems[:, 2, 3] = torch.arange(30)
    poems[:, 2, 4:], poems[:, 3:] = torch.randint(2, 30, (30, width - 4)), torch.randint(2, 30, (30, lines - 3, width))
    losses = drafter_losses(network, poems, cues(poems))
    torch.testing.assert_close(losses[:, :2], losses[:1, :2].expand(30, -1, -1))
    assert (-losses[:, 2, 3]).exp().sum().item() == pytest.approx(1, abs=1e-4)


def test_search_sees_what_training_saw(network):
    poems, owner = torch.randint(2, 30, (3, 4, 7)), torch.arange(3)
    hinted = cues(poems, poems * (torch.rand(3, 4, 7) < 0.3))
    losses = drafter_losses(network, poems, hinted)
    for row in range(4):
        torch.testing.assert_close(
            -Context(network, poems, hinted, row).likelihood(owner, poems[:, row]), losses[:, row]
        )


def test_search_stops_aiming_at_a_keyword_once_written_as_training_did(network):
    poems = torch.arange(2, 30).view(1, 4, 7)
    keywords = poems[..., 2:4]
    losses = drafter_losses(network, poems, with_keywords(cues(poems), poems, keywords))
    context = Context(network, poems, cues(poems), 1)
    context.keyword = keywords[0, 1]
    torch.testing.assert_close(-context.likelihood(torch.arange(1), poems[:, 1]), losses[:, 1])


@pytest.mark.parametrize("polishing", [False, True])
def test_a_step_at_a_time_equals_the_whole_line(network, polishing):
    poems = torch.randint(2, 30, (2, 4, 5))
    context = Context(network, poems, cues(poems), 2)
    writing = context.begin(torch.arange(2), poems[:, 2])
    study = context.study(Draft(poems[:, 3], torch.randn(2, 5, 12))) if polishing else None
    whole = context.run(writing, 0, 5, study)
    for column in range(5):
        step = context.run(writing, column, column + 1, study)
        writing = step.writing
        torch.testing.assert_close(step.features[:, 0], whole.features[:, column])
    torch.testing.assert_close(whole.to_context.sum(-1), torch.ones(2, TINY.heads, 5))


def test_lines_that_begin_alike_are_judged_as_they_are_alone(network):
    poems, lines, owner = torch.randint(2, 30, (3, 4, 5)), torch.randint(2, 4, (40, 5)), torch.randint(1, 3, (40,))
    whole = poems[owner]
    whole[:, 2] = lines
    together = Context(network, poems, cues(poems), 2).likelihood(owner, lines)
    torch.testing.assert_close(-together, drafter_losses(network, whole, cues(whole))[:, 2])


@torch.no_grad()
def test_candidates_go_on_from_their_parents_states(network):
    poems, which = torch.randint(2, 30, (3, 4, 5)), torch.tensor([2, 0, 2, 2])
    context = Context(network, poems, cues(poems), 2)
    parents = context.run(context.begin(torch.arange(3), poems[:, 2]), 0, 2).writing
    whole = context.run(context.begin(which, poems[which, 2]), 0, 5)
    torch.testing.assert_close(context.run(parents.pick(which), 2, 5).features, whole.features[:, 2:])


@pytest.mark.parametrize("known_rows", range(4))
@pytest.mark.parametrize("row", range(4))
def test_lines_already_encoded_change_nothing(network, known_rows, row):
    poems, owner = torch.randint(2, 30, (3, 4, 5)), torch.arange(3)
    poems[:, :known_rows] = poems[0, :known_rows].clone()
    known = Context(network, poems[:1], cues(poems[:1]), known_rows).recalled
    torch.testing.assert_close(
        *(Context(network, poems, cues(poems), row, given).likelihood(owner, poems[:, row]) for given in (known, None))
    )


@pytest.mark.parametrize(("changed", "cells"), [((0, 0), 0), ((1, 4), 9), ((2, 0), 10)])
def test_only_what_begins_alike_is_taken_as_known(network, changed, cells):
    poems, owner = torch.randint(2, 29, (3, 4, 5)), torch.arange(3)
    later = poems[[2, 0, 2]]
    later[1, *changed] = 29
    known = Context(network, poems, cues(poems), 2).known_of(later)
    assert known.shape[1] == cells
    torch.testing.assert_close(
        *(Context(network, later, cues(later), 3, given).likelihood(owner, later[:, 3]) for given in (known, None))
    )


def test_cues_point_at_the_next_given_cell_or_keyword():
    poems = torch.arange(2, 22).view(1, 4, 5)
    given, keywords = poems * 0, torch.zeros(1, 4, 2, dtype=torch.long)
    given[0, 0, 2:4], keywords[0, 1] = poems[0, 0, 2:4], poems[0, 1, 2:4]
    found = with_keywords(cues(poems, given), poems, keywords)
    assert found.reach[0, :2].tolist() == [[3, 2, 1, 1, 0], [KEYWORD, KEYWORD, KEYWORD, 1, 0]]
    assert found.goal[0, :2].tolist() == [[4, 4, 4, 5, 0], [9, 9, 9, 10, 0]]


def test_the_switch_alone_decides_whether_the_draft_is_kept(network):
    odds, draft = torch.tensor([2.0, -1.0]), torch.tensor([5, 7])
    probabilities = network.polisher.choose(torch.randn(2, 30), odds, draft).exp()
    torch.testing.assert_close(probabilities.sum(1), torch.ones(2))
    torch.testing.assert_close(probabilities[[0, 1], draft], odds.sigmoid())


def test_the_gate_multiplies_by_tone_everywhere_and_by_rhyme_at_the_end(network):
    polisher = network.polisher.requires_grad_(False)
    polisher.tone_class[:3], polisher.rhyme_class[:3] = torch.tensor([0, 1, 2]), torch.tensor([4, 30, 30])
    polisher.gate_classes.weight.zero_()
    polisher.gate_classes.bias.zero_()[[0, 2 + 4]] = torch.tensor([9.0, 5.0]).log()
    inside, at_end = polisher.gated(torch.zeros(2, 30), torch.zeros(2, 8), torch.tensor([[False], [True]])).exp()
    assert (inside[:3] / inside[1]).tolist() == pytest.approx([9, 1, 9])
    assert (at_end[:3] / at_end[1]).tolist() == pytest.approx([45, 1, 9])


def test_sampling_follows_the_distribution_and_never_takes_what_is_masked():
    logits = torch.tensor([0.0, 0.25, 0.0, 0.75, 0.0]).log().expand(1000, -1)
    assert sample(logits, torch.arange(1000) / 1000).bincount(minlength=5).tolist() == pytest.approx(
        [0, 250, 0, 750, 0], abs=1
    )
    assert set(sample(logits[:2], torch.tensor([0.0, 0.99999994])).tolist()) == {1, 3}


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_auto_takes_the_best_device_present(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen
    if not cuda:
        with pytest.raises(RefusalError, match="cuda"):
            choose_device("cuda")


def test_the_fast_path_agrees_with_plain_float32(engine):
    lexicon = engine.composer.lexicon(Poem(("白日依山尽",)))
    poems = torch.stack([lexicon.encode(v.lines[:4]) for v in classics() if len(v.lines[0]) == 7])
    plain, fast = (
        Context(network, poems, cues(poems), 3).likelihood(torch.arange(len(poems)), poems[:, 3])
        for network in (load_model(MODELS, torch.device("cpu")).network, engine.composer.model.network)
    )
    assert (fast - plain).mean().abs() < 0.02
    assert (fast - plain).abs().mean() < 0.15


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="the fast path needs x86")
def test_tables_agree_with_the_layers_they_replace(network):
    plain, layer = network.requires_grad_(False).encoder, network.drafter.neighbours
    tabulated, poems = TabulatedEncoder(copy.deepcopy(plain), [layer]), torch.randint(30, (3, 4, 7))
    styled = cues_for(poems, torch.arange(3), poems * 0)
    pairs = layer(plain.embed(torch.stack([styled.previous, styled.above], -1)).flatten(-2))
    for encoder in (tabulated, plain):
        torch.testing.assert_close(encoder(styled), plain(styled), atol=0.03, rtol=0)
        halves = encoder.embed_first(layer, styled.previous) + encoder.embed_second(layer, styled.above)
        torch.testing.assert_close(halves, pairs, atol=0.03, rtol=0)


def test_blocks_change_neither_a_sample_nor_a_beam():
    random = torch.Generator().manual_seed(0)
    logits, uniform = 3 * torch.randn(6, 300, generator=random), torch.rand(6, generator=random)
    direct = torch.searchsorted(logits.softmax(-1).cumsum(-1), 1 - uniform[:, None])[:, 0]
    assert sample(logits, uniform).tolist() == direct.tolist()
    rows = torch.tensor([4, 4, 0, 5, 0, 4])
    assert sample(logits, uniform, rows).tolist() == sample(logits[rows], uniform).tolist()
    totals = torch.randn(2, 3, generator=random)
    _, parents, characters = extend(totals, logits, 4)
    best = (totals.view(6, 1) + logits).view(2, -1).topk(4).indices + torch.tensor([[0], [900]])
    assert (parents * 300 + characters).tolist() == best.flatten().tolist()
