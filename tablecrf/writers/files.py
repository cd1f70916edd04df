"""Where encoded tables go: standard output, one file, or a folder with one file for each table."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from tablecrf.atomic import atomic_file, atomic_folder, discard_standard_output, is_stream, reporting
from tablecrf.errors import OutputError, UsageError
from tablecrf.messages import Caution, Harm
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Encoder, Settings, Writer, about, totals_table
from tablecrf.writers.formats import BINARY, ONE_TABLE_A_FILE, encoder_class, suffix_of
from tablecrf.writers.totals_files import refuse_if_foreign, remove_if_ours, seal, totals_path

_STANDARD_OUTPUT = "standard output"


@contextmanager
def open_file(path: Path | None, format: str, settings: Settings) -> Iterator[Writer]:
    """All tables in one file, or on standard output."""
    make_encoder = encoder_class(format)
    if format in BINARY and path is None and sys.stdout.isatty():
        raise UsageError(f"{format} is binary: name a file or a folder with -o")
    name = str(path or _STANDARD_OUTPUT)
    opened = atomic_file(path) if path else _standard_output()
    only = _OnlyTable(format, name)
    with opened as file, closing(make_encoder(file, settings)) as encoder:
        writer = _Reporting(encoder, name)
        if format in ONE_TABLE_A_FILE:
            yield only
            _check(path, settings)
            only.write_to(writer, path, settings)
        else:
            yield writer
            _check(path, settings)
        with reporting(name):
            encoder.finish()
            file.flush()
    if path and only.table and not only.table.aggregates and not is_stream(path):
        remove_if_ours(path, settings)


@contextmanager
def open_folder(path: Path, format: str, settings: Settings) -> Iterator[Writer]:
    make_encoder = encoder_class(format)
    with atomic_folder(path) as draft:
        folder = _Folder(path, draft, format, make_encoder, settings)
        yield _Reporting(folder, str(path))
        with reporting(path):
            for file in sorted(draft.iterdir()):
                settings.guard.check_file(path / file.name)
    for records in folder.without_totals:
        remove_if_ours(records, settings)


def _check(path: Path | None, settings: Settings) -> None:
    if path is not None:
        settings.guard.check_file(path)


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
    without_totals: list[Path] = field(default_factory=list)
    """The files that would have a second beside them, if their tables had totals."""

    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            records = self.path / self._write_table(table).name
            if self.format not in ONE_TABLE_A_FILE:
                continue
            if table.aggregates:
                refuse_if_foreign(records, [column.name for column in table.columns])
                seal(self._write_table(totals_table(table)))
            else:
                self.without_totals.append(records)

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

    def write_to(self, writer: Writer, path: Path | None, settings: Settings) -> None:
        table = self.table
        if table is None:
            return
        writer.write(Extraction(table.source, [table]))
        if not table.aggregates:
            return
        if path is None or is_stream(path):
            text = f"its totals ({len(table.aggregates):,}) are left out: -o FOLDER/ writes them too"
            settings.warn(about(table, Caution(Harm.LEFT_OUT, "totals left out", text)))
            return
        beside = totals_path(path)
        settings.guard.check_file(beside)
        refuse_if_foreign(path, [column.name for column in table.columns])
        with open_file(beside, self.format, settings) as totals:
            totals.write(Extraction(table.source, [totals_table(table)]))
        seal(beside)
        settings.warn(
            about(table, Caution(Harm.FORM, "totals beside the output", f"its totals are in {beside}"))
        )


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise OutputError(f"cannot write {_STANDARD_OUTPUT}: it is closed")
    try:
        yield sys.stdout.buffer
    except OutputError:
        discard_standard_output()
        raise
