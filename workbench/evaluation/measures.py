"""Measures of the product itself, all under default settings."""

import statistics
import time
from collections.abc import Iterator
from random import Random

from tqdm import tqdm

from workbench.composing.request import build_request
from workbench.composing.values import METHODS, Outcome, Poem, Settings
from workbench.corpus.cleaning import standardised
from workbench.corpus.originality import is_copied
from workbench.evaluation.bench import Bench, Record
from workbench.evaluation.held_out import HeldOut, Lines
from workbench.evaluation.rating import REAL, write_sheet
from workbench.evaluation.requests import KINDS
from workbench.evaluation.statistics import commonest_phrases, entropy, share_holding, share_kept, share_true
from workbench.network.devices import choose_device
from workbench.network.weights import load_model
from workbench.prosody.metre import BLANK
from workbench.prosody.parallelism import LOOSE, PARALLEL_LINES, parallelism
from workbench.training.dataset import encode_poems
from workbench.training.losses import perplexity

RATED = 48  # seven-character poems of each source


def measure_perplexity(bench: Bench) -> Iterator[Record]:
    """The drafter's, in float32, on lines 2 to 4 of every quatrain, regular or not."""
    device = choose_device(bench.engine.device)
    model = load_model(bench.engine.folder, device)
    quatrains = [standardised(poem, simplified=False) for poem in bench.held_out.poems if len(poem.lines) == 4]
    forms = zip(("wujue", "qijue"), encode_poems(quatrains, model.vocabulary), strict=True)
    yield {
        name: round(perplexity(model.network, poems.characters[: bench.limit].to(device)), 2) for name, poems in forms
    }


def measure_poems(bench: Bench) -> Iterator[Record]:
    """Quatrains from the first lines of regular ones. Wording is compared on the seven-character ones."""
    real = bench.held_out.regular(4)[: bench.limit or 500]
    sources = {REAL: real}
    yield {"poems": REAL, "count": len(real), **_wording(real, bench.held_out)}
    for method in METHODS:
        poems, seconds = [], []
        for seed, lines in enumerate(tqdm(real, method)):
            began = time.perf_counter()
            poems.append(bench.engine.compose(build_request(lines[0], Settings(method=method, seed=seed))).poem)
            seconds += [time.perf_counter() - began] * (len(lines[0]) == 7)
        sources[method] = [poem.lines for poem in poems]
        workings = [working for poem in poems for _, working in poem.workings]
        yield {
            "poems": method,
            "count": len(poems),
            "regular": share_true(poem.report().verdict == "regular" for poem in poems),
            "draft_kept": round(share_kept((working.draft, working.text) for working in workings), 3),
            "copied_lines": sum(is_copied(working.text) for working in workings),
            **_wording(sources[method], bench.held_out),
            "median_seconds": round(statistics.median(seconds or [0]), 3),
        }
    rated = [index for index, lines in enumerate(real) if len(lines[0]) == 7][:RATED]
    write_sheet(bench.output, "poems", ((name, sources[name][index]) for name in sources for index in rated))


def _wording(poems: list[Lines], held_out: HeldOut) -> Record:
    lines = [line for poem in poems for line in poem[1:] if len(line) == 7]
    if not lines:
        return {}
    return {
        "stock_lines": round(share_holding(lines, held_out.stock_phrases), 3),
        "pet_lines": round(share_holding(lines, commonest_phrases(lines)), 3),
        "entropy": round(entropy(lines), 3),
    }


def measure_requests(bench: Bench) -> Iterator[Record]:
    """Poems of all four forms, the methods taking turns."""
    for kind, cut in KINDS.items():
        random, real = Random(kind), bench.held_out.regular()
        requests = [
            cut(lines, random).with_settings(seed=seed, method=METHODS[seed % 2])
            for seed, lines in enumerate(random.sample(real, min(len(real), bench.limit or 200)))
        ]
        outcomes = [bench.engine.compose(request) for request in tqdm(requests, kind)]
        yield {
            "requests": kind,
            "count": len(requests),
            "honoured": share_true(map(honours, outcomes, requests, strict=True)),
            "regular": share_true(outcome.poem.report().verdict == "regular" for outcome in outcomes),
        }


def honours(outcome: Outcome, request: Poem) -> bool:
    poem, settings, report = outcome.poem, request.settings, outcome.poem.report()
    return (
        all(request.at(place) in (BLANK, poem.at(place)) for place in request.places)
        and all(keyword in " ".join(poem.lines) for keyword in settings.keywords)
        and settings.rhyme in ("", report.rhyme and report.rhyme.rhyme)
        and settings.opening in ("", report.scheme and report.scheme.opening_name)
    )


def measure_alternatives(bench: Bench) -> Iterator[Record]:
    """Where the poet's own character ranks when one random cell is blanked."""
    random, ranks, seconds = Random(0), [], []
    for lines in tqdm(bench.held_out.regular()[: bench.limit or 1000], "alternatives"):
        poem = Poem(lines)
        place, began = random.choice(poem.places), time.perf_counter()
        offered = [alternative.text for alternative in bench.engine.alternatives(poem.blanked([place]), [place])]
        seconds.append(time.perf_counter() - began)
        ranks.append(offered.index(poem.at(place)) if poem.at(place) in offered else 99)
    yield {
        "alternatives": len(ranks),
        "first": share_true(rank == 0 for rank in ranks),
        "among_first_ten": share_true(rank < 10 for rank in ranks),
        "median_seconds": round(statistics.median(seconds), 3),
    }


def measure_parallelism(bench: Bench) -> Iterator[Record]:
    """The middle couplets of real 律诗, of the model's on the same first lines, and of lines paired at random."""
    real = bench.held_out.regular(8, 7)[: bench.limit or 100]
    requests = (
        build_request(lines[0], Settings(seed=seed), length=8) for seed, lines in enumerate(tqdm(real, "lushi"))
    )
    composed = [bench.engine.compose(request).poem.lines for request in requests]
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
            "loose": share_true(s < LOOSE for s in scores),
        }
