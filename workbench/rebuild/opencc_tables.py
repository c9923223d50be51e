"""OpenCC's character tables, which its Python interface does not expose."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import opencc


@cache
def opencc_table(name: str) -> dict[str, list[str]]:
    home = Path(opencc.__file__).parent / "clib"
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "table.txt")
        source = home / "share" / "opencc" / f"{name}.ocd2"
        command: list[str | Path] = [home / "bin" / "opencc_dict", "-i", source, "-o", text, "-f", "ocd2", "-t", "text"]
        subprocess.run(command, check=True)
        rows = [row.split() for row in text.read_text(encoding="utf-8").splitlines()]
    return {row[0]: row[1:] for row in rows}
