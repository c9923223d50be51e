"""Other characters or words for the selection, and other lines for its line."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidgetItem, QWidget

from workbench.composing.values import Alternative, Poem
from workbench.corpus.scripts import in_script
from workbench.errors import RefusalError
from workbench.gui.inspector.focus import Focus
from workbench.gui.lists import VALUE, List
from workbench.gui.services import Services
from workbench.gui.widgets import button, column, label, row, tr

LONGEST_WORD = 4


class WordsPanel(QWidget):
    chosen = Signal(object, str)  # the poem with the choice in it, and the kind of revision that makes
    lines_wanted = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._focus: Focus | None = None
        self._candidates: tuple[Poem, ...] = ()
        self.heading = label(look="heading")
        self.words, self.lines = List(tr("tab_words"), "words", flowing=True), List(tr("other_lines"), "words")
        self.more = button(tr("other_lines"), self.lines_wanted.emit)
        self.setLayout(column(self.heading, (self.words, 2), row(self.more, None), (self.lines, 3), margin=4))
        self.words.itemActivated.connect(self._take_word)
        self.lines.itemActivated.connect(lambda item: self.chosen.emit(self._candidates[item.data(VALUE)], "composed"))
        self.setFocusProxy(self.words)
        services.composer.refused.connect(self._show_refusal)

    def show_focus(self, focus: Focus) -> None:
        if focus == self._focus:
            return
        if self._focus is None or focus.poem != self._focus.poem:
            self.lines.clear()
        self._focus = focus
        self.words.clear()
        self.words.hint = ""
        usable = focus.editable and len(focus.selection) <= LONGEST_WORD and len({r for r, _ in focus.selection}) == 1
        self.heading.setText(tr("alternatives" if usable else "alternatives_hint"))
        self._services.composer.cancel("alternatives")
        if usable:
            call = partial(self._services.engine.alternatives, focus.poem, focus.selection)
            self._services.composer.submit("alternatives", call, self._show_words)

    def show_candidates(self, line: int, candidates: tuple[Poem, ...]) -> None:
        self._candidates = candidates
        self.lines.clear()
        for index, poem in enumerate(candidates):
            self.lines.add(self._shown(poem.lines[line]), index)
        self.lines.setCurrentRow(0)
        self.lines.setFocus()

    def _show_words(self, alternatives: tuple[Alternative, ...]) -> None:
        for alternative in alternatives:
            item = self.words.add(self._shown(alternative.text), alternative.text)
            item.setToolTip(f"{alternative.share:.1%}")
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setSizeHint(QSize(24 * len(alternative.text) + 28, 44))
        self.words.setCurrentRow(0)
        self.words.hint = tr("no_alternatives")

    def _show_refusal(self, channel: str, refusal: RefusalError) -> None:
        if channel == "alternatives":
            self.words.hint = str(refusal)

    def _shown(self, text: str) -> str:
        return in_script(text, self._focus.script) if self._focus else text

    def _take_word(self, item: QListWidgetItem) -> None:
        if focus := self._focus:
            self.chosen.emit(focus.poem.with_cells(dict(zip(focus.selection, item.data(VALUE), strict=True))), "edited")
