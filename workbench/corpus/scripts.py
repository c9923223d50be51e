"""Moving between simplified and traditional script, and folding variant forms."""

import lzma
from functools import cache

import msgspec
import opencc

from workbench.paths import RESOURCES
from workbench.prosody.errata import errata

FORMS = RESOURCES / "corpus" / "forms.json.xz"
STANDARD = RESOURCES / "text" / "standard-characters.txt"


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    return str(_simplifier().convert(text))


@cache
def _variants() -> dict[int, str]:
    rows = (RESOURCES / "corpus" / "variants.txt").read_text(encoding="utf-8").splitlines()
    standard = dict(errata("alias"))
    standard |= {pair[0]: pair[1] for row in rows if not row.startswith("#") for pair in row.split()}
    return {ord(variant): standard.get(form, form) for variant, form in standard.items()}


def fold_variants(text: str) -> str:
    """隠, 疎 and 鴈 become 隱, 疏 and 雁."""
    return text.translate(_variants())


@cache
def _undecoded_forms() -> dict[str, msgspec.Raw]:
    # Decoding them all at once would stall the window.
    return msgspec.json.decode(lzma.decompress(FORMS.read_bytes()), type=dict[str, msgspec.Raw])


@cache
def _forms(simplified: str) -> dict[str, dict[str, int]]:
    # traditional form -> context ("" alone, "<x" after x, ">x" before x) -> count
    return dict(msgspec.json.decode(_undecoded_forms().get(simplified, b"{}")))


def standardise(line: str, *, simplified: bool, fold: bool = True) -> str:
    """The line in the standard traditional forms that the network reads.

    Where one simplified character stands for several (干: 乾, 幹, 干), the Tang and Song poems' usage
    beside the same neighbours decides, because OpenCC errs on verse (泪不干, 斗牛). In a line that is not
    `simplified`, a character that is also a traditional form stays.
    """
    chosen = []
    for column, character in enumerate(line):
        options = _forms(character)
        if not options or (character in options and not simplified):
            chosen.append(character)
        elif len(options) == 1:
            chosen.extend(options)
        else:
            chosen.append(_likeliest(options, contexts(line, column)))
    return fold_variants("".join(chosen)) if fold else "".join(chosen)


def contexts(line: str, column: int) -> tuple[str, str]:
    """Keys for the neighbours of a character in simplified text."""
    return "<" + line[column - 1 : column], ">" + line[column + 1 : column + 2]


def _likeliest(options: dict[str, dict[str, int]], neighbours: tuple[str, str]) -> str:
    total = sum(counts[""] for counts in options.values())

    def naive_bayes(form: str) -> float:
        prior = options[form][""] / total
        before, after = (options[form].get(key, 0) + prior for key in neighbours)
        return before * after / prior

    return max(options, key=naive_bayes)


@cache
def plain_form(character: str) -> str:
    """One form for all the ways of writing a character, to search and compare by."""
    return simplify(fold_variants(character))


def plain_text(text: str) -> str:
    return "".join(map(plain_form, text))


def is_traditional(text: str) -> bool:
    """Whether more of its characters exist only in traditional script than only in simplified."""
    traditional = sum(simplify(character) != character for character in text)
    simplified = traditional and sum(character not in (_forms(character) or character) for character in text)
    return traditional > simplified


def in_script(line: str, script: str) -> str:
    """For display: `simplified`, `traditional`, or anything else to leave it as typed."""
    if script == "simplified":
        return simplify(line)
    return standardise(line, simplified=not is_traditional(line), fold=False) if script == "traditional" else line


@cache
def standard_characters() -> frozenset[str]:
    """The 8,105 characters of 通用规范汉字表."""
    return frozenset(STANDARD.read_text(encoding="utf-8").strip())
