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
from workbench.library.session import Kind, Listing, Revision, Session, working_title
from workbench.prosody.cleaning import plain, words_of


class Library:
    def __init__(self, file: Path) -> None:
        self._database = Database(file)
        self._own_edits: dict[int, int] = {}  # session -> the revision that further edits from here may replace

    def add(self, *new: Session) -> list[int]:
        numbers = []
        with self._database.transaction(writing=True) as connection:
            for session in new:
                row = {"title": session.title, "notes": session.notes, "created": session.revisions[0].created}
                statement = insert(sessions).values(**row, lines="", searchable="", updated=0)
                number = connection.execute(statement.returning(sessions.c.id)).scalar_one()
                for revision in session.revisions:
                    self._append(connection, number, revision)
                _describe(connection, number, session.revisions[-1].created, lines=" ".join(session.poem.lines))
                numbers.append(number)
        return numbers

    def start(self, poem: Poem, kind: Kind, title: str = "", notes: str = "") -> int:
        return self.add(Session(title, notes, (Revision(time.time(), kind, poem),)))[0]

    def save(self, number: int, poem: Poem, kind: Kind, *, apart: bool = False) -> None:
        """A run of edits from this process shares one revision, unless this one is to stand `apart`."""
        with self._database.transaction(writing=True) as connection:
            latest = connection.scalar(select(func.max(revisions.c.id)).where(revisions.c.session == number))
            if kind == "edited" and not apart and latest == self._own_edits.get(number):
                connection.execute(delete(revisions).where(revisions.c.id == latest))
            self._append(connection, number, Revision(time.time(), kind, poem))
            _describe(connection, number, time.time(), lines=" ".join(poem.lines), deleted=None)

    def annotate(self, number: int, **texts: str) -> None:
        """Sets the `title` or the `notes`."""
        with self._database.transaction(writing=True) as connection:
            _describe(connection, number, None, **texts)

    def set_deleted(self, number: int, deleted: bool) -> None:
        with self._database.transaction(writing=True) as connection:
            _describe(connection, number, None, deleted=time.time() if deleted else None)

    def open(self, number: int) -> Session:
        self._own_edits.pop(number, None)
        return self.read(number)

    def read(self, number: int) -> Session:
        with self._database.transaction(writing=False) as connection:
            title, notes, _ = _texts(connection, number)
            columns = revisions.c.created, revisions.c.kind, revisions.c.poem
            rows = connection.execute(select(*columns).where(revisions.c.session == number).order_by(revisions.c.id))
            try:
                stored = tuple(Revision(at, kind, msgspec.json.decode(poem, type=Poem)) for at, kind, poem in rows)
            except msgspec.DecodeError as error:
                raise RefusalError("library_failed", file=self._database.file, cause=error) from error
        return Session(title, notes, stored)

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
                for number, title, text, updated in rows
                for lines in [tuple(text.split())]
            ]

    def _append(self, connection: Connection, number: int, revision: Revision) -> None:
        poem = msgspec.json.encode(revision.poem, order="deterministic").decode()
        statement = insert(revisions).values(session=number, created=revision.created, kind=revision.kind, poem=poem)
        added = connection.execute(statement.returning(revisions.c.id)).scalar_one()
        if revision.kind == "edited":
            self._own_edits[number] = added


def _texts(connection: Connection, number: int) -> tuple[str, str, str]:
    wanted = select(sessions.c.title, sessions.c.notes, sessions.c.lines).where(sessions.c.id == number)
    row = connection.execute(wanted).first() if 0 < number < 2**63 else None
    if row is None:
        raise RefusalError("no_session", session=number)
    return row.title, row.notes, row.lines


def _describe(connection: Connection, number: int, updated: float | None, **changes: object) -> None:
    texts = dict(zip(("title", "notes", "lines"), _texts(connection, number), strict=True)) | changes
    searchable = _searchable(f"{texts['title']} {texts['notes']} {str(texts['lines']).replace(' ', '')}")
    changes |= {"searchable": searchable} | ({} if updated is None else {"updated": updated})
    connection.execute(update(sessions).where(sessions.c.id == number).values(**changes))


def _searchable(text: str) -> str:
    return plain_text(plain(text)).casefold()
