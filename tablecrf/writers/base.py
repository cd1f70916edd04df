"""What all the writers share."""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, Protocol

from tablecrf.messages import placed
from tablecrf.table import TOTALS_SUFFIX, Extraction, Table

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

    def check_table(self, name: str, earlier_sources: Collection[str]) -> None:
        """A database's table is about to be replaced. Its catalog says that it came from these sources."""


@dataclass(frozen=True)
class Settings:
    """What an encoder is told about the run."""

    dialect: str
    csv_escape: bool
    warn: Callable[[str], None]
    guard: Guard = field(default_factory=Guard)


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


def about(table: Table, message: str) -> str:
    """A warning that says which table it is about."""
    return placed(f"{table.source}: {table.name}", message)
