"""The SQLite file: opening it, bringing it up to date, and transactions that lose nothing."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from workbench.errors import RefusalError
from workbench.files import write_file
from workbench.library.schema import VERSION

MIGRATIONS = Path(__file__).with_name("migrations")
PATIENCE = 20  # seconds to wait for another writer

_SQLITE_REASONS = {
    sqlite3.SQLITE_FULL: "library_full",
    sqlite3.SQLITE_IOERR: "library_full",
    sqlite3.SQLITE_READONLY: "library_forbidden",
    sqlite3.SQLITE_CANTOPEN: "library_forbidden",
    sqlite3.SQLITE_BUSY: "library_busy",
}


class Database:
    def __init__(self, file: Path) -> None:
        self.file = file
        url = URL.create("sqlite", database=str(file.absolute()))
        # The driver's own transactions are switched off, so that `transaction` can begin them as it needs.
        options = {"isolation_level": None, "timeout": PATIENCE}
        self._engine = create_engine(url, poolclass=NullPool, connect_args=options)
        self._found_sound = False

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[Connection]:
        """A writer takes the lock at once; a deferred one could lose another window's update."""
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            if not writing:
                with self._begin("BEGIN") as connection:
                    if self._version(connection) == VERSION:
                        yield connection
                        return
            with self._begin("BEGIN IMMEDIATE") as connection:
                # Asked every time, as a newer Tuiqiao may have upgraded the file since this one opened it.
                version = self._version(connection)
                self._require_sound(connection)
                if version != VERSION:
                    self._migrate(connection, version)
                yield connection
        except DBAPIError as error:
            # The low byte is the primary code. Our statements are sound, so any other error is the file's.
            reason = _SQLITE_REASONS.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF, "library_damaged")
            raise RefusalError(reason, file=self.file, cause=error.orig) from error
        except OSError as error:
            reason = "library_full" if error.errno == errno.ENOSPC else "library_forbidden"
            raise RefusalError(reason, file=self.file, cause=error.strerror) from error
        except ValueError as error:  # a row that is not what was stored
            raise RefusalError("library_damaged", file=self.file, cause=error) from error

    @contextmanager
    def _begin(self, statement: str) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            # EXTRA also syncs the journal's removal, which is the commit.
            connection.exec_driver_sql("PRAGMA synchronous = EXTRA")
            connection.exec_driver_sql(statement)
            yield connection

    def _version(self, connection: Connection) -> str | None:
        tables = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not tables:
            return None
        if "alembic_version" not in tables or "sessions" not in tables:
            raise RefusalError("library_foreign", file=self.file)
        return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())

    def _require_sound(self, connection: Connection) -> None:
        """Writing to a damaged file spreads the damage. The check reads all of it, so it is made only once."""
        if not self._found_sound:
            if (finding := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                raise RefusalError("library_damaged", file=self.file, cause=finding.splitlines()[-1])
            self._found_sound = True

    def _migrate(self, connection: Connection, version: str | None) -> None:
        # Alembic takes long to import, and most launches do not need it.
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        if version is not None:
            if version not in {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}:
                raise RefusalError("library_newer", file=self.file)
            # Through SQLite: on POSIX, closing a second handle on the file would drop this process's lock.
            content = cast(sqlite3.Connection, connection.connection.driver_connection).serialize()
            write_file(self.file.with_name(f"{self.file.name}.version-{version}.backup"), content)
        command.upgrade(config, "head")
