"""The SQLite file: opening it, bringing it up to date, and transactions that lose nothing."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, inspect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from workbench.errors import RefusalError
from workbench.library.schema import VERSION


class Database:
    def __init__(self, file: Path) -> None:
        self.file = file
        url = URL.create("sqlite", database=str(file.absolute()))
        # The driver's own transactions are switched off, so that `transaction` can begin them as it needs.
        self._engine = create_engine(url, poolclass=NullPool, connect_args={"isolation_level": None, "timeout": 20})
        self._current = False

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[Connection]:
        """A writer takes the lock at once; a deferred one could lose another window's update."""
        try:
            if not self._current:
                self._bring_up_to_date()
            with self._begin(writing) as connection:
                yield connection
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror
            raise RefusalError("library_failed", file=self.file, cause=cause) from error

    @contextmanager
    def _begin(self, writing: bool) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA synchronous = FULL")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection

    def _bring_up_to_date(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self._begin(writing=False) as connection:
            version = self._version(connection)
        if version != VERSION:
            with self._begin(writing=True) as connection:
                self._migrate(connection)
        self._current = True

    def _version(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        if not {"alembic_version", "sessions"} <= set(tables):
            raise RefusalError("library_foreign", file=self.file)
        return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())

    def _migrate(self, connection: Connection) -> None:
        # Alembic takes long to import, and most launches do not need it.
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        version = self._version(connection)
        if version not in (None, VERSION):
            if version not in {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}:
                raise RefusalError("library_newer", file=self.file)
            shutil.copy2(self.file, self.file.with_name(f"{self.file.name}.version-{version}.backup"))
        command.upgrade(config, "head")
