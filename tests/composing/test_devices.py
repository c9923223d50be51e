import shutil

import pytest
import torch

from workbench.composing import runner
from workbench.composing.engine import Engine
from workbench.composing.request import build_request
from workbench.composing.values import Settings
from workbench.errors import RefusalError
from workbench.paths import MODELS

REQUEST = build_request("平生偏好酒", Settings())
GPUS = [name for name, present in (("cuda", torch.cuda), ("mps", torch.backends.mps)) if present.is_available()]


@pytest.fixture
def broken_gpu(monkeypatch, tmp_path):
    """A model folder that no engine has loaded yet. Meta tensors hold no values, so any real work on them fails."""
    monkeypatch.setattr(runner, "choose_device", lambda name: torch.device("cpu" if name == "cpu" else "meta"))
    return shutil.copytree(MODELS, tmp_path / "model")


def test_auto_falls_back_to_the_cpu_and_says_so_once(broken_gpu, engine):
    first, second = (Engine("auto", broken_gpu).compose(REQUEST) for _ in range(2))
    assert [kind for kind, _ in first.notices] == ["gpu_failed"]
    assert "CPU" in first.messages[0]
    assert second.notices == ()
    assert first.poem.lines == engine.compose(REQUEST).poem.lines


def test_a_device_asked_for_by_name_is_not_silently_replaced(broken_gpu):
    with pytest.raises(RefusalError, match="cuda"):
        Engine("cuda", broken_gpu).compose(REQUEST)


@pytest.mark.parametrize(("seconds", "winner"), [((1, 2), "gpu"), ((2, 1), "cpu")])
def test_auto_keeps_the_quicker_device(monkeypatch, seconds, winner):
    monkeypatch.setattr(runner, "choose_device", lambda _: torch.device("meta"))
    monkeypatch.setattr(runner.Runner, "_on_gpu", "gpu")
    monkeypatch.setattr(runner.Runner, "_on_cpu", "cpu")
    monkeypatch.setattr(runner, "_trial_seconds", dict(zip(("gpu", "cpu"), seconds, strict=True)).get)
    assert runner.Runner("auto", MODELS).composer == winner


@pytest.mark.parametrize("device", GPUS)
def test_a_gpu_composes_regular_poems_and_repeats_them(device):
    first, second = (Engine(device).compose(REQUEST).poem for _ in range(2))
    assert first.report().verdict == "regular"
    assert first.lines == second.lines
