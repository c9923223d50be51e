"""Where a poem is begun: the first line, the method, and the settings folded away beneath them."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSlider, QWidget

from workbench.composing.request import read_keywords
from workbench.composing.values import MAX_SEED, METHODS, Poem
from workbench.gui.widgets import (
    book_combo,
    button,
    column,
    combo,
    exclusive,
    holder,
    label,
    line_edit,
    number_box,
    row,
    tick_box,
    tr,
)
from workbench.prosody.explaining import term
from workbench.prosody.schemes import OPENINGS

CHOICES = (*METHODS, "both")


class Order(NamedTuple):
    """What a new poem starts from."""

    text: str
    acrostic: str
    rhyme_words: str

    @property
    def empty(self) -> bool:
        return not any(field.strip() for field in self)


class Entry(QWidget):
    reordered = Signal()
    reshaped = Signal()
    adjusted = Signal(dict)  # changed fields of `Settings`
    submitted = Signal()
    stopped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = line_edit(tr("entry_hint"), "entry")
        self.methods, method_row = exclusive(self, ["AtoS", "StoA", tr("both")], "flat")
        for method, choice in zip(CHOICES, self.methods.buttons(), strict=True):
            choice.setToolTip(tr(f"{method}_tip"))
        self.go = button(tr("compose"), self._go, "primary")
        self.more = button(tr("settings"), look="flat")
        self.more.setCheckable(True)
        self.more.setToolTip(tr("settings_tip"))
        self.go.setMinimumWidth(self.go.sizeHint().width())  # so that nothing shifts when it reads Stop
        self.length = combo({4: tr("jueju"), 8: tr("lushi")})
        self.line_width = combo({7: tr("seven"), 5: tr("five")})
        self.book = book_combo()
        self.opening = combo({"": tr("any")} | {name: term(name) for name in OPENINGS})
        self.script = combo({name: tr(f"script_{name}") for name in ("auto", "simplified", "traditional")})
        self.rhyme, self.keywords, self.acrostic = (
            line_edit(tr("for_example", text=example)) for example in ("东", "雪，梅", "山高水远")
        )
        self.rhyme_words = line_edit(tr("rhyme_words_hint"))
        self.polish, self.variety = _dial(), _dial()
        self.seed, self.same_seed = number_box(tr("seed"), 0, MAX_SEED), tick_box(tr("same_seed"))
        self.guarded = tick_box(tr("guarded"), tr("guarded_tip"))
        self.fold = holder(self._settings_grid(), "card")
        self.fold.hide()
        self.setLayout(column(row((self.text, 1), method_row, self.go, self.more), self.fold))
        self.wants_lushi = False  # chosen by the poet, whereas the box also follows each poem shown
        self._busy = False
        self._connect()

    @property
    def order(self) -> Order:
        return Order(self.text.text(), self.acrostic.text(), self.rhyme_words.text())

    @property
    def method(self) -> str:
        return CHOICES[self.methods.checkedId()]

    def wishes(self) -> dict[str, object]:
        """The settings that are typed, and so may be refused."""
        return {"rhyme": self.rhyme.text().strip(), "keywords": read_keywords(self.keywords.text())}

    def show_order(self, text: str, poem: Poem) -> None:
        for box, content in zip(
            self._boxes, (text, "", "", poem.settings.rhyme, "，".join(poem.settings.keywords)), strict=True
        ):
            # As an edit, so that undoing in the box brings back what was typed there and never composed.
            if box.text() != content:
                with QSignalBlocker(box):
                    box.selectAll()
                    box.insert(content)

    def show_settings(self, poem: Poem) -> None:
        settings = poem.settings
        with QSignalBlocker(self):
            for choice, value in zip(
                self._choices,
                (len(poem.lines), poem.width, settings.book, settings.opening, settings.script),
                strict=True,
            ):
                choice.setCurrentIndex(choice.findData(value))
            for dial, share in ((self.polish, settings.polish), (self.variety, settings.variety)):
                dial.setValue(round(share * dial.maximum()))
            self.seed.setValue(settings.seed)
            self.guarded.setChecked(settings.guarded)
            if self.method != "both":
                self.methods.button(METHODS.index(settings.method)).setChecked(True)
        self.line_width.setEnabled(
            len(poem.blanks) == len(poem.places) or (not self.order.empty and not self.order.text)
        )

    def cycle_method(self) -> None:
        self.methods.button((self.methods.checkedId() + 1) % len(CHOICES)).click()

    def toggle_settings(self) -> None:
        self.more.toggle()
        (self.length if self.more.isChecked() else self.text).setFocus()

    def fold_away(self) -> None:
        """The poem needs the room."""
        self.more.setChecked(False)

    def show_busy(self, busy: bool) -> None:
        self._busy = busy
        self.go.setText(tr("stop" if busy else "compose"))

    @property
    def _boxes(self) -> tuple[QLineEdit, ...]:
        return self.text, self.acrostic, self.rhyme_words, self.rhyme, self.keywords

    @property
    def _choices(self) -> tuple[QComboBox, ...]:
        return self.length, self.line_width, self.book, self.opening, self.script

    def _go(self) -> None:
        (self.stopped if self._busy else self.submitted).emit()

    def _settings_grid(self) -> QGridLayout:
        grid = QGridLayout()
        fields = {
            "form": holder(row(self.length, self.line_width)),
            "book": self.book,
            "scheme": self.opening,
            "rhyme": self.rhyme,
            "keywords": self.keywords,
            "acrostic": self.acrostic,
            "rhyme_words": self.rhyme_words,
            "script": self.script,
            "polish": self.polish,
            "variety": self.variety,
            "seed": holder(row((self.seed, 1), self.same_seed)),
            "guard": self.guarded,
        }
        for index, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(tr(name))
            grid.addWidget(label(tr(name), "quiet", wrap=False), index // 2, index % 2 * 2)
            grid.addWidget(field, index // 2, index % 2 * 2 + 1)
        for dial in ("polish", "variety"):
            fields[dial].setToolTip(tr(f"{dial}_tip"))
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        grid.setVerticalSpacing(4)
        return grid

    def _connect(self) -> None:
        self.more.toggled.connect(self.fold.setVisible)
        for box in self._boxes:
            box.returnPressed.connect(self.submitted)
        for box in self._boxes[:3]:
            box.textEdited.connect(lambda: self.reordered.emit())
        for choice in self._choices[:2]:
            choice.currentIndexChanged.connect(lambda: self.reshaped.emit())
        for name, choice in zip(("book", "opening", "script"), self._choices[2:], strict=True):
            choice.currentIndexChanged.connect(lambda _, n=name, c=choice: self.adjusted.emit({n: c.currentData()}))
        for name, dial in (("polish", self.polish), ("variety", self.variety)):
            dial.valueChanged.connect(lambda value, n=name, d=dial: self.adjusted.emit({n: value / d.maximum()}))
        self.seed.valueChanged.connect(self._choose_seed)
        self.guarded.toggled.connect(lambda guarded: self.adjusted.emit({"guarded": guarded}))
        self.methods.idToggled.connect(self._choose_method)

    def _choose_method(self, index: int, chosen: bool) -> None:
        if chosen and CHOICES[index] != "both":
            self.adjusted.emit({"method": CHOICES[index]})

    def _choose_seed(self, seed: int) -> None:
        if not self.signalsBlocked():  # a seed that is typed is meant to be used
            self.same_seed.setChecked(True)
            self.adjusted.emit({"seed": seed})


def _dial() -> QSlider:
    dial = QSlider(Qt.Orientation.Horizontal)
    dial.setRange(0, 20)
    dial.setTracking(False)
    return dial
