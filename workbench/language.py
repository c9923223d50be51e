"""Everything said to the user, in Chinese or English, from resources/translations."""

import locale
import os
import tomllib
from functools import cache

from workbench.paths import RESOURCES

LANGUAGES = ("zh", "en")
_chosen: list[str] = []


def use_language(language: str) -> None:
    _chosen[:] = [language]


def current_language() -> str:
    if not _chosen:
        names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
        system = next(filter(None, names), None) or locale.getlocale()[0] or ""
        use_language("zh" if system.lower().startswith(("zh", "chinese")) else "en")
    return _chosen[0]


@cache
def _catalogue(name: str) -> dict[str, list[str]]:
    return tomllib.loads((RESOURCES / "translations" / f"{name}.toml").read_text(encoding="utf-8"))


class _Count(int):
    """`{count:poem}` gives “1 poem” or “2 poems”."""

    def __format__(self, spec: str) -> str:
        return f"{int(self)} {spec}{'s' * (self != 1)}" if spec.isalpha() else super().__format__(spec)


def say(key: str, language: str | None = None, /, **facts: object) -> str:
    """The text for `file.entry`, with the facts filled in."""
    name, entry = key.split(".")
    if isinstance(count := facts.get("count"), int):
        facts["count"] = _Count(count)
    return _catalogue(name)[entry][LANGUAGES.index(language or current_language())].format_map(facts)
