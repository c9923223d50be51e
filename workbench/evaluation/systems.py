"""The systems of the experiment. Each continues a quatrain from its first lines, and sees nothing else of it."""

from collections.abc import Callable
from functools import cached_property, partial
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from workbench.composing.composer import Composer, Effort, Partials, narrowed
from workbench.composing.engine import Engine
from workbench.composing.planning import Layout, lay_out
from workbench.composing.search import UNWRITABLE, LineSearch
from workbench.composing.values import METHODS, Poem, Settings
from workbench.corpus.cleaning import clean_splits
from workbench.corpus.poems import shipped_poems
from workbench.evaluation.held_out import Lines
from workbench.evaluation.planner import Planner
from workbench.evaluation.smt import Codes, Translator
from workbench.network.stepping import Column, Writing
from workbench.prosody.metre import BLANK
from workbench.training.dataset import FORMS

BEAM = 5
NAMES = {"atos": "AtoS", "stoa": "StoA"}


class Written(NamedTuple):
    lines: Lines
    drafts: Lines | None


class System(NamedTuple):
    composer: Composer
    settings: Settings
    search: Callable[[Composer, Layout, int], Partials]  # writes the rows above the one given
    drafts: bool = True

    @torch.inference_mode()
    def write(self, given: Lines, stop: int, seed: int) -> Written:
        request = Poem(given, self.settings).resized(4).with_settings(seed=seed, script="simplified")
        found = self.search(self.composer, lay_out(request, Random(seed)), stop)
        lines, drafts = (
            tuple(map(self.composer.lexicon(request).spell, ids[0, :stop].tolist(), request.lines[:stop], strict=True))
            for ids in (found.poems, found.drafts)
        )
        return Written(lines, drafts if self.drafts else None)


class BareSearch(LineSearch):
    """The network as the paper runs it: no taste, no ban on repeats, and no dials."""

    def __init__(self, composer: Composer, layout: Layout, partial: Partials, row: int) -> None:
        poem, lexicon = layout.poem, composer.lexicon(layout.poem)
        parts = composer.model.network, lexicon, composer.wording, poem.settings, layout.plan
        super().__init__(*parts, lexicon.encode(poem.lines), partial.poems, partial.rhymes, row)
        self.temperature = 1.0

    def leaning(self, writing: Writing, column: Column, sureness: Tensor) -> Tensor:
        return (~self.lexicon.writable * UNWRITABLE).repeat(len(writing.owner), 1)


def shipped(composer: Composer, **settings: object) -> System:
    return System(composer, Settings(**settings), lambda c, layout, stop: c.search(layout, stop=stop))  # type: ignore[arg-type]


class Systems:
    def __init__(self, engine: Engine, baseline: Engine | None) -> None:
        self._composer, self._published = engine.composer, baseline.composer if baseline else None

    def all(self) -> dict[str, System]:
        """Without a baseline model, the systems that need the paper's polisher are left out."""
        ours, published, bare = self._composer, self._published, Settings(guarded=False)
        systems = {
            "SMT": System(ours, bare, partial(_translate, Translator(self._training)), drafts=False),
            "ANMT": System(ours, bare, partial(_bare, polishes=False), drafts=False),
            "PPG": System(ours, bare, partial(_bare, polishes=False, planner=Planner(self._training)), drafts=False),
        }
        if published:
            systems["Delib"] = System(published, bare, partial(_bare, restricted=False))
            for method in METHODS:
                systems[f"{NAMES[method]}, published"] = System(published, Settings(method, guarded=False), _bare)
        for method in METHODS:
            name = NAMES[method]
            systems[f"{name}, shipped"] = shipped(ours, method=method)
            if published:
                systems[f"{name}, no anchoring"] = shipped(published, method=method)
            systems[f"{name}, no ranking"] = shipped(Composer(ours.model, effort=Effort(1, 1, 1, 1)), method=method)
            systems[f"{name}, no guard"] = shipped(ours, method=method, guarded=False)
        return systems

    @cached_property
    def _training(self) -> list[Codes]:
        poems, encode = clean_splits(shipped_poems(), [])["train"], self._composer.model.vocabulary.encode
        texts = (["".join(p.lines) for p in poems if (len(p.lines), len(p.lines[0])) == form] for form in FORMS)
        return [np.array(encode("".join(text))).reshape(-1, *form) for text, form in zip(texts, FORMS, strict=True)]


def _first_blank(layout: Layout) -> int:
    return next(row for row, line in enumerate(layout.poem.lines) if BLANK in line)


def _translate(translator: Translator, composer: Composer, layout: Layout, stop: int) -> Partials:
    found = composer.beginning(layout.poem, layout.plan)
    for row in range(_first_blank(layout), stop):
        found.poems[0, row] = found.poems.new_tensor(translator.translate(found.poems[0, row - 1].tolist()))
    return found


def _bare(
    composer: Composer,
    layout: Layout,
    stop: int,
    *,
    polishes: bool = True,
    restricted: bool = True,
    planner: Planner | None = None,
) -> Partials:
    """A line at a time: one sampled draft if it `polishes`, then the best of a beam search."""
    poem, plan, start = layout.poem, layout.plan, _first_blank(layout)
    found, random = composer.beginning(poem, plan), torch.Generator().manual_seed(poem.settings.seed)
    keywords = planner.plan(found.poems[0, :start].tolist(), stop - start) if planner else []
    for row in range(start, stop):
        search = BareSearch(composer, layout, found, row)
        search.masks_drafts &= restricted
        if planner:
            search.context.keyword = found.poems.new_tensor(keywords[row - start])
        best = search.polish(found.poems.new_zeros(1), search.draft(1, random)[1] if polishes else None, BEAM)
        found.poems[0, row], found.drafts[0, row] = best.lines[0], best.drafts[0]
        found = found._replace(rhymes=narrowed(search.lexicon, poem, plan, found, row))
    return found
