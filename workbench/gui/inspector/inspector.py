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
from workbench.gui.widgets import column, holder, label, named, tr

TABS = ("attention", "why", "words", "precedents", "rhymes", "versions")
_INTRO = ("draft", "polish", "yours")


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
        self._panels = holder(column(self.header, (self.tabs, 1), margin=4, spacing=2))
        steps = [
            column(label(tr(f"intro_{step}"), "large"), label(tr(f"intro_{step}_text"), "quiet")) for step in _INTRO
        ]
        self._intro = holder(column(None, *steps, None, spacing=30, margin=44))
        self.setLayout(column(self._intro, self._panels))

    def show_focus(self, focus: Focus | None) -> None:
        """With no poem to inspect, a few words on what is to come."""
        self._focus = focus
        self._intro.setVisible(focus is None)
        self._panels.setVisible(focus is not None)
        if focus:
            self.header.show_focus(focus)
        self._show_tab()

    def open_tab(self, name: str) -> None:
        self.show()
        self.tabs.setCurrentIndex(TABS.index(name))

    def _show_tab(self) -> None:
        if self._focus:
            getattr(self, TABS[self.tabs.currentIndex()]).show_focus(self._focus)
