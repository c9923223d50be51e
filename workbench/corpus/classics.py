"""Well-known poems that between them show every scheme, licence and fault."""

from functools import cache

from workbench.paths import RESOURCES
from workbench.prosody.text import Verse


@cache
def classics() -> tuple[Verse, ...]:
    rows = (RESOURCES / "corpus" / "classics.tsv").read_text(encoding="utf-8").splitlines()
    fields = (row.split("\t") for row in rows)
    return tuple(Verse(tuple(lines.split()), title, author) for author, title, lines in fields)
