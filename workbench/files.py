"""Reading and writing users' files."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from workbench.errors import RefusalError

MAX_MEGABYTES = 64


def read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return decode_text(stream, str(file))
    except OSError as error:
        raise RefusalError("no_file", file=file, cause=error.strerror) from error


def decode_text(stream: BinaryIO, name: str) -> str:
    content = stream.read(MAX_MEGABYTES * 2**20 + 1)
    if len(content) > MAX_MEGABYTES * 2**20:
        raise RefusalError("file_too_large", file=name, limit=MAX_MEGABYTES)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RefusalError("not_utf8", file=name) from error


def write_file(file: Path, content: bytes) -> None:
    """Through a second file, so that a failed write leaves the old one whole."""
    partial = file.parent / f".{file.name}.partial"
    try:
        partial.write_bytes(content)
        partial.replace(file)
    except OSError as error:
        if partial.is_file():
            partial.unlink()
        raise RefusalError("cannot_write", file=file, cause=error.strerror) from error


def spreadsheet(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value
