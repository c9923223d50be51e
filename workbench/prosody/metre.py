"""The rules within one line. Every tone pattern is judged here, once, for checker and composer alike.

A pattern is a string of P (平) and Z (仄). Columns count from zero.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

LEVEL, OBLIQUE, UNKNOWN = "P", "Z", "?"
WIDTHS, LENGTHS = (5, 7), (4, 8)
BLANK = "_"  # a cell that is still to be written
# The plain form of each line type; a five-character line is the last five places.
TEMPLATES = {"A": "PPZZPPZ", "B": "ZZPPZZP", "C": "ZZPPPZZ", "D": "PPZZZPP"}

Mark = tuple[str, int]  # a kind of finding, and its column


class Judgement(NamedTuple):
    faults: tuple[Mark, ...]
    licences: tuple[Mark, ...]
    cautions: tuple[Mark, ...]
    needs_rescue: bool  # 大拗: lawful only if the next line `rescues`


def opposite(tone: str) -> str:
    return OBLIQUE if tone == LEVEL else LEVEL


def template(line_type: str, width: int) -> str:
    return TEMPLATES[line_type][-width:]


def head(line_type: str) -> str:
    """What 对 and 粘 compare."""
    return TEMPLATES[line_type][1]


def ending(line_type: str) -> str:
    return TEMPLATES[line_type][-1]


def rescues(pattern: str) -> bool:
    return pattern[-3] == LEVEL


@cache
def judgements(line_type: str, width: int, opens_couplet: bool) -> dict[str, Judgement]:
    """Every pattern of a width, as a line of this type. The last tone is the rhyme's business."""
    patterns = map("".join, product((LEVEL, OBLIQUE), repeat=width))
    return {pattern: _judge(line_type, pattern, opens_couplet) for pattern in patterns}


def _judge(line_type: str, pattern: str, opens_couplet: bool) -> Judgement:
    width = len(pattern)
    first, third, fourth = width - 5, width - 3, width - 2
    expected = template(line_type, width)
    misplaced = [column for column in range(1, width, 2) if pattern[column] != expected[column]]
    faults: list[Mark] = []
    licences: list[Mark] = []
    cautions: list[Mark] = []
    needs_rescue = False
    match line_type:
        case "A" if fourth in misplaced and opens_couplet:
            needs_rescue = True
            misplaced.remove(fourth)
        case "A" if pattern[third] == OBLIQUE:
            licences.append(("xiaoao", third))
        case "B" if pattern.endswith("ZPZZP"):
            faults.append(("guping", first + 1))
        case "B" if pattern.endswith("ZPPZP"):
            licences.append(("zijiu", first))
        case "C" if pattern[third:-1] == "ZP":
            licences.append(("teao", third))
            misplaced.remove(fourth)
        case "C" if pattern.endswith("ZZZ"):
            cautions.append(("sanzewei", third))
        case "D" if pattern.endswith("PPP"):
            faults.append(("sanpingwei", third))
    faults += [("shiti", column) for column in misplaced]
    return Judgement(tuple(faults), tuple(licences), tuple(cautions), needs_rescue)
