"""A Transformer too large and slow to ship. It learns from the poems, and the drafter learns from it."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from workbench.network.cues import KEYWORD, MAX_LINES, MAX_WIDTH, Cues
from workbench.network.vocabulary import Style

HEAD = 64
SCALE = 0.04  # of an embedding's values, as suits the output layer


class Teacher(nn.Module):
    """Told exactly what the drafter is told, so that the drafter can match it."""

    def __init__(self, vocabulary: int, width: int = 640, layers: int = 8, dropout: float = 0.15) -> None:
        super().__init__()
        self.character = nn.Embedding(vocabulary, width)
        self.place = nn.Embedding(4 * MAX_LINES * MAX_WIDTH, width)
        self.style = nn.Embedding(len(Style), width)
        self.reach = nn.Embedding(KEYWORD + 1, width)
        for table in (self.character, self.place, self.style, self.reach):
            nn.init.normal_(table.weight, std=SCALE)
        self.neighbours = nn.Linear(4 * width, width, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.Sequential(*(_Layer(width, dropout) for _ in range(layers)))
        self.output = nn.Linear(width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(vocabulary))

    def forward(self, cues: Cues) -> Tensor:
        # -> [B, L * W, V] logits
        aimed = cues.reach > 0
        known = torch.stack([cues.previous, cues.above, cues.goal * aimed, cues.after_goal * aimed], -1)
        read = self.neighbours(self.character(known).flatten(-2))
        setting = self.place(cues.place[:1]) + self.style(cues.style[:, :1, :1]) + self.reach(cues.reach)
        states = self.layers(self.dropout((read + setting.to(read.dtype) / 2).flatten(1, 2) / SCALE))
        return F.linear(self.output(self.dropout(_normalised(states))), self.character.weight, self.bias)


class _Layer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(width, 3 * width, bias=False), nn.Linear(width, width, bias=False)
        self.expand, self.shrink = nn.Linear(width, 4 * width, bias=False), nn.Linear(4 * width, width, bias=False)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor) -> Tensor:
        projected = self.project(_normalised(states)).unflatten(-1, (3, -1, HEAD))
        queries, keys, values = (part.transpose(1, 2) for part in projected.unbind(2))
        read = F.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        states = states + self.dropout(self.merge(read.transpose(1, 2).flatten(2)))
        thought: Tensor = self.dropout(self.shrink(F.gelu(self.expand(_normalised(states)))))
        return thought.add(states)


def _normalised(states: Tensor) -> Tensor:
    # Autocast would widen the result to float32, only for the next layer to narrow it again.
    with torch.autocast(states.device.type, enabled=False):
        return F.rms_norm(states, states.shape[-1:], eps=1e-6)
