"""The character under the cursor, its reading, and the others that it could be pinned to."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.corpus.scripts import in_script
from workbench.figures.palette import Palette
from workbench.figures.scansion import cells_in, report_of
from workbench.gui.inspector.focus import Focus
from workbench.gui.widgets import button, column, label, recolour, row, tr
from workbench.prosody.books import Reading
from workbench.prosody.cells import pinyin_of
from workbench.prosody.checker import entries_of
from workbench.prosody.explaining import boxed, reading_label
from workbench.prosody.metre import BLANK

MOST_READINGS = 8


class CharacterHeader(QWidget):
    pinned = Signal(object)  # a Reading, or None to let the metre choose

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette = palette
        self._readings: tuple[Reading, ...] = ()
        self._pin: Reading | None = None
        self.character, self.reading = label(look="character", centred=True), label(look="large", wrap=False)
        self.remark = label(look="quiet", wrap=False)
        self.character.setFixedWidth(62)
        self.choices: list[QPushButton] = [button("", look="reading") for _ in range(MOST_READINGS)]
        for index, choice in enumerate(self.choices):
            choice.setCheckable(True)
            choice.setToolTip(tr("pin_tip"))
            choice.setMinimumWidth(30)
            choice.clicked.connect(lambda on, index=index: self.pinned.emit(self._readings[index] if on else None))
            choice.hide()
        facts = column(
            None, row(self.reading, self.remark, None, spacing=10), row(*self.choices, None, spacing=3), None, spacing=0
        )
        self.setLayout(row(self.character, (facts, 1)))
        self.setFixedHeight(68)
        # Room for the longest reading and remark, or in a narrow window the poem would shift as the cursor met them.
        self.setMinimumWidth(370)

    def pin_next(self) -> None:
        """Through each reading in turn, then back to none."""
        order = [None, *self._readings]
        if len(self._readings) > 1:
            self.pinned.emit(order[(order.index(self._pin) + 1) % len(order)])

    def show_focus(self, focus: Focus) -> None:
        poem, (line, place), book = focus.poem, focus.place, focus.poem.settings.book
        cell = cells_in(report_of(poem))[line][place]
        listed = entries_of([poem.lines[line]], book, {})[0][place]
        self._readings, self._pin = listed.possible[:MOST_READINGS], poem.pinned.get(focus.place)
        self.character.setText(boxed(in_script(poem.lines[line], focus.script)[place]))
        recolour(self.character, self._palette.rule if cell.character == BLANK else self._palette.of_tone(cell.tone))
        self.reading.setText(f"{cell.pinyin}  {reading_label(cell.reading)}" if cell.reading else cell.pinyin)
        remarks = {
            "empty_cell": cell.character == BLANK,
            "not_listed": not listed.verified,
            "pinned": self._pin is not None,
            "either_way": cell.undecided,
            "by_metre": len({reading.tone for reading in listed.usual}) > 1,
        }
        self.remark.setText(next((tr(key) for key, holds in remarks.items() if holds), ""))
        for index, choice in enumerate(self.choices):
            choice.setVisible(len(self._readings) > max(1, index))
            if index < len(self._readings):
                reading = self._readings[index]
                text = f"{pinyin_of(book, cell.character, reading)} {reading_label(reading)}"
                text = text if len(self._readings) < 4 else reading_label(reading)
                choice.setText(text if reading in listed.usual else f"({text})")
                choice.setChecked(reading == self._pin)
                choice.setEnabled(focus.editable)
