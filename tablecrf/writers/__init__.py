"""Writers: typed `Table`s come in, and SQL scripts, files or database rows go out.

`open_writer` picks the destination, and `formats` the encoder. Output is all or nothing, so that a failed or
interrupted run never leaves a part that could be taken for the whole. A writer does not change a value: where
a format cannot hold one exactly, it stores text and warns.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from tablecrf.errors import UsageError
from tablecrf.options import Options
from tablecrf.writers.base import Guard, Settings, Writer
from tablecrf.writers.files import open_file, open_folder
from tablecrf.writers.formats import choose_format
from tablecrf.writers.sql.dialects import get_dialect

IF_EXISTS = ("fail", "replace", "append", "update")


def open_writer(
    *,
    output: str | None = None,
    format: str | None = None,
    dialect: str | None = None,
    db: str | None = None,
    if_exists: str = "fail",
    csv_escape: bool = True,
    warn: Callable[[str], None],
    guard: Guard | None = None,
    options: Options | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> AbstractContextManager[Writer]:
    """A writer that commits on a clean exit, and leaves nothing half-written on an exception."""
    if if_exists not in IF_EXISTS:
        raise UsageError(f"unknown --if-exists {if_exists!r}: choose from {', '.join(IF_EXISTS)}")
    settings = Settings(
        get_dialect(dialect or "sqlite").name,
        csv_escape,
        warn,
        guard or Guard(),
        options or Options(),
        last_check,
    )
    if db is not None:
        if output is not None or format not in (None, "sql"):
            raise UsageError("--db loads a database, so it goes with neither -o nor --format")
        return _open_database(db, dialect, if_exists, settings)
    if if_exists != "fail":
        raise UsageError("--if-exists needs --db: a script always fails on a table that exists")
    if output is None or output == "-":
        return open_file(None, choose_format(format, None), settings)
    if not output:
        raise UsageError("-o needs the name of a file or a folder")
    path = Path(output)
    if output.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (Path raises on a long name)
        return open_folder(path, choose_format(format, None), settings)
    return open_file(path, choose_format(format, path), settings)


def _open_database(
    location: str, dialect: str | None, if_exists: str, settings: Settings
) -> AbstractContextManager[Writer]:
    from tablecrf.writers.sql.connection import Database  # Late, as SQLAlchemy is slow to load.
    from tablecrf.writers.sql.load import open_database

    database = Database(location)
    if dialect and get_dialect(dialect) is not database.dialect:
        raise UsageError(f"--dialect is {dialect}, but --db names a {database.dialect.title} database")
    return open_database(database, if_exists, settings)
