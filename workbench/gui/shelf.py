"""The well-known poems as the sidebar lists them, each with its scheme and what it is an example of."""

from functools import cache
from textwrap import wrap
from typing import NamedTuple

from workbench.corpus.classics import classics
from workbench.corpus.scripts import plain_text
from workbench.prosody.checker import FAULTS, LICENCES, RESCUES, check
from workbench.prosody.explaining import scheme_label, term


class Classic(NamedTuple):
    number: int  # its place in `classics()`
    title: str
    details: list[str]
    searched: str


def search_classics(query: str) -> list[Classic]:
    words = plain_text(query).casefold().split()
    return [classic for classic in _shelf() if all(word in classic.searched for word in words)]


@cache
def _shelf() -> list[Classic]:
    shelf = []
    for number, (lines, title, author) in enumerate(classics()):
        report = check(lines)
        kinds = dict.fromkeys(finding.kind for finding in report.of_kinds(FAULTS + LICENCES))
        scheme = scheme_label(report.scheme, "zh").replace(" · ", "") if report.scheme else ""
        details = [f"{author} {scheme}", *wrap(" ".join(term(kind, "zh") for kind in kinds), 13)]
        names = [term(kind, "en") for kind in kinds] + ["拗救"] * bool(report.of_kinds(RESCUES))
        searched = plain_text(" ".join([title, *details, *names, "".join(lines)])).casefold()
        shelf.append(Classic(number, title, details, searched))
    return shelf
