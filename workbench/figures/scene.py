"""What is to be shown of a poem, worked out apart from any painting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from workbench.composing.values import Poem, Working
from workbench.corpus.scripts import in_script
from workbench.figures.scansion import cells_in, report_of
from workbench.prosody.cells import Cell, cells_of_line
from workbench.prosody.checker import RESCUES, Place, Report, check
from workbench.prosody.explaining import Explanation, book_differences, explanations, template_names
from workbench.prosody.metre import BLANK, LEVEL, OBLIQUE, UNKNOWN

Spot = tuple[Place, str]  # a cell, and `main` or `draft`
Mark = Literal["level", "oblique", "entering", "undecided", "unknown", "none"]


@dataclass(frozen=True)
class Overlays:
    drafts: bool = True
    pinyin: bool = False
    template: bool = False
    links: bool = False
    compared_book: str = ""
    script: str = "typed"

    def other_book(self, book: str) -> str:
        """A modern book is always set beside 平水韵."""
        return self.compared_book and (self.compared_book if book == "pingshui" else "pingshui")


class Glyph(NamedTuple):
    text: str
    tone: str = UNKNOWN
    mark: Mark = "none"
    rhymes: bool = False
    faulty: bool = False
    changed: bool = False
    pinyin: str = ""


class Band(NamedTuple):
    """A line and the rows that go with it; an empty row is not shown."""

    glyphs: Sequence[Glyph]
    draft: Sequence[Glyph] = ()
    template: str = ""
    compared: Sequence[Glyph] = ()  # under the other book; `changed` where it differs


class Link(NamedTuple):
    kind: Literal["dui", "nian", "rescue"]
    start: Place
    end: Place
    broken: bool


class Scene(NamedTuple):
    bands: Sequence[Band]
    links: Sequence[Link] = ()
    locks: frozenset[Place] = frozenset()
    rows: frozenset[str] = frozenset({"mark"})  # which of draft, pinyin, mark, template, compared take room

    def padded(self, length: int, width: int) -> Scene:
        """With empty cells up to a poem's size, so that a line being typed already stands in its place."""
        bands = [*self.bands, *[Band(())] * (length - len(self.bands))]
        empty = [Glyph(BLANK)]
        return self._replace(bands=[b._replace(glyphs=[*b.glyphs, *empty * (width - len(b.glyphs))]) for b in bands])

    def without_tones(self, hidden: set[Place] | frozenset[Place]) -> Scene:
        """Nothing about a hidden cell may give its tone away."""

        def veiled(row: int, glyphs: Sequence[Glyph]) -> list[Glyph]:
            return [Glyph(g.text, pinyin=g.pinyin) if (row, c) in hidden else g for c, g in enumerate(glyphs)]

        bands = [
            Band(
                veiled(row, band.glyphs),
                veiled(row, band.draft),
                "".join(" " if (row, column) in hidden else name for column, name in enumerate(band.template)),
                veiled(row, band.compared),
            )
            for row, band in enumerate(self.bands)
        ]
        return self._replace(bands=bands, links=[link for link in self.links if hidden.isdisjoint(link[1:3])])


def report_scene(report: Report, overlays: Overlays) -> Scene:
    grid = cells_in(report)
    other_book = overlays.other_book(report.book)
    others = cells_in(check(report.lines, other_book)) if other_book else None
    bands = []
    for row, (line, cells) in enumerate(zip(report.lines, grid, strict=True)):
        glyphs = _glyphs(report, row, cells, overlays.script)
        template = template_names(report.line_types[row], len(line)) if overlays.template and report.scheme else ""
        compared = [
            _glyph("", other, False)._replace(changed=other.tone != cell.tone or other.rhymes != cell.rhymes)
            for cell, other in zip(cells, others[row] if others else (), strict=False)
        ]
        bands.append(Band(glyphs, (), template, compared))
    wanted = {"mark": True, "pinyin": overlays.pinyin, "template": overlays.template, "compared": bool(others)}
    links = _links(report) if overlays.links and report.scheme else []
    return Scene(bands, links, rows=frozenset(name for name, shown in wanted.items() if shown))


def poem_scene(poem: Poem, overlays: Overlays) -> Scene:
    scene = report_scene(report_of(poem), overlays)._replace(locks=poem.locks)
    if not overlays.drafts or not poem.workings:
        return scene
    bands = list(scene.bands)
    for row, working in poem.workings:
        # Once the poet has edited a cell, it is no longer the polisher's change.
        changes = [
            old != new == now for old, new, now in zip(working.draft, working.text, poem.lines[row], strict=True)
        ]
        glyphs = [glyph._replace(changed=changed) for glyph, changed in zip(bands[row].glyphs, changes, strict=True)]
        bands[row] = bands[row]._replace(glyphs=glyphs, draft=_draft(working, len(poem.lines), overlays.script))
    return scene._replace(bands=bands, rows=scene.rows | {"draft"})


def difference_scene(poem: Poem, other: Poem, overlays: Overlays) -> Scene:
    """The poem, with the cells marked in which it differs from another."""
    scene, cells = report_scene(report_of(poem), overlays), {place: other.at(place) for place in other.places}
    bands = [
        band._replace(
            glyphs=[g._replace(changed=cells.get((row, c)) != poem.at((row, c))) for c, g in enumerate(band.glyphs)]
        )
        for row, band in enumerate(scene.bands)
    ]
    return scene._replace(bands=bands)


def notes_on(report: Report, overlays: Overlays) -> list[Explanation]:
    """What is said under a scene."""
    other_book = overlays.other_book(report.book)
    return (book_differences(report, other_book) if other_book else []) + explanations(report)


def bare_scene(lines: Sequence[str]) -> Scene:
    return Scene([Band([Glyph(character) for character in line]) for line in lines], rows=frozenset())


@lru_cache(maxsize=64)
def _draft(working: Working, length: int, script: str) -> list[Glyph]:
    """A draft is judged where it stood, after the lines that it was written to follow."""
    row = len(working.context)
    lines = (*working.context, working.draft, *[BLANK * len(working.draft)] * (length - row - 1))
    report = check(lines, working.settings.book)
    glyphs = _glyphs(report, row, cells_of_line(report, row), script)
    return [g._replace(changed=old != new) for g, old, new in zip(glyphs, working.draft, working.text, strict=True)]


def _glyphs(report: Report, row: int, cells: Sequence[Cell], script: str) -> list[Glyph]:
    faulty = {fault.column for fault in report.faults if fault.line == row and fault.kind != "tishi"}
    shown = in_script(report.lines[row], script)
    return [_glyph(shown[column], cell, column in faulty) for column, cell in enumerate(cells)]


def _glyph(text: str, cell: Cell, faulty: bool) -> Glyph:
    marks: dict[str, Mark] = {LEVEL: "level", OBLIQUE: "oblique", UNKNOWN: "unknown"}
    mark = "entering" if cell.reading and cell.reading.entering else marks[cell.tone]
    mark = "none" if cell.character == BLANK else "undecided" if cell.undecided else mark
    return Glyph(text, cell.tone, mark, cell.rhymes, faulty, False, cell.pinyin)


def _links(report: Report) -> list[Link]:
    broken = {finding.line for finding in report.of_kinds(["shidui", "shinian"])}
    rows = range(1, len(report.lines))
    links = [Link("dui" if row % 2 else "nian", (row - 1, 1), (row, 1), row in broken) for row in rows]
    for row, column, kind, related in report.of_kinds((*RESCUES, "shijiu")):
        links += [Link("rescue", (row, column), rescuer, kind == "shijiu") for rescuer in related]
    return links
