"""The library of sessions. Nothing in it is ever overwritten by a composition, or erased by a deletion."""

import time
from pathlib import Path

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from workbench.composing.values import Poem
from workbench.corpus.scripts import plain_text
from workbench.errors import RefusalError
from workbench.library.database import Database
from workbench.library.schema import revisions, sessions
from workbench.library.session import Kind, Listing, Revision, Session, Time, checked, working_title
from workbench.prosody.cleaning import plain, words_of

_LISTED = list[tuple[int, str, str, Time]]  # SQLite does not notice damage within a row


class Library:
    def __init__(self, file: Path) -> None:
        self._database = Database(file)
        self._own_edits: dict[int, int] = {}  # session -> the revision that further edits from here may replace

    def add(self, *new: Session) -> list[int]:
        """All of them or none."""
        with self._database.transaction(writing=True) as connection:
            return [_insert(connection, session)[0] for session in new]

    def start(self, poem: Poem, kind: Kind, title: str = "", notes: str = "") -> int:
        with self._database.transaction(writing=True) as connection:
            number, added = _insert(connection, Session(title, notes, (Revision(time.time(), kind, poem),)))
        self._remember(number, added, kind)
        return number

    def save(self, number: int, poem: Poem, kind: Kind, *, apart: bool = False) -> None:
        """A run of edits from this process shares one revision, unless this one is to stand `apart`."""
        with self._database.transaction(writing=True) as connection:
            now = time.time()
            _describe(connection, number, updated=now, lines=" ".join(poem.lines), deleted=None)
            latest = connection.scalar(select(func.max(revisions.c.id)).where(revisions.c.session == number))
            if kind == "edited" and not apart and latest == self._own_edits.get(number):
                connection.execute(delete(revisions).where(revisions.c.id == latest))
            added = _append(connection, number, Revision(now, kind, poem))
        self._remember(number, added, kind)

    def annotate(self, number: int, **texts: str) -> None:
        """Sets the `title` or the `notes`."""
        with self._database.transaction(writing=True) as connection:
            _describe(connection, number, **texts)

    def set_deleted(self, number: int, deleted: bool) -> None:
        with self._database.transaction(writing=True) as connection:
            _describe(connection, number, deleted=time.time() if deleted else None)

    def open(self, number: int) -> Session:
        self._own_edits.pop(number, None)
        return self.read(number)

    def read(self, number: int) -> Session:
        with self._database.transaction(writing=False) as connection:
            title, notes, _ = _texts(connection, number)
            columns = revisions.c.created, revisions.c.kind, revisions.c.poem
            rows = connection.execute(select(*columns).where(revisions.c.session == number).order_by(revisions.c.id))
            stored = [
                {"created": at, "kind": kind, "poem": msgspec.json.decode(poem or "", type=Poem)}
                for at, kind, poem in rows
            ]
            return checked(msgspec.convert({"title": title, "notes": notes, "revisions": stored}, Session))

    def search(self, query: str = "", *, deleted: bool = False, limit: int | None = None) -> list[Listing]:
        """Newest first. Every word of the query must occur, in either script."""
        found = select(sessions.c.id, sessions.c.title, sessions.c.lines, sessions.c.updated)
        found = found.where(sessions.c.deleted.is_not(None) if deleted else sessions.c.deleted.is_(None))
        # instr, because full-text tokenizers miss Chinese queries of one or two characters.
        for word in (words_of(_searchable(query)) or _searchable(query).split())[:50]:
            found = found.where(func.instr(sessions.c.searchable, word) > 0)
        with self._database.transaction(writing=False) as connection:
            rows = connection.execute(found.order_by(sessions.c.updated.desc(), sessions.c.id.desc()).limit(limit))
            return [
                Listing(number, working_title(title, lines), lines, updated)
                for number, title, text, updated in msgspec.convert(list(map(tuple, rows)), _LISTED)
                for lines in [tuple(text.split(" "))]
            ]

    def _remember(self, number: int, revision: int, kind: Kind) -> None:
        """Only once committed: the id of a revision that was rolled back goes to the next writer's."""
        if kind == "edited":
            self._own_edits[number] = revision


def _insert(connection: Connection, session: Session) -> tuple[int, int]:
    """The new session's number, and the id of its last revision."""
    row = _described(session.title, session.notes, " ".join(session.poem.lines))
    times = {"created": session.revisions[0].created, "updated": session.revisions[-1].created}
    number = connection.execute(insert(sessions), row | times).lastrowid
    return number, max(_append(connection, number, revision) for revision in session.revisions)


def _append(connection: Connection, number: int, revision: Revision) -> int:
    poem = msgspec.json.encode(revision.poem, order="deterministic").decode()
    row = {"session": number, "created": revision.created, "kind": revision.kind, "poem": poem}
    return connection.execute(insert(revisions), row).lastrowid


def _texts(connection: Connection, number: int) -> tuple[str, str, str]:
    wanted = select(sessions.c.title, sessions.c.notes, sessions.c.lines).where(sessions.c.id == number)
    row = connection.execute(wanted).first() if 0 < number < 2**63 else None
    if row is None:
        raise RefusalError("no_session", session=number)
    return row.title, row.notes, row.lines


def _describe(connection: Connection, number: int, **changes: object) -> None:
    stored = zip(("title", "notes", "lines"), _texts(connection, number), strict=True)
    row = changes | _described(*(str(changes.get(name, text)) for name, text in stored))
    connection.execute(update(sessions).where(sessions.c.id == number).values(row))


def _described(title: str, notes: str, lines: str) -> dict[str, object]:
    searchable = _searchable(f"{title} {notes} {lines.replace(' ', '')}")
    return {"title": _storable(title), "notes": _storable(notes), "lines": lines, "searchable": searchable}


def _searchable(text: str) -> str:
    return plain_text(plain(_storable(text))).casefold()


def _storable(text: str) -> str:
    """Half a surrogate pair, which a text field's length limit can leave, must not stop a save."""
    return text.encode(errors="replace").decode()
