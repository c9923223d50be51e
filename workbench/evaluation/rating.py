"""Blind sheets for the paper's four ratings, and the table that filled ones make."""

import csv
import io
import statistics
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import msgspec

from workbench.errors import RefusalError
from workbench.evaluation.bench import Record
from workbench.evaluation.held_out import Lines
from workbench.files import read_text, spreadsheet, write_file
from workbench.prosody.cleaning import is_han
from workbench.prosody.tables import DELIMITERS

ASPECTS = ("poeticness", "fluency", "coherence", "meaning")
COLUMNS = ("poem", *ASPECTS)
REAL = "Real poems"
Key = dict[str, list[str]]  # a poem's characters -> the systems that wrote it


def write_sheet(folder: Path, name: str, poems: Iterable[tuple[str, Lines]]) -> None:
    """The sheet for raters and, apart, its key. A sheet is never overwritten, as it may have been filled in."""
    sources: Key = defaultdict(list)
    for system, lines in poems:
        sources["{}，{}。{}，{}。".format(*lines)].append(system)
    texts, number = sorted(sources), 1
    Random(0).shuffle(texts)
    while (sheet := folder / f"rating-{name}-{number}.csv").exists() or sheet.with_suffix(".key").exists():
        number += 1
    write_file(sheet.with_suffix(".key"), msgspec.json.encode({_bare(text): sources[text] for text in texts}))
    write_file(sheet, spreadsheet([COLUMNS, *((text, *[""] * len(ASPECTS)) for text in texts)]))


def measure_ratings(folder: Path, sheets: Sequence[Path]) -> Iterator[Record]:
    """Each system's means over the sheets. The share of the real poems' rating leaves out poeticness."""
    keys = [_read_key(file) for file in sorted(folder.glob("rating-*.key"))]
    ratings: dict[str, list[list[int]]] = defaultdict(list)
    for sheet in sheets:
        rated = dict(_read_sheet(sheet))
        fitting = [key for key in keys if rated and rated.keys() <= key.keys()]
        if not fitting:
            raise RefusalError("no_rating_key", file=sheet, folder=folder)
        for text, marks in rated.items():
            for system in min(fitting, key=len)[text]:
                ratings[system].append(marks)
    real = statistics.fmean(sum(marks[1:]) for marks in ratings[REAL]) if REAL in ratings else None
    for system, rows in sorted(ratings.items()):
        means = [statistics.fmean(column) for column in zip(*rows, strict=True)]
        yield {
            "system": system,
            "ratings": len(rows),
            **{aspect: round(mean, 2) for aspect, mean in zip(ASPECTS, means, strict=True)},
            "average": round(statistics.fmean(means), 2),
            "share_of_real": real and round(sum(means[1:]) / real, 2),
        }


def _read_key(file: Path) -> Key:
    try:
        return msgspec.json.decode(read_text(file), type=Key)
    except msgspec.DecodeError as error:
        raise RefusalError("bad_rating_key", file=file) from error


def _read_sheet(file: Path) -> Iterator[tuple[str, list[int]]]:
    """Rows not yet rated are passed over."""
    for number, cells in _rows_under_heading(file):
        marks = [cells.get(aspect, "").removesuffix(".0") for aspect in ASPECTS]
        if any(marks):
            if not set(marks) <= set("12345"):
                raise RefusalError("bad_rating", file=file, row=number)
            yield _bare(cells.get("poem", "")), list(map(int, marks))


def _rows_under_heading(file: Path) -> list[tuple[int, dict[str, str]]]:
    text = unicodedata.normalize("NFKC", read_text(file).replace("，", "")).lower()
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        rows = enumerate(reader, 1)
        try:
            for _, cells in rows:
                if set(COLUMNS) <= set(heading := [cell.strip() for cell in cells]):
                    return [(n, dict(zip(heading, map(str.strip, row), strict=False))) for n, row in rows]
        except csv.Error as error:
            raise RefusalError("bad_table", file=file, row=reader.line_num, cause=error) from error
    raise RefusalError("bad_rating_heading", file=file, columns=", ".join(COLUMNS))


def _bare(text: str) -> str:
    return "".join(filter(is_han, text))
