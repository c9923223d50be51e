"""The poems that ship with the product, further poems from a folder, and the split."""

import hashlib
import json
import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.corpus.scripts import simplify
from workbench.errors import RefusalError
from workbench.paths import RESOURCES

SHIPPED = RESOURCES / "corpus" / "tang-song.tsv.xz"
Split = Literal["train", "validation", "test"]


class CorpusPoem(NamedTuple):
    lines: tuple[str, ...]
    dynasty: str
    author: str
    title: str
    popularity: int | None = None  # percentile by search-engine hits; shipped poems only
    excerpt: bool = False  # cut from a poem of another shape


def regulated_shape(paragraphs: Iterable[str]) -> tuple[str, ...] | None:
    """The lines of a source's poem, if they are four or eight, all of five or all of seven characters."""
    lines = _lines(paragraphs)
    return lines if _shaped(lines) else None


def excerpts(paragraphs: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Any poem's runs of eight lines, or failing that of four, that have a regulated shape."""
    lines = _lines(paragraphs)
    for start in range(0, len(lines), 8):
        run = lines[start : start + 8]
        yield from filter(_shaped, [run] if _shaped(run) else [run[:4], run[4:]])


def _lines(paragraphs: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for line in re.split("[，。？！；]", "".join(paragraphs)) if line)


def _shaped(lines: tuple[str, ...]) -> bool:
    whole = re.fullmatch("[\u3400-\u9fff\U00020000-\U0003ffff]+", "".join(lines))
    return bool(whole) and len(lines) in (4, 8) and {len(line) for line in lines} in ({5}, {7})


def shipped_poems() -> list[CorpusPoem]:
    """The Tang and Song poems, in their source's traditional forms."""
    with lzma.open(SHIPPED, "rt", encoding="utf-8") as rows:
        fields = (row.rstrip("\n").split("\t") for row in rows)
        return [CorpusPoem(tuple(f[4].split()), f[0], f[1], f[2], int(f[3])) for f in fields]


def folder_poems(folder: Path) -> Iterator[CorpusPoem]:
    """Poems and excerpts from every JSON file below a folder, laid out as in poetry-source or chinese-poetry."""
    files = sorted(folder.rglob("*.json"))
    if not files:
        raise RefusalError("no_poem_files", folder=folder)
    for file in files:
        try:
            for entry in json.loads(file.read_bytes()):
                paragraphs = entry.get("content") or entry["paragraphs"]
                for lines in excerpts(paragraphs):
                    yield CorpusPoem(lines, "", "", "", excerpt=lines != _lines(paragraphs))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RefusalError("bad_poem_file", file=file, cause=repr(error)) from error


def split_of(poem: CorpusPoem) -> Split:
    """Hashing the first line keeps a poem and its variant texts on one side."""
    bucket = int(hashlib.sha256(simplify(poem.lines[0]).encode()).hexdigest(), 16) % 1000
    return "test" if bucket < 20 else "validation" if bucket < 40 else "train"
