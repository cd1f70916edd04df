"""The output formats, and which one a command means."""

from importlib import import_module
from pathlib import Path

from tablecrf.errors import UsageError
from tablecrf.writers.base import Encoder

_ENCODERS = {
    "sql": "ScriptEncoder",
    "jsonl": "JsonlEncoder",
    "csv": "CsvEncoder",
    "parquet": "ParquetEncoder",
    "html": "ReportEncoder",
}
FORMATS = tuple(_ENCODERS)
ONE_TABLE_A_FILE = ("csv", "parquet")
DATABASE_SUFFIXES = {".db": "sqlite", ".sqlite": "sqlite", ".sqlite3": "sqlite", ".duckdb": "duckdb"}

_SUFFIXES = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".json": "jsonl", ".htm": "html"}
_MISLEADING_SUFFIXES = (".xlsx", ".xls", ".ods", ".tsv", ".gz", ".zip")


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


def encoder_class(format: str) -> type[Encoder]:
    """Imports the format's module only now, as some are slow to load."""
    try:
        module = import_module(f"tablecrf.writers.{format}")
    except ModuleNotFoundError as error:
        if error.name != "pyarrow":
            raise
        raise UsageError("Parquet needs pyarrow: pip install 'tablecrf[parquet]'") from error
    encoder: type[Encoder] = getattr(module, _ENCODERS[format])
    return encoder
