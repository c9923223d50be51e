"""Findings and schemes in plain words: which character, which rule, and how to mend it."""

from typing import NamedTuple

from workbench.language import say
from workbench.prosody.books import Reading, entry, has_entering_tone
from workbench.prosody.checker import CAUTIONS, FAULTS, HINTS, LICENCES, Finding, Place, Report, check, usual_width
from workbench.prosody.metre import (
    BLANK,
    LEVEL,
    OBLIQUE,
    TEMPLATES,
    UNKNOWN,
    ending,
    head,
    judgements,
    opposite,
    template,
)
from workbench.prosody.pingshui import rhyme_label
from workbench.prosody.schemes import Scheme

TONE_NAMES = {LEVEL: "平", OBLIQUE: "仄", UNKNOWN: "？"}


class Explanation(NamedTuple):
    weight: str  # fault, doubt, licence or caution
    text: str
    cells: tuple[Place, ...]

    @property
    def symbol(self) -> str:
        return {"fault": "✗", "doubt": "?", "licence": "✓", "caution": "·"}[self.weight]


def tone_names(pattern: str) -> str:
    return "".join(TONE_NAMES[tone] for tone in pattern)


def template_names(line_type: str, width: int) -> str:
    """A line type as textbooks print it, with 中 where the other tone would pass without remark."""
    plain, table = template(line_type, width), judgements(line_type, width, True)
    flips = (plain[:column] + opposite(tone) + plain[column + 1 :] for column, tone in enumerate(plain[:-1]))
    names = [
        "中" if table[flip] == table[plain] else TONE_NAMES[tone] for flip, tone in zip(flips, plain, strict=False)
    ]
    return "".join(names) + TONE_NAMES[plain[-1]]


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
    wanted_type = next(t for t in TEMPLATES if ending(t) == ending(line_type) and head(t) != head(line_type))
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
        character=boxed(line[column]),
        tone=TONE_NAMES[tone],
        wanted=TONE_NAMES[opposite(tone)],
        other_line=other_row + 1,
        other=boxed(report.lines[other_row][other_column]),
        first=boxed(line[-5]),
        third=boxed(line[-3]),
        tail=boxed(line[-3:]),
        form=tone_names(template(line_type, len(line))),
        wanted_form=tone_names(template(wanted_type, len(line))),
        rhyme=rhyme_label(rhyme.rhyme),
        rhyme_tone=TONE_NAMES[rhyme.tone],
        own="/".join(dict.fromkeys(rhyme_label(reading.rhyme) for reading in own_readings)),
    )
    surprising = (
        kind in ("shiti", "guping", "shijiu")
        and report.book == "pingshui"
        and tone == OBLIQUE
        and has_entering_tone(line[column])
    )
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


def explanations(report: Report, language: str | None = None) -> list[Explanation]:
    """All there is to say of a poem, the weightiest first."""

    def explained(weight: str, kinds: tuple[str, ...]) -> list[Explanation]:
        return [
            Explanation(weight, f"[{term(f.kind, language)}] {describe(report, f, language)}", (f[:2], *f.related))
            for f in report.of_kinds(kinds)
        ]

    doubts = [Explanation("doubt", text, (place,)) for place, text in remarks(report, language)]
    return explained("fault", FAULTS) + doubts + explained("licence", LICENCES) + explained("caution", CAUTIONS + HINTS)


def book_differences(report: Report, other_book: str) -> list[Explanation]:
    """The verdict under another book, then each character whose tone it changes."""
    other = check(report.lines, other_book)
    books = {"book": term(report.book), "other_book": term(other_book)}
    notes = []
    for row, (line, own, theirs) in enumerate(zip(report.lines, report.tones, other.tones, strict=True)):
        for column, character in enumerate(line):
            if {own[column], theirs[column]} == {LEVEL, OBLIQUE}:
                tones = {"tone": TONE_NAMES[own[column]], "other_tone": TONE_NAMES[theirs[column]]}
                text = say("findings.differs", character=character, **books, **tones)
                if has_entering_tone(character):
                    text += say("findings.was_entering")
                notes.append(Explanation("doubt", text, ((row, column),)))
    faults = "、".join(dict.fromkeys(term(fault.kind, "zh") for fault in other.faults))
    verdict = f"{term(other_book)}: {summary(other)}" + (f" ({faults})" if faults else "")
    return [Explanation("doubt", verdict, tuple(fault[:2] for fault in other.faults) or ((0, 0),)), *notes]


def boxed(text: str) -> str:
    """With blanks as a reader sees them."""
    return text.replace(BLANK, "□")
