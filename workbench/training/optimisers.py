"""Muon for the layers' matrices, and AdamW for embeddings and vectors."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from workbench.network.devices import has_bfloat16


class Optimisers:
    def __init__(self, modules: nn.Module, weight_decay: float) -> None:
        matrices = [module.weight for module in modules.modules() if isinstance(module, nn.Linear)]
        others = [p for p in modules.parameters() if not any(p is matrix for matrix in matrices)]
        groups = [
            {"params": [p for p in others if p.ndim == 2], "weight_decay": weight_decay},
            {"params": [p for p in others if p.ndim != 2], "weight_decay": 0.0},
        ]
        self._muon = torch.optim.Muon(matrices, weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw")
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self._precision = nullcontext() if has_bfloat16(matrices[0].device) else _Float32()

    def step(self, learning_rate: float) -> None:
        for group in self._muon.param_groups + self._adam.param_groups:
            group["lr"] = learning_rate
        with self._precision:
            self._muon.step()
        self._adam.step()

    def state(self) -> list[dict[str, Any]]:
        return [self._muon.state_dict(), self._adam.state_dict()]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for optimiser, saved in zip((self._muon, self._adam), state, strict=True):
            optimiser.load_state_dict(saved)


class _Float32(TorchFunctionMode):
    """Torch's Muon always asks for bfloat16, and a step takes minutes where that is emulated."""

    def __torch_function__(
        self, func: Callable[..., Any], types: object, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if kwargs and kwargs.get("dtype") == torch.bfloat16:
            kwargs = kwargs | {"dtype": torch.float32}
        return func(*args, **(kwargs or {}))
