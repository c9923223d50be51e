"""Small builders for ordinary widgets. Labels are always plain text, so a title is never taken for markup."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from workbench.figures.palette import Palette
from workbench.language import say
from workbench.prosody.books import BOOKS
from workbench.prosody.explaining import term

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # None is a stretch


def tr(key: str, **facts: object) -> str:
    return say(f"window.{key}", **facts)


def named(widget: QWidget, name: str) -> None:
    """Gives a container its look from the theme."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


def label(text: str = "", look: str = "", *, centred: bool = False, wrap: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(look)
    if look == "quiet":  # not by the theme's style sheet, which would overrule `recolour`
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def quiet_html(text: str, palette: Palette) -> str:
    return f"<p style='color:{palette.quiet}'>{escape(text)}</p>"


def recolour(widget: QLabel, colour: str) -> None:
    """By its palette, since a style sheet would restyle it, which is slow."""
    if widget.palette().color(widget.foregroundRole()) != QColor(colour):
        colours = widget.palette()
        colours.setColor(widget.foregroundRole(), QColor(colour))
        widget.setPalette(colours)


def line_edit(hint: str, look: str = "", *, longest: int = 32767) -> QLineEdit:
    widget = QLineEdit(placeholderText=hint, maxLength=longest)
    widget.setObjectName(look)
    widget.setAccessibleName(hint)
    return widget


def tick_box(text: str, tip: str = "") -> QCheckBox:
    widget = QCheckBox(text)
    widget.setToolTip(tip)
    return widget


def number_box(name: str, least: int, most: int) -> QSpinBox:
    widget = QSpinBox(minimum=least, maximum=most)
    widget.setAccessibleName(name)
    widget.setKeyboardTracking(False)
    return widget


def button(text: str, pressed: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=True)
    widget.setObjectName(look)
    if pressed:
        widget.clicked.connect(lambda: pressed())
    return widget


def exclusive(parent: QWidget, texts: list[str], look: str = "") -> tuple[QButtonGroup, QHBoxLayout]:
    group = QButtonGroup(parent)
    for index, text in enumerate(texts):
        choice = button(text, look=look)
        choice.setCheckable(True)
        choice.setChecked(index == 0)
        group.addButton(choice, index)
    return group, row(*group.buttons(), spacing=2)


def combo(choices: Mapping[str, str] | Mapping[int, str]) -> QComboBox:
    widget = QComboBox(maxVisibleItems=20)
    for value, text in choices.items():
        widget.addItem(text, value)
    return widget


def book_combo() -> QComboBox:
    return combo({book: term(book) for book in BOOKS})


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def holder(layout: QLayout, look: str = "") -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    if look:
        named(widget, look)
    return widget


def _filled[Box: QBoxLayout](box: Box, parts: tuple[Part, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def ask_where_to_save(parent: QWidget, name: str, *suffixes: str) -> Path | None:
    """The dialog adds the chosen type's suffix itself, so that it can warn before a file is replaced."""
    stem = "".join(character for character in name if character.isalnum() or character in " -_").strip()[:60]
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, tr("save_as"), folder, ";;".join(f"{s.upper()} (*.{s})" for s in suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen.split()[0].lower()))
    dialog.selectFile(stem or "tuiqiao")
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def ask_what_to_open(parent: QWidget, patterns: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, tr("open"), "", f"{patterns};;*")[0]]
