"""Gives up the extra threads while another program wants their cores.

Between the search's small steps, idle threads spin, since waking them would cost more than they save. But two that
are crowded onto one core spin for each other, and a poem then takes several times as long as on a single thread.
"""

import time

import torch
from torch import nn

WATCHED = 0.012  # seconds of work to judge by
CROWDED = 0.65  # the thread ran for less than this share of that time
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.6  # seconds on one thread; doubled for as long as the crowding lasts


class CoreSharing:
    def __init__(self) -> None:
        self._clock = self._running = self._until = 0.0
        self._pause = FIRST_PAUSE
        self._threads = 0  # to go back to

    def watch(self, module: nn.Module) -> None:
        module.register_forward_pre_hook(self._begin)
        module.register_forward_hook(self._end)

    def _begin(self, *_: object) -> None:
        if self._threads and time.perf_counter() > self._until:
            torch.set_num_threads(self._threads)
            self._threads, self._clock, self._running = 0, 0.0, 0.0
        self._began = time.perf_counter(), time.thread_time()

    def _end(self, *_: object) -> None:
        self._clock += time.perf_counter() - self._began[0]
        self._running += time.thread_time() - self._began[1]
        if self._clock < WATCHED or torch.get_num_threads() == 1:
            return
        if self._running < CROWDED * self._clock:
            self._threads, self._until = torch.get_num_threads(), time.perf_counter() + self._pause
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
            torch.set_num_threads(1)
        else:
            self._pause = FIRST_PAUSE
        self._clock = self._running = 0.0


CORES = CoreSharing()  # one for the process, as its number of threads is
