"""A database's URL becomes a connection, and the driver's errors one line with no password in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from tablecrf.errors import OutputError, UsageError, install_command
from tablecrf.writers.cells import one_line
from tablecrf.writers.formats import DATABASE_SUFFIXES
from tablecrf.writers.sql.dialects import get_dialect
from tablecrf.writers.sql.relations import Relation

_DRIVERS = {"postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}
_EXAMPLES = "sqlite:///out.db, duckdb:///out.duckdb, postgresql://user@host/name or mysql://user@host/name"
_LONGEST_CAUSE = 400
"""In characters. A driver may quote the whole statement."""
_PACKET_HEADER_BYTES = 8

_INFORMATION_TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema ="
TABLES = {
    "sqlite": "SELECT lower(name) FROM sqlite_master WHERE type <> 'trigger'",
    "postgresql": f"{_INFORMATION_TABLES} current_schema()",
    "mysql": f"{_INFORMATION_TABLES} DATABASE()",
    "duckdb": "SELECT lower(table_name) FROM information_schema.tables "
    "WHERE table_catalog = current_database() AND table_schema = current_schema()",
}
"""By dialect, the query for the names that are taken."""
_COLUMNS = {
    "sqlite": "SELECT lower(name), type FROM pragma_table_info({})",
    "postgresql": "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
    "WHERE attrelid = quote_ident({})::regclass AND attnum > 0 AND NOT attisdropped",
    "mysql": "SELECT lower(column_name), column_type FROM information_schema.columns "
    "WHERE table_schema = DATABASE() AND table_name = {}",
    "duckdb": "SELECT lower(column_name), data_type FROM information_schema.columns WHERE "
    "table_catalog = current_database() AND table_schema = current_schema() AND lower(table_name) = {}",
}
"""By dialect, the query for the names and types of one table's columns."""
_KEY_COLUMNS = (
    "SELECT lower(column_name), constraint_name FROM information_schema.table_constraints "
    "JOIN information_schema.key_column_usage USING (constraint_name, table_schema, table_name) "
    "WHERE constraint_type = 'PRIMARY KEY' AND table_name = {} AND table_schema ="
)
_KEYS = {
    "sqlite": "SELECT lower(name), '' FROM pragma_table_info({}) WHERE pk",
    "postgresql": f"{_KEY_COLUMNS} current_schema()",
    "mysql": f"{_KEY_COLUMNS} DATABASE()",
    "duckdb": f"{_KEY_COLUMNS} current_schema()",
}


class Database:
    def __init__(self, location: str) -> None:
        url = _parse(location)
        self.dialect = get_dialect(url.get_backend_name())
        if "+" not in url.drivername:
            url = url.set(drivername=_DRIVERS.get(self.dialect.name, self.dialect.name))
        is_file = self.dialect.name in DATABASE_SUFFIXES.values()
        has_default_database = self.dialect.name == "postgresql"
        if url.database in (None, "", ":memory:") and not has_default_database:
            missing = "file" if is_file else "database"
            raise UsageError(f"--db names no {missing}: try {_EXAMPLES}")
        self.file = Path(str(url.database)) if is_file else None
        self.place = os.path.realpath(self.file) if self.file else ""
        """The absolute path of its file. Empty for a server."""
        shown = url.set(drivername=self.dialect.name, query={})  # The query may hold a password too.
        self.name = str(self.file or shown.render_as_string(hide_password=True))
        try:
            self._engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        except (ImportError, NoSuchModuleError) as error:
            advice = install_command(self.dialect.name)
            raise UsageError(f"no driver for {url.drivername}: {advice}") from error

    @contextmanager
    def connect(self) -> Iterator["Connection"]:
        """A connection in a transaction, which is rolled back unless it is committed."""
        is_new = self.file is not None and not os.path.lexists(self.file)
        with self.reporting():
            raw = self._engine.connect().execution_options(no_parameters=True)
        try:
            connection = Connection(self, raw)
            if self.dialect.name == "sqlite":
                self._lock_file(connection)
            for statement in self.dialect.session:
                connection.run(statement)
            # Another run may have made the file at the same moment. Only under the lock can that be told.
            is_ours = is_new and not connection.table_names()
            try:
                yield connection
            except BaseException:
                if is_ours and self.file and not connection.has_committed:
                    with suppress(OSError):
                        self.file.unlink()
                raise
        finally:
            with suppress(SQLAlchemyError):  # A lost connection cannot roll back, and the server has done so.
                raw.close()

    def _lock_file(self, connection: "Connection") -> None:
        """Wait for other writers of a SQLite file. DuckDB has its lock once it is connected."""
        opened = self._inode()
        connection.run("BEGIN IMMEDIATE")  # The driver would leave CREATE TABLE outside.
        if self._inode() != opened or (opened is None and not self.name.startswith("file:")):
            raise self.failure("another run made the file, failed, and removed it: try again")

    def _inode(self) -> int | None:
        try:
            return Path(self.name).stat().st_ino
        except OSError:
            return None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            from_driver = getattr(error, "orig", None) or error
            cause = " ".join(one_line(str(from_driver)).split())
            raise self.failure(cause[:_LONGEST_CAUSE]) from error

    def failure(self, cause: str) -> OutputError:
        return OutputError(f"cannot load {self.name}: {cause}")


class Connection:
    def __init__(self, database: Database, raw: sqlalchemy.Connection) -> None:
        self._database = database
        self._raw = raw
        self.has_committed = False

    @cached_property
    def statement_bytes(self) -> int | None:
        """The longest statement that the server takes, if it has a limit that a table may reach."""
        if self._database.dialect.name != "mysql":
            return None
        return int(self.query("SELECT @@max_allowed_packet")[0][0])

    def run(self, statement: str) -> None:
        with self._database.reporting():
            self._raw.exec_driver_sql(statement)

    def insert(self, relation: Relation, into: str | None = None) -> None:
        """`into` is a working table, to fill in place of the relation's own."""
        limit, dialect = self.statement_bytes, self._database.dialect
        target = replace(relation, name=into or relation.name)
        for statement in (
            target.json_inserts(dialect) if dialect.name == "duckdb" else target.inserts(dialect)
        ):
            # MySQL answers a statement that is too long by hanging up, which would not tell the cause.
            if limit and (size := len(statement.encode()) + _PACKET_HEADER_BYTES) > limit:
                raise self._database.failure(
                    f"a row of {relation.name} is too large: it takes {size:,} bytes, and "
                    f"max_allowed_packet is {limit:,}; raise that setting on the server"
                )
            self.run(statement)

    def query(self, statement: str) -> list[tuple[Any, ...]]:
        with self._database.reporting():
            return [tuple(row) for row in self._raw.exec_driver_sql(statement)]

    def table_names(self) -> set[str]:
        return {name for (name,) in self.query(TABLES[self._database.dialect.name])}

    def column_types(self, table: str) -> dict[str, str]:
        """The declared type of each column of a table that exists."""
        dialect = self._database.dialect
        return dict(self.query(_COLUMNS[dialect.name].format(dialect.string(table))))

    def primary_key(self, table: str) -> dict[str, str]:
        """Each column of the key, with the name of the constraint."""
        dialect = self._database.dialect
        return dict(self.query(_KEYS[dialect.name].format(dialect.string(table))))

    def commit(self) -> None:
        with self._database.reporting():
            self._raw.commit()
        self.has_committed = True


def _parse(location: str) -> sqlalchemy.URL:
    if "://" not in location and (backend := DATABASE_SUFFIXES.get(Path(location).suffix.lower())):
        return sqlalchemy.URL.create(backend, database=location)
    try:
        url = sqlalchemy.make_url(location)
    except (ArgumentError, ValueError):
        raise UsageError(f"--db is not a database URL such as {_EXAMPLES}") from None
    if url.password is not None and "@" in f"{url.host}{url.database}":
        raise UsageError("--db has an @ in its password: write it as %40")
    return url
