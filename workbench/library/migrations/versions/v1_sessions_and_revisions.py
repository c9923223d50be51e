"""Sessions and their revisions."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "sessions",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in ("title", "notes", "lines", "searchable")),
        Column("created", Float, nullable=False),
        Column("updated", Float, nullable=False, index=True),
        Column("deleted", Float),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "revisions",
        Column("id", Integer, primary_key=True),
        Column("session", Integer, ForeignKey("sessions.id"), nullable=False, index=True),
        Column("created", Float, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("kind", "poem")),
        sqlite_autoincrement=True,
    )
