"""The page's downloads, made by the writers of `extract`, and the commands that give the same."""

import csv
import shlex
from io import BytesIO, StringIO

from tablecrf.annotate.session import Session
from tablecrf.table import Extraction, Table
from tablecrf.writers.base import Settings, totals_table
from tablecrf.writers.csv import CsvEncoder
from tablecrf.writers.sql.script import script


def export(table: Table, format: str, *, totals: bool) -> dict[str, str]:
    """A file's name and text. `tsv` is for the clipboard, since spreadsheets paste it as cells."""
    if format == "sql":
        return {"name": f"{table.name}.sql", "text": script([table])}
    if totals:
        table = totals_table(table)
    encode = {"csv": _csv, "tsv": _tsv}[format]
    return {"name": f"{table.name}.{format}", "text": encode(table)}


def _csv(table: Table) -> str:
    file = BytesIO()
    settings = Settings(dialect="sqlite", csv_escape=True, warn=lambda _: None)
    CsvEncoder(file, settings).write(Extraction(table.source, [table]))
    return file.getvalue().decode()


def _tsv(table: Table) -> str:
    text = StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(
        csv.reader(StringIO(_csv(table), newline=""))
    )
    return text.getvalue()


def commands(session: Session, number: int, tables: list[Table], *, tidy: bool) -> dict[str, str]:
    """For CSV and for SQL, the command that writes these tables of the preview."""
    entry, document = session.entries[number], session.document(number)
    source = entry.snapshot.original.location
    words = ["tablecrf", "extract", f"./{source}" if source.startswith("-") and source != "-" else source]
    words += session.flags
    if document.matches.lines:
        words += ["--labels", str(session.corpus.labels_file)]
    if str(entry.table).startswith("comment-") and "--comments" not in words:
        words.append("--comments")
    if tidy:
        words.append("--tidy")
    # Picked alone, a table that shares its title with an earlier one would lose the number in its name.
    alone = document.result(entry.table, tidy=tidy).tables
    if len(document.grids) > 1 and tables[0].name == alone[0].name:
        words += ["--table", str(entry.table)]
    return {
        "csv": shlex.join([*words, "--format", "csv", "-o", "tables/"]),
        "sql": shlex.join([*words, "-o", f"{tables[0].name}.sql"]),
    }
