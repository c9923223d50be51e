"""The fast path on x86 processors: the same network, with its matrices in 8-bit integers or tables."""

import sys
import warnings
from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from workbench.network.cores import CORES
from workbench.network.cues import Cues
from workbench.network.model import Characters, Encoder, Network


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
    def __init__(self, weight: Tensor, biases: Iterable[Tensor]) -> None:
        super().__init__(len(weight), weight.shape[1], _weight=weight, _freeze=True)
        self._outputs = {bias: Int8Linear(weight, bias) for bias in biases}

    def scores(self, features: Tensor, bias: Tensor) -> Tensor:
        return self._outputs[bias].forward(features)


class TabulatedEncoder(Encoder):
    """Looks up what a linear layer makes of each character, in place of multiplying."""

    def __init__(self, plain: Encoder, pair_layers: Iterable[nn.Linear]) -> None:
        vars(self).update(vars(plain))  # takes over its parts, without building new ones first
        layer = self.onward.input
        del self.onward.input
        self._previous = self._tabulate(layer.weight)
        self._place = F.linear(self.place.weight, layer.weight, layer.bias)
        self._style = F.linear(self.style.weight, layer.weight)
        self._firsts = {pair: self._tabulate(pair.weight.chunk(2, 1)[0]) for pair in pair_layers}
        self._seconds = {pair: Int8Linear(pair.weight.chunk(2, 1)[1], None) for pair in self._firsts}

    def embed_first(self, layer: nn.Linear, characters: Tensor) -> Tensor:
        return torch.embedding(self._firsts[layer], characters).float()

    def embed_second(self, layer: nn.Linear, characters: Tensor) -> Tensor:
        return self._seconds[layer].forward(self.embed(characters))

    def setting(self, cues: Cues) -> Tensor:
        return torch.embedding(self._place, cues.place[:1]) + torch.embedding(self._style, cues.style[:, :1, :1])

    def project(self, previous: Tensor, setting: Tensor) -> Tensor:
        return torch.embedding(self._previous, previous).float().add_(setting).transpose(0, 1)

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
    network.encoder.character = Int8Characters(weight, [network.drafter.bias, network.polisher.bias])
    tabulated = [network.drafter.neighbours, network.polisher.neighbours]
    network.encoder = TabulatedEncoder(network.encoder, tabulated)
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child not in tabulated:
                setattr(parent, name, Int8Linear(child.weight, child.bias))
    if sys.platform == "linux":  # where the threads are GNU OpenMP's
        CORES.watch(network.drafter)
        CORES.watch(network.polisher)
