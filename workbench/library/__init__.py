"""Sessions and their revisions, in one SQLite file."""
