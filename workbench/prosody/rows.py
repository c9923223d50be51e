"""Splits text into rows, and each row into lines."""

import re
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import regex

from workbench.prosody.cleaning import is_han, plain, without_apparatus
from workbench.prosody.credits import is_marked
from workbench.prosody.metre import LENGTHS, WIDTHS

MAX_TEXT = 5000  # characters, for one poem with its title

_CLEAN_ROW = re.compile(r"(?:[\u4e00-\u9fff]{5}(?:[\u4e00-\u9fff]{2})?[，。？！；])+")
_RUN = re.compile(r"\w+")
_LINE_END = re.compile(r"[,.;?!。]+")
# These may end a line, but may also mark a pause or an emphasis within one.
_PAUSE = regex.compile(r"(?:[^\P{P}_]|[\s|~`<>])+")
_NUMBERED = re.compile(r"\s*[(（]?\d")
_SIGNATURE = re.compile(r"[。.?!？！”」]\s*+(?=(?:——|--)(?:.{0,20}《|\s*\S{2,4}\s*$))")
_MOST_FIELDS = 8
_FIELD = re.compile(r"[》:：]\s*|\s+")
_DATE = re.compile(
    r"(?<![^\s(（])(?:日期[:：]|[作写寫][于於])?"
    r"(?:\d{4}[年./-]\d\d?(?:月|[月./-]\d\d?[日号號]?)|\d\d?月\d\d?[日号號]|\d\d?:\d\d(?::\d\d)?)(?![^\s)）])"
)
_RULE = re.compile(r"\s*([=_~+─━═☆★])(?:\s*\1){7,}\s*|\s*===+\s*")
_PAGE = re.compile(r"\s*第\s*\d+\s*[页頁][\s,，/共\d页頁]*")
_COMMENTARY = re.compile(
    r"\s*[【\[]?(?:自?[注註][释釋解]?|[备備][注註]|[译譯]文|[赏賞]析|[评評][语語]|[点點][评評]|[说說]明)\s*(?:[】\]:：]|$)"
)
_PINYIN = regex.compile(r"\s*+(?=\p{Latin})(?=.*[āēīōūǖǎěǐǒǔǚ])(?:\p{Latin}++[\s\p{P}]*+){5,}+")
_TONE_PATTERN = re.compile("[平仄中]{5,7}")


class Row(NamedTuple):
    """One non-empty row of text."""

    number: int  # from 1
    text: str  # as typed
    lines: list[str]
    headings: list[str]  # titles or names that lead the row, or that are all of it
    gap: int = 0  # blank rows before it
    punctuated: bool = False

    @property
    def shaped(self) -> bool:
        return bool(self.lines) and all(len(line) in WIDTHS for line in self.lines)


def size(rows: Sequence[Row]) -> int:
    return sum([len(row.lines) for row in rows])


def rows_of(text: str) -> list[Row]:
    rows: list[Row] = []
    gap, in_commentary = 0, False
    for number, typed in enumerate(text.splitlines(), 1):
        if rows and rows[-1].lines and _NUMBERED.match(typed) and not _NUMBERED.match(rows[-1].text):
            gap = gap or 1  # the poems are numbered, not their lines
        if _PINYIN.fullmatch(typed):
            continue
        found = _parts(number, typed)
        in_commentary = bool(_COMMENTARY.match(typed)) or (in_commentary and bool(found) and _is_prose(found[0]))
        if in_commentary or not found:
            gap = max(gap, 1) if in_commentary else gap + 1
            continue
        for row in found:
            if rows and not gap and _is_wrapped(rows[-1], row):
                above = rows.pop()
                lines = [*above.lines[:-1], above.lines[-1] + row.lines[0], *row.lines[1:]]
                rows.append(above._replace(text=above.text + row.text, lines=lines))
            else:
                rows.append(row._replace(gap=gap) if gap and rows else row)
            gap = 0
    return _without_tone_patterns(rows) if "仄" in text else rows


def _parts(number: int, typed: str) -> list[Row]:
    """The row, or its verse and the signature that follows, or nothing if it holds neither verse nor a heading."""
    if len(typed) > MAX_TEXT:
        return [Row(number, typed, [typed], [], punctuated=True)]  # it will be refused, so it is not worth reading
    if _CLEAN_ROW.fullmatch(typed):
        return [Row(number, typed, _RUN.findall(typed), [], punctuated=True)]
    if not typed or _RULE.fullmatch(typed) or _PAGE.fullmatch(typed):
        return []
    typed = _DATE.sub(" ", typed)
    signed = _SIGNATURE.search(typed)
    parts = (typed[: signed.end()], typed[signed.end() :]) if signed else (typed,)
    return [row for part in parts if (row := _with_headings(_read(number, part))).lines or row.headings]


def _read(number: int, text: str) -> Row:
    """As if it were all verse."""
    parts = _LINE_END.split(without_apparatus(plain(text)))
    clauses = [pieces for clause in parts if (pieces := list(filter(None, _PAUSE.split(clause))))]
    widths = dict.fromkeys(len(pieces[0]) for pieces in clauses if len(pieces) == 1 and len(pieces[0]) in WIDTHS)
    lines = [line for pieces in clauses for line in _regroup(pieces, tuple(widths) or WIDTHS)]
    return Row(number, text, lines, [], punctuated=len(parts) > 1)


def _with_headings(row: Row) -> Row:
    if len(row.lines) >= min(LENGTHS) and not is_poem(row.lines) and (led := _led_poem(row)):
        return led
    is_verse = len(row.lines) > 1 and row.shaped and not row.text.isascii()
    bracketed = not row.lines and row.text.lstrip().startswith(("【", "〖")) and any(map(is_han, row.text))
    return Row(row.number, row.text, [], [row.text]) if bracketed or (is_marked(row.text) and not is_verse) else row


def _led_poem(row: Row) -> Row | None:
    """A whole poem that follows its title or author on one row: `李白《静夜思》床前明月光，…`"""
    for divider in reversed(list(islice(_FIELD.finditer(row.text), _MOST_FIELDS))):
        leading, poem = (_read(row.number, part) for part in (row.text[: divider.end()], row.text[divider.end() :]))
        if len(poem.lines) not in LENGTHS or poem.lines == row.lines:
            continue
        # A space may just as well stand between lines, or within one.
        spaced = poem.punctuated and not leading.punctuated and len(poem.lines[0]) == len(poem.lines[1])
        parted = (spaced or divider[0].strip(" \u3000")) and sum(len(line) in WIDTHS for line in leading.lines) < 2
        if parted or ("》" in divider[0] and is_poem(poem.lines)):
            fields = re.split(r"\t|(?<=》)" if {*"\t《"} & {*leading.text} else r"\s", leading.text)
            return poem._replace(text=row.text, headings=[field for field in fields if _read(row.number, field).lines])
    return None


def _is_prose(row: Row) -> bool:
    return row.punctuated and not row.headings and (not row.shaped or ":" in plain(row.text))


def is_poem(lines: Sequence[str]) -> bool:
    return len(lines) in LENGTHS and {len(line) for line in lines} in ({5}, {7})


def _regroup(pieces: list[str], widths: Sequence[int]) -> list[str]:
    """Joins pieces that are parts of lines (空 山 不 见 人, 白日/依山尽); never cuts one but an unbroken run."""
    text = "".join(pieces)
    if len(text) in WIDTHS:
        return [text]
    breaks = set(accumulate(map(len, pieces)))
    for width in widths:
        cuts = range(0, len(text) + 1, width)
        whole_couplets = all(len(piece) % (2 * width) == 0 for piece in pieces) and len(text) <= 8 * width
        if cuts[-1] == len(text) and (breaks.issuperset(cuts[1:]) or whole_couplets):
            return [text[start:end] for start, end in pairwise(cuts)]
    return pieces if max(map(len, pieces)) > 3 else [text]


def _is_wrapped(above: Row, below: Row) -> bool:
    """Whether a row of punctuated verse was broken within a line, as text copied from a PDF is."""
    if not (is_han(above.text.rstrip()[-1:]) and above.punctuated and below.punctuated):
        return False
    lines = above.lines
    return len(lines) > 1 and bool(below.lines) and len(lines[-1] + below.lines[0]) == len(lines[-2]) in WIDTHS


def _without_tone_patterns(rows: list[Row]) -> list[Row]:
    """Textbooks print 平平仄仄平 beside or under each line. On their own, such patterns are checked like verse."""
    verse = [[line for line in row.lines if not _TONE_PATTERN.fullmatch(line)] for row in rows]
    if sum(len(line) in WIDTHS for lines in verse for line in lines) < 2:
        return rows
    kept, gap = [], 0
    for row, lines in zip(rows, verse, strict=True):
        gap = max(gap, row.gap)
        if lines or row.headings:
            kept.append(row._replace(lines=lines, gap=gap))
            gap = 0
    return kept
