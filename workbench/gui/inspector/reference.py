"""Precedents for a word, and the rhyme dictionary."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from workbench.corpus.scripts import is_traditional, plain_text, simplify
from workbench.figures.palette import Palette
from workbench.figures.scansion import report_of
from workbench.figures.typeface import can_show
from workbench.gui import jobs
from workbench.gui.inspector.focus import Focus
from workbench.gui.services import Services
from workbench.gui.widgets import column, combo, label, line_edit, quiet_html, row, tr
from workbench.prosody.books import Reading, entry, rhymes_of
from workbench.prosody.cleaning import is_han, words_of
from workbench.prosody.explaining import reading_label

_WORD_JOINER = "\u2060"  # or a row could end in the middle of a word


class _LookUp(QWidget):
    def __init__(self, services: Services, palette: Palette, hint: str) -> None:
        super().__init__()
        self._reader, self._palette, self._traditional = services.reader, palette, False
        self._seen: object = None
        self._quiet = partial(quiet_html, palette=palette)
        self.query, self.results = line_edit(hint, longest=7), QTextBrowser()
        self.setFocusProxy(self.query)

    def _is_new(self, focus: Focus) -> bool:
        """Whether the focus has moved, so that a query typed by hand is not needlessly replaced."""
        typed = is_traditional("".join(focus.poem.lines))
        self._traditional = focus.script == "traditional" or (focus.script == "typed" and typed)
        seen, self._seen = self._seen, (focus.word, focus.place, focus.poem.settings.book, self._traditional)
        return seen != self._seen

    def _word(self) -> str:
        word = "".join(words_of(self.query.text()))
        return word if is_han(word) else ""

    def _in_script(self, text: str) -> str:
        """Some rare characters have a simplified form that no common font draws."""
        simplified = "" if self._traditional else simplify(text)
        return simplified if simplified and can_show(simplified) else text

    def _section(self, heading: str, counts: jobs.Counts) -> str:
        words = filter(can_show, dict.fromkeys(self._in_script(word) for word, _ in counts))
        text = escape(" ".join(map(_WORD_JOINER.join, words)))
        return f"{self._quiet(heading)}<p style='font-size:19px;line-height:115%'>{text}</p>" if counts else ""


class PrecedentsPanel(_LookUp):
    def __init__(self, services: Services, palette: Palette) -> None:
        super().__init__(services, palette, tr("precedents_hint"))
        self.setLayout(column(self.query, (self.results, 1), margin=4))
        self.query.textChanged.connect(self._look_up)

    def show_focus(self, focus: Focus) -> None:
        if self._is_new(focus) and focus.word:
            self.query.setText(focus.word)

    def _look_up(self) -> None:
        self._reader.cancel("word")
        self.results.setHtml(self._quiet(tr("looking" if self._word() else "precedents_hint")))
        if word := self._word():
            self._reader.submit("word", partial(jobs.word_use, word), self._show)

    def _show(self, use: tuple[str, int, list[tuple[str, ...]], jobs.Counts]) -> None:
        word, uses, precedents, counterparts = use
        rows = []
        for line, author, title in precedents:
            start, line = plain_text(line).find(plain_text(word)), self._in_script(line)
            marked = (
                f"{line[:start]}<span style='color:{self._palette.accent}'>{line[start : start + len(word)]}</span>"
            )
            credit = escape(self._in_script(f"{author}《{title[:10]}{'…' * (len(title) > 10)}》"))
            rows.append(
                f"<p style='margin:3px'><span style='font-size:19px'>{marked}{line[start + len(word) :]}</span>"
                f"&nbsp; <span style='color:{self._palette.quiet};font-size:13px'>{credit}</span></p>"
            )
        heading = self._quiet(tr("uses", word=word, count=uses))
        self.results.setHtml(self._section(tr("counterparts"), counterparts[:16]) + heading + "".join(rows))


class RhymesPanel(_LookUp):
    def __init__(self, services: Services, palette: Palette) -> None:
        super().__init__(services, palette, tr("rhymes_hint"))
        self._book = ""
        self._rhymes: list[Reading] = []
        self.rhyme, self.readings = combo({}), label(look="quiet")
        self.rhyme.setAccessibleName(tr("rhyme"))
        self.rhyme.setMinimumWidth(140)
        self.setLayout(column(row((self.query, 1), self.rhyme), self.readings, (self.results, 1), margin=4))
        self.query.textChanged.connect(self._find_character)
        self.rhyme.currentIndexChanged.connect(self._look_up)

    def show_focus(self, focus: Focus) -> None:
        if not self._is_new(focus):
            return
        if self._book != focus.poem.settings.book:
            self._book = focus.poem.settings.book
            self._rhymes = rhymes_of(self._book)
            self.rhyme.clear()
            self.rhyme.addItems([reading_label(rhyme) for rhyme in self._rhymes])
        self.query.setText(focus.word[-1:])
        self._find_character()
        # At a line's end, or on an empty cell, the poet wants the poem's own rhyme.
        rhyme = report_of(focus.poem).rhyme
        if rhyme and (not focus.word or (focus.place[0] % 2 and focus.place[1] == focus.poem.width - 1)):
            self.rhyme.setCurrentIndex(self._rhymes.index(rhyme))

    def _find_character(self) -> None:
        character = self._word()[-1:]
        found = entry(self._book, character, True)
        names = [reading_label(r) if r in found.usual else f"({reading_label(r)})" for r in found.possible]
        self.readings.setText(character and f"{character}：{'、'.join(names) or tr('not_listed')}")
        if found.possible:
            self.rhyme.setCurrentIndex(self._rhymes.index(found.possible[0]))

    def _look_up(self, index: int) -> None:
        if index >= 0:
            self.results.setHtml(self._quiet(tr("looking")))
            self._reader.submit("rhyme", partial(jobs.rhyme_use, self._book, self._rhymes[index]), self._show)

    def _show(self, use: tuple[jobs.Counts, jobs.Counts]) -> None:
        self.results.setHtml(self._section(tr("rhyme_characters"), use[0]) + self._section(tr("rhyme_endings"), use[1]))
