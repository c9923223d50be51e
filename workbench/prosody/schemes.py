"""The sixteen schemes, each fixed by its form and the type of its first line."""

from typing import NamedTuple

from workbench.prosody.metre import (
    LENGTHS,
    LEVEL,
    OBLIQUE,
    TEMPLATES,
    WIDTHS,
    ending,
    head,
    opposite,
    template,
)


class Scheme(NamedTuple):
    length: int
    width: int
    opening: str  # the type of line 1
    opening_rhymes: bool
    rhyme_tone: str = LEVEL

    @property
    def parts(self) -> tuple[str, ...]:
        form = ("wu" if self.width == 5 else "qi") + ("jue" if self.length == 4 else "lv")
        start = "pingqi" if template(self.opening, self.width)[1] == LEVEL else "zeqi"
        parts = (form, start, "ruyun" if self.opening_rhymes else "buruyun")
        return (*parts, "zeyun") if self.rhyme_tone == OBLIQUE else parts

    @property
    def opening_name(self) -> str:
        """The name without the form, as in `pingqi-ruyun`."""
        return "-".join(self.parts[1:3])

    @property
    def name(self) -> str:
        return "-".join(self.parts)


def line_types(opening: str, length: int, rhyme_tone: str = LEVEL) -> str:
    """The order that 对 and 粘 dictate after line 1."""
    by_tones = {(head(line_type), ending(line_type)): line_type for line_type in TEMPLATES}
    order = opening
    for row in range(1, length):
        above = head(order[-1])
        order += by_tones[(opposite(above), rhyme_tone) if row % 2 else (above, opposite(rhyme_tone))]
    return order


SCHEMES = {
    scheme.name: scheme
    for length in LENGTHS
    for width in WIDTHS
    for opening in TEMPLATES
    for scheme in [Scheme(length, width, opening, ending(opening) == LEVEL)]
}
OPENINGS = sorted({scheme.opening_name for scheme in SCHEMES.values()})
