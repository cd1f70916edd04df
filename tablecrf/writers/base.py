"""What all the writers share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, Protocol

from tablecrf.table import Extraction, Table

CATALOG = "tablecrf_catalog"


class Writer(Protocol):
    def write(self, extraction: Extraction) -> None: ...


@dataclass(frozen=True)
class Settings:
    dialect: str
    csv_escape: bool
    warn: Callable[[str], None]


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


def totals_name(table: Table) -> str:
    return f"{table.name}_totals"


def about(table: Table, message: str) -> str:
    """A warning that says which table it is about."""
    return f"{table.source}: {table.name}: {message}"
