import pytest
import torch
from torch import nn

from workbench.training import optimisers


def stepped(monkeypatch, native):
    monkeypatch.setattr(optimisers, "has_bfloat16", lambda device: native)
    torch.manual_seed(0)
    layer = nn.Linear(8, 16)
    before = layer.weight.detach().clone()
    layer(torch.randn(32, 8)).square().mean().backward()
    with torch.profiler.profile(record_shapes=True) as profile:
        optimisers.Optimisers(layer, 0.0).step(1.0)
    types = {event.input_dtypes[0] for event in profile.events() if event.name == "aten::addmm"}
    return layer.weight.detach() - before, types


def test_muon_takes_the_same_step_in_float32_where_bfloat16_is_emulated(monkeypatch):
    narrow, narrow_types = stepped(monkeypatch, native=True)
    wide, wide_types = stepped(monkeypatch, native=False)
    assert (narrow_types, wide_types) == ({"c10::BFloat16"}, {"float"})
    assert wide.numpy() == pytest.approx(narrow.numpy(), abs=0.03)
