"""Takes out of typed or pasted text all that is not the poem: invisible marks, notes and numbering."""

import unicodedata
from functools import cache

import regex

from workbench.paths import RESOURCES

RADICALS = RESOURCES / "text" / "radicals.txt"
HAN = r"\p{Unified_Ideograph}〇\U0002ebf0-\U0002ee5f"

_NOT_HAN = regex.compile(f"[^{HAN}]")
_ORDINARY = regex.compile(r"[\u4e00-\u9fff，。？！；,.?!; \n]*")
# Joiners and selectors after an emoji are part of it, and nicknames have them.
_UNSEEN = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1f\x7f](?<!\p{Extended_Pictographic}\ufe0f?[\u200d\ufe0f])"
)
# Footnote marks must go before NFKC, which would turn ① into a digit.
_FOOTNOTE = regex.compile(r"\p{No}")
_NOTE = regex.compile(r"\([^()\n]*\)|\[[^][\n]*\]|【[^【】\n]*】|〔[^〔〕\n]*〕|〖[^〖〗\n]*〗|\{[^{}\n]*\}")
_NUMBERING = regex.compile(
    r"^\s*(?:(?:第[\d一二三四五六七八][句行]|[首颔頷颈頸尾][联聯])\s*[:.、]|[起承转轉合]句?:|[一二三四五六七八九十]+[、.]"
    r"|[a-hA-H][.、)]|[>•●○◆■▪]+|\p{Private_Use}\t)"  # the last is a bullet from Word
    r"|(?<=^|[\s,.;?!。])\d++\s*+[.、):,]?(?=\s*+[^\s\d%])|(?<=^|\s)\d+[.、)]?\s*$"
)


@cache
def _radicals() -> dict[int, str]:
    kangxi = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
    return kangxi | {ord(pair[0]): pair[1] for pair in RADICALS.read_text(encoding="utf-8").split()}


def _visible(text: str) -> str:
    return _UNSEEN.sub("", text).translate(_radicals())


def plain(text: str) -> str:
    """The same text with every character in its ordinary code point, and nothing invisible."""
    return unicodedata.normalize("NFKC", _FOOTNOTE.sub("", _visible(text)))


def tidy(text: str) -> str:
    """A title or name as it looks, on one row. Unlike `plain` it keeps full-width punctuation."""
    return " ".join(unicodedata.normalize("NFC", _visible(text)).split())


def without_apparatus(row: str) -> str:
    """A plain row without its bracketed notes and line numbers."""
    if _ORDINARY.fullmatch(row):
        return row
    removed = 1
    while removed:
        row, removed = _NOTE.subn("", row)
    return _NUMBERING.sub(" ", row)


def words_of(text: str) -> list[str]:
    """What stands between spaces and punctuation."""
    return [word for word in regex.split(r"[\s\p{P}]+", plain(text)) if word]


def is_han(text: str) -> bool:
    return not _NOT_HAN.search(text)
