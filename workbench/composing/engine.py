"""The model behind plain functions, for the command line and for the window's engine process.

Torch is imported on first use, so the window can name these functions without paying for it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.composing.values import METHODS, Alternative, Outcome, Poem
from workbench.paths import MODELS
from workbench.prosody.checker import Place

if TYPE_CHECKING:
    from workbench.composing.composer import Composer
    from workbench.composing.runner import Runner


@cache
def _runner(device: str, folder: Path) -> Runner:
    from workbench.composing.runner import Runner

    return Runner(device, folder)


class Engine:
    """Small enough to send to another process with every call; the model stays loaded where it is used."""

    def __init__(self, device: str = "auto", folder: Path = MODELS) -> None:
        self.device, self.folder = device, folder

    @property
    def composer(self) -> Composer:
        return _runner(self.device, self.folder).composer

    def warm_up(self) -> None:
        self._run(lambda composer: composer.lexicon(Poem(("_____",))))

    def compose(self, request: Poem, unlike: Sequence[str] = ()) -> Outcome:
        outcome = self._run(lambda composer: composer.compose(request, unlike))
        return Outcome(outcome.poem, (*outcome.notices, *_runner(self.device, self.folder).take_notices()))

    def compose_both(self, request: Poem, unlike: Sequence[str] = ()) -> tuple[Outcome, ...]:
        return tuple(self.compose(request.with_settings(method=method), unlike) for method in METHODS)

    def alternatives(self, poem: Poem, places: Sequence[Place]) -> tuple[Alternative, ...]:
        from workbench.composing.alternatives import alternatives

        return self._run(lambda composer: alternatives(composer, poem, places))

    def line_candidates(self, poem: Poem, row: int) -> tuple[Poem, ...]:
        from workbench.composing.revising import line_candidates

        return self._run(lambda composer: line_candidates(composer, poem, row))

    def polish_line(self, poem: Poem, row: int) -> Poem:
        from workbench.composing.revising import polish_line

        return self._run(lambda composer: polish_line(composer, poem, row))

    def mend(self, poem: Poem) -> Poem:
        from workbench.composing.revising import mend

        return self._run(lambda composer: mend(composer, poem))

    def observe(self, poem: Poem) -> Poem:
        from workbench.composing.revising import observe

        return self._run(lambda composer: observe(composer, poem))

    def _run[Result](self, work: Callable[[Composer], Result]) -> Result:
        return _runner(self.device, self.folder).run(work)
