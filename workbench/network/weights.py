"""The files in models/: a safetensors file for each part, and model.json for the vocabulary and sizes."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from torch import Tensor

from workbench.errors import RefusalError
from workbench.network.model import Config, Network
from workbench.network.vocabulary import RESERVED, Vocabulary


class Usage(NamedTuple):
    """Counts from the training poems, and from the composer's own."""

    words: Tensor  # sorted codes, first * V + second, of the character pairs that poets use
    word_shares: Tensor  # each one's log frequency
    endings: Tensor  # sorted `ending_codes` of the poets' lines
    subjects: Tensor  # [V, topics]; times `themes`, how much likelier two characters are to share a poem
    themes: Tensor
    character_habits: Tensor  # [V] a penalty for each character that the composer would use more than poets do
    word_habits: Tensor  # the same, for each of `words`


def ending_codes(lines: Tensor) -> Tensor:
    """A 31-bit hash of the last three characters of lines [..., W]."""
    return ((lines[..., -3] * 1_000_003 + lines[..., -2]) * 16_411 + lines[..., -1]).remainder(2**31 - 1).int()


class Model(NamedTuple):
    network: Network
    usage: Usage
    vocabulary: Vocabulary
    identity: str  # changes whenever the weights do


def save_model(network: Network, vocabulary: Vocabulary, usage: Usage, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    digests = {}
    parts = {name: part.state_dict() for name, part in network.named_children()} | {"usage": usage._asdict()}
    for name, tensors in parts.items():
        halved = {key: t.half() if t.is_floating_point() else t for key, t in tensors.items()}
        content = safetensors.torch.save({key: t.cpu().contiguous() for key, t in halved.items()})
        digests[name] = hashlib.sha256(content).hexdigest()
        (folder / f"{name}.safetensors").write_bytes(content)
    characters = vocabulary.characters.removeprefix(RESERVED)
    index = {"config": asdict(network.config), "sha256": digests, "characters": characters}
    (folder / "model.json").write_text(json.dumps(index, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def load_model(folder: Path, device: torch.device) -> Model:
    file = folder / "model.json"
    try:
        index = json.loads(file.read_bytes())
        parts = {}
        for name, digest in index["sha256"].items():
            file = folder / f"{name}.safetensors"
            content = file.read_bytes()
            if hashlib.sha256(content).hexdigest() != digest:
                raise ValueError("checksum")
            parts[name] = safetensors.torch.load(content)
        network = Network(Config(**index["config"]))
        for name, part in network.named_children():
            part.load_state_dict(parts[name])
        usage = Usage(**{key: t.float() if t.is_floating_point() else t for key, t in parts["usage"].items()})
        vocabulary = Vocabulary(index["characters"])
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise RefusalError("bad_weights", file=file) from error
    identity = hashlib.sha256("".join(index["sha256"].values()).encode()).hexdigest()[:12]
    usage = Usage(*(counts.to(device) for counts in usage))
    return Model(network.to(device).eval().requires_grad_(False), usage, vocabulary, identity)
