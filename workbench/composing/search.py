"""Drafts and polishes one line, for several partial poems at once."""

import math
from functools import cache
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from workbench.composing.lexicon import Lexicon, readable
from workbench.composing.mask import Mask
from workbench.composing.values import Settings
from workbench.composing.wording import Wording
from workbench.network.choosing import extend, sample
from workbench.network.cues import BLANK, cues_for
from workbench.network.model import Network
from workbench.network.stepping import Column, Context, Draft, Step, Study, Writing
from workbench.network.vocabulary import Style
from workbench.prosody.parallelism import PARALLEL_LINES
from workbench.prosody.plan import Plan

STYLE = Style.POPULAR
# A character may recur within its line only if the model is this sure: at once (萧萧), or as a later echo.
DOUBLED, ECHOED = math.log(0.1), math.log(0.4)
# Finite, so that a line can always be finished. They lie either side of the mask's: a repeat is given up first.
REPEATED, UNWRITABLE = -1e3, -1e5


class Candidates(NamedTuple):
    owner: Tensor  # [B]
    lines: Tensor  # [B, W]
    drafts: Tensor  # [B, W]
    penalty: Tensor  # [B] zero, unless a rule had to be broken


class _Cells(NamedTuple):
    """[W, ...] how the cells of a line stand to each column."""

    own: Tensor  # [W, 1]
    last: Tensor  # [W, 1]
    earlier: Tensor  # [W, W]
    previous: Tensor  # [W, W]
    sure_enough: Tensor  # [W, W] to repeat that cell's character


@cache
def _cells_of(width: int, device: torch.device) -> _Cells:
    own = torch.arange(width, device=device)[:, None]
    back = own - own.T
    return _Cells(own, own == width - 1, back > 0, back == 1, torch.where(back == 1, DOUBLED, ECHOED))


def context_of(
    network: Network,
    poems: Tensor,
    row: int,
    given: Tensor | None = None,
    known: Tensor | None = None,
) -> Context:
    """With `given` [L, W], the decoders aim at its characters; without, they are judged unaided."""
    hints = torch.zeros_like(poems) if given is None else given.expand_as(poems)
    poems = readable(poems)
    return Context(network, poems, cues_for(poems, poems.new_full((len(poems),), STYLE), hints), row, known)


class LineSearch:
    def __init__(
        self,
        network: Network,
        lexicon: Lexicon,
        wording: Wording,
        settings: Settings,
        plan: Plan,
        given: Tensor,
        poems: Tensor,
        rhymes: Tensor,
        row: int,
        known: Tensor | None = None,
    ) -> None:
        # given: [L, W]; poems: [P, L, W], written above `row`; rhymes: [P, rhymes]; known: as `Context` takes it
        self.network, self.lexicon, self.wording, self.settings = network, lexicon, wording, settings
        self.masks_drafts, self.gates = settings.method == "atos", settings.method == "stoa"
        self.temperature = 0.85 + 0.7 * (settings.variety - 0.5)
        self.boldness = 2 * settings.variety  # how far taste may pull away from the likeliest wording
        self.reluctance = 5.0 * settings.polish  # how far the log-odds of keeping a draft's character are lowered
        self.context = context_of(network, poems, row, given, known=known)
        self.rhymes, self.mask = rhymes, Mask(lexicon, plan, row, rhymes)
        self.given, self.width, self.poem_count = given[row], given.shape[1], len(poems)
        self.free: list[bool] = (self.given == BLANK).tolist()
        used = torch.zeros(len(poems), len(lexicon.kin), dtype=torch.bool, device=poems.device)
        used = used.scatter(1, lexicon.kin[poems.flatten(1)], True).gather(1, lexicon.kin.expand_as(used))
        self.forbidden = used * REPEATED + ~lexicon.writable * UNWRITABLE  # [P, V]
        self.bonus = wording.for_poems(poems, given, self.boldness).expand(self.width, -1, -1)  # [W, P, V]
        if len(given) == 8 and row | 1 in PARALLEL_LINES:
            self.bonus = self.bonus + wording.facing(poems[:, row ^ 1].T)
        self._leaning = (self.bonus + self.forbidden).flatten(0, 1)
        self._cells = _cells_of(self.width, poems.device)

    def begin(self, owner: Tensor) -> Writing:
        return self.context.begin(owner, self.given.repeat(len(owner), 1))

    def draft(self, count: int, random: torch.Generator) -> tuple[Tensor, Draft, Tensor]:
        """Whose each draft is, `count` for each poem, and their scores. AtoS samples through the mask, StoA freely."""
        poems = torch.arange(self.poem_count, device=self.given.device)
        # Drafts share a row of `writing` for as long as they read the same.
        writing, rows = self.begin(poems), poems.repeat_interleave(count)
        patterns, states = self.mask.begin(len(poems)), []
        totals = torch.zeros(len(rows), device=self.given.device)
        for column, free in enumerate(self.free):
            step = self.context.run(writing, column, column + 1)
            writing = step.writing
            states.append(step.states.index_select(0, rows))
            if free:
                scores = self.draft_scores(writing, self.logits(step, column), column)
                if self.masks_drafts:
                    scores += self.mask.barred(patterns, writing.owner, column)
                characters = sample(scores, torch.rand(len(rows), generator=random), rows)
                totals.add_(scores[rows, characters], alpha=self.temperature)
                writing, parents, rows = writing.branch(rows, column, characters)
                patterns = self.mask.after(patterns.index_select(0, parents), column, writing.lines[:, column])
            elif any(self.free[:column]):
                totals += self.logits(step, column).log_softmax(-1)[rows, self.given[column]]
        return writing.owner[rows], Draft(writing.lines[rows], torch.cat(states, 1)), totals

    def conform(self, drafts: Tensor) -> Tensor:
        """At the lowest varieties, favours from now on the characters that many drafts share. [B] their own gain."""
        firsts = ~(drafts[:, :, None] == drafts[:, None]).tril(-1).any(-1)
        shares = drafts[firsts].bincount(minlength=self.bonus.shape[-1]) / len(drafts)
        gains = self.wording.taste.consensus * max(0, 1 - 2 * self.boldness) * shares
        self.bonus = self.bonus + gains
        return (gains[drafts] * firsts).sum(1)

    def read_draft(self, owner: Tensor, lines: Tensor) -> tuple[Step, Draft]:
        """The drafter's pass over lines that it did not sample here."""
        step = self.context.run(self.context.begin(owner, lines), 0, self.width)
        return step, Draft(lines, step.states)

    def polish(self, owner: Tensor, draft: Draft | None, beam: int, unwanted: Tensor | None = None) -> Candidates:
        """The polisher's beam search from each draft or, with none, the drafter's own. It avoids `unwanted` lines."""
        writing, study = self.begin(owner), self.context.study(draft) if draft else None
        patterns = self.mask.begin(len(owner))
        totals = torch.zeros(len(owner), 1, device=owner.device)  # [drafts, beams]
        for column, free in enumerate(self.free):
            step = self.context.run(writing, column, column + 1, study)
            writing = step.writing
            if free:
                if study:
                    logits = self.context.logits(self.network.polisher, writing, step.features, column)
                    scores = self.polish_scores(writing, step.features[:, 0], logits, study, column)[1]
                else:
                    scores = self.draft_scores(writing, self.logits(step, column), column)
                if self.settings.guarded:
                    scores += self.mask.barred(patterns, writing.owner, column)
                if unwanted is not None and not any(self.free[column + 1 :]):
                    scores += REPEATED * self._completing(writing.lines, column, unwanted)
                totals, parents, characters = extend(totals, scores, beam)
                writing = writing.pick(parents)
                # A beam stays with its draft, so once the beams are full their drafts are in place.
                if study and study.lines.shape != writing.lines.shape:
                    study = study.pick(parents)
                writing.lines[:, column] = characters
                patterns = self.mask.after(patterns.index_select(0, parents), column, characters)
        totals = totals.flatten()
        return Candidates(writing.owner, writing.lines, (study or writing).lines, totals * (totals < REPEATED / 2))

    def _completing(self, lines: Tensor, column: int, others: Tensor) -> Tensor:
        """[B, V] whether a character at `column` would make each of `lines` read as one of `others` [N, W]."""
        kin = self.lexicon.kin
        alike = (kin[lines][:, None] == kin[others]).index_fill(-1, kin.new_tensor([column]), True).all(-1)
        return alike.float() @ (kin[others[:, column], None] == kin).float() > 0

    def logits(self, step: Step, column: int) -> Tensor:
        """[B, V] the drafter's."""
        return self.context.logits(self.network.drafter, step.writing, step.features, column)

    def draft_scores(self, writing: Writing, logits: Tensor, column: Column) -> Tensor:
        """[B, V] what the drafter samples from, before any mask."""
        likelihood = logits.log_softmax(-1)
        sureness = likelihood.gather(1, writing.lines)
        return self.leaning(writing, column, sureness).add_(likelihood).mul_(1 / self.temperature)

    def polish_scores(
        self, writing: Writing, features: Tensor, logits: Tensor, study: Study, column: Column
    ) -> tuple[Tensor, Tensor, Tensor]:
        """[B, V] the polisher's scores before and after StoA's gate, and [B] its log-odds of keeping."""
        polisher, lines = self.network.polisher, writing.lines
        drafted = study.lines.take_along_dim(self._cells.own[column].view(-1, 1), 1)
        odds = polisher.keep_odds(features, self.network.encoder.embed(drafted[:, 0])) - self.reluctance
        likelihood = polisher.choose(logits, odds, drafted[:, 0])
        # Keeping is no sign of a deliberate repeat, unless the draft itself had made it.
        replacing = likelihood.gather(1, lines) - F.logsigmoid(-odds).unsqueeze(1)
        keeping = torch.where(study.lines == lines, 0.0, -torch.inf)
        leaning = self.leaning(writing, column, torch.where(lines == drafted, keeping, replacing))
        if not self.gates:
            scores = leaning.add_(likelihood)
            return scores, scores, odds
        plain = leaning + likelihood
        return plain, leaning.add_(polisher.gated(likelihood, features, self._cells.last[column])), odds

    def leaning(self, writing: Writing, column: Column, sureness: Tensor) -> Tensor:
        """[B, V] to add to log-probabilities: taste, with repeats and unwritable characters struck out."""
        # sureness: [B, W] the log-probability of repeating each of the line's characters
        cells, lines = self._cells, writing.lines
        leaning = self._leaning.index_select(0, writing.owner + column * self.poem_count)
        followers, phrases = self.wording.after((lines * cells.previous[column]).sum(1))
        earlier = lines * cells.earlier[column]  # and blanks, which are unwritable as it is
        third_time = (earlier.unsqueeze(2) == earlier.unsqueeze(1)).sum(-1) > 1
        repeats = ((sureness < cells.sure_enough[column]) | third_time) * REPEATED
        return leaning.scatter_add_(1, followers, phrases * self.boldness).scatter_add_(1, earlier, repeats)
