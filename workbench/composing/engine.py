"""The model behind plain functions, for the command line and for the window's engine process.

Torch is imported on first use, so the window can name these functions without paying for it.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.composing.values import METHODS, Alternative, Outcome, Poem
from workbench.paths import MODELS
from workbench.prosody.checker import Place

if TYPE_CHECKING:
    from workbench.composing.composer import Composer


@cache
def _composer(device_name: str, folder: Path) -> "Composer":
    from workbench.composing.composer import Composer
    from workbench.network.devices import choose_device
    from workbench.network.quickening import quicken
    from workbench.network.weights import load_model

    model = load_model(folder, choose_device(device_name))
    quicken(model.network)
    return Composer(model)


class Engine:
    """Small enough to send to another process with every call; the model stays loaded where it is used."""

    def __init__(self, device: str = "auto", folder: Path = MODELS) -> None:
        self.device, self.folder = device, folder

    @property
    def composer(self) -> "Composer":
        return _composer(self.device, self.folder)

    def warm_up(self) -> None:
        self.composer.lexicon(Poem(("_____",)))

    def compose(self, request: Poem) -> Outcome:
        return self.composer.compose(request)

    def compose_both(self, request: Poem) -> tuple[Outcome, ...]:
        return tuple(self.compose(request.with_settings(method=method)) for method in METHODS)

    def alternatives(self, poem: Poem, places: Sequence[Place]) -> tuple[Alternative, ...]:
        from workbench.composing.alternatives import alternatives

        return alternatives(self.composer, poem, places)

    def line_candidates(self, poem: Poem, row: int) -> tuple[Poem, ...]:
        from workbench.composing.revising import line_candidates

        return line_candidates(self.composer, poem, row)

    def polish_line(self, poem: Poem, row: int) -> Poem:
        from workbench.composing.revising import polish_line

        return polish_line(self.composer, poem, row)

    def mend(self, poem: Poem) -> Poem:
        from workbench.composing.revising import mend

        return mend(self.composer, poem)

    def observe(self, poem: Poem) -> Poem:
        from workbench.composing.revising import observe

        return observe(self.composer, poem)
