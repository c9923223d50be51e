"""Requests of every kind, cut from real poems, so that each is known to have a regular answer."""

from collections.abc import Callable
from random import Random

from workbench.composing.request import build_request
from workbench.composing.values import Poem, Settings
from workbench.evaluation.held_out import Lines
from workbench.prosody.checker import check


def _blank(lines: Lines, **wishes: object) -> Poem:
    return build_request(None, Settings(), length=len(lines), width=len(lines[0])).with_settings(**wishes)


def _keeping(lines: Lines, keep: Callable[[int, int], bool]) -> Poem:
    poem = Poem(lines)
    return poem.blanked(place for place in poem.places if not keep(*place))


def _one_line(lines: Lines, random: Random) -> Poem:
    given = random.randrange(len(lines))
    return _keeping(lines, lambda row, _: row == given)


def _all_but_one_line(lines: Lines, random: Random) -> Poem:
    open_row = random.randrange(len(lines))
    return _keeping(lines, lambda row, _: row != open_row)


def _scattered_cells(lines: Lines, random: Random) -> Poem:
    share = random.uniform(0.1, 0.8)
    return _keeping(lines, lambda *_: random.random() < share)


def _keywords(lines: Lines, random: Random) -> Poem:
    starts = [random.randrange(0, len(lines[0]) - 2, 2) for _ in range(2)]
    words = (
        line[start : start + random.randint(1, 2)] for line, start in zip(random.sample(lines, 2), starts, strict=True)
    )
    return _blank(lines, keywords=tuple(words))


def _rhyme_and_scheme(lines: Lines, random: Random) -> Poem:
    report = check(lines)
    assert report.rhyme and report.scheme
    return _blank(lines, rhyme=report.rhyme.rhyme, opening=report.scheme.opening_name)


KINDS: dict[str, Callable[[Lines, Random], Poem]] = {
    "one_line": _one_line,
    "all_but_one_line": _all_but_one_line,
    "scattered_cells": _scattered_cells,
    "nothing": lambda lines, random: _blank(lines, book=random.choice(("pingshui", "xinyun", "tongyun"))),
    "keywords": _keywords,
    "acrostic": lambda lines, _: build_request(
        None, Settings(), width=len(lines[0]), acrostic="".join(line[0] for line in lines)
    ),
    "rhyme_and_scheme": _rhyme_and_scheme,
    "rhyme_words": lambda lines, _: build_request(None, Settings(), rhyme_words="，".join(lines)),
}
