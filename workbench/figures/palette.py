"""The colours of both themes and of print. 平 and 仄 are blue and orange, which colour-blind eyes tell apart."""

from typing import NamedTuple

from workbench.prosody.metre import LEVEL, OBLIQUE


class Palette(NamedTuple):
    paper: str
    panel: str
    field: str
    rule: str
    ink: str
    quiet: str
    faint: str  # what cannot be used now
    level: str
    oblique: str
    fault: str
    lawful: str
    accent: str
    wash: str  # behind what changed, or is pointed at
    heat: str

    def of_tone(self, tone: str) -> str:
        return {LEVEL: self.level, OBLIQUE: self.oblique}.get(tone, self.ink)


LIGHT = Palette(
    paper="#faf6ec",
    panel="#f1ebdc",
    field="#fffdf7",
    rule="#dcd3bf",
    ink="#2a2622",
    quiet="#6b6154",
    faint="#b0a692",
    level="#1d5c8a",
    oblique="#a8500f",
    fault="#bd1746",
    lawful="#2a7356",
    accent="#9c2f24",
    wash="#e9c65b",
    heat="#1f4a45",
)
DARK = Palette(
    paper="#1e1f21",
    panel="#27282b",
    field="#303236",
    rule="#414348",
    ink="#e9e3d5",
    quiet="#a9a396",
    faint="#686762",
    level="#86c0ee",
    oblique="#f2ab68",
    fault="#ff7396",
    lawful="#7ccaa4",
    accent="#c9503f",
    wash="#857030",
    heat="#b9f0dc",
)
PRINT = Palette(
    **dict.fromkeys(("paper", "panel", "field"), "#ffffff"),
    **dict.fromkeys(("ink", "level", "oblique", "fault", "lawful", "accent", "heat"), "#000000"),
    rule="#909090",
    quiet="#444444",
    faint="#909090",
    wash="#b0b0b0",
)
