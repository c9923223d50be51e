"""The measures that `tuiqiao evaluate` prints, all under default settings."""

import statistics
import time
from collections.abc import Iterable, Iterator
from random import Random

from tqdm import tqdm

from workbench.composing.engine import Engine
from workbench.composing.request import build_request
from workbench.composing.values import Method, Outcome, Poem, Settings
from workbench.corpus.cleaning import standardised
from workbench.corpus.originality import is_copied
from workbench.evaluation.held_out import HeldOut, Lines
from workbench.evaluation.requests import KINDS
from workbench.evaluation.statistics import commonest_phrases, entropy, share_holding, share_kept
from workbench.network.devices import choose_device
from workbench.network.weights import load_model
from workbench.prosody.metre import BLANK
from workbench.prosody.parallelism import LOOSE, PARALLEL_LINES, parallelism
from workbench.training.dataset import encode_poems
from workbench.training.losses import perplexity

Record = dict[str, object]
METHODS: tuple[Method, ...] = ("atos", "stoa")


def measure_perplexity(engine: Engine, held_out: HeldOut, limit: int | None) -> Iterator[Record]:
    """The drafter's, in float32, on lines 2 to 4 of every quatrain, regular or not."""
    device = choose_device(engine.device)
    model = load_model(engine.folder, device)
    quatrains = [standardised(poem, simplified=False) for poem in held_out.poems if len(poem.lines) == 4]
    forms = zip(("wujue", "qijue"), encode_poems(quatrains, model.vocabulary), strict=True)
    yield {name: round(perplexity(model.network, poems.characters[:limit].to(device)), 2) for name, poems in forms}


def measure_poems(engine: Engine, held_out: HeldOut, limit: int | None) -> Iterator[Record]:
    """Quatrains from the first lines of regular ones. Wording is compared on the seven-character ones."""
    real = held_out.regular(4)[: limit or 500]
    yield {"poems": "real", "count": len(real), **_wording(real, held_out)}
    for method in METHODS:
        poems, seconds = [], []
        for seed, lines in enumerate(tqdm(real, method)):
            began = time.perf_counter()
            poems.append(engine.compose(build_request(lines[0], Settings(method=method, seed=seed))).poem)
            seconds += [time.perf_counter() - began] * (len(lines[0]) == 7)
        workings = [working for poem in poems for _, working in poem.workings]
        yield {
            "poems": method,
            "regular": _share(poem.report().verdict == "regular" for poem in poems),
            "draft_kept": round(share_kept((working.draft, working.text) for working in workings), 3),
            "copied_lines": sum(is_copied(working.text) for working in workings),
            **_wording([poem.lines for poem in poems], held_out),
            "median_seconds": round(statistics.median(seconds or [0]), 3),
        }


def _wording(poems: list[Lines], held_out: HeldOut) -> Record:
    lines = [line for poem in poems for line in poem[1:] if len(line) == 7]
    if not lines:
        return {}
    return {
        "stock_lines": round(share_holding(lines, held_out.stock_phrases), 3),
        "pet_lines": round(share_holding(lines, commonest_phrases(lines)), 3),
        "entropy": round(entropy(lines), 3),
    }


def measure_requests(engine: Engine, held_out: HeldOut, limit: int | None) -> Iterator[Record]:
    """Poems of all four forms, the methods taking turns."""
    for kind, cut in KINDS.items():
        random, real = Random(kind), held_out.regular()
        requests = [
            cut(lines, random).with_settings(seed=seed, method=METHODS[seed % 2])
            for seed, lines in enumerate(random.sample(real, min(len(real), limit or 200)))
        ]
        outcomes = [engine.compose(request) for request in tqdm(requests, kind)]
        yield {
            "requests": kind,
            "count": len(requests),
            "honoured": _share(map(honours, outcomes, requests)),
            "regular": _share(outcome.poem.report().verdict == "regular" for outcome in outcomes),
        }


def honours(outcome: Outcome, request: Poem) -> bool:
    poem, settings, report = outcome.poem, request.settings, outcome.poem.report()
    return (
        all(request.at(place) in (BLANK, poem.at(place)) for place in request.places)
        and all(keyword in " ".join(poem.lines) for keyword in settings.keywords)
        and settings.rhyme in ("", report.rhyme and report.rhyme.rhyme)
        and settings.opening in ("", report.scheme and report.scheme.opening_name)
    )


def measure_alternatives(engine: Engine, held_out: HeldOut, limit: int | None) -> Iterator[Record]:
    """Where the poet's own character ranks when one random cell is blanked."""
    random, ranks, seconds = Random(0), [], []
    for lines in tqdm(held_out.regular()[: limit or 1000], "alternatives"):
        poem = Poem(lines)
        place, began = random.choice(poem.places), time.perf_counter()
        offered = [alternative.text for alternative in engine.alternatives(poem.blanked([place]), [place])]
        seconds.append(time.perf_counter() - began)
        ranks.append(offered.index(poem.at(place)) if poem.at(place) in offered else 99)
    yield {
        "alternatives": len(ranks),
        "first": _share(rank == 0 for rank in ranks),
        "among_first_ten": _share(rank < 10 for rank in ranks),
        "median_seconds": round(statistics.median(seconds), 3),
    }


def measure_parallelism(engine: Engine, held_out: HeldOut, limit: int | None) -> Iterator[Record]:
    """The middle couplets of real 律诗, of the model's on the same first lines, and of lines paired at random."""
    real = held_out.regular(8, 7)[: limit or 100]
    requests = (
        build_request(lines[0], Settings(seed=seed), length=8) for seed, lines in enumerate(tqdm(real, "lushi"))
    )
    composed = [engine.compose(request).poem.lines for request in requests]
    for name, uppers, lowers in (
        ("real", real, real),
        ("composed", composed, composed),
        ("random", real, real[1:] + real[:1]),
    ):
        pairs = [
            (upper[row - 1], lower[row]) for upper, lower in zip(uppers, lowers, strict=True) for row in PARALLEL_LINES
        ]
        scores = [score for pair in pairs if (score := parallelism(*pair)) is not None]
        yield {
            "couplets": name,
            "median": round(statistics.median(scores), 2),
            "loose": _share(s < LOOSE for s in scores),
        }


def _share(truths: Iterable[bool]) -> float:
    return round(statistics.fmean(truths), 3)


MEASURES = {
    "perplexity": measure_perplexity,
    "poems": measure_poems,
    "requests": measure_requests,
    "alternatives": measure_alternatives,
    "parallelism": measure_parallelism,
}
