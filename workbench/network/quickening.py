"""The fast path on x86 processors: the same network, with its large matrices in 8-bit integers or tables."""

import warnings
from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from workbench.network.cues import Cues
from workbench.network.model import Characters, Encoder, Network

WORTHWHILE = 50_000  # a smaller matrix gains less than converting its input costs


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        scales = weight.abs().amax(1).clamp(min=1e-8).double() / 127
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # deprecated, but torch is pinned
            rounded = torch.quantize_per_channel(weight, scales, scales.new_zeros(len(scales)).long(), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, bias)
        # Without VNNI, sums of products overflow 16 bits unless the inputs give up one of their eight.
        self._seven_bits = not torch.cpu.get_capabilities().get("avx512_vnni")

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.quantized.linear_dynamic(inputs, self._packed, self._seven_bits)
        return outputs


class Int8Characters(Characters):
    def __init__(self, weight: Tensor) -> None:
        super().__init__(len(weight), weight.shape[1], _weight=weight, _freeze=True)
        self._output = Int8Linear(weight, None)

    def scores(self, features: Tensor) -> Tensor:
        return self._output.forward(features)


class TabulatedEncoder(Encoder):
    """Looks up what a linear layer makes of each character, in place of multiplying."""

    def __init__(self, plain: Encoder, pair_layers: Iterable[nn.Linear]) -> None:
        vars(self).update(vars(plain))  # takes over its parts, without building new ones first
        layer = self.onward.input
        del self.onward.input
        self._previous = self._tabulate(layer.weight)
        self._place = F.linear(self.place.weight, layer.weight, layer.bias)
        self._style = F.linear(self.style.weight, layer.weight)
        self._pairs: dict[nn.Module, list[Tensor]] = {
            pair: [self._tabulate(half) for half in pair.weight.chunk(2, 1)] for pair in pair_layers
        }

    def embed_pair(self, layer: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        if layer not in self._pairs:
            return super().embed_pair(layer, first, second)
        firsts, seconds = self._pairs[layer]
        return F.embedding(first, firsts).add_(F.embedding(second, seconds)).float()

    def project(self, cues: Cues) -> Tensor:
        projected = F.embedding(cues.previous.flatten(1).T, self._previous).float()
        projected += F.embedding(cues.place[:1].flatten(1).T, self._place)
        return projected.add_(F.embedding(cues.style[:, 0, 0], self._style))

    def _tabulate(self, weight: Tensor) -> Tensor:
        # Multiplied in 8 bits, to load sooner; kept in 16 and filled in parts, to save memory.
        layer, characters = Int8Linear(weight, None), torch.arange(len(self.character.weight))
        table = torch.empty(len(characters), len(weight), dtype=torch.half)
        for part, some in zip(table.split(128), characters.split(128), strict=True):
            part.copy_(layer(self.embed(some)))
        return table


def quicken(network: Network) -> None:
    """For composing only. Other processors, and GPUs, keep float32."""
    weight = network.encoder.character.weight
    if weight.device.type != "cpu" or "fbgemm" not in torch.backends.quantized.supported_engines:
        return
    network.encoder.character = Int8Characters(weight)
    # The other layers that read pairs of characters run too seldom to be worth a table.
    tabulated = [network.drafter.neighbours, network.polisher.neighbours]
    network.encoder = TabulatedEncoder(network.encoder, tabulated)
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child.weight.numel() >= WORTHWHILE and child not in tabulated:
                setattr(parent, name, Int8Linear(child.weight, child.bias))
