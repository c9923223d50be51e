import os

import pytest
from hypothesis import settings

from workbench.composing.engine import Engine
from workbench.composing.request import build_request
from workbench.composing.values import Settings
from workbench.language import use_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _english_and_a_scratch_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TUIQIAO_HOME", str(tmp_path / "home"))
    use_language("en")


@pytest.fixture(scope="session")
def engine():
    """The shipped weights."""
    return Engine("cpu")


@pytest.fixture(scope="session")
def composed(engine):
    return engine.compose(build_request("朝辞白帝彩云间", Settings(seed=1))).poem
