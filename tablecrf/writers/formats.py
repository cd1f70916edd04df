"""The output formats: their names, their suffixes and their encoders."""

from pathlib import Path

from tablecrf.errors import UsageError, install_command
from tablecrf.writers.base import Encoder
from tablecrf.writers.csv import CsvEncoder
from tablecrf.writers.jsonl import JsonlEncoder
from tablecrf.writers.markdown import MarkdownEncoder
from tablecrf.writers.sql.script import ScriptEncoder

FORMATS = ("sql", "jsonl", "csv", "parquet", "xlsx", "markdown", "html")
BINARY = ("parquet", "xlsx")
ONE_TABLE_A_FILE = ("csv", "parquet")
DATABASE_SUFFIXES = {".db": "sqlite", ".sqlite": "sqlite", ".sqlite3": "sqlite", ".duckdb": "duckdb"}

_OTHER_SUFFIXES = {".ndjson": "jsonl", ".json": "jsonl", ".htm": "html", ".md": "markdown"}
_SUFFIXES = {f".{name}": name for name in FORMATS} | _OTHER_SUFFIXES
_MISLEADING_SUFFIXES = (".xlsm", ".xls", ".ods", ".tsv", ".gz", ".zip")
"""A user who names such a file does not expect a SQL script in it."""
_ENCODERS: dict[str, type[Encoder]] = {
    "sql": ScriptEncoder,
    "jsonl": JsonlEncoder,
    "csv": CsvEncoder,
    "markdown": MarkdownEncoder,
}


def choose_format(format: str | None, file: Path | None) -> str:
    """The format that was asked for, else the one that the file's name implies, else SQL."""
    if format is not None and format not in FORMATS:
        raise UsageError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    suffix = file.suffix.lower() if file else ""
    if suffix in DATABASE_SUFFIXES:
        raise UsageError(f"-o writes a file over {file}: to load a database, use --db {file}")
    if format is None and suffix in _MISLEADING_SUFFIXES:
        raise UsageError(f"cannot write {suffix} files: choose a --format from {', '.join(FORMATS)}")
    return format or _SUFFIXES.get(suffix, "sql")


def suffix_of(format: str) -> str:
    return ".md" if format == "markdown" else f".{format}"


def encoder_class(format: str) -> type[Encoder]:
    if format == "parquet":
        return _parquet_encoder()
    if format == "html":
        from tablecrf.writers.html import ReportEncoder  # Late, so that other runs start sooner.

        return ReportEncoder
    if format == "xlsx":
        from tablecrf.writers.workbook import WorkbookEncoder

        return WorkbookEncoder
    return _ENCODERS[format]


def _parquet_encoder() -> type[Encoder]:
    """Imported only when it is wanted, since pyarrow is an extra."""
    try:
        from tablecrf.writers.parquet import ParquetEncoder
    except ModuleNotFoundError as error:
        if error.name != "pyarrow":
            raise
        raise UsageError(f"Parquet needs pyarrow: {install_command('parquet')}") from error
    return ParquetEncoder
