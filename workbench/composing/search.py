"""Drafts and polishes one line, for several partial poems at once."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.composing.lexicon import Lexicon, readable
from workbench.composing.mask import Mask
from workbench.composing.values import Settings
from workbench.composing.wording import Wording
from workbench.network.cues import BLANK, cues_for
from workbench.network.model import Network
from workbench.network.stepping import Context, Draft, Step, Study, Writing, sample
from workbench.network.vocabulary import Style
from workbench.prosody.parallelism import PARALLEL_LINES
from workbench.prosody.plan import Plan

KNOBS = {"r": 2.5, "t": 0.85, "style": Style.POPULAR}
DELIBERATE = math.log(0.12)  # a character may recur within its line (萧萧) only if the model is this sure
# Finite, so that a line can always be finished: a repeat is given up before the metre is.
REPEATED, UNLAWFUL, UNWRITABLE = -1e3, -1e4, -1e5


class Candidates(NamedTuple):
    owner: Tensor  # [B]
    lines: Tensor  # [B, W]
    drafts: Tensor  # [B, W]
    penalty: Tensor  # [B] zero, unless a rule had to be broken


def context_of(network: Network, poems: Tensor, row: int, given: Tensor | None = None) -> Context:
    """With `given` [L, W], the decoders aim at the line's given cells; without, they are judged unaided."""
    hints = torch.zeros_like(poems) if given is None else given.expand_as(poems)
    poems = readable(poems)
    return Context(network, poems, cues_for(poems, poems.new_full((len(poems),), KNOBS["style"]), hints), row)


def temperature(settings: Settings) -> float:
    return KNOBS["t"] + 0.7 * (settings.variety - 0.5)


def reluctance(settings: Settings) -> float:
    """How far the log-odds of keeping a draft's character are lowered."""
    return KNOBS["r"] + 5.0 * (settings.polish - 0.5)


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
    ) -> None:
        # given: [L, W]; poems: [P, L, W], written above `row`; rhymes: [P, rhymes]
        self.network, self.lexicon, self.wording, self.settings = network, lexicon, wording, settings
        self.context = context_of(network, poems, row, given)
        self.mask = Mask(lexicon, plan, row, rhymes)
        self.given, self.width = given[row], given.shape[1]
        self.free: list[bool] = (self.given == BLANK).tolist()
        used = torch.zeros(len(poems), len(lexicon.kin), dtype=torch.bool, device=poems.device)
        used = used.scatter(1, lexicon.kin[poems.flatten(1)], True)[:, lexicon.kin]
        self.forbidden = used * REPEATED + ~lexicon.writable * UNWRITABLE  # [P, V]
        self.bonus = wording.for_poems(poems, given)[:, None].expand(-1, self.width, -1)  # [P, W, V]
        if len(given) == 8 and row | 1 in PARALLEL_LINES:
            self.bonus = self.bonus + wording.facing(poems[:, row ^ 1])

    def begin(self, owner: Tensor) -> Writing:
        return self.context.begin(owner, self.given.repeat(len(owner), 1))

    def draft(self, count: int, random: torch.Generator) -> tuple[Tensor, Draft]:
        """`count` drafts for each poem, and whose they are. AtoS samples through the mask, StoA freely."""
        writing = self.begin(torch.arange(len(self.bonus), device=self.given.device).repeat_interleave(count))
        patterns, states = self.mask.begin(len(writing.owner)), []
        for column, free in enumerate(self.free):
            step = self.context.run(writing, column, column + 1)
            writing = step.writing
            states.append(step.states)
            if free:
                scores = self.draft_scores(step, column)
                if self.settings.method == "atos":
                    scores += self.barred(patterns, writing.owner, column)
                writing.lines[:, column] = sample(scores, torch.rand(len(scores), generator=random))
                patterns = self.mask.after(patterns, column, writing.lines[:, column])
        return writing.owner, Draft(writing.lines, torch.cat(states, 1))

    def read_draft(self, owner: Tensor, lines: Tensor) -> tuple[Step, Draft]:
        """The drafter's pass over lines that it did not sample here."""
        step = self.context.run(self.context.begin(owner, lines), 0, self.width)
        return step, Draft(lines, step.states)

    def polish(self, owner: Tensor, draft: Draft, beam: int) -> Candidates:
        """A beam search from each draft."""
        writing, study = self.begin(owner), self.context.study(draft)
        patterns = self.mask.begin(len(owner))
        totals = torch.zeros(len(owner), 1, device=owner.device)  # [drafts, beams]
        for column, free in enumerate(self.free):
            step = self.context.run(writing, column, column + 1, study)
            writing = step.writing
            if free:
                _, scores, _ = self.polish_scores(step, study, column)
                if self.settings.guarded:
                    scores = scores + self.barred(patterns, writing.owner, column)
                totals, parents, characters = extend(totals, scores, beam)
                writing, study = writing.pick(parents), study.pick(parents)
                writing.lines[:, column] = characters
                patterns = self.mask.after(patterns[parents], column, characters)
        totals = totals.flatten()
        return Candidates(writing.owner, writing.lines, study.lines, totals * (totals < REPEATED / 2))

    def barred(self, patterns: Tensor, owner: Tensor, column: int) -> Tensor:
        return ~self.mask.allowed(patterns, owner, column) * UNLAWFUL

    def draft_scores(self, step: Step, column: int) -> Tensor:
        """[B, V] what the drafter samples from, before any mask."""
        logits = self.context.logits(self.network.drafter, step.writing, step.features, column)[:, 0]
        likelihood = logits.float().log_softmax(-1)
        return self.worded(likelihood, step.writing, column) / temperature(self.settings)

    def polish_scores(self, step: Step, study: Study, column: int) -> tuple[Tensor, Tensor, Tensor]:
        """[B, V] the polisher's scores before and after StoA's gate, and [B] its log-odds of keeping."""
        polisher, features, drafted = self.network.polisher, step.features[:, 0], study.lines[:, column]
        logits = self.context.logits(polisher, step.writing, step.features, column)[:, 0]
        odds = polisher.keep_odds(features, self.network.encoder.embed(drafted)) - reluctance(self.settings)
        likelihood = polisher.choose(logits, odds, drafted)
        # Keeping is no sign of a deliberate repeat, unless the draft itself had made it.
        echoed = (study.lines[:, :column] == drafted[:, None]) & (step.writing.lines[:, :column] == drafted[:, None])
        sureness = likelihood - torch.nn.functional.logsigmoid(-odds)[:, None]
        sureness.scatter_(1, drafted[:, None], torch.where(echoed.any(1, keepdim=True), 0.0, -torch.inf))
        plain = self.worded(likelihood, step.writing, column, sureness)
        if self.settings.method == "atos":
            return plain, plain, odds
        return plain, plain - likelihood + polisher.gated(likelihood, features, column == self.width - 1), odds

    def worded(self, likelihood: Tensor, writing: Writing, column: int, sureness: Tensor | None = None) -> Tensor:
        """The network's log-probabilities with taste added, and repeats and unwritable characters struck out."""
        scores = likelihood + (self.bonus[:, column] + self.forbidden)[writing.owner]
        if column:
            earlier = writing.lines[:, :column]
            scores += self.wording.after(earlier[:, -1])
            accidental = (likelihood if sureness is None else sureness).gather(1, earlier) < DELIBERATE
            third_time = (earlier[:, :, None] == earlier[:, None]).sum(-1) > 1
            scores.scatter_add_(1, earlier, (accidental | third_time) * REPEATED)
        return scores


def extend(totals: Tensor, scores: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """One step of several independent beam searches: the new totals, and each survivor's parent and character."""
    # totals: [searches, beams]; scores: [searches * beams, V]
    joint = (totals.view(-1, 1) + scores).view(len(totals), -1)
    best, index = joint.topk(min(beam, joint.shape[1]))
    parents = index // scores.shape[1] + torch.arange(len(totals), device=index.device)[:, None] * totals.shape[1]
    return best, parents.flatten(), (index % scores.shape[1]).flatten()
