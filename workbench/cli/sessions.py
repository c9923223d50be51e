"""`tuiqiao sessions`"""

import sys
from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from workbench.cli.output import REFUSED, emit, printable, refuse
from workbench.errors import RefusalError
from workbench.files import protect_inputs, write_file
from workbench.library.session import Listing, exported, imported
from workbench.library.store import Library
from workbench.paths import default_library


def run(arguments: Namespace) -> int:
    file = arguments.library or default_library()
    protect_inputs([file], arguments.export)
    library = Library(file)
    wanted = None if arguments.session is None else {arguments.session}
    if arguments.source:
        wanted = set(library.add(*imported(arguments.source)))
    found = library.search(arguments.search, deleted=arguments.deleted) if _exists(file) else []
    found = [listing for listing in found if wanted is None or listing.session in wanted]
    if arguments.session is not None and not found:
        raise RefusalError("no_session", session=arguments.session)
    shown = _export(library, found, arguments.export, arguments.json) if arguments.export else found
    for listing in shown:
        _show(listing, arguments.json)
    return 0 if len(shown) == len(found) else REFUSED


def _exists(file: Path) -> bool:
    """Listing must not create a library, nor pass a mistyped name off as an empty one."""
    try:
        file.stat()
    except FileNotFoundError:
        print(RefusalError("no_library", file=file), file=sys.stderr)
        return False
    except OSError as error:
        raise RefusalError("library_forbidden", file=file, cause=error.strerror) from error
    return True


def _export(library: Library, found: list[Listing], target: Path, as_json: bool) -> list[Listing]:
    """Gives those that were written. A damaged session is skipped, so that the rest can be rescued."""
    readable = {}
    for listing in found:
        try:
            readable[listing] = library.read(listing.session)
        except RefusalError as refusal:
            refuse(refusal, as_json, session=listing.session, title=listing.title)
    if not readable:
        raise RefusalError("nothing_to_export", file=target)
    write_file(target, exported(list(reversed(readable.values()))))
    return list(readable)


def _show(listing: Listing, as_json: bool) -> None:
    updated = datetime.fromtimestamp(listing.updated, UTC).astimezone()
    if as_json:
        stamp = updated.isoformat(timespec="seconds")
        emit({"session": listing.session, "title": listing.title, "lines": listing.lines, "updated": stamp})
    else:
        title = printable(listing.title)
        print(f"{listing.session:>5}  {updated:%Y-%m-%d %H:%M}  《{title}》 {' '.join(listing.lines)}")
