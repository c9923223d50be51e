"""Runs a decoder over one line, whole or a step at a time, for many candidates at once."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.network.cues import Cues, echo_gaps, with_keywords
from workbench.network.gru import Start
from workbench.network.model import Decoder, Memory, Network

type Column = int | Tensor  # of a line: one for all candidates, or [B]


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
        """These candidates, without the states of any that are dropped."""
        parents, origin = (which if self.origin is None else self.origin[which]).unique(return_inverse=True)
        owner, lines = picked((self.owner, self.lines), which)
        onward, state = picked((self.onward, self.state), parents)
        return Writing(owner, lines, onward, state, origin)

    def branch(self, rows: Tensor, column: int, characters: Tensor) -> tuple[Writing, Tensor, Tensor]:
        """After a step: continues each of `rows` with its character, once for all that are alike.

        Also gives the parent of each new candidate, and where each of `rows` now is.
        """
        count = self.owner.shape[0]
        pairs, rows = torch.add(rows, characters, alpha=count).unique(return_inverse=True)
        parents = pairs % count
        owner, lines = picked((self.owner, self.lines), parents)
        lines[:, column] = pairs // count
        return Writing(owner, lines, self.onward, self.state, parents), parents, rows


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
    to_context: Tensor  # [B, heads, T, cells remembered]
    to_draft: Tensor | None  # [B, heads, T, W]


class _Prepared(NamedTuple):
    """What a decoder needs at each step, worked out once: the search's time goes mostly in small operations."""

    memory: Memory
    offsets: Tensor  # [W, cells, heads]
    cued: Tensor  # [P, W, hidden]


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
        self._cues = Cues(*(cue[:, row : row + 1] for cue in cues))
        self._place = cues.place[0, row]
        self._setting = network.encoder.setting(self._cues)[:, 0]
        self._before = cues.previous[:, row, :1]
        self._earlier = poems[:, :row].flatten(1)
        self._gaps = echo_gaps(self._place, (row + 1) * self.width)
        self._prepared: dict[Decoder, _Prepared] = {}

    def known_of(self, poems: Tensor) -> Tensor:
        """What is recalled here of other poems [N, L, W], as far as each of them begins like one of these."""
        if not self.row:
            return self.recalled[:, :0]
        alike = poems[:, None, : self.row].flatten(2) == self._earlier
        lengths, nearest = alike.cumprod(-1).sum(-1).max(1)
        return self.recalled[nearest, : int(lengths.min())]

    def begin(self, owner: Tensor, lines: Tensor) -> Writing:
        return Writing(owner, lines, self._onward, torch.zeros_like(self._onward), owner)

    def study(self, draft: Draft) -> Study:
        embedded = self.network.encoder.embed(draft.lines)
        pairs, memory = self.network.polisher.study(embedded, draft.states)
        return Study(draft.lines, pairs, *memory)

    def run(self, writing: Writing, start: int, stop: int, study: Study | None = None) -> Step:
        """Columns `start` to `stop`, by the drafter or, given a draft to `study`, by the polisher."""
        network, owner, columns = self.network, writing.owner, slice(start, stop)
        encoder, decoder = network.encoder, network.drafter if study is None else network.polisher
        memory, offsets, cued = self._prepare(decoder)
        if memory.keys.shape[0] > 1:
            memory = Memory(*picked(memory, owner))
        if start:
            previous = writing.lines[:, start - 1 : stop - 1]
        else:
            previous = torch.cat([self._before.index_select(0, owner), writing.lines[:, : stop - 1]], 1)
        setting, cued = picked((self._setting[:, columns], cued[:, columns]), owner)
        if self.keyword is not None:
            aimed = with_keywords(Cues(*picked(self._cues, owner)), writing.lines[:, None], self.keyword)
            cued = decoder.cued(encoder, aimed)[:, 0, columns]
        onward = encoder.onward.recur(encoder.project(previous, setting), Start(writing.onward, writing.origin))
        inputs = decoder.read(encoder, onward, previous, cued)
        context, to_context = decoder.attention(inputs, memory, offsets[columns])
        inputs, to_draft = inputs + context, None
        if study is not None:
            inputs = inputs + study.pairs[:, columns]
            drafted = Memory(study.keys, study.values)
            context, to_draft = network.polisher.draft_attention(inputs, drafted, self._draft_offsets[columns])
            inputs = inputs + context
        features, states = decoder(inputs, Start(writing.state, writing.origin))
        writing = Writing(owner, writing.lines, onward.select(1, -1), states.select(1, -1))
        return Step(writing, features, states, to_context, to_draft)

    def _prepare(self, decoder: Decoder) -> _Prepared:
        if decoder not in self._prepared:
            self._prepared[decoder] = _Prepared(
                decoder.attention.remember(self.recalled),
                decoder.attention.offsets(self._place, self.recalled.shape[1]),
                decoder.cued(self.network.encoder, self._cues)[:, 0],
            )
        return self._prepared[decoder]

    @cached_property
    def _draft_offsets(self) -> Tensor:
        return self.network.polisher.draft_attention.offsets(self._place, self.width)

    def logits(self, decoder: Decoder, writing: Writing, features: Tensor, start: int) -> Tensor:
        # features: [B, T, embedding] from column `start` -> [B * T, V]
        written = torch.cat([self._earlier.index_select(0, writing.owner), writing.lines], 1)
        gaps = self._gaps[start : start + features.shape[1]]
        scores = self.network.encoder.character.scores(features.flatten(0, 1), decoder.bias)
        return decoder.echoed(scores, features, written, gaps)

    def likelihood(self, owner: Tensor, lines: Tensor) -> Tensor:
        """[B, W] the drafter's log-probability of each character of whole lines."""
        # Rival lines often begin alike, so each beginning is run once.
        owners, rows = owner.unique(return_inverse=True)
        writing, found = self.begin(owners, lines.new_zeros(len(owners), self.width)), []
        for column, characters in enumerate(lines.unbind(1)):
            step = self.run(writing, column, column + 1)
            logits = self.logits(self.network.drafter, writing, step.features, column)
            found.append(logits.log_softmax(-1)[rows, characters])
            writing, _, rows = step.writing.branch(rows, column, characters)
        return torch.stack(found, 1)
