"""Runs a decoder over one line, whole or a step at a time, for many candidates at once."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.network.cues import Cues, echo_gaps, with_keywords
from workbench.network.gru import Start
from workbench.network.model import Decoder, Memory, Network


def picked(tensors: Iterable[Tensor], which: Tensor) -> list[Tensor]:
    # Several times as quick as indexing with brackets.
    return [tensor.index_select(0, which) for tensor in tensors]


class Writing(NamedTuple):
    """B candidates for a line, and the recurrent states after their last step."""

    owner: Tensor  # [B] which of the context's poems each continues
    lines: Tensor  # [B, W]
    onward: Tensor  # [N, hidden]
    state: Tensor  # [N, hidden]
    origin: Tensor | None = None  # [B] each one's row of the states, where they share them

    def pick(self, which: Tensor) -> Writing:
        parents, origin = (which if self.origin is None else self.origin[which]).unique(return_inverse=True)
        owner, lines = picked((self.owner, self.lines), which)
        onward, state = picked((self.onward, self.state), parents)
        return Writing(owner, lines, onward, state, origin)

    def branch(self, rows: Tensor, column: int, characters: Tensor) -> tuple[Writing, Tensor, Tensor]:
        """Continues each of `rows` with its character, once for all that are alike.

        Also gives the parent of each new candidate, and where each of `rows` now is.
        """
        count = len(self.owner)
        pairs, rows = (characters * count + rows).unique(return_inverse=True)
        parents = pairs % count
        writing = self.pick(parents)
        writing.lines[:, column] = pairs // count
        return writing, parents, rows


class Draft(NamedTuple):
    lines: Tensor  # [B, W]
    states: Tensor  # [B, W, hidden], the drafter's


class Study(NamedTuple):
    """A draft as the polisher sees it."""

    lines: Tensor
    pairs: Tensor
    keys: Tensor
    values: Tensor

    def pick(self, which: Tensor) -> Study:
        return Study(*picked(self, which))


class Step(NamedTuple):
    writing: Writing
    features: Tensor  # [B, T, embedding]
    states: Tensor  # [B, T, hidden]
    to_context: Tensor  # [B, T, cells of the earlier lines]
    to_draft: Tensor | None  # [B, T, W]


def _recall(network: Network, lines: Tensor, cues: Cues, known: Tensor | None) -> Tensor:
    """[P, cells, hidden + backward] for the finished `lines` [P, L, W], encoding only those not `known`."""
    count, rows, width = lines.shape
    done = 0 if known is None else min(rows, known.shape[1] // width)
    parts = [known[:, : done * width].expand(count, -1, -1)] if known is not None and done else []
    if done < rows:
        unread = Cues(*(cue.flatten(1)[:, None, done * width : rows * width + 1] for cue in cues))
        onward = network.encoder(unread, Start(_last_onward(network, parts[0])) if done else None)
        parts.append(network.encoder.recall(onward, lines[:, done:]))
    return torch.cat(parts, 1)


def _last_onward(network: Network, recalled: Tensor) -> Tensor:
    """The onward state before the last character recalled, from which the next line goes on."""
    return recalled[:, -2, : network.config.hidden].contiguous()


class Context:
    """P poems whose lines above `row` are encoded, once for all their candidates."""

    def __init__(self, network: Network, poems: Tensor, cues: Cues, row: int, known: Tensor | None = None) -> None:
        # known: another context's `recalled`, for [P or 1] poems that begin with the same lines as these
        self.network, self.row, self.width = network, row, poems.shape[2]
        if row:
            self.recalled = _recall(network, poems[:, :row], cues, known)
            self._onward = _last_onward(network, self.recalled)
        else:
            self.recalled = network.encoder.opening
            self._onward = self.recalled.new_zeros(len(poems), network.config.hidden)
        self.keyword: Tensor | None = None  # [2] for the line to aim at
        self._memories: dict[Decoder, Memory] = {}
        self._cues = torch.stack(cues)[:, :, row : row + 1]
        self._before = cues.previous[:, row, :1]
        self._earlier = poems[:, :row].flatten(1)
        self._gaps = echo_gaps(cues.place[0, row], (row + 1) * self.width)

    def begin(self, owner: Tensor, lines: Tensor) -> Writing:
        return Writing(owner, lines, self._onward, torch.zeros_like(self._onward), owner)

    def study(self, draft: Draft) -> Study:
        embedded = self.network.encoder.embed(draft.lines)
        pairs, memory = self.network.polisher.study(embedded, draft.states)
        return Study(draft.lines, pairs, *memory)

    def run(self, writing: Writing, start: int, stop: int, study: Study | None = None) -> Step:
        """Columns `start` to `stop`, by the drafter or, given a draft to `study`, by the polisher."""
        network = self.network
        decoder = network.drafter if study is None else network.polisher
        if decoder not in self._memories:
            self._memories[decoder] = decoder.attention.remember(self.recalled)
        memory = self._memories[decoder]
        if len(memory.keys) > 1:
            memory = Memory(*picked(memory, writing.owner))
        cues = self._cues_of(writing, start, stop)
        onward = network.encoder(cues, Start(writing.onward, writing.origin))
        inputs, (to_context,) = decoder.read(network.encoder, cues, onward, [memory])
        to_draft = None
        if study is not None:
            pairs, drafted = study.pairs[:, None, start:stop], Memory(study.keys, study.values)
            inputs, to_draft = network.polisher.consult(inputs, cues.place[0], pairs, drafted)
        features, states = decoder(inputs, Start(writing.state, writing.origin))
        writing = Writing(writing.owner, writing.lines, onward[:, 0, -1], states[:, 0, -1])
        return Step(writing, features[:, 0], states[:, 0], to_context[..., : self.row * self.width], to_draft)

    def _cues_of(self, writing: Writing, start: int, stop: int) -> Cues:
        """Some cues depend on what each candidate has written so far."""
        lines = writing.lines[:, None]
        previous = torch.cat([self._before[writing.owner, None], lines[..., :-1]], -1)
        cues = Cues(*self._cues.index_select(1, writing.owner).unbind())._replace(previous=previous)
        if self.keyword is not None:
            cues = with_keywords(cues, lines, self.keyword)
        return Cues(*(cue[..., start:stop] for cue in cues))

    def logits(self, decoder: Decoder, writing: Writing, features: Tensor, start: int) -> Tensor:
        # features: [B, T, embedding] from column `start` -> [B, T, V]
        written = torch.cat([self._earlier[writing.owner], writing.lines], 1)
        gaps = self._gaps[start : start + features.shape[1]]
        scores = self.network.encoder.character.scores(features.flatten(0, 1)).add_(decoder.bias)
        return decoder.echoed(scores, features, written, gaps)

    def likelihood(self, owner: Tensor, lines: Tensor) -> Tensor:
        """[B, W] the drafter's log-probability of each character of whole lines."""
        # Rival lines often begin alike, so each beginning is run once.
        owners, rows = owner.unique(return_inverse=True)
        writing, found = self.begin(owners, lines.new_zeros(len(owners), self.width)), []
        for column, characters in enumerate(lines.unbind(1)):
            step = self.run(writing, column, column + 1)
            logits = self.logits(self.network.drafter, writing, step.features, column)[:, 0]
            found.append(logits.log_softmax(-1)[rows, characters])
            writing, _, rows = step.writing.branch(rows, column, characters)
        return torch.stack(found, 1)
