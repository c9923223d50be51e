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
    keys: Tensor  # [B or 1, 1, S, attention]
    values: Tensor  # [B or 1, heads, S, context / heads]

    def until(self, cell: int) -> Memory:
        return Memory(self.keys[:, :, :cell], self.values[:, :, :cell])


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
        by_head = values.unflatten(-1, (self.config.heads, -1)).transpose(1, 2)
        return Memory(keys[:, None].contiguous(), by_head.contiguous())

    def offsets(self, place: Tensor, cells: int) -> Tensor:
        """[T, S, heads] the bias from each place [T] of a line to the `cells` that are remembered."""
        _, column, width = locate(place[:, None])
        cell = torch.arange(cells, device=place.device)
        lines_back = (cells - 1 - cell) // width
        return F.embedding((2 * lines_back + 1) * MAX_WIDTH + column - cell % width, self.offset.weight)

    def forward(self, states: Tensor, memory: Memory, offsets: Tensor) -> tuple[Tensor, Tensor]:
        # states: [B, T, hidden] of one line -> [B, T, hidden], and the weights [B, heads, T, S]
        context, weights = self._attend(self.query(states), memory, offsets)
        return self.merge(context), weights

    def for_poems(self, states: Tensor, place: Tensor, memories: list[Memory]) -> Tensor:
        # states: [B, L, T, hidden]; place: [L, T]; a memory a line -> [B, L, T, hidden]
        contexts = [
            self._attend(query, memory, self.offsets(at, memory.keys.shape[2]))[0]
            for query, at, memory in zip(self.query(states).unbind(1), place, memories, strict=True)
        ]
        merged: Tensor = self.merge(torch.stack(contexts, 1))
        return merged

    def _attend(self, query: Tensor, memory: Memory, offsets: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.score(tanh_(query.unsqueeze(2) + memory.keys)) + offsets
        weights = scores.permute(0, 3, 1, 2).softmax(-1)
        return (weights @ memory.values).transpose(1, 2).flatten(2), weights


class Characters(nn.Embedding):
    """The embeddings, which are also the output layer."""

    def scores(self, features: Tensor, bias: Tensor) -> Tensor:
        return F.linear(features, self.weight, bias)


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

    def embed_first(self, layer: nn.Linear, characters: Tensor) -> Tensor:
        """What a `layer` that reads pairs of characters makes of the first of each."""
        return F.linear(self.embed(characters), layer.weight.chunk(2, 1)[0])

    def embed_second(self, layer: nn.Linear, characters: Tensor) -> Tensor:
        return F.linear(self.embed(characters), layer.weight.chunk(2, 1)[1])

    def setting(self, cues: Cues) -> Tensor:
        """[B, L, T, ...] each cell's place and style, as `project` takes them."""
        setting: Tensor = self.place(cues.place[:1]) + self.style(cues.style[:, :1, :1])
        return setting

    def project(self, previous: Tensor, setting: Tensor) -> Tensor:
        # previous: [B, T] -> [T, B, 3 * hidden] for the onward GRU
        return self.onward.project(self.embed(previous) + setting)

    def forward(self, cues: Cues, start: Start | None = None) -> Tensor:
        # -> [B, L, T, hidden]: the state before each character
        projected = self.project(cues.previous.flatten(1), self.setting(cues).flatten(1, 2))
        return torch.unflatten(self.onward.recur(projected, start), 1, cues.place.shape[1:])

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

    def cued(self, encoder: Encoder, cues: Cues) -> Tensor:
        """[B, L, T, hidden] the part of each cell's input that is known before its line is begun."""
        inputs = encoder.embed_second(self.neighbours, cues.above)
        if inputs.is_cuda or cues.reach.any():  # asking would stall a GPU
            goals = encoder.embed(torch.stack([cues.goal, cues.after_goal], -1)).flatten(-2)
            aims = self.goal(goals) + self.reach(cues.reach).to(inputs.dtype)
            inputs = inputs + aims * (cues.reach > 0)[..., None]
        return inputs

    def read(self, encoder: Encoder, onward: Tensor, previous: Tensor, cued: Tensor) -> Tensor:
        """[..., hidden] each cell's input, before attention."""
        return onward + cued + encoder.embed_first(self.neighbours, previous)

    def forward(self, inputs: Tensor, start: Start | None = None) -> tuple[Tensor, Tensor]:
        # inputs: [lines, T, hidden] -> features [lines, T, embedding], states [lines, T, hidden]
        states = self.gru(inputs, start)
        mixed = self.norm(inputs + states)
        return self.output(torch.cat([mixed, F.gelu(self.expand(mixed))], -1)), states

    def echoed(self, scores: Tensor, features: Tensor, written: Tensor, gaps: Tensor) -> Tensor:
        """Adds a learnt bonus or penalty to the scores of the characters already written."""
        # scores: [B * N, C]; features: [B, N, embedding]; written: [B, S] columns of scores; gaps: [N, S] -> [B * N, C]
        echoes = F.pad(self.echo(features), (1, 0)).gather(-1, gaps.expand(features.shape[0], -1, -1))
        return scores.scatter_add_(-1, written.unsqueeze(1).expand_as(echoes).flatten(0, 1), echoes.flatten(0, 1))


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

    def keep_odds(self, features: Tensor, draft: Tensor) -> Tensor:
        # features, draft: [..., embedding] -> [...] log-odds of keeping the draft's character
        odds: Tensor = self.switch(torch.cat([features, draft, features * draft], -1))
        return odds.squeeze(-1).float()

    def choose(self, logits: Tensor, odds: Tensor, draft: Tensor) -> Tensor:
        """Log-probabilities: the switch's for the draft's character, and the rest shared among all others."""
        # logits: [..., V]; odds, draft: [...]
        if not self.anchored:
            return logits.log_softmax(-1)
        odds, draft = odds.unsqueeze(-1), draft.unsqueeze(-1)
        others = logits.scatter(-1, draft, -torch.inf).log_softmax(-1)
        return others.add_(F.logsigmoid(-odds)).scatter_(-1, draft, F.logsigmoid(odds))

    def gated(self, log_probabilities: Tensor, features: Tensor, line_end: Tensor) -> Tensor:
        """The vocabulary's distribution times the gate's, for each character's class."""
        # log_probabilities: [B, V]; features: [B, embedding]; line_end: [B or 1, 1]
        tones, rhymes = self.gate(features)
        tones = torch.cat([tones, tones.amax(1, keepdim=True)], 1)
        factors = (tones.unsqueeze(2) + (rhymes * line_end).unsqueeze(1)).flatten(1)
        classes = torch.add(self.rhyme_class, self.tone_class, alpha=RHYME_CLASSES)
        return factors.gather(1, classes.expand_as(log_probabilities)).add_(log_probabilities).log_softmax(-1)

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
