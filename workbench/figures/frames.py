"""A composition as a series of moments: for each line what is allowed, then the draft, then the polish."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from workbench.composing.values import Poem, Working
from workbench.figures.scene import Glyph, Scene
from workbench.language import say
from workbench.prosody.explaining import TONE_NAMES, term
from workbench.prosody.metre import BLANK
from workbench.prosody.pingshui import rhyme_label


class Frame(NamedTuple):
    row: int
    phase: Literal["allowed", "draft", "polish"]
    column: int  # the cell just written; -1 before the first
    rows: tuple[int, ...]  # all the lines that the composition writes


def frames_of(poem: Poem, rows: Iterable[int]) -> list[Frame]:
    written = {row: w for row in rows if (w := poem.working(row)) and w.text == poem.lines[row]}
    frames, order = [], tuple(written)
    for row, working in written.items():
        columns = [column for column, decision in enumerate(working.decisions) if decision]
        frames.append(Frame(row, "allowed", -1, order))
        frames += [Frame(row, "draft", column, order) for column in columns]
        frames += [Frame(row, "polish", column, order) for column in columns]
    return frames


def unwritten(poem: Poem, frame: Frame) -> list[tuple[int, int]]:
    """The cells whose polished character has not yet appeared."""
    return [
        (row, column)
        for row, working in poem.workings
        if row in frame.rows and row >= frame.row
        for column, decision in enumerate(working.decisions)
        if decision and (row > frame.row or frame.phase != "polish" or column > frame.column)
    ]


def stopped_at(poem: Poem, frame: Frame) -> Poem:
    """Only the lines that had been revealed whole."""
    return poem.with_cells(dict.fromkeys(unwritten(poem, frame._replace(phase="draft")), BLANK))


def scene_at(scene: Scene, poem: Poem, frame: Frame, *, show_allowed: bool = False) -> Scene:
    waiting, bands = set(unwritten(poem, frame)), list(scene.bands)
    for row in (row for row in frame.rows if row >= frame.row):
        band, working = bands[row], poem.working(row)
        drafted = frame.column if frame.phase != "polish" else len(band.draft)
        draft = [
            Glyph("") if column > drafted else glyph._replace(changed=glyph.changed and (row, column) not in waiting)
            for column, glyph in enumerate(band.draft if row == frame.row else ())
        ]
        glyphs = [Glyph(BLANK) if (row, column) in waiting else glyph for column, glyph in enumerate(band.glyphs)]
        template = _allowed(working) if show_allowed and working and row == frame.row else band.template
        bands[row] = band._replace(glyphs=glyphs, draft=draft, template=template, compared=())
    links = [link for link in scene.links if waiting.isdisjoint((link.start, link.end))]
    return scene._replace(bands=bands, links=links, rows=scene.rows | {"template"} if show_allowed else scene.rows)


def caption(poem: Poem, frame: Frame) -> str:
    working = poem.working(frame.row)
    assert working is not None
    line, column, decision = frame.row + 1, frame.column, working.decisions[frame.column]
    if frame.phase == "allowed" or decision is None:
        rhymes = "/".join(map(rhyme_label, working.rhymes))
        rhyme = say("window.step_rhyme", rhyme=rhymes) if rhymes else ""
        return say("window.step_allowed", line=line, tones=_allowed(working)) + rhyme
    drafted, polished = working.draft[column], working.text[column]
    if frame.phase == "draft":
        key = "window.step_masked" if working.settings.method == "atos" else "window.step_free"
        likeliest = " ".join(character for character, _ in decision.draft.after)
        return say(key, line=line, character=drafted, likeliest=likeliest, removed=decision.draft.removed)
    if decision.reason:
        return say("window.step_changed", line=line, old=drafted, new=polished, reason=term(decision.reason))
    return say("window.step_kept", line=line, character=polished)


def _allowed(working: Working) -> str:
    names = [TONE_NAMES.get(decision.allowed, "中") if decision else "·" for decision in working.decisions]
    return "".join([*names[:-1], "韵" if working.rhymes and working.decisions[-1] else names[-1]])
