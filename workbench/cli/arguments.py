"""The options of every command."""

import argparse
from collections.abc import Callable
from pathlib import Path

from workbench import VERSION
from workbench.language import LANGUAGES
from workbench.paths import MODELS
from workbench.prosody.books import BOOKS
from workbench.prosody.schemes import OPENINGS, SCHEMES

MAX_COUNT = 10_000
MEASURES = ("perplexity", "systems", "variety", "poems", "requests", "alternatives", "parallelism")


def _between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return number


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tuiqiao", description="A workbench for classical Chinese regulated verse. No command opens the window."
    )
    parser.add_argument("--version", action="version", version=f"tuiqiao {VERSION}")
    commands = parser.add_subparsers(dest="command")
    compose = commands.add_parser("compose", help="write a poem, or fill the blanks of one")
    check = commands.add_parser("check", help="check poems against the rules")
    sessions = commands.add_parser("sessions", help="list, search, export and import saved sessions")
    train = commands.add_parser("train", help="train the model; run it again to resume")
    evaluate = commands.add_parser("evaluate", help="measure the model on the test split")

    def shared(name: str, among: tuple[argparse.ArgumentParser, ...], default: object, **options: object) -> None:
        # The window takes some of these too; a command's own copy must not undo what came before it.
        for command in among:
            unset = argparse.SUPPRESS if parser in among and command is not parser else default
            command.add_argument(name, default=unset, **options)  # type: ignore[arg-type]

    shared("--json", (compose, check, sessions, evaluate), False, action="store_true", help="one JSON object a line")
    shared("--book", (compose, check), "pingshui", choices=BOOKS, help="the rhyme book (default: pingshui)")
    shared("--library", (parser, compose, sessions), None, type=Path, metavar="FILE", help="another library file")
    shared("--device", (parser, compose, train, evaluate), "auto", choices=("auto", "cpu", "cuda", "mps"))
    shared("--model", (parser, compose, evaluate), MODELS, type=Path, metavar="FOLDER", help="weights made by train")
    shared("--language", (parser, compose, check, sessions), None, choices=LANGUAGES, help="default: the system's")
    shared("--checkpoints", (train, evaluate), Path("checkpoints"), type=Path, metavar="FOLDER", help="of training")
    _compose_options(compose)
    _check_options(check)
    _sessions_options(sessions)
    _train_options(train)
    _evaluate_options(evaluate)
    return parser


def _compose_options(compose: argparse.ArgumentParser) -> None:
    start = compose.add_mutually_exclusive_group()
    start.add_argument("text", nargs="?", metavar="TEXT", help="a first line or part of a poem; _ is a blank cell")
    start.add_argument("--each", type=Path, metavar="FILE", help="one TEXT a row")
    option = compose.add_argument
    option("--method", choices=("atos", "stoa"), default="atos", help="metre first (default), or meaning first")
    option("--seed", type=_between(int, 0, 2**31 - 1 - MAX_COUNT), metavar="N", help="default: a fresh one")
    option("--count", type=_between(int, 1, MAX_COUNT), default=1, metavar="N", help="poems, on successive seeds")
    option("--form", choices=("jueju", "lushi"), help="four lines or eight")
    option("--width", type=int, choices=(5, 7), help="characters a line (default: as in TEXT, or 7)")
    option("--scheme", choices=(*OPENINGS, *SCHEMES), metavar="SCHEME", help="pingqi-ruyun, wujue-zeqi-buruyun, …")
    option("--rhyme", default="", metavar="东", help="a rhyme's name, or one of its characters")
    option("--rhyme-words", default="", metavar="POEM", help="次韵: a poem, or just its rhyme words")
    option("--acrostic", default="", metavar="山高水远", help="the lines' first characters")
    option("--keywords", default="", metavar="雪,梅", help="words that are to appear")
    option("--polish", type=_between(float, 0, 1), default=0.5, metavar="X", help="0 light touch to 1 rewrite")
    option("--variety", type=_between(float, 0, 1), default=0.5, metavar="X", help="0 likeliest to 1 surprising")
    option("--unguarded", action="store_true", help="let the polisher ignore the metre, as in the paper")
    option("--script", choices=("auto", "simplified", "traditional"), default="auto", help="default: as in TEXT")
    revise = compose.add_mutually_exclusive_group()
    revise.add_argument("--mend", action="store_true", help="change as few characters of TEXT as make it scan")
    revise.add_argument("--polish-line", type=_between(int, 1, 8), metavar="N", help="polish line N of TEXT")
    option("--attention", action="store_true", help="with --json, add the attention weights")
    option("--save", action="store_true", help="store each poem in the library")


def _check_options(check: argparse.ArgumentParser) -> None:
    option = check.add_argument
    option("files", nargs="*", type=Path, metavar="FILE", help="UTF-8 text or CSV, of one poem or many")
    option("--text", help="one poem; with neither this nor a FILE, standard input is read")
    option("--csv", type=Path, metavar="FILE", help="also write the results as a spreadsheet")
    option("--pdf", type=Path, metavar="FILE", help="also write marked sheets")
    option("--vertical", action="store_true", help="set the PDF's poems in columns")


def _sessions_options(sessions: argparse.ArgumentParser) -> None:
    option = sessions.add_argument
    option("--search", default="", metavar="TEXT", help="in titles, notes and lines, in either script")
    option("--session", type=int, metavar="N", help="only this session")
    option("--deleted", action="store_true", help="the deleted sessions instead")
    transfer = sessions.add_mutually_exclusive_group()
    transfer.add_argument("--export", type=Path, metavar="FILE", help="write the listed sessions as JSON")
    transfer.add_argument("--import", type=Path, metavar="FILE", dest="source", help="add exported sessions")


def _train_options(train: argparse.ArgumentParser) -> None:
    option, characters = train.add_argument, _between(int, 1, 10**12)
    option("--poems", type=Path, metavar="FOLDER", help="further poems, as JSON files")
    optional = _between(int, 0, 10**12)
    option("--teacher-characters", type=optional, default=180_000_000, metavar="N", help="0: do without a teacher")
    option("--characters", type=characters, default=300_000_000, metavar="N", help="for encoder and drafter")
    option("--polisher-characters", type=characters, default=4_000_000, metavar="N", help="for polisher and gate")
    option("--small", action="store_true", help="a narrower network, as shipped, which a CPU can train")
    option("--start-from", type=Path, metavar="FOLDER", help="a model whose encoder and drafter go on learning")
    option("--batch", type=_between(int, 128, 2**20), default=32_768, metavar="N", help="characters a step")
    option("--habit-poems", type=_between(int, 0, 10**6), default=1000, metavar="N", help="to learn its habits from")
    option("--baseline", action="store_true", help="only train the paper's polisher for the model in --output")
    option("--output", type=Path, default=MODELS, metavar="FOLDER", help="default: the shipped model's")


def _evaluate_options(evaluate: argparse.ArgumentParser) -> None:
    option, which = evaluate.add_argument, evaluate.add_mutually_exclusive_group()
    which.add_argument("--only", choices=MEASURES, help="default: all")
    which.add_argument("--ratings", type=Path, nargs="+", metavar="SHEET", help="tabulate filled rating sheets")
    option("--limit", type=_between(int, 1, MAX_COUNT), metavar="N", help="poems for each measure, for a quick run")
    option("--split", choices=("test", "validation"), default="test")
    option("--output", type=Path, default=Path("evaluation"), metavar="FOLDER", help="for tables, plot and sheets")
