"""Small builders for ordinary widgets. Labels are always plain text, so a title is never taken for markup."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from workbench.language import say

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # None is a stretch
VALUE = Qt.ItemDataRole.UserRole


def tr(key: str, **facts: object) -> str:
    return say(f"window.{key}", **facts)


def named(widget: QWidget, name: str) -> None:
    """Gives a container its look from the theme."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


def label(text: str = "", look: str = "", *, centred: bool = False, wrap: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, objectName=look)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def button(text: str, pressed: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    widget = QPushButton(text, objectName=look, autoDefault=True)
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
    widget = QComboBox()
    for value, text in choices.items():
        widget.addItem(text, value)
    return widget


def listing(look: str = "", *, flowing: bool = False) -> QListWidget:
    """A list whose items wrap or, if `flowing`, run on like words."""
    widget = QListWidget(objectName=look)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    widget.setResizeMode(QListWidget.ResizeMode.Adjust)
    widget.setTextElideMode(Qt.TextElideMode.ElideNone)
    widget.setWordWrap(not flowing)
    if flowing:
        widget.setFlow(QListWidget.Flow.LeftToRight)
        widget.setWrapping(True)
    return widget


def add_item(widget: QListWidget, text: str, value: int | str | None = None) -> QListWidgetItem:
    item = QListWidgetItem(text, widget)
    item.setData(VALUE, value)
    return item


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


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margin: int) -> Box:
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
