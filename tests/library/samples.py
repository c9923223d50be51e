"""The kept library of format 1, and the sessions in it. They need no weights."""

from pathlib import Path

from workbench.library.session import imported

LIBRARY = Path(__file__).with_name("fixtures") / "version-1.sqlite"
EXPORT = LIBRARY.with_suffix(".json")
SESSIONS = imported(EXPORT)
COMPOSED = SESSIONS[1].poem  # seven characters a line, with drafts, attention, locks and a pin
