"""The verdict on a poem: its faults, licences and cautions, each with its place."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from workbench.prosody.books import Entry, Reading, entry, sandhi, share_part
from workbench.prosody.diagnosis import Diagnosis, Line, best_diagnosis, link_faults, tone_key
from workbench.prosody.metre import BLANK, LENGTHS, OBLIQUE, UNKNOWN, WIDTHS, ending, rescues
from workbench.prosody.parallelism import loose_couplets
from workbench.prosody.schemes import Scheme

Place = tuple[int, int]  # line and column, from zero
Pins = Mapping[Place, Reading]
FAULTS = (
    *("shiti", "guping", "sanpingwei", "shijiu", "shidui", "shinian"),
    *("chuyun", "chongyun", "baijiao", "zeyunlv", "tishi"),
)
RESCUES = ("teao", "zijiu", "xiaoao", "daao")  # 拗救
LICENCES = (*RESCUES, "guyan", "zeyun", "zheyao")
CAUTIONS = ("sanzewei", "zhuangyun", "jiyun")
HINTS = ("duizhang",)


class Finding(NamedTuple):
    line: int
    column: int
    kind: str
    related: tuple[Place, ...] = ()  # the cells that it is measured against, or that rescue it


@dataclass(frozen=True, slots=True)
class Report:
    lines: tuple[str, ...]
    book: str
    verdict: str  # regular, doubtful, irregular; `unfinished` while a faultless poem has blanks
    tones: tuple[str, ...]
    findings: tuple[Finding, ...]
    scheme: Scheme | None = None
    rhyme: Reading | None = None
    line_types: str = ""
    rhyming: tuple[bool, ...] = ()  # whether each line ends on the rhyme or its neighbour
    offers: Pins = field(default_factory=dict)  # rare readings that would clear a doubtful poem
    unlisted: tuple[Place, ...] = ()  # characters that the book lacks
    pins: Pins = field(default_factory=dict)

    def of_kinds(self, kinds: Sequence[str]) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind in kinds]

    @property
    def faults(self) -> list[Finding]:
        return self.of_kinds(FAULTS)


def entries_of(lines: Sequence[str], book: str, pins: Pins) -> list[list[Entry]]:
    """Each cell's readings where it stands. A pin beats the book."""
    grid = []
    for line in lines:
        cells = [entry(book, character, column == len(line)) for column, character in enumerate(line, 1)]
        if book != "pingshui":
            for column, (character, following) in enumerate(pairwise(line)):
                if changed := sandhi(book, character, following):
                    both = (*cells[column].usual, changed)
                    cells[column] = Entry(both, both, None, True)
        grid.append(cells)
    for (row, column), reading in pins.items():
        grid[row][column] = Entry((reading,), (reading,), None, True)
    return grid


_tone_key = cache(tone_key)


def lines_of(lines: Sequence[str], grid: Sequence[Sequence[Entry]], *, rare: bool = False) -> list[Line]:
    """The poem under usual readings or, with `rare`, under every listed one."""
    result = []
    for text, cells in zip(lines, grid, strict=True):
        readings = [cell.possible * cell.verified if rare else cell.usual for cell in cells]
        result.append(Line("".join(map(_tone_key, readings)), readings[-1], text[-1].strip(BLANK) or None))
    return result


def check(lines: Sequence[str], book: str = "pingshui", pins: Pins | None = None) -> Report:
    lines, pins = tuple(lines), pins or {}
    grid = entries_of(lines, book, pins)
    if misshapen := _shape_faults(lines):
        return Report(lines, book, "irregular", _loose_tones(lines, book, grid), misshapen, pins=pins)
    diagnosis = best_diagnosis(book, lines_of(lines, grid))
    findings = _findings(lines, book, grid, diagnosis)
    unlisted = tuple(
        (row, column)
        for row, cells in enumerate(grid)
        for column, cell in enumerate(cells)
        if not cell.verified and lines[row][column] != BLANK
    )
    offers: Pins = {}
    if any(finding.kind in FAULTS for finding in findings):
        lenient = best_diagnosis(book, lines_of(lines, grid, rare=True))
        cleared = not any(finding.kind in FAULTS for finding in _findings(lines, book, grid, lenient))
        verdict = "doubtful" if cleared else "irregular"
        offers = dict(_rare_readings(grid, lenient)) if cleared else {}
    elif any(BLANK in line for line in lines):
        verdict = "unfinished"
    else:
        verdict = "doubtful" if unlisted else "regular"
    rhyme, opening = diagnosis.rhyme, diagnosis.choices[0].line_type
    opening_rhymes = diagnosis.endings[0] is not None
    return Report(
        lines,
        book,
        verdict,
        _tones(grid, diagnosis),
        findings,
        Scheme(len(lines), len(lines[0]), opening, opening_rhymes, rhyme.tone),
        rhyme if rhyme.rhyme else None,
        "".join(choice.line_type for choice in diagnosis.choices),
        tuple(end in ("rhyme", "guyan") for end in diagnosis.endings),
        offers,
        unlisted,
        pins,
    )


def usual_width(lines: Sequence[str]) -> int | None:
    """The width that most lines have, the earliest in a tie, if any line has a lawful one."""
    lengths = [len(line) for line in lines if len(line) in WIDTHS]
    return max(dict.fromkeys(lengths), key=lengths.count, default=None)


def _shape_faults(lines: tuple[str, ...]) -> tuple[Finding, ...]:
    width = usual_width(lines)
    wrong = [Finding(row, 0, "tishi") for row, line in enumerate(lines) if len(line) != width]
    if len(lines) not in LENGTHS and Finding(0, 0, "tishi") not in wrong:
        wrong.insert(0, Finding(0, 0, "tishi"))
    return tuple(wrong)


def _tones(grid: Sequence[Sequence[Entry]], diagnosis: Diagnosis) -> tuple[str, ...]:
    return tuple(
        "".join([tone if cell.usual else UNKNOWN for cell, tone in zip(cells, choice.pattern, strict=True)])
        for cells, choice in zip(grid, diagnosis.choices, strict=True)
    )


def _loose_tones(lines: tuple[str, ...], book: str, grid: list[list[Entry]]) -> tuple[str, ...]:
    """Tones for a misshapen poem: by the metre if its lines are even, else each character's likeliest."""
    if {len(line) for line in lines} in ({5}, {7}):
        return _tones(grid, best_diagnosis(book, lines_of(lines, grid)))
    return tuple("".join(_tone_key(cell.usual).upper() for cell in cells) for cells in grid)


def _findings(lines: tuple[str, ...], book: str, grid: list[list[Entry]], diagnosis: Diagnosis) -> tuple[Finding, ...]:
    found = [*_tone_findings(diagnosis), *_rhyme_findings(lines, book, grid, diagnosis)]
    found += [Finding(row, column, "duizhang", ((row - 1, column),)) for row, column in loose_couplets(lines)]
    faults = [finding for finding in found if finding.kind in FAULTS]
    if len(faults) == 1 and faults[0].kind == "shinian":
        found.append(faults[0]._replace(kind="zheyao"))
    return tuple(sorted(found))


def _tone_findings(diagnosis: Diagnosis) -> Iterator[Finding]:
    choices = diagnosis.choices
    width = len(choices[0].pattern)
    first, third, fourth, last = width - 5, width - 3, width - 2, width - 1
    related = {"guping": (first, third), "zijiu": (third,), "teao": (fourth,)}
    related["sanpingwei"] = related["sanzewei"] = (fourth, last)
    for row, choice in enumerate(choices):
        faults, licences, cautions, needs_rescue = choice.judgement
        answered = row % 2 == 0 and rescues(choices[row + 1].pattern)
        for kind, column in faults + licences + cautions:
            cells = tuple((row, other) for other in related.get(kind, ()))
            yield Finding(row, column, kind, ((row + 1, third),) if kind == "xiaoao" and answered else cells)
        if needs_rescue:
            yield Finding(row, fourth, "daao" if answered else "shijiu", ((row + 1, third),))
        if row:
            for kind in link_faults(row, choices[row - 1], choice):
                if kind != "shijiu":
                    yield Finding(row, 1, kind, ((row - 1, 1),))


def _rhyme_findings(
    lines: tuple[str, ...], book: str, grid: list[list[Entry]], diagnosis: Diagnosis
) -> Iterator[Finding]:
    rhyme, last = diagnosis.rhyme, len(lines[0]) - 1
    in_rhyme = tuple((row, last) for row, end in enumerate(diagnosis.endings) if end == "rhyme")
    if rhyme.tone == OBLIQUE:
        yield Finding(1, last, "zeyun" if len(lines) == 4 else "zeyunlv")
    first_use: dict[str, int] = {}
    for row, (end, choice) in enumerate(zip(diagnosis.endings, diagnosis.choices, strict=True)):
        if end in ("chuyun", "guyan", "baijiao"):
            yield Finding(row, last, end, in_rhyme if end != "baijiao" else ())
        if end is None:
            echoes = [r for r in grid[row][last].usual if r.tone == ending(choice.line_type) != rhyme.tone]
            if any(share_part(book, reading, rhyme) for reading in echoes):
                yield Finding(row, last, "zhuangyun", in_rhyme[:1])
        elif end != "baijiao":
            word = lines[row][last]
            if word != BLANK and first_use.setdefault(word, row) != row:
                yield Finding(row, last, "chongyun", ((first_use[word], last),))
            for column, cell in enumerate(grid[row][:-2]):
                if cell.usual == (rhyme,):
                    yield Finding(row, column, "jiyun", ((row, last),))


def _rare_readings(grid: list[list[Entry]], lenient: Diagnosis) -> Iterator[tuple[Place, Reading]]:
    """The unusual readings on which a lenient diagnosis rests."""
    for row, (cells, choice) in enumerate(zip(grid, lenient.choices, strict=True)):
        for column, (cell, tone) in enumerate(zip(cells, choice.pattern, strict=True)):
            if all(reading.tone != tone for reading in cell.usual):
                fitting = [reading for reading in cell.possible if reading.tone == tone]
                if fitting:
                    yield (row, column), lenient.rhyme if lenient.rhyme in fitting else fitting[0]
