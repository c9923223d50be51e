"""What the inspector's panels are shown."""

from typing import NamedTuple

from workbench.composing.values import Poem
from workbench.prosody.checker import Place
from workbench.prosody.metre import BLANK


class Focus(NamedTuple):
    poem: Poem
    place: Place
    selection: tuple[Place, ...]
    script: str  # for display
    editable: bool  # false for a second poem, shown beside the desk's

    @property
    def word(self) -> str:
        """The selected characters, if they are written and in one line."""
        word = "".join(map(self.poem.at, self.selection))
        return "" if BLANK in word or len({row for row, _ in self.selection}) > 1 else word
