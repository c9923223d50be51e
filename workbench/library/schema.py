"""The tables. Any change here, or to the JSON of a `Poem`, needs a migration."""

from sqlalchemy import Column, Float, ForeignKey, Integer, MetaData, Table, Text

VERSION = "1"  # the newest migration

metadata = MetaData()
sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("notes", Text, nullable=False),
    Column("lines", Text, nullable=False),
    Column("searchable", Text, nullable=False),  # title, notes and lines, in one script and case
    Column("created", Float, nullable=False),  # seconds since 1970
    Column("updated", Float, nullable=False, index=True),
    Column("deleted", Float),
    sqlite_autoincrement=True,
)
# Poems are large, so they are kept out of the table that listing and searching scan.
revisions = Table(
    "revisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("session", Integer, ForeignKey("sessions.id"), nullable=False, index=True),
    Column("created", Float, nullable=False),
    Column("kind", Text, nullable=False),  # `edited` by the poet, or `composed` by the model
    Column("poem", Text, nullable=False),  # JSON
    sqlite_autoincrement=True,
)
