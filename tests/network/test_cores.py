from types import SimpleNamespace

import pytest
import torch

from workbench.composing.request import build_request
from workbench.composing.values import METHODS, Settings
from workbench.network import cores


@pytest.fixture
def two_threads():
    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(usual)


class Work(torch.nn.Module):
    """Takes 20 ms of a pretended clock, running for some share of it, and says on how many threads."""

    now = running = 0.0

    def forward(self, share):
        self.now, self.running = self.now + 0.02, self.running + 0.02 * share
        return torch.get_num_threads()


@pytest.fixture
def work(monkeypatch, two_threads):
    work = Work()
    monkeypatch.setattr(cores, "time", SimpleNamespace(perf_counter=lambda: work.now, thread_time=lambda: work.running))
    cores.CoreSharing().watch(work)
    return work


def test_threads_are_kept_while_they_have_cores_and_waiting_between_jobs_is_no_crowding(work):
    for _ in range(20):
        assert work(0.95) == 2
        work.now += 5


def test_a_crowded_search_takes_one_thread_and_later_all_again(work):
    assert [work(0.5) for _ in range(500)].count(2) < 15
    assert [work(1) for _ in range(100)][-1] == 2


@pytest.mark.parametrize("method", METHODS)
def test_the_number_of_threads_does_not_change_a_seeds_poem(engine, monkeypatch, two_threads, method):
    monkeypatch.setattr(cores, "CROWDED", 0)
    request = build_request("平生偏好酒", Settings(method=method, seed=3))
    on_two = engine.compose(request).poem
    torch.set_num_threads(1)
    assert engine.compose(request).poem.lines == on_two.lines
