"""Rebuilds the two tables taken from the Unicode Character Database."""

import bz2
import re
from pathlib import Path

from workbench.corpus.scripts import STANDARD
from workbench.prosody.cleaning import RADICALS


def write_radicals(equivalents: Path) -> None:
    """Radical code points, as PDFs give them, and their ordinary characters. NFKC already covers the Kangxi block."""
    rows = re.findall(r"^(2E\w\w)(?:\.\.(\w+))? *; *(\w+)", equivalents.read_text(encoding="utf-8"), re.M)
    pairs = [
        chr(code) + chr(int(ordinary, 16))
        for first, last, ordinary in rows
        for code in range(int(first, 16), int(last or first, 16) + 1)
    ]
    RADICALS.write_text(" ".join(pairs) + "\n", encoding="utf-8")


def write_standard_characters(mappings: Path) -> None:
    codes = re.findall(r"^U\+(\w+)\tkTGH\t", bz2.decompress(mappings.read_bytes()).decode(), re.M)
    STANDARD.write_text("".join(chr(int(code, 16)) for code in codes) + "\n", encoding="utf-8")
