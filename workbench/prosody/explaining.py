"""Findings and schemes in plain words: which character, which rule, and how to mend it."""

from workbench.language import say
from workbench.prosody.books import Reading, entry
from workbench.prosody.checker import Finding, Place, Report, usual_width
from workbench.prosody.metre import BLANK, LEVEL, OBLIQUE, UNKNOWN, ending, head, opposite, template
from workbench.prosody.pingshui import rhyme_label
from workbench.prosody.schemes import Scheme

TONE_NAMES = {LEVEL: "平", OBLIQUE: "仄", UNKNOWN: "？"}


def tone_names(pattern: str) -> str:
    return "".join(TONE_NAMES[tone] for tone in pattern)


def term(identifier: str, language: str | None = None) -> str:
    return say(f"terms.{identifier}", language)


def scheme_label(scheme: Scheme, language: str | None = None) -> str:
    return " · ".join(term(part, language) for part in (scheme.parts[0], scheme.opening_name, *scheme.parts[3:]))


def reading_label(reading: Reading) -> str:
    return f"{'入' if reading.entering else TONE_NAMES[reading.tone]} {rhyme_label(reading.rhyme)}"


def summary(report: Report, language: str | None = None) -> str:
    """七绝 · 平起入韵 · 十五删 · regular"""
    scheme = [scheme_label(report.scheme, language)] if report.scheme else []
    rhyme = [rhyme_label(report.rhyme.rhyme)] if report.rhyme else []
    return " · ".join([*scheme, *rhyme, term(report.verdict, language)])


def describe(report: Report, finding: Finding, language: str | None = None) -> str:
    row, column, kind, related = finding
    line = report.lines[row]
    if kind == "tishi":
        width = usual_width(report.lines)
        key = "tishi_lines" if len(line) == width else "tishi"
        return say(f"findings.{key}", language, line=row + 1, count=len(line), lines=len(report.lines))
    tone, line_type = report.tones[row][column], report.line_types[row]
    other_row, other_column = related[0] if related else (row, column)
    rhyme = report.rhyme or Reading("", LEVEL)
    own_readings = entry(report.book, line[column], column == len(line) - 1).usual
    if pinned := report.pins.get((row, column)):
        own_readings = (pinned,)
    wanted_type = next(t for t in "ABCD" if ending(t) == ending(line_type) and head(t) != head(line_type))
    key = kind
    if kind == "xiaoao" and related:
        key = "xiaoao_answered"
    elif kind == "chuyun" and all(reading.tone != rhyme.tone for reading in own_readings):
        key = "chuyun_tone"
    sentence = say(
        f"findings.{key}",
        language,
        line=row + 1,
        column=column + 1,
        character=_shown(line[column]),
        tone=TONE_NAMES[tone],
        wanted=TONE_NAMES[opposite(tone)],
        other_line=other_row + 1,
        other=_shown(report.lines[other_row][other_column]),
        first=_shown(line[-5]),
        third=_shown(line[-3]),
        tail=_shown(line[-3:]),
        form=tone_names(template(line_type, len(line))),
        wanted_form=tone_names(template(wanted_type, len(line))),
        rhyme=rhyme_label(rhyme.rhyme),
        rhyme_tone=TONE_NAMES[rhyme.tone],
        own="/".join(dict.fromkeys(rhyme_label(reading.rhyme) for reading in own_readings)),
    )
    surprising = kind in ("shiti", "guping", "shijiu") and any(r.entering for r in own_readings) and tone == OBLIQUE
    return sentence + (say("findings.entering", language, character=line[column]) if surprising else "")


def remarks(report: Report, language: str | None = None) -> list[tuple[Place, str]]:
    """Why a poem is only doubtful: the rare readings that would clear it, and characters that the book lacks."""
    notes = [
        (
            (row, column),
            say(
                "findings.offer",
                language,
                character=report.lines[row][column],
                line=row + 1,
                reading=reading_label(reading),
            ),
        )
        for (row, column), reading in report.offers.items()
    ]
    for row, column in report.unlisted:
        key = "unlisted" if report.tones[row][column] == UNKNOWN else "unverified"
        facts = {"character": report.lines[row][column], "line": row + 1, "book": term(report.book, language)}
        notes.append(((row, column), say(f"findings.{key}", language, **facts)))
    return notes


def _shown(text: str) -> str:
    return text.replace(BLANK, "□")
