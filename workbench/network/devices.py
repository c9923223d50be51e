"""Where the network runs, and in what precision."""

import torch

from workbench.errors import RefusalError


def choose_device(name: str) -> torch.device:
    """`auto` takes CUDA or MPS where present, else the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, available in present.items() if available)
    if not present[name]:
        raise RefusalError("no_device", device=name)
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32, so only native support counts."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fast_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device), cache_enabled=False)
