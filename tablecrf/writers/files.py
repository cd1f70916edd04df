"""Where encoded tables go: standard output, one file, or a folder with one file for each table."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from tablecrf.atomic import atomic_file, atomic_folder, discard_standard_output, is_stream, reporting
from tablecrf.errors import OutputError, UsageError
from tablecrf.messages import Caution, Harm
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Encoder, Settings, Spool, Writer, about, totals_table
from tablecrf.writers.formats import BINARY, ONE_TABLE_A_FILE, encoder_class, suffix_of
from tablecrf.writers.totals_files import TotalsFiles

_STANDARD_OUTPUT = "standard output"


@contextmanager
def open_file(path: Path | None, format: str, settings: Settings) -> Iterator[Writer]:
    """All tables in one file, or on standard output."""
    make_encoder = encoder_class(format)
    if format in BINARY and path is None and sys.stdout.isatty():
        raise UsageError(f"{format} is binary: name a file or a folder with -o")
    name = str(path or _STANDARD_OUTPUT)
    opened = atomic_file(path) if path else _standard_output()
    if settings.options.strict and (path is None or is_stream(path)):
        opened = _held_back(opened, name)
    only = _OnlyTable(format, name)
    totals = TotalsFiles(settings)
    with opened as file, closing(make_encoder(file, settings)) as encoder:
        writer = _Reporting(encoder, name)
        if format in ONE_TABLE_A_FILE:
            yield only
        else:
            yield writer
        if path is not None:
            settings.guard.check_file(path)
        if table := only.table:
            writer.write(Extraction(table.source, [table]))
            _write_totals(table, path, format, totals, settings)
        with reporting(name):
            encoder.finish()
            file.flush()
        settings.last_check()
    totals.remove_stale()


@contextmanager
def open_folder(path: Path, format: str, settings: Settings) -> Iterator[Writer]:
    make_encoder = encoder_class(format)
    totals = TotalsFiles(settings)
    with atomic_folder(path) as draft:
        folder = _Folder(path, draft, format, make_encoder, settings, totals)
        yield _Reporting(folder, str(path))
        with reporting(path):
            for file in sorted(draft.iterdir()):
                settings.guard.check_file(path / file.name)
        settings.last_check()
    totals.remove_stale()


@dataclass
class _Reporting:
    """A writer whose system errors become one line that names the destination."""

    writer: Writer
    destination: str

    def write(self, extraction: Extraction) -> None:
        with reporting(self.destination):
            self.writer.write(extraction)


@dataclass
class _Folder:
    path: Path
    draft: Path
    format: str
    make_encoder: type[Encoder]
    settings: Settings
    totals: TotalsFiles

    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            records = self.path / self._write_table(table).name
            if self.format in ONE_TABLE_A_FILE and self.totals.path_for(table, records):
                self._write_table(totals_table(table))

    def _write_table(self, table: Table) -> Path:
        path = self.draft / (table.name + suffix_of(self.format))
        with path.open("xb") as file, closing(self.make_encoder(file, self.settings)) as encoder:
            encoder.write(Extraction(table.source, [table]))
            encoder.finish()
        return path


@dataclass
class _OnlyTable:
    """Holds back the one table that a file has room for, so that a second is refused before any output."""

    format: str
    destination: str
    table: Table | None = None

    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            if self.table:
                raise UsageError(
                    f"{self.destination} can hold one table as {self.format}, but there are several "
                    f"({self.table.name}, {table.name}): use -o FOLDER/ for a file a table"
                )
            self.table = table


def _write_totals(
    table: Table, path: Path | None, format: str, totals: TotalsFiles, settings: Settings
) -> None:
    if path is None or is_stream(path):
        if table.aggregates:
            text = f"its totals ({len(table.aggregates):,}) are left out: -o FOLDER/ writes them too"
            settings.warn(about(table, Caution(Harm.LEFT_OUT, "totals left out", text)))
    elif beside := totals.path_for(table, path):
        with open_file(beside, format, settings) as writer:
            writer.write(Extraction(table.source, [totals_table(table)]))
        text = f"its totals are in {beside}"
        settings.warn(about(table, Caution(Harm.FORM, "totals beside the output", text)))


@contextmanager
def _held_back(opened: AbstractContextManager[BinaryIO], name: str) -> Iterator[BinaryIO]:
    """A stream cannot take back what it was given, so it gets nothing until all has gone well."""
    with opened as stream, Spool() as spool:
        yield cast("BinaryIO", spool)
        with reporting(name):
            spool.copy_to(stream)
            stream.flush()


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise OutputError(f"cannot write {_STANDARD_OUTPUT}: it is closed")
    try:
        yield sys.stdout.buffer
    except OutputError:
        discard_standard_output()
        raise
