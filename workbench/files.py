"""Reading and writing users' files."""

import csv
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from workbench.errors import RefusalError

MAX_MEGABYTES = 64


def read_text(file: Path, megabytes: int = MAX_MEGABYTES) -> str:
    try:
        with file.open("rb") as stream:
            return decode_text(stream, str(file), megabytes)
    except OSError as error:
        raise RefusalError("no_file", file=file, cause=error.strerror) from error


def decode_text(stream: BinaryIO, name: str, megabytes: int = MAX_MEGABYTES) -> str:
    content = stream.read(megabytes * 2**20 + 1)
    if len(content) > megabytes * 2**20:
        raise RefusalError("file_too_large", file=name, limit=megabytes)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RefusalError("not_utf8", file=name) from error


def write_file(file: Path, content: bytes) -> None:
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(content)  # a pipe or a device, which must not be replaced
        else:
            _replace(Path(os.path.realpath(file)), content)
    except OSError as error:
        raise RefusalError("cannot_write", file=file, cause=error.strerror) from error


def _replace(file: Path, content: bytes) -> None:
    """Through a second file, so that a failed write leaves the old one whole."""
    partial = file.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    finally:
        with suppress(OSError):
            partial.unlink()


def protect_inputs(inputs: Iterable[Path], *outputs: Path | None) -> None:
    """Refuses an output that is one of the inputs, under whatever name."""
    sources = set(map(os.path.realpath, inputs))
    for output in filter(None, outputs):
        if os.path.realpath(output) in sources:
            raise RefusalError("overwrites_input", file=output)


def spreadsheet(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    # A file's name need not be valid Unicode.
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RefusalError("cannot_write", file=folder, cause=error.strerror) from error
