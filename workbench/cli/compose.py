"""`tuiqiao compose`"""

import secrets
import sys
from argparse import Namespace

from tqdm import tqdm

from workbench.cli.output import REFUSED, emit, refuse, report_record, report_text
from workbench.composing.engine import Engine
from workbench.composing.request import build_request, read_keywords
from workbench.composing.values import Outcome, Poem, Settings
from workbench.errors import RefusalError
from workbench.files import read_text
from workbench.language import say
from workbench.paths import default_library
from workbench.prosody.cleaning import plain
from workbench.prosody.schemes import SCHEMES


def run(arguments: Namespace) -> int:
    texts: list[tuple[int, str | None]] = [(0, arguments.text)]
    if arguments.each:
        rows = enumerate(read_text(arguments.each).splitlines(), 1)
        texts = [(number, row) for number, row in rows if plain(row).strip()] or [(1, "")]
    seed = secrets.randbelow(1_000_000) if arguments.seed is None else arguments.seed
    engine, status, total = Engine(arguments.device, arguments.model), 0, len(texts) * arguments.count
    with tqdm(total=total, unit="poem", disable=total < 10 or sys.stdout.isatty(), mininterval=1) as progress:
        for row, text in texts:
            try:
                request = _request(text, arguments)
                for offset in range(arguments.count):
                    _show(_write(engine, request.with_settings(seed=seed + offset), arguments), arguments)
                    progress.update()
            except RefusalError as refusal:
                refuse(refusal, arguments.json, arguments.each and str(arguments.each), row)
                status = REFUSED
    return status


def _request(text: str | None, arguments: Namespace) -> Poem:
    length, width, opening = {"jueju": 4, "lushi": 8}.get(arguments.form), arguments.width, arguments.scheme or ""
    if scheme := SCHEMES.get(opening):
        if length not in (None, scheme.length) or width not in (None, scheme.width):
            raise RefusalError("scheme_and_form", scheme=opening)
        length, width, opening = scheme.length, scheme.width, scheme.opening_name
    settings = Settings(
        method=arguments.method,
        book=arguments.book,
        polish=arguments.polish,
        variety=arguments.variety,
        guarded=not arguments.unguarded,
        script=arguments.script,
        opening=opening,
        rhyme=arguments.rhyme,
        keywords=read_keywords(arguments.keywords),
    )
    return build_request(
        text, settings, length=length, width=width, acrostic=arguments.acrostic, rhyme_words=arguments.rhyme_words
    )


def _write(engine: Engine, request: Poem, arguments: Namespace) -> Outcome:
    unlocked = request.with_locks(request.places, False)
    if arguments.mend:
        return Outcome(engine.mend(unlocked) if request.report().faults else request)
    if arguments.polish_line:
        if arguments.polish_line > len(request.lines):
            raise RefusalError("unfinished_line", line=arguments.polish_line)
        return Outcome(engine.polish_line(unlocked, arguments.polish_line - 1))
    return engine.compose(request)


def _show(outcome: Outcome, arguments: Namespace) -> None:
    poem, settings = outcome.poem, outcome.poem.settings
    workings = [poem.working(row) for row in range(len(poem.lines))]
    extras: dict[str, object] = {"method": settings.method, "seed": settings.seed}
    if arguments.save:
        from workbench.library.store import Library

        extras["session"] = Library(arguments.library or default_library()).start(poem, "composed")
    if not arguments.json:
        drafts = {row: say("terms.draft_of", draft=w.draft) for row, w in enumerate(workings) if w}
        footer = ", ".join(f"{name} {value}" for name, value in extras.items())
        print(
            report_text(poem.report(), drafts), *(f"! {m}" for m in outcome.messages), footer, "", sep="\n", flush=True
        )
        return
    extras |= {"drafts": [working and working.draft for working in workings], "notices": outcome.messages}
    if arguments.attention:
        extras["attention"] = [working and working.attention for working in workings]
    emit(report_record(poem.report()) | extras)
