"""Exercises, answered on screen or printed with a key."""

import secrets
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from workbench.figures.palette import Palette
from workbench.figures.scene import Band, Glyph, bare_scene
from workbench.figures.sheets import exercise_key_scene, exercise_sheets
from workbench.gui.exporting import Exporter
from workbench.gui.findings import Legend
from workbench.gui.poem_view import PoemView
from workbench.gui.services import Services
from workbench.gui.widgets import (
    book_combo,
    button,
    column,
    combo,
    label,
    named,
    number_box,
    recolour,
    row,
    tick_box,
    tr,
)
from workbench.prosody.metre import LEVEL, OBLIQUE
from workbench.teaching.exercises import KINDS, Exercise, make_exercises


class ExercisesPage(QWidget):
    def __init__(self, services: Services, exporter: Exporter, palette: Palette) -> None:
        super().__init__()
        named(self, "page")
        self._services, self._exporter, self._palette = services, exporter, palette
        self.exercises: list[Exercise] = []
        self.index = 0
        self._answers: dict[int, bool] = {}
        self._tones = ""
        self.kind = combo({"": tr("all_kinds")} | {kind: tr(f"kind_{kind}") for kind in KINDS})
        self.book = book_combo()
        self.count, self.vertical = number_box(tr("questions"), 1, 60), tick_box(tr("vertical"))
        self.count.setValue(9)
        self.print = button(tr("print_exercises"), self._print)
        self.question, self.source = label(look="large", centred=True), label(look="quiet", centred=True)
        self.view, self.result = PoemView(palette, largest=76), label(centred=True)
        self.outcome = label(look="large", centred=True)
        self.options = [button("", partial(self._choose, index), "verse") for index in range(4)]
        self.score, self.next = label(look="quiet", wrap=False), button(tr("next"), partial(self._go, 1), "primary")
        self.back = button(tr("previous"), partial(self._go, -1))
        self.result.setFixedHeight(56)
        self.result.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        top = row(
            self.kind,
            self.book,
            label(tr("questions"), "quiet", wrap=False),
            self.count,
            button(tr("new_set"), self.deal),
            None,
            self.vertical,
            self.print,
        )
        self.centre = column(
            top,
            self.question,
            self.source,
            (self.view, 1),
            row(None, *self.options, None),
            self.outcome,
            self.result,
            Legend(palette),
            row(self.score, None, self.back, self.next),
            margin=16,
        )
        self.setLayout(self.centre)
        for changed in (self.kind.currentIndexChanged, self.book.currentIndexChanged, self.count.valueChanged):
            changed.connect(self.deal)
        for number, option in enumerate(self.options, 1):
            QShortcut(QKeySequence(str(number)), option, option.click)
        QShortcut(QKeySequence("Backspace"), self.options[2], self._take_back)
        self.view.clicked.connect(self._point)
        self.view.activated.connect(self._point)

    def enter(self) -> None:
        if not self.exercises:
            self.deal()

    def deal(self) -> None:
        kinds = [self.kind.currentData()] if self.kind.currentData() else KINDS
        call = partial(make_exercises, self.count.value(), kinds, self.book.currentData(), secrets.randbits(32))
        self._services.painter.submit("exercises", call, self._take)

    def _take(self, exercises: list[Exercise]) -> None:
        self.exercises, self.index, self._answers = exercises, 0, {}
        self._go(0)

    def _go(self, step: int) -> None:
        if self.exercises:
            self.index, self._tones = (self.index + step) % len(self.exercises), ""
            self.view.reset_cursor()
            self._refresh()
            (self.view if self.options[0].isHidden() else self.options[0]).setFocus()

    def _choose(self, index: int) -> None:
        exercise = self.exercises[self.index]
        if exercise.kind == "missing":
            return self._answer(exercise.options[index] == exercise.answer)
        if index == 2:
            return self._take_back()
        self._tones += (LEVEL, OBLIQUE)[index]
        return (
            self._answer(self._tones == exercise.answer)
            if len(self._tones) == len(exercise.answer)
            else self._refresh()
        )

    def _take_back(self) -> None:
        self._tones = self._tones[:-1]
        self._refresh()

    def _point(self) -> None:
        if self.exercises and self.exercises[self.index].kind == "fault" and self.index not in self._answers:
            self._answer(self.view.place == self.exercises[self.index].place)

    def _answer(self, right: bool) -> None:
        self._answers[self.index] = right
        self._refresh()
        self.next.setFocus()

    def _refresh(self) -> None:
        exercise, right = self.exercises[self.index], self._answers.get(self.index)
        self.question.setText(f"{self.index + 1}/{len(self.exercises)}　{exercise.question}")
        self.source.setText(f"{exercise.source}　{tr(f'how_{exercise.kind}')}")
        scene, lit = bare_scene(exercise.lines), [exercise.place]
        if exercise.kind == "tones":
            tones = self._tones.ljust(len(exercise.answer), "?")
            marks = {LEVEL: Glyph("", LEVEL, "level"), OBLIQUE: Glyph("", OBLIQUE, "oblique"), "?": Glyph("")}
            band = Band([marks[tone]._replace(text=c) for c, tone in zip(exercise.lines[0], tones, strict=True)])
            scene = scene._replace(bands=[band], rows=frozenset({"mark"}))
            lit = [(0, at) for at, tone in enumerate(self._tones) if tone != exercise.answer[at]]
        self.view.show_scene(scene if right is None else exercise_key_scene(exercise))
        self.view.light(lit if right is not None else [(0, len(self._tones))] * (exercise.kind == "tones"))
        texts = ("平", "仄", "←") if exercise.kind == "tones" else exercise.options
        for index, option in enumerate(self.options):
            option.setVisible(index < len(texts))
            option.setEnabled(right is None)
            option.setText(f"{index + 1}　{texts[index]}" if index < len(texts) else "")
        self.outcome.setText("" if right is None else tr("right" if right else "wrong"))
        self.result.setText("" if right is None else exercise.explanation)
        recolour(self.outcome, self._palette.lawful if right else self._palette.fault)
        self.score.setText(tr("score", right=sum(self._answers.values()), answered=len(self._answers)))

    def _print(self) -> None:
        if self.exercises:
            sheets = partial(exercise_sheets, self.exercises, vertical=self.vertical.isChecked())
            self._exporter.save(tr("room_exercises"), {"pdf": sheets})
