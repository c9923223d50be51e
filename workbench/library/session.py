"""A session as a value, and as the JSON file that it is exported to."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.files import read_text
from workbench.prosody.explaining import boxed
from workbench.prosody.metre import BLANK

FORMAT = 1  # of an export
MAX_TITLE, MAX_NOTES, MAX_EXPORT_MEGABYTES = 200, 100_000, 512
Kind = Literal["edited", "composed"]
Time = Annotated[float, Meta(ge=0, le=2**34)]  # seconds since 1970


class Revision(Struct, frozen=True):
    created: Time
    kind: Kind
    poem: Poem


class Session(Struct, frozen=True):
    title: Annotated[str, Meta(max_length=MAX_TITLE)]  # may be empty
    notes: Annotated[str, Meta(max_length=MAX_NOTES)]
    revisions: Annotated[tuple[Revision, ...], Meta(min_length=1)]  # the last is the poem as it stands

    @property
    def poem(self) -> Poem:
        return self.revisions[-1].poem


class Listing(Struct, frozen=True):
    session: int
    title: str
    lines: tuple[str, ...]
    updated: float


class _Stamp(Struct, frozen=True):
    tuiqiao: Annotated[int, Meta(ge=1)]  # the format's version


class _Export(_Stamp, frozen=True):
    sessions: tuple[Session, ...]


def working_title(title: str, lines: tuple[str, ...]) -> str:
    """An untitled poem goes by its first written line."""
    return title or boxed(next((line for line in lines if line.strip(BLANK)), lines[0]))


def as_text(poem: Poem, title: str = "") -> str:
    """A couplet a row, punctuated."""
    rows = [f"{upper}，{lower}。" for upper, lower in zip(poem.lines[::2], poem.lines[1::2], strict=True)]
    return "\n".join([f"《{title}》", *rows] if title else rows)


def checked(session: Session) -> Session:
    """Raises ValueError unless the parts of every poem fit one another."""
    for revision in session.revisions:
        revision.poem.validate()
    return session


def exported(sessions: list[Session]) -> bytes:
    content = msgspec.json.encode(_Export(FORMAT, tuple(sessions)), order="deterministic") + b"\n"
    if len(content) > MAX_EXPORT_MEGABYTES * 2**20:
        raise RefusalError("export_too_large", limit=MAX_EXPORT_MEGABYTES)
    return content


def imported(file: Path) -> tuple[Session, ...]:
    text = read_text(file, MAX_EXPORT_MEGABYTES)
    try:
        if msgspec.json.decode(text, type=_Stamp).tuiqiao > FORMAT:
            raise RefusalError("export_newer", file=file)
        return tuple(map(checked, msgspec.json.decode(text, type=_Export).sessions))
    except (ValueError, RecursionError) as error:
        raise RefusalError("not_a_session", file=file, cause=error) from error
