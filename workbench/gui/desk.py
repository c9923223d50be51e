"""The poem being worked on, with its undo history. Every change goes through here and is saved."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.composing.values import Poem
from workbench.gui.services import Keeper
from workbench.library.session import Kind, Session
from workbench.prosody.metre import BLANK

if TYPE_CHECKING:
    from workbench.library.store import Library

_HEAD_START = 0.02  # seconds. Threads share the interpreter, so a keystroke is painted before it is stored.


@dataclass
class Ticket:
    """A session's place in the library. The library's thread fills in the number when it first stores it."""

    number: int | None = None
    failed: bool = False  # its latest change could not be stored


class Desk(QObject):
    opened = Signal()  # another poem has taken the desk
    changed = Signal()
    saved = Signal()

    def __init__(self, keeper: Keeper) -> None:
        super().__init__()
        self._keeper = keeper
        self.poem = Poem((BLANK * 7,) * 4)
        self.title = self.notes = ""
        self.ticket: Ticket | None = None  # none until the poet does something to what is only being shown
        self._past: list[Poem] = []
        self._future: list[Poem] = []

    @property
    def number(self) -> int | None:
        return self.ticket.number if self.ticket else None

    @property
    def unsaved(self) -> bool:
        return bool(self.ticket and self.ticket.failed)

    def show(self, poem: Poem, title: str = "", notes: str = "", ticket: Ticket | None = None) -> None:
        self.poem, self.title, self.notes, self.ticket = poem, title, notes, ticket
        self._past, self._future = [], []
        self.opened.emit()
        self.changed.emit()

    def reopen(self, number: int, session: Session) -> None:
        self.show(session.poem, session.title, session.notes, Ticket(number))

    def change(self, poem: Poem, kind: Kind = "edited", *, apart: bool = False) -> None:
        """With `apart`, the poem as it stood stays a revision of its own."""
        if poem == self.poem and self.ticket:
            return
        if poem != self.poem:
            self._past.append(self.poem)
            self._future.clear()
        self._take(poem, kind, apart)

    def adjust(self, **settings: object) -> None:
        """A setting is saved with its session, but is no reason to start one."""
        poem = self.poem.with_settings(**settings)
        if self.ticket:
            self.change(poem)
        elif poem != self.poem:
            self.poem = poem
            self.changed.emit()

    def undo(self) -> None:
        if self._past:
            self._future.append(self.poem)
            self._take(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.poem)
            self._take(self._future.pop())

    def annotate(self, title: str, notes: str) -> None:
        """Only what has changed is stored, so that another window's change to the other stands."""
        texts = {name: text for name, text in {"title": title, "notes": notes}.items() if text != getattr(self, name)}
        if texts:
            self.title, self.notes = title, notes
            self._save(None, False, texts)

    def catch_up(self) -> None:
        """Takes in what another window has done to this session. What stood here is one undo away."""
        ticket, seen = self.ticket, (self.poem, self.title, self.notes)

        def adopt(session: Session) -> None:
            untouched = ticket is self.ticket and seen == (self.poem, self.title, self.notes)
            if untouched and not self.unsaved and seen != (session.poem, session.title, session.notes):
                past = self._past + [self.poem] * (session.poem != self.poem)
                self.show(session.poem, session.title, session.notes, ticket)
                self._past = past

        if number := self.number:
            self._keeper.do(lambda library: library.read(number), adopt)

    def _take(self, poem: Poem, kind: Kind = "edited", apart: bool = False) -> None:
        self.poem = poem
        self._save(kind, apart, {})
        self.changed.emit()

    def _save(self, kind: Kind | None, apart: bool, texts: dict[str, str]) -> None:
        """With no kind, only the texts have changed. After a failure everything is stored again."""
        self.ticket = ticket = self.ticket or Ticket()
        poem, title, notes = self.poem, self.title, self.notes
        due = time.monotonic() + _HEAD_START

        def store(library: Library) -> None:
            time.sleep(max(0.0, due - time.monotonic()))
            try:
                if ticket.number is None:
                    ticket.number = library.start(poem, kind or "edited", title, notes)
                else:
                    if kind or ticket.failed:
                        library.save(ticket.number, poem, kind or "edited", apart=apart)
                    if changed := {"title": title, "notes": notes} if ticket.failed else texts:
                        library.annotate(ticket.number, **changed)
            except Exception:
                ticket.failed = True
                raise
            ticket.failed = False

        self._keeper.do(store, lambda _: self.saved.emit())
