"""A batch's gradients. A GRU is thousands of tiny steps, so on CUDA they are recorded once and replayed."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from workbench.network.devices import fast_precision
from workbench.training.dataset import Poems


class Gradients:
    def __init__(self, modules: nn.Module, loss: Callable[[Poems], Tensor]) -> None:
        self._modules, self._loss = modules, loss
        self._device = next(modules.parameters()).device
        self._recordings: dict[torch.Size, tuple[torch.cuda.CUDAGraph, Poems]] = {}

    def compute(self, poems: Poems) -> None:
        """Leaves them, clipped, in each parameter's `grad`."""
        if self._device.type != "cuda":
            self._backpropagate(self._on_device(poems))
            return
        if poems.characters.shape not in self._recordings:
            self._recordings[poems.characters.shape] = self._record(self._on_device(poems))
        graph, slots = self._recordings[poems.characters.shape]
        for slot, field in zip(slots, poems, strict=True):
            slot.copy_(field.pin_memory(), non_blocking=True)
        graph.replay()

    def _record(self, slots: Poems) -> tuple[torch.cuda.CUDAGraph, Poems]:
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.random.fork_rng(), torch.cuda.stream(stream):
            self._backpropagate(slots)  # libraries set themselves up on first use, which cannot be recorded
        # Recordings never run at once, so they share their working memory.
        pool = next((earlier.pool() for earlier, _ in self._recordings.values()), None)
        with torch.cuda.graph(graph, pool, stream):
            self._backpropagate(slots)
        return graph, slots

    def _backpropagate(self, poems: Poems) -> None:
        self._modules.train().zero_grad(set_to_none=False)
        with fast_precision(self._device):
            loss = self._loss(poems)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._modules.parameters(), 1.0, foreach=True)
        self._modules.eval()

    def _on_device(self, poems: Poems) -> Poems:
        return Poems(*(field.to(self._device) for field in poems))
