"""The values that the engine sends, the window shows and the library stores. None needs torch."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from workbench.language import say
from workbench.prosody.books import Reading
from workbench.prosody.checker import Pins, Place, Report, check, entries_of
from workbench.prosody.cleaning import is_han
from workbench.prosody.explaining import term
from workbench.prosody.metre import BLANK, LENGTHS
from workbench.prosody.pingshui import rhyme_label

Method = Literal["atos", "stoa"]
METHODS: tuple[Method, ...] = ("atos", "stoa")
Reason = Literal["tone", "rhyme", "wording"]
Dial = Annotated[float, Meta(ge=0, le=1)]
Matrix = tuple[tuple[float, ...], ...]  # a row for each written character
Odds = tuple[tuple[str, float], ...]  # the likeliest characters, with their probabilities
MAX_SEED = 2**31 - 1


class Settings(Struct, frozen=True):
    method: Method = "atos"
    book: Literal["pingshui", "xinyun", "tongyun"] = "pingshui"
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    polish: Dial = 0.5  # from a light touch to a rewrite
    variety: Dial = 0.5  # from the likeliest wording to the most surprising
    guarded: bool = True
    script: Literal["auto", "simplified", "traditional"] = "auto"
    opening: str = ""  # a wished-for scheme without its form, as in `pingqi-ruyun`
    rhyme: str = ""
    keywords: tuple[str, ...] = ()


class Restriction(Struct, frozen=True):
    """What a mask or gate did to a distribution."""

    before: Odds
    after: Odds
    removed: float  # the probability that it took from characters and gave to others


class Decision(Struct, frozen=True):
    """How one cell was drafted and polished."""

    allowed: str  # the tones that the metre left open after the draft's earlier characters
    draft: Restriction
    polish: Restriction
    keep: float  # the polisher's probability of keeping the draft's character
    reason: Reason | None  # why it was changed


class Working(Struct, frozen=True):
    """How the model came to a line. The poet may have edited the poem since, so it keeps its own texts."""

    draft: str
    text: str
    context: tuple[str, ...]  # the earlier lines that it read
    draft_context: Matrix
    polish_context: Matrix
    polish_draft: Matrix
    decisions: tuple[Decision | None, ...]  # None for a given cell
    rhymes: tuple[str, ...]  # those that the line was allowed to end in, if few
    origin: Literal["composed", "polished", "observed"]  # `polished`: the draft was the poet's own
    settings: Settings
    model: str

    @property
    def attention(self) -> dict[str, Matrix]:
        return {name: getattr(self, name) for name in ("draft_context", "polish_context", "polish_draft")}


class Poem(Struct, frozen=True):
    """A grid of characters and blanks. With blanks it is a request; the engine answers with the same, filled."""

    lines: tuple[str, ...]
    settings: Settings = Settings()
    locks: frozenset[Place] = frozenset()
    pins: tuple[tuple[Place, Reading], ...] = ()
    workings: tuple[tuple[int, Working], ...] = ()

    @property
    def width(self) -> int:
        return len(self.lines[0])

    @property
    def places(self) -> list[Place]:
        return [(row, column) for row, line in enumerate(self.lines) for column in range(len(line))]

    @property
    def blanks(self) -> list[Place]:
        return [place for place in self.places if self.at(place) == BLANK]

    @property
    def pinned(self) -> Pins:
        """A pin from another rhyme book is kept, but has no say until that book is chosen again."""
        if not self.pins:
            return {}
        entries = entries_of(self.lines, self.settings.book, {})
        return {(row, column): r for (row, column), r in self.pins if r in entries[row][column].possible}

    def validate(self) -> None:
        """For a poem from a file: raises ValueError unless its parts fit one another."""
        if len(self.lines) not in LENGTHS or {len(line) for line in self.lines} not in ({5}, {7}):
            raise ValueError("a poem has four or eight lines, all of five or all of seven characters")
        if not is_han("".join(self.lines).replace(BLANK, "")):
            raise ValueError("a poem holds only Chinese characters and blanks")
        if not {*self.locks, *dict(self.pins), *((row, 0) for row, _ in self.workings)} <= set(self.places):
            raise ValueError("a lock, pin or draft lies outside its poem")
        for row, working in self.workings:
            texts = (working.draft, working.text, working.decisions, *working.context)
            shapes = [[len(weights) for weights in matrix] for matrix in working.attention.values()]
            expected = [[columns * self.width] * self.width for columns in (row, row, 1)]
            if {len(text) for text in texts} != {self.width} or len(working.context) != row or shapes != expected:
                raise ValueError("a draft or its attention does not match its line")

    def at(self, place: Place) -> str:
        return self.lines[place[0]][place[1]]

    def working(self, row: int) -> Working | None:
        return dict(self.workings).get(row)

    def current_working(self, row: int) -> Working | None:
        """The working, if neither the line nor those above it have changed since."""
        working = self.working(row)
        return working if working and (*working.context, working.text) == self.lines[: row + 1] else None

    def report(self) -> Report:
        return check(self.lines, self.settings.book, self.pinned)

    def with_cells(self, cells: Mapping[Place, str]) -> Self:
        """A changed character loses its pin; an emptied cell its lock; an emptied line its working."""
        changed = {place for place, character in cells.items() if character != self.at(place)}
        lines = tuple(
            "".join(cells.get((row, column), character) for column, character in enumerate(line))
            for row, line in enumerate(self.lines)
        )
        return replace(
            self,
            lines=lines,
            locks=frozenset((row, column) for row, column in self.locks if lines[row][column] != BLANK),
            pins=tuple(pin for pin in self.pins if pin[0] not in changed),
            workings=tuple((row, working) for row, working in self.workings if lines[row].strip(BLANK)),
        )

    def with_line(self, row: int, text: str, working: Working | None = None) -> Self:
        poem = self.with_cells({(row, column): character for column, character in enumerate(text)})
        workings = dict(poem.workings) | ({row: working} if working else {})
        return replace(poem, workings=tuple(sorted(workings.items())))

    def blanked(self, places: Iterable[Place]) -> Self:
        return self.with_cells({place: BLANK for place in places if place not in self.locks})

    def with_locks(self, places: Iterable[Place], locked: bool = True) -> Self:
        written = {place for place in places if self.at(place) != BLANK}
        return replace(self, locks=self.locks | written if locked else self.locks - written)

    def with_pin(self, place: Place, reading: Reading | None) -> Self:
        pins = {at: pinned for at, pinned in self.pins if at != place} | ({place: reading} if reading else {})
        return replace(self, pins=tuple(sorted(pins.items())))

    def with_settings(self, **changes: object) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def resized(self, length: int) -> Self:
        """The first `length` lines, with blank ones added as needed."""
        return replace(
            self,
            lines=(self.lines + (BLANK * self.width,) * length)[:length],
            locks=frozenset(place for place in self.locks if place[0] < length),
            pins=tuple(pin for pin in self.pins if pin[0][0] < length),
            workings=tuple(working for working in self.workings if working[0] < length),
        )


class Outcome(Struct, frozen=True):
    poem: Poem
    notices: tuple[tuple[str, str], ...] = ()  # unmet wishes and the like: which kind, and its subject

    @property
    def messages(self) -> list[str]:
        labels: dict[str, Callable[[str], str]] = {"scheme_unmet": term, "rhyme_unmet": rhyme_label}
        return [say(f"findings.{kind}", fact=labels.get(kind, str)(wish)) for kind, wish in self.notices]


class Alternative(Struct, frozen=True):
    text: str
    share: float  # its probability among the alternatives offered
