"""A database's URL becomes a connection, and the driver's errors one line with no password in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from tablecrf.errors import OutputError, UsageError
from tablecrf.writers.cells import one_line
from tablecrf.writers.files import DATABASE_SUFFIXES
from tablecrf.writers.sql.dialects import get_dialect

_DRIVERS = {"postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}
_EXAMPLES = "sqlite:///out.db, duckdb:///out.duckdb, postgresql://user@host/name or mysql://user@host/name"


class Database:
    def __init__(self, location: str) -> None:
        url = _parse(location)
        self.dialect = get_dialect(url.get_backend_name())
        if "+" not in url.drivername:
            url = url.set(drivername=_DRIVERS.get(self.dialect.name, self.dialect.name))
        is_file = self.dialect.name in DATABASE_SUFFIXES.values()
        if self.dialect.name != "postgresql" and url.database in (None, "", ":memory:"):
            raise UsageError(f"--db names no {'file' if is_file else 'database'}: try {_EXAMPLES}")
        self.file = Path(str(url.database)) if is_file else None
        shown = url.set(drivername=self.dialect.name, query={})  # The query may hold a password too.
        self.name = str(self.file or shown.render_as_string(hide_password=True))
        try:
            self._engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        except (ImportError, NoSuchModuleError) as error:
            extra = f"tablecrf[{self.dialect.name}]"
            raise UsageError(f"no driver for {url.drivername}: pip install '{extra}'") from error

    @contextmanager
    def connect(self) -> Iterator["Connection"]:
        """A connection in a transaction, which is rolled back unless it is committed."""
        with self.reporting():
            raw = self._engine.connect().execution_options(no_parameters=True)
        with raw:
            connection = Connection(self, raw)
            if self.dialect.name == "sqlite":
                connection.run("BEGIN IMMEDIATE")  # The driver would leave CREATE TABLE outside.
            for statement in self.dialect.session:
                connection.run(statement)
            yield connection

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            cause = " ".join(one_line(str(getattr(error, "orig", None) or error)).split())
            raise self.failure(cause[:400]) from error

    def failure(self, cause: str) -> OutputError:
        return OutputError(f"cannot load {self.name}: {cause}")


class Connection:
    def __init__(self, database: Database, raw: sqlalchemy.Connection) -> None:
        self._database = database
        self._raw = raw

    def run(self, statement: str) -> None:
        with self._database.reporting():
            self._raw.exec_driver_sql(statement)

    def query(self, statement: str) -> list[tuple[Any, ...]]:
        with self._database.reporting():
            return [tuple(row) for row in self._raw.exec_driver_sql(statement)]

    def commit(self) -> None:
        with self._database.reporting():
            self._raw.commit()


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
