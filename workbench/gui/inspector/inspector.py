"""The header and the tabs. Only the tab that can be seen does any work."""

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.figures.palette import Palette
from workbench.gui.desk import Desk
from workbench.gui.inspector.attention import AttentionPanel
from workbench.gui.inspector.focus import Focus
from workbench.gui.inspector.header import CharacterHeader
from workbench.gui.inspector.reference import PrecedentsPanel, RhymesPanel
from workbench.gui.inspector.versions import VersionsPanel
from workbench.gui.inspector.why import WhyPanel
from workbench.gui.inspector.words import WordsPanel
from workbench.gui.services import Services
from workbench.gui.widgets import column, named, tr

TABS = ("attention", "why", "words", "precedents", "rhymes", "versions")


class Inspector(QWidget):
    def __init__(self, services: Services, desk: Desk, palette: Palette) -> None:
        super().__init__()
        named(self, "inspector")
        self._focus: Focus | None = None
        self.header, self.tabs = CharacterHeader(palette), QTabWidget(usesScrollButtons=False)
        self.attention, self.why, self.words = (
            AttentionPanel(services, palette),
            WhyPanel(palette),
            WordsPanel(services),
        )
        self.precedents, self.rhymes = PrecedentsPanel(services, palette), RhymesPanel(services, palette)
        self.versions = VersionsPanel(services.keeper, desk)
        for name in TABS:
            self.tabs.addTab(getattr(self, name), tr(f"tab_{name}"))
        self.tabs.currentChanged.connect(self._show_tab)
        self.setLayout(column(self.header, (self.tabs, 1), margin=8, spacing=2))

    def show_focus(self, focus: Focus) -> None:
        self._focus = focus
        self.header.show_focus(focus)
        self._show_tab()

    def open_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def _show_tab(self) -> None:
        if self._focus:
            getattr(self, TABS[self.tabs.currentIndex()]).show_focus(self._focus)
