"""python -m tests.fuzz.importer [--seconds N] [--first-seed N]

A damaged export is refused, or else can be stored, listed, shown and exported again unchanged.
"""

import json
import sys

from tests.fuzz.campaign import campaign, mutated
from tests.library.samples import SESSIONS
from workbench.cli.output import report_record
from workbench.errors import RefusalError
from workbench.library.session import as_text, exported, imported
from workbench.library.store import Library
from workbench.prosody.cells import cells_of

EXPORTS = [exported([session]) for session in SESSIONS]
PIECES = [*(bytes([byte]) for byte in b'{}[]",:\\-.e09\x00\xff\xe4'), b"null", b"1e999", b"\\ud800", "山".encode()]
VALUES = [
    *(None, True, 0, -1, 3, 7, 8, 2**31, 2**64, 0.5, -0.0, 1e308, float("nan"), [], {}, [[]], [0, 0], [[0, 0]]),
    *("", "_", "_____", "〇〇〇〇〇", "\U0002b6db" * 5, "看重思听过长中", "<img>", "\0", "\ud800", "山" * 300),
    *("P", "Z", "?", "一東", "tongyun", "pingshui", "edited", "observed", ["_____"] * 8, [[[0, 0], ["一東", "Z"]]]),
]


def altered(value, chance):
    """Valid JSON with one part removed, doubled or replaced."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.04:
        return chance.choice(VALUES)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    (key,) = chance.choices(keys, [4 if isinstance(value[key], dict | list) else 1 for key in keys])
    if (luck := chance.random()) < 0.03:
        del value[key]
    elif luck < 0.06 and isinstance(value, list):
        value.append(value[key])
    else:
        value[key] = altered(value[key], chance)
    return value


def trial(chance, folder):
    content, file = chance.choice(EXPORTS), folder / "export.json"
    if chance.random() < 0.4:
        file.write_bytes(mutated(content, PIECES, chance))
    else:
        file.write_text(json.dumps(altered(json.loads(content), chance)))
    try:
        sessions = imported(file)
    except RefusalError as refusal:
        assert file.name in str(refusal)
        return "refused"
    library = Library(folder / "library.sqlite")
    numbers = library.add(*sessions)
    file.write_bytes(exported([library.read(number) for number in numbers]))
    assert imported(file) == sessions
    assert {listing.session for listing in library.search()} >= {*numbers}
    for poem in (revision.poem for session in sessions for revision in session.revisions):
        report = poem.report()
        assert report_record(report)["lines"] == poem.lines
        assert len(cells_of(report)) == len(poem.lines) == 2 * len(as_text(poem).splitlines())
    if max(numbers, default=0) > 50:
        (folder / "library.sqlite").unlink()  # or checking it would take most of the time
    return "imported"


if __name__ == "__main__":
    sys.exit(campaign(trial))
