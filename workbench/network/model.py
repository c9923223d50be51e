"""The encoder, drafter (D1), polisher (D2) and gate of He et al. (2023).

Shapes: B poems or candidate lines, L lines, T steps of a line, S remembered cells, V characters.
Training runs every line and step at once; search runs one line, a step at a time.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from workbench.network.cues import KEYWORD, MAX_LINES, MAX_WIDTH, Cues, locate
from workbench.network.gru import GRU, Start, tanh_

TONE_CLASSES = 2  # 平 and 仄; `tone_class` is 2 for a character that may be either
RHYME_CLASSES = 31  # the 平 rhymes of 平水韵, and none of them


@dataclass(frozen=True)
class Config:
    vocabulary: int
    styles: int = 5
    embedding: int = 384
    hidden: int = 640
    backward: int = 128
    attention: int = 64
    heads: int = 4
    context: int = 256
    feedforward: int = 1280
    anchored: bool = True  # else the paper's polisher: trained on free drafts, with no keep-or-replace switch


class Memory(NamedTuple):
    keys: Tensor  # [B or 1, S, attention]
    values: Tensor  # [B or 1, S, heads, context / heads]


class Attention(nn.Module):
    """Additive attention (eq. 3), with a learnt bias for where the key stands from the query."""

    def __init__(self, config: Config, source: int) -> None:
        super().__init__()
        self.config = config
        self.query = nn.Linear(config.hidden, config.attention)
        self.project = nn.Linear(source, config.attention + config.context, bias=False)
        self.score = nn.Linear(config.attention, config.heads, bias=False)
        self.offset = nn.Embedding(MAX_LINES * 2 * MAX_WIDTH, config.heads)
        self.merge = nn.Linear(config.context, config.hidden, bias=False)

    def remember(self, states: Tensor) -> Memory:
        keys, values = self.project(states).split([self.config.attention, self.config.context], -1)
        return Memory(keys, values.unflatten(-1, (self.config.heads, -1)))

    def forward(self, states: Tensor, place: Tensor, memories: list[Memory]) -> tuple[Tensor, list[Tensor]]:
        # states: [B, L, T, hidden]; place: [L, T]; a memory a line -> [B, L, T, hidden], [B, T, S] a line
        contexts, weights = [], []
        for query, at, (keys, values) in zip(self.query(states).unbind(1), place, memories, strict=True):
            _, column, width = locate(at[:, None])
            cell = torch.arange(keys.shape[1], device=at.device)
            lines_back = (len(cell) - 1 - cell) // width
            bias = self.offset((2 * lines_back + 1) * MAX_WIDTH + column - cell % width)
            scores = self.score(tanh_(query[:, :, None] + keys[:, None])) + bias
            weight = scores.permute(0, 3, 1, 2).softmax(-1)
            contexts.append((weight @ values.transpose(1, 2)).transpose(1, 2).flatten(2))
            weights.append(weight.detach().mean(1))
        return self.merge(torch.stack(contexts, 1)), weights


class Characters(nn.Embedding):
    """The embeddings, which are also the output layer."""

    def scores(self, features: Tensor) -> Tensor:
        return F.linear(features, self.weight)


class Encoder(nn.Module):
    """A BiGRU, forward through the poem and backward within each line, so that no line sees a later one.

    The forward half goes on reading the line being written, and so is both decoders' first layer.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.character = Characters(config.vocabulary, config.embedding)
        self.place = nn.Embedding(4 * MAX_LINES * MAX_WIDTH, config.embedding)
        self.style = nn.Embedding(config.styles, config.embedding)
        self.onward = GRU(config.embedding, config.hidden)
        self.backward = GRU(config.embedding, config.backward)
        self.opening = nn.Parameter(torch.zeros(1, 1, config.hidden + config.backward))  # all that line 1 recalls

    def embed(self, characters: Tensor) -> Tensor:
        # Small rows suit the output layer; inputs want unit scale.
        return F.embedding(characters, self.character.weight) * 12

    def embed_pair(self, layer: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        """What a linear `layer` makes of two characters' embeddings, side by side."""
        mapped: Tensor = layer(self.embed(torch.stack([first, second], -1)).flatten(-2))
        return mapped

    def project(self, cues: Cues) -> Tensor:
        # -> [L * T, B, 3 * hidden] for the onward GRU
        inputs = self.embed(cues.previous) + self.place(cues.place[:1]) + self.style(cues.style[:, :1, :1])
        return self.onward.project(inputs.flatten(1, 2))

    def forward(self, cues: Cues, start: Start | None = None) -> Tensor:
        # -> [B, L, T, hidden]: the state before each character
        return torch.unflatten(self.onward.recur(self.project(cues), start), 1, cues.place.shape[1:])

    def recall(self, onward: Tensor, lines: Tensor) -> Tensor:
        """[B, S, hidden + backward] for finished `lines` [B, L, W], from `onward` run at least a step further."""
        backward = self.backward(self.embed(lines.flatten(0, 1).flip(1))).flip(1)
        backward = backward.unflatten(0, lines.shape[:2]).flatten(1, 2)
        return torch.cat([onward.flatten(1, 2)[:, 1 : backward.shape[1] + 1], backward], -1)


class Decoder(nn.Module):
    """A GRU that attends to the earlier lines. As it stands, it is the drafter."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.attention = Attention(config, config.hidden + config.backward)
        self.neighbours = nn.Linear(2 * config.embedding, config.hidden, bias=False)
        self.goal = nn.Linear(2 * config.embedding, config.hidden, bias=False)
        self.reach = nn.Embedding(KEYWORD + 1, config.hidden)
        self.gru = GRU(config.hidden, config.hidden)
        self.norm = nn.LayerNorm(config.hidden)
        self.expand = nn.Linear(config.hidden, config.feedforward)
        self.output = nn.Linear(config.hidden + config.feedforward, config.embedding)
        self.bias = nn.Parameter(torch.zeros(config.vocabulary))
        self.echo = nn.Linear(config.embedding, MAX_WIDTH + 2)

    def read(self, encoder: Encoder, cues: Cues, onward: Tensor, memories: list[Memory]) -> tuple[Tensor, list[Tensor]]:
        # -> the GRU's inputs [B, L, T, hidden], and the attention to earlier lines
        inputs = onward + encoder.embed_pair(self.neighbours, cues.previous, cues.above)
        if inputs.is_cuda or cues.reach.any():  # asking would stall a GPU
            aims = encoder.embed_pair(self.goal, cues.goal, cues.after_goal) + self.reach(cues.reach).to(inputs.dtype)
            inputs = inputs + aims * (cues.reach > 0)[..., None]
        context, weights = self.attention(inputs, cues.place[0], memories)
        return inputs + context, weights

    def forward(self, inputs: Tensor, start: Start | None = None) -> tuple[Tensor, Tensor]:
        # inputs: [B, L, T, hidden] -> features [B, L, T, embedding], states [B, L, T, hidden]
        states = self.gru(inputs.flatten(0, 1), start).unflatten(0, inputs.shape[:2])
        mixed = self.norm(inputs + states)
        return self.output(torch.cat([mixed, F.gelu(self.expand(mixed))], -1)), states

    def echoed(self, scores: Tensor, features: Tensor, written: Tensor, gaps: Tensor) -> Tensor:
        """Adds a learnt bonus or penalty to the scores of the characters already written."""
        # scores: [B * N, C]; features: [B, N, embedding]; written: [B, S] columns of scores; gaps: [N, S] -> [B, N, C]
        echoes = F.pad(self.echo(features), (1, 0)).gather(-1, gaps.expand(len(features), -1, -1))
        scores.scatter_add_(-1, written[:, None].expand_as(echoes).flatten(0, 1), echoes.flatten(0, 1))
        return torch.unflatten(scores, 0, features.shape[:2])


class Polisher(Decoder):
    """The second decoder: it also attends to the draft (β), and keeps or replaces each of its characters."""

    tone_class: Tensor
    rhyme_class: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.anchored = config.anchored
        self.draft_attention = Attention(config, config.hidden + config.embedding)
        self.draft_pair = nn.Linear(2 * config.embedding, config.hidden, bias=False)
        self.switch = nn.Sequential(
            nn.Linear(3 * config.embedding, config.context), nn.GELU(), nn.Linear(config.context, 1)
        )
        self.gate_classes = nn.Linear(config.embedding, TONE_CLASSES + RHYME_CLASSES)
        self.register_buffer("tone_class", torch.zeros(config.vocabulary, dtype=torch.long))
        self.register_buffer("rhyme_class", torch.zeros(config.vocabulary, dtype=torch.long))

    def study(self, draft: Tensor, states: Tensor) -> tuple[Tensor, Memory]:
        # draft: [B, W, embedding]; states: the drafter's -> an input for each cell, and [ŝ; ŷ] to attend to
        pairs = self.draft_pair(torch.cat([draft, F.pad(draft, (0, 0, -1, 1))], -1))
        return pairs, self.draft_attention.remember(torch.cat([states, draft.to(states.dtype)], -1))

    def consult(self, inputs: Tensor, place: Tensor, pairs: Tensor, draft: Memory) -> tuple[Tensor, Tensor]:
        # Adds the draft to the inputs that `read` gave; also returns the attention to the draft.
        context, (weights,) = self.draft_attention(inputs + pairs, place, [draft])
        return inputs + pairs + context, weights

    def keep_odds(self, features: Tensor, draft: Tensor) -> Tensor:
        # features, draft: [..., embedding] -> [...] log-odds of keeping the draft's character
        odds: Tensor = self.switch(torch.cat([features, draft, features * draft], -1))
        return odds.squeeze(-1).float()

    def choose(self, logits: Tensor, odds: Tensor, draft: Tensor) -> Tensor:
        """Log-probabilities: the switch's for the draft's character, and the rest shared among all others."""
        # logits: [..., V]; odds, draft: [...]
        if not self.anchored:
            return logits.log_softmax(-1)
        odds, draft = odds[..., None], draft[..., None]
        others = logits.scatter(-1, draft, -torch.inf).log_softmax(-1)
        return others.add_(F.logsigmoid(-odds)).scatter_(-1, draft, F.logsigmoid(odds))

    def gated(self, log_probabilities: Tensor, features: Tensor, line_end: bool) -> Tensor:
        """The vocabulary's distribution times the gate's, for each character's class."""
        # log_probabilities: [B, V]; features: [B, embedding]
        tones, rhymes = self.gate(features)
        factor = torch.cat([tones, tones.amax(1, keepdim=True)], 1).gather(1, self.tone_class.expand(len(tones), -1))
        if line_end:
            factor += rhymes.gather(1, self.rhyme_class.expand(len(rhymes), -1))
        return factor.add_(log_probabilities).log_softmax(-1)

    def gate(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """StoA's gate (section 3.5): log-probabilities of the tone classes and of the rhyme classes."""
        tones, rhymes = self.gate_classes(features).float().split([TONE_CLASSES, RHYME_CLASSES], -1)
        return tones.log_softmax(-1), rhymes.log_softmax(-1)


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.encoder, self.drafter, self.polisher = Encoder(config), Decoder(config), Polisher(config)
        for module in self.modules():
            if isinstance(module, nn.Embedding):
                nn.init.normal_(module.weight, std=0.04 if module is self.encoder.character else 0.2)
