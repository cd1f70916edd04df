"""`name_totals.csv`, which the user never names, and so may be a file of their own.

CSV has no room to say who wrote it. But ours has the header of the records beside it, and their age.
"""

import os
from contextlib import suppress
from pathlib import Path

from tablecrf.atomic import reporting
from tablecrf.errors import OutputError, TablecrfError
from tablecrf.messages import Caution, Harm
from tablecrf.table import TOTALS_SUFFIX, Table
from tablecrf.writers.base import Settings

_SAME_AGE = 1
"""The most seconds between two files that were written, copied or checked out together."""
_PARQUET = b"PAR1"


class TotalsFiles:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stale: list[Path] = []

    def path_for(self, table: Table, records: Path) -> Path | None:
        """Where the table's totals go, if it has any. Ask before the file `records` is replaced."""
        totals = records.with_stem(records.stem + TOTALS_SUFFIX)
        if os.path.isfile(totals):  # noqa: PTH113 (Path raises on a long name)
            with reporting(totals):
                self._check_old(table, records, totals)
        return totals if table.aggregates else None

    def remove_stale(self) -> None:
        """Once the new records are in place."""
        for totals in self._stale:
            with reporting(totals):
                totals.unlink(missing_ok=True)

    def _check_old(self, table: Table, records: Path, totals: Path) -> None:
        header, content = _first_line(totals), totals.read_bytes()
        is_in_our_form = b"tablecrf" in content if header == _PARQUET else content.endswith(b"\r\n")
        is_of_records = is_in_our_form and records.is_file() and header == _first_line(records)
        if table.aggregates:
            self._settings.guard.check_file(totals)
            new_header = f"{','.join(column.name for column in table.columns)}\r\n".encode()
            if not is_of_records and not (is_in_our_form and header in (new_header, _PARQUET)):
                raise OutputError(
                    f"the totals would replace {totals}, which tablecrf did not write: move it away"
                )
            return
        if is_of_records and abs(totals.stat().st_mtime - records.stat().st_mtime) <= _SAME_AGE:
            with suppress(TablecrfError):  # It is a source of this run.
                self._settings.guard.check_file(totals)
                self._stale.append(totals)
                return
        text = f"{totals} is not from this run: the records beside it now have no totals"
        self._settings.warn(Caution(Harm.WRONG, "old totals", text))


def _first_line(file: Path) -> bytes:
    with file.open("rb") as stream:
        line = stream.readline()
    return _PARQUET if line.startswith(_PARQUET) else line
