"""Follows the entry box: what is typed there is coloured at once, and becomes a session when it is composed."""

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from workbench.composing.request import build_request
from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.gui.composing import Composing
from workbench.gui.desk import Desk
from workbench.gui.entry import Entry
from workbench.gui.stage import Stage
from workbench.library.session import MAX_TITLE
from workbench.prosody.checker import check
from workbench.prosody.metre import BLANK
from workbench.prosody.text import Verse, loose_lines, read_verse


class Starting(QObject):
    said = Signal(str, bool)

    def __init__(self, desk: Desk, entry: Entry, stage: Stage, composing: Composing) -> None:
        super().__init__(entry)
        self._desk, self._entry, self._stage, self._composing = desk, entry, stage, composing
        self._refusal: RefusalError | None = None
        self._previewing = self._blank_wanted = False
        entry.reordered.connect(self.preview)
        entry.reshaped.connect(self._reshape)
        entry.submitted.connect(self.submit)
        entry.adjusted.connect(self._adjust)
        desk.opened.connect(self._show_opened)
        desk.changed.connect(self._show_settings)

    @property
    def idle(self) -> bool:
        """Whether there is nothing to show but the first screen."""
        poem = self._desk.poem
        return not (self._desk.ticket or self._stage.fragment or self._blank_wanted) and poem.blanks == poem.places

    def clear(self) -> None:
        self._desk.show(self._blank())

    def open_blank(self) -> None:
        self.clear()
        self._blank_wanted = True
        self._stage.refresh()
        self._stage.go_to((0, 0))

    def surprise(self) -> None:
        self.open_blank()
        self._composing.compose()

    def try_line(self, line: str) -> None:
        self._entry.text.setText(line)
        self.preview()
        self.submit()

    def preview(self) -> None:
        order, settings = self._entry.order, self._desk.poem.settings
        text, poem, title, author = order.text if order.text.strip() else None, self._blank(), "", ""
        refusal = None
        try:
            lines, title, author = read_verse(text, blanks=True) if text else Verse(())
            # The form follows the text where the text settles it.
            length = 8 if self._entry.wants_lushi and len(lines) != 4 and not order.rhyme_words else None
            width = None if text or len(order.rhyme_words) > 12 else poem.width
            request = build_request(
                text, poem.settings, length=length, width=width, acrostic=order.acrostic, rhyme_words=order.rhyme_words
            )
            poem = Poem(request.lines, poem.settings)
        except RefusalError as error:
            refusal = error
        self._previewing = True
        with QSignalBlocker(self._stage):  # or the first screen would come and go around an unfinished line
            self._desk.show(poem, title[:MAX_TITLE], author)
        self._previewing, self._refusal = False, refusal
        if refusal and (typed := [line[:14] for line in loose_lines(order.text)[:8] if line]):
            self._stage.fragment = check(typed, settings.book)
            self._stage.refresh()
        else:
            self._stage.looked.emit()
        self.said.emit(str(refusal or ""), False)

    def submit(self) -> None:
        wishes = self._entry.keywords.text().strip() or self._entry.rhyme.text().strip()
        if refusal := self._refusal or (RefusalError("empty") if self.idle and not wishes else None):
            self.said.emit(str(refusal), True)
        else:
            self._entry.text.setCursorPosition(0)  # a whole poem is known by its beginning
            self._entry.fold_away()
            self._composing.compose()

    def _blank(self) -> Poem:
        """The dials and the book carry over to a new poem; wishes for the last one do not."""
        width, length = self._entry.line_width.currentData(), 8 if self._entry.wants_lushi else 4
        poem = Poem((BLANK * width,) * length, self._desk.poem.settings)
        return poem.with_settings(keywords=(), rhyme="", **({"opening": ""} if self._desk.ticket else {}))

    def _reshape(self) -> None:
        self._entry.wants_lushi = self._entry.length.currentData() == 8
        poem, blank = self._desk.poem, self._blank()
        self._composing.settle()
        if not self._desk.ticket and (not self._entry.order.empty or poem.blanks == poem.places):
            wanted = self._blank_wanted
            self.preview()
            self._blank_wanted = wanted
            self._stage.refresh()
        elif poem.blanks == poem.places:
            self._desk.change(Poem(blank.lines, poem.settings))
        else:
            self._desk.change(poem.resized(len(blank.lines)), apart=True)

    def _adjust(self, settings: dict[str, object]) -> None:
        self._desk.adjust(**settings)

    def _show_opened(self) -> None:
        self._refusal, self._blank_wanted = None, False
        if not self._previewing:
            poem = self._desk.poem
            given = all((0, column) in poem.locks for column in range(poem.width))
            self._entry.show_order(poem.lines[0] if given else "", poem)
            self.said.emit("", False)

    def _show_settings(self) -> None:
        self._entry.show_settings(self._desk.poem)
