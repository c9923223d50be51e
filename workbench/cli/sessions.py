"""`tuiqiao sessions`"""

from argparse import Namespace
from datetime import datetime

from workbench.cli.output import emit
from workbench.errors import RefusalError
from workbench.files import write_file
from workbench.library.session import exported, imported
from workbench.library.store import Library
from workbench.paths import default_library


def run(arguments: Namespace) -> int:
    file = arguments.library or default_library()
    library = Library(file)
    if arguments.export and arguments.export.resolve() == file.resolve():
        raise RefusalError("overwrites_input", file=file)
    wanted = None if arguments.session is None else {arguments.session}
    if arguments.source:
        wanted = set(library.add(*imported(arguments.source)))
    found = library.search(arguments.search, deleted=arguments.deleted) if file.exists() else []
    found = [listing for listing in found if wanted is None or listing.session in wanted]
    if arguments.session is not None and not found:
        raise RefusalError("no_session", session=arguments.session)
    if arguments.export:
        write_file(arguments.export, exported([library.read(listing.session) for listing in reversed(found)]))
    for listing in found:
        updated = datetime.fromtimestamp(listing.updated).astimezone()
        if arguments.json:
            stamp = updated.isoformat(timespec="seconds")
            emit({"session": listing.session, "title": listing.title, "lines": listing.lines, "updated": stamp})
        else:
            print(f"{listing.session:>5}  {updated:%Y-%m-%d %H:%M}  《{listing.title}》 {' '.join(listing.lines)}")
    return 0
