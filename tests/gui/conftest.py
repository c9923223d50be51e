"""The real window, with real worker processes and the shipped weights."""

import pytest

from tests.gui.user import User
from workbench.gui.worker import Worker


@pytest.fixture(scope="session")
def workers(qapp):
    shared = [Worker() for _ in range(3)]
    yield shared
    for worker in shared:
        worker.close()


@pytest.fixture
def user(qtbot, tmp_path, workers):
    user = User(tmp_path, workers)
    user.start()
    yield user
    user.quit()
