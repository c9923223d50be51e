"""The first screen: lines to try."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.gui.widgets import button, column, label, row, tr

EXAMPLES = ("平生偏好酒", "一夜秋风过小楼", "空山新雨后", "江上孤舟带月归", "故园千里远", "春來無處不飛花")


class Welcome(QWidget):
    chosen = Signal(str)
    blank_wanted = Signal()
    classics_wanted = Signal()
    surprise_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.examples = [button(line, partial(self.chosen.emit, line), "verse") for line in EXAMPLES]
        grid = QGridLayout()
        grid.setSpacing(10)
        for index, example in enumerate(self.examples):
            grid.addWidget(example, index // 2, index % 2)
        self.blank = button(tr("blank_sheet"), self.blank_wanted.emit, "tool")
        self.surprise = button(tr("surprise"), self.surprise_wanted.emit, "tool")
        self.study = button(tr("study"), self.classics_wanted.emit, "tool")
        title = column(label("推敲", "hero", centred=True), label(tr("tagline"), "large", centred=True), spacing=0)
        examples = column(label(tr("try_one"), "quiet", centred=True), row(None, grid, None))
        others = row(None, self.blank, self.surprise, self.study, None)
        self.setLayout(column(None, title, examples, others, None, spacing=28))
