"""The fast path on x86 processors: the same network, with its large matrices in 8-bit integers."""

import warnings

import torch
from torch import Tensor, nn

from workbench.network.model import Characters, Network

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


def quicken(network: Network) -> None:
    """For composing only. Other processors, and GPUs, keep float32."""
    weight = network.encoder.character.weight
    if weight.device.type != "cpu" or "fbgemm" not in torch.backends.quantized.supported_engines:
        return
    network.encoder.character = Int8Characters(weight)
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child.weight.numel() >= WORTHWHILE:
                setattr(parent, name, Int8Linear(child.weight, child.bias))
