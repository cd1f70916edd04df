"""What all the writers share."""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, Protocol

from tablecrf.messages import placed
from tablecrf.options import Options
from tablecrf.table import TOTALS_SUFFIX, Extraction, Table
from tablecrf.values.conversion import fit, type_holding

CATALOG = "tablecrf_catalog"
LONGEST_EXAMPLE = 40
"""The most characters of a value that a message quotes."""
_SPOOL_BYTES_IN_MEMORY = 8_000_000


class Writer(Protocol):
    """Takes the tables of one document after another."""

    def write(self, extraction: Extraction) -> None: ...


class Guard:
    """Is asked before anything is replaced, and raises to keep it. This one allows everything."""

    def check_file(self, path: Path) -> None:
        """`path` is about to be written, and may exist."""

    def check_table(self, name: str, earlier_sources: Collection[tuple[str, str]]) -> None:
        """A database's table is about to be replaced. Its sources had these labels and veiled places."""


@dataclass(frozen=True)
class Settings:
    """What an encoder is told about the run."""

    dialect: str
    csv_escape: bool
    warn: Callable[[str], None]
    guard: Guard = field(default_factory=Guard)
    options: Options = field(default_factory=Options)
    last_check: Callable[[], None] = lambda: None
    """Is called once every warning is given, just before the output is committed. It raises to stop that."""


class Encoder:
    """Writes one format to one open file."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        self.file = file
        self.settings = settings

    def write(self, extraction: Extraction) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Write what comes last. Not called after a failure."""

    def close(self) -> None:
        """Free what was held, whether or not the output was finished."""


class Spool(SpooledTemporaryFile[bytes]):
    """Output that must wait for what goes before it: in memory while it is small, then on disk."""

    def __init__(self) -> None:
        super().__init__(max_size=_SPOOL_BYTES_IN_MEMORY)

    def copy_to(self, file: BinaryIO) -> None:
        self.seek(0)
        shutil.copyfileobj(self, file)

    def close(self) -> None:
        with suppress(OSError):  # Closing flushes, and so repeats a failure that is already reported.
            super().close()


def totals_name(table: Table) -> str:
    return table.name + TOTALS_SUFFIX


def totals_table(table: Table) -> Table:
    """The aggregates as the records of a table of their own, whose types hold their values.

    So a column is decimal there for an average of 2.5 under whole numbers, and text for `Total` under years.
    """
    columns = [
        replace(column, type=type_holding((row[at] for row in table.aggregates), column.type))
        for at, column in enumerate(table.columns)
    ]
    types = [column.type for column in columns]
    return replace(
        table,
        name=totals_name(table),
        columns=columns,
        rows=[tuple(map(fit, row, types)) for row in table.aggregates],
        aggregates=[],
        primary_key=[],
        marks=[mark._replace(part="rows") for mark in table.marks if mark.part == "aggregates"],
    )


def units_of(table: Table) -> list[str]:
    """For a reader, as `sales, costs in 1,000 €`. A header that gave the unit is not always in the name."""
    names: dict[str, list[str]] = {}
    for column in table.columns:
        scale = f"{column.scale:,}" if column.scale else ""
        if unit := f"{scale} {column.unit or ''}".strip():
            names.setdefault(unit if column.unit else f"units of {unit}", []).append(column.name)
    return [f"{', '.join(columns)} in {unit}" for unit, columns in names.items()]


def about(table: Table, message: str) -> str:
    """A warning that says which table it is about."""
    return placed(f"{table.source}: {table.name}", message)
