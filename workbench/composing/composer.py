"""Fills the blanks of a poem, line by line, keeping the few best partial poems as it goes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from random import Random
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from workbench.composing.insight import attention_in, decisions_in, replay
from workbench.composing.lexicon import Lexicon
from workbench.composing.planning import Layout, lay_out
from workbench.composing.ranking import distinct, merits, unaided_context
from workbench.composing.search import Candidates, LineSearch
from workbench.composing.values import Outcome, Poem, Working
from workbench.composing.wording import Taste, Wording
from workbench.corpus.scripts import is_traditional
from workbench.network.stepping import Draft, picked
from workbench.network.weights import Model
from workbench.prosody.metre import BLANK
from workbench.prosody.plan import Plan

ROOMY_RHYME = 25  # a rhyme with fewer writable characters is used only when the poet's own words are in it
KEYWORD_LAYOUTS = 3


@dataclass(frozen=True)
class Effort:
    drafts: int = 96  # a line, shared among the partial poems
    polished: int = 24  # the most promising of them
    beam: int = 2  # the polisher's, from each draft
    poems: int = 3
    before_given: int = 24  # partial poems kept when the next line is given, and so can judge them cheaply


class Partials(NamedTuple):
    """P poems, written down to some line, best first."""

    poems: Tensor  # [P, L, W]
    drafts: Tensor  # [P, L, W]
    rhymes: Tensor  # [P, rhymes] those still open
    scores: Tensor  # [P]
    owners: Tensor  # [P, L] which poem it was in the search for each line
    searches: dict[int, LineSearch]  # by row, so that the winners' lines can be replayed

    def pick(self, which: Tensor | slice) -> Partials:
        poems, drafts, rhymes, scores, owners = (field[which] for field in self[:-1])
        return Partials(poems, drafts, rhymes, scores, owners, self.searches)


class Composer:
    def __init__(self, model: Model, taste: Taste | None = None, effort: Effort | None = None) -> None:
        self.model, self.effort = model, effort or Effort()
        self.wording = Wording(model, taste or Taste())
        self._lexicons: dict[tuple[str, bool], Lexicon] = {}

    def lexicon(self, poem: Poem) -> Lexicon:
        settings = poem.settings
        typed = "".join((*poem.lines, *settings.keywords))
        key = (settings.book, is_traditional(typed) if settings.script == "auto" else settings.script == "traditional")
        if key not in self._lexicons:
            self._lexicons[key] = Lexicon(self.model, *key)
        return self._lexicons[key]

    def in_script_of(self, poem: Poem, request: Poem) -> Poem:
        """Blanking cells may take away the only sign of a poem's script."""
        return request.with_settings(script="traditional" if self.lexicon(poem).traditional else "simplified")

    @torch.inference_mode()
    def compose(self, request: Poem, unlike: Sequence[str] = ()) -> Outcome:
        random = Random(request.settings.seed)
        layouts = [lay_out(request, random) for _ in range(KEYWORD_LAYOUTS if request.settings.keywords else 1)]
        layouts = list({layout.poem.lines: layout for layout in layouts}.values())
        found = [(layout, self.search(layout, share=len(layouts), unlike=unlike)) for layout in layouts]
        layout, best = max(found, key=lambda pair: (-len(pair[0].notices), pair[1].scores[0].item()))
        return Outcome(self.recorded(layout, best, 0), tuple(layout.notices))

    def search(
        self,
        layout: Layout,
        *,
        share: int = 1,
        drafts: Mapping[int, str] | None = None,
        keep: int = 1,
        stop: int | None = None,
        unlike: Sequence[str] = (),
    ) -> Partials:
        """The `keep` best completions above row `stop`. A line in `drafts` is polished from that text.

        No line of `unlike` is written if there is any other, as the best wording is often one that was turned down.
        """
        poem, plan, lexicon = layout.poem, layout.plan, self.lexicon(layout.poem)
        given, unwanted = lexicon.encode(poem.lines), lexicon.encode(unlike) if unlike else None
        random = torch.Generator().manual_seed(poem.settings.seed)
        partials, unaided = self.beginning(poem, plan), None
        open_rows = [row for row, line in enumerate(poem.lines) if BLANK in line]
        for row in range(min(open_rows, default=len(poem.lines)), stop or len(poem.lines)):
            unaided = unaided_context(self.model.network, partials.poems, row, unaided)
            search = partials.searches[row] = self.line_search(poem, plan, partials, row, unaided.recalled[:-1])
            owner = torch.arange(len(partials.poems), device=given.device)
            if row not in open_rows:
                candidates = Candidates(owner, partials.poems[:, row], partials.poems[:, row], owner * 0.0)
            elif drafts and row in drafts:
                draft = search.read_draft(owner, lexicon.encode([drafts[row]]).repeat(len(owner), 1))[1]
                candidates = distinct(search.polish(owner, draft, self.effort.drafts // len(owner)))
            else:
                owner, draft, totals = search.draft(max(1, self.effort.drafts // share // len(owner)), random)
                totals += search.conform(draft.lines) + search.wording.for_words(draft.lines)
                promise = partials.scores[owner] + totals
                best = promise.argsort(descending=True, stable=True)[: max(keep, self.effort.polished // share, 1)]
                draft = Draft(*picked(draft, best))
                candidates = distinct(search.polish(owner[best], draft, self.effort.beam, unwanted))
            scores = partials.scores[candidates.owner] + merits(search, unaided, candidates)
            wanted = self.effort.poems if row + 1 in open_rows else self.effort.before_given
            best = scores.argsort(descending=True, stable=True)[: max(wanted, keep * (row >= open_rows[-1]))]
            partials = partials.pick(candidates.owner[best])._replace(scores=scores[best])
            partials.poems[:, row], partials.drafts[:, row] = candidates.lines[best], candidates.drafts[best]
            partials.owners[:, row] = candidates.owner[best]
            partials = partials._replace(rhymes=narrowed(lexicon, poem, plan, partials, row))
        return partials.pick(slice(keep))

    def beginning(self, poem: Poem, plan: Plan) -> Partials:
        lexicon = self.lexicon(poem)
        given, rhymes = lexicon.encode(poem.lines)[None], lexicon.rhyme_set(plan.rhymes)
        roomy = rhymes & (lexicon.in_rhyme.sum(1) >= ROOMY_RHYME)
        rhymes, owners = (roomy if roomy.any() else rhymes)[None], given.new_zeros(given.shape[:2])
        return Partials(given, given.clone(), rhymes, lexicon.tensor([0.0]), owners, {})

    def line_search(
        self, poem: Poem, plan: Plan, partials: Partials, row: int, known: Tensor | None = None
    ) -> LineSearch:
        lexicon = self.lexicon(poem)
        parts = self.model.network, lexicon, self.wording, poem.settings, plan
        return LineSearch(*parts, lexicon.encode(poem.lines), partials.poems, partials.rhymes, row, known)

    def recorded(
        self, layout: Layout, found: Partials, index: int, origin: Literal["composed", "polished"] = "composed"
    ) -> Poem:
        """One of the completions as text, each written line with the draft that it really came from."""
        request, plan, lexicon = layout.poem, layout.plan, self.lexicon(layout.poem)
        poem = request
        for row, given in enumerate(request.lines):
            if BLANK in given:
                search, owner = found.searches[row], int(found.owners[index, row])
                draft, line = found.drafts[index, row], found.poems[index, row]
                texts = lexicon.spell(draft.tolist(), given), lexicon.spell(line.tolist(), given)
                replayed = replay(search, owner, draft, line)
                matrices, decisions = attention_in(replayed), decisions_in(replayed)
                names = [reading.rhyme for reading in compress(lexicon.rhymes, search.rhymes[owner].tolist())]
                rhymes = tuple(names) if plan.rhyming[row] and len(names) <= 3 else ()
                working = Working(
                    *texts, poem.lines[:row], *matrices, decisions, rhymes, origin, poem.settings, self.model.identity
                )
                poem = poem.with_line(row, texts[1], working)
        return poem


def narrowed(lexicon: Lexicon, poem: Poem, plan: Plan, partials: Partials, row: int) -> Tensor:
    """The rhymes left open by the word just written at a line's end."""
    if not plan.rhyming[row] or poem.lines[row][-1] != BLANK:
        return partials.rhymes
    left = partials.rhymes & lexicon.in_rhyme[:, partials.poems[:, row, -1]].T
    return torch.where(left.any(1, keepdim=True), left, partials.rhymes)
