"""Where the bundled files are, in a wheel or in a checkout, and where the user's are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MODELS = _ROOT / "models"
FONT = RESOURCES / "fonts" / "LXGWWenKai-Regular.ttf"


def data_folder() -> Path:
    """Where the user's library and preferences are kept."""
    return Path(os.environ.get("TUIQIAO_HOME") or user_data_path("tuiqiao", appauthor=False))


def default_library() -> Path:
    return data_folder() / "library.sqlite"
