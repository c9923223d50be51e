"""The loaded model, on the quickest device that works."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import torch

from workbench.composing.composer import Composer
from workbench.composing.planning import Notices
from workbench.composing.values import Poem
from workbench.errors import RefusalError
from workbench.network.devices import choose_device
from workbench.network.quickening import quicken
from workbench.network.weights import load_model

CPU = torch.device("cpu")
TRIAL = Poem(("白日依山尽", "黄河入海流", "欲穷千里目", "_____"))


class Runner:
    def __init__(self, wish: str, folder: Path) -> None:
        self._wish, self._folder, self._device = wish, folder, choose_device(wish)
        self._notices = Notices()
        # The search takes many small steps, and a GPU is not always quicker at those.
        if wish == "auto" and self._device != CPU:
            there = self.run(_trial_seconds)
            if self._device != CPU and _trial_seconds(self._on_cpu) < there:
                self._device = CPU

    @property
    def composer(self) -> Composer:
        return self._on_cpu if self._device == CPU else self._on_gpu

    def run[Result](self, work: Callable[[Composer], Result]) -> Result:
        try:
            return work(self.composer)
        except RuntimeError as error:
            if self._device == CPU:
                raise
            cause = str(error).partition("\n")[0]
            if self._wish != "auto":
                raise RefusalError("device_failed", device=self._wish, cause=cause) from error
            self._device = CPU
            self._notices.append(("gpu_failed", cause))
            return work(self.composer)

    def take_notices(self) -> Notices:
        taken, self._notices = self._notices, []
        return taken

    @cached_property
    def _on_cpu(self) -> Composer:
        model = load_model(self._folder, CPU)
        quicken(model.network)
        return Composer(model)

    @cached_property
    def _on_gpu(self) -> Composer:
        return Composer(load_model(self._folder, self._device))


def _trial_seconds(composer: Composer) -> float:
    composer.compose(TRIAL)  # the first run pays for setting up
    began = time.perf_counter()
    composer.compose(TRIAL)
    return time.perf_counter() - began
