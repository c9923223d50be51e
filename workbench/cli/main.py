"""`tuiqiao`. Each command imports only what it needs, so `check` starts without torch or Qt."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from workbench.cli.arguments import build_parser
from workbench.cli.output import REFUSED, refuse
from workbench.errors import RefusalError
from workbench.language import use_language


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    if arguments.language:
        use_language(arguments.language)
    try:
        return int(import_module(f"workbench.cli.{arguments.command or 'window'}").run(arguments))
    except RefusalError as refusal:
        refuse(refusal, getattr(arguments, "json", False))
        return REFUSED
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
