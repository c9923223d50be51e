"""The project's corrections to the 平水韵 table."""

from typing import Literal

from workbench.paths import RESOURCES


def errata(action: Literal["add", "remove", "alias"]) -> list[tuple[str, str]]:
    """(character, rhyme) pairs; for `alias`, (variant, character whose readings it shares)."""
    rows = (RESOURCES / "rhymes" / "pingshui-errata.tsv").read_text(encoding="utf-8").splitlines()
    return [(fields[1], fields[2]) for row in rows if (fields := row.split("\t"))[0] == action]
