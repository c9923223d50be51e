"""Turns the poet's gestures into requests to the engine, and its answers into changes on the desk."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from workbench.composing.request import wished_rhyme
from workbench.composing.values import Outcome, Poem
from workbench.errors import RefusalError
from workbench.figures.frames import frames_of, stopped_at
from workbench.gui.desk import Desk
from workbench.gui.entry import Entry
from workbench.gui.playback import PACES
from workbench.gui.services import Services
from workbench.gui.stage import Stage
from workbench.gui.widgets import tr
from workbench.prosody.checker import Place

CHANNEL = "compose"
REMEMBERED_LINES = 400  # a rewriting avoids this many of the wordings that the poet has seen
MAX_RESTARTS = 3  # in a row; after that the engine starts only when it is next needed


class Composing(QObject):
    said = Signal(str, bool)  # a message, and whether it is an error
    candidates_found = Signal(int, object)  # a line, and poems that differ in it

    def __init__(self, services: Services, desk: Desk, entry: Entry, stage: Stage) -> None:
        super().__init__(stage)
        self._services, self._desk, self._entry, self._stage = services, desk, entry, stage
        self._request: Poem | None = None
        self._unlike: tuple[str, ...] = ()
        self._offered: deque[str] = deque(maxlen=REMEMBERED_LINES)
        self._restarts = 0
        services.composer.refused.connect(self._refused)
        services.composer.died.connect(self._restart)
        services.warmed.connect(self._warmed)
        desk.opened.connect(lambda: self._offered.clear())
        desk.changed.connect(self._drop_pending)
        stage.playback.finished.connect(self._show_busy)
        stage.aside.taken.connect(self._take_aside)
        stage.aside.changes.itemActivated.connect(self._take_aside)
        stage.aside.dismissed.connect(self.put_aside_away)
        stage.aside.guarded.clicked.connect(self._compare_again)

    def compose(self) -> None:
        """Fills the blanks or, if there are none, writes afresh all that the model wrote."""
        poem = self._desk.poem
        if poem.blanks:
            # What the poet gave at the start stays through later rewritings.
            self._write(poem if poem.workings else poem.with_locks(poem.places), keep_request=True)
        elif poem.workings:
            self.rewrite(
                (row, column)
                for row, working in poem.workings
                for column, character in enumerate(working.text)
                if working.origin == "composed" and working.decisions[column] and character == poem.at((row, column))
            )
        else:
            self._desk.change(poem)
            self._stage.view.setFocus()

    def rewrite(self, places: Iterable[Place]) -> None:
        """The cells asked for are written anew; blanks elsewhere are filled with them."""
        self._write(self._desk.poem.blanked(places), keep_request=False)

    def polish_line(self, row: int) -> None:
        self._ask(partial(self._services.engine.polish_line, self._desk.poem, row), self._propose)

    def mend(self) -> None:
        self._ask(partial(self._services.engine.mend, self._desk.poem), self._propose)

    def find_candidates(self, row: int) -> None:
        call = partial(self._services.engine.line_candidates, self._seeded(self._desk.poem), row)
        self._ask(call, partial(self.candidates_found.emit, row))

    def stop(self) -> None:
        """What has appeared stays. The whole poem is still among the versions, and one undo away."""
        playback, aside = self._stage.playback, self._stage.aside
        frame = playback.frame if playback.playing else None
        self._services.composer.cancel(CHANNEL)
        playback.clear()
        if frame and aside.poem:
            aside.offer("rival", stopped_at(aside.poem, frame), "")
        else:
            aside.put_away()
        if frame:
            self._desk.change(stopped_at(self._desk.poem, frame))
        self._stage.refresh()
        self._show_busy()
        self.said.emit("", False)

    def settle(self) -> None:
        """Jumps to the end of whatever is being revealed, and puts any second poem away, before an edit."""
        if self._stage.playback.frame or self._stage.aside.poem:
            self._stage.playback.clear()
            self._stage.aside.put_away()
            self._stage.refresh()
            self._show_busy()

    def step(self, forwards: bool) -> None:
        poem = self._desk.poem
        if frames := frames_of(poem, range(len(poem.lines))):
            self._stage.playback.step(frames, forwards)
            self._show_busy()
        else:
            self.said.emit(tr("nothing_to_step"), False)

    def put_aside_away(self) -> None:
        self.settle()
        self._stage.view.setFocus()

    def _write(self, request: Poem, *, keep_request: bool, reseed: bool = True) -> None:
        try:
            request = request.with_settings(**self._entry.wishes())
            wished_rhyme(request.settings)
            if not request.blanks:
                raise RefusalError("nothing_blank")
        except RefusalError as refusal:
            return self.said.emit(str(refusal), True)
        self.settle()
        if reseed:
            # A rewriting must bring other words, unless the poet has asked for the same seed again.
            seen = () if keep_request or self._entry.same_seed.isChecked() else self._remember(self._desk.poem)
            self._unlike = tuple(line for line in seen if len(line) == request.width)
            request = self._seeded(request)
        self._request = request
        # Stored before the engine is asked, so that nothing is lost if it fails.
        self._desk.change(request if keep_request else self._desk.poem)
        engine = self._services.engine
        if self._entry.method == "both":
            return self._ask(partial(engine.compose_both, request, self._unlike), self._reveal)
        return self._ask(partial(engine.compose, request, self._unlike), lambda outcome: self._reveal((outcome,)))

    def _remember(self, poem: Poem) -> Iterable[str]:
        self._offered += [line for line in poem.lines if line not in self._offered]
        return self._offered

    def _seeded(self, poem: Poem) -> Poem:
        return poem if self._entry.same_seed.isChecked() else poem.with_settings(seed=secrets.randbelow(1_000_000))

    def _ask[Result](self, call: Callable[[], Result], then: Callable[[Result], object]) -> None:
        def answered(result: Result) -> None:
            self.said.emit("", False)
            then(result)
            self._show_busy()

        self.settle()
        self.said.emit(tr("waking" if self._services.composer.is_busy("warm up") else "thinking"), False)
        self._services.composer.submit(CHANNEL, call, answered)
        self._show_busy()

    def _reveal(self, outcomes: tuple[Outcome, ...]) -> None:
        assert self._request is not None
        first, *rivals = outcomes
        self._stage.paint_in_turns()
        for rival in rivals:
            self._stage.aside.offer("rival", rival.poem, "")
        with QSignalBlocker(self._stage):  # the inspector follows once, when the cursor has moved too
            for outcome in (*rivals, first):
                self._desk.change(outcome.poem, "composed")
                self._remember(outcome.poem)
        rows = sorted({row for row, _ in self._request.blanks})
        self._stage.go_to(self._request.blanks[0])
        self._stage.playback.play(frames_of(first.poem, rows), PACES.get(self._services.preference("pace"), 1.0))
        self.said.emit(" ".join(first.messages), True)

    def _propose(self, proposal: Poem) -> None:
        if proposal.lines == self._desk.poem.lines:
            return self.said.emit(tr("no_change"), False)
        self._stage.aside.propose(self._desk.poem, proposal)
        return self._stage.refresh()

    def _take_aside(self) -> None:
        poem = self._stage.aside.poem
        self.put_aside_away()
        if poem:
            self._desk.change(poem, apart=True)

    def _compare_again(self, guarded: bool) -> None:
        if self._request:
            self._write(self._request.with_settings(guarded=guarded), keep_request=False, reseed=False)

    def _drop_pending(self) -> None:
        """An answer about a poem that has since changed would undo the change."""
        if self._services.composer.is_busy(CHANNEL):
            self._services.composer.cancel(CHANNEL)
            self.said.emit("", False)
        self._show_busy()

    def _show_busy(self) -> None:
        self._entry.show_busy(self._services.composer.is_busy(CHANNEL) or self._stage.playback.playing)

    def _warmed(self) -> None:
        self._restarts = 0

    def _refused(self, channel: str, refusal: RefusalError) -> None:
        if channel in (CHANNEL, "warm up"):  # the inspector's panels show their own
            self.said.emit(str(refusal), True)
            self._show_busy()

    def _restart(self) -> None:
        self._restarts += 1
        self.said.emit(tr("engine_died" if self._restarts <= MAX_RESTARTS else "engine_down"), True)
        self._show_busy()
        if self._restarts <= MAX_RESTARTS:
            self._services.warm_up()
