"""`name_totals.csv`, which the user never names, and so may be a file of their own.

CSV has no room to say who wrote it. So the last digits of the file's time of change are set to a checksum of
its content. That seal breaks when anyone edits the file, and needs no other file beside it.
"""

import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from tablecrf.atomic import reporting
from tablecrf.errors import OutputError, UsageError
from tablecrf.messages import Caution, Harm
from tablecrf.table import TOTALS_SUFFIX
from tablecrf.writers.base import Settings

_MILLISECOND = 1_000_000
_FINEST_TICK = 100
"""In nanoseconds, as Windows keeps them."""


def totals_path(records: Path) -> Path:
    return records.with_stem(records.stem + TOTALS_SUFFIX)


def seal(totals: Path) -> None:
    with suppress(OSError):  # Unsealed, it is only never deleted.
        now = totals.stat().st_mtime_ns
        sealed = now - now % _MILLISECOND + _checksum(totals)
        os.utime(totals, ns=(sealed, sealed))


def refuse_if_foreign(records: Path, names: list[str]) -> None:
    """Before totals with these column names are written beside `records`, which is not yet replaced.

    Copies and the files of older releases have no seal, so one that starts as ours do is replaced too.
    """
    totals = totals_path(records)
    with reporting(totals):
        if not totals.is_file() or _is_sealed(totals):
            return
        header = _first_line(totals)
        if header.startswith(b"PAR1"):
            is_ours = b"tablecrf" in totals.read_bytes()
        else:
            old = _first_line(records) if records.is_file() else None
            is_ours = header.endswith(b"\r\n") and header in (old, f"{','.join(names)}\r\n".encode())
    if not is_ours:
        raise OutputError(f"the totals would replace {totals}, which tablecrf did not write: move it away")


def remove_if_ours(records: Path, settings: Settings) -> None:
    """After `records` was written with no totals."""
    totals = totals_path(records)
    if not os.path.isfile(totals):  # noqa: PTH113 (Path raises on a long name)
        return
    with suppress(OSError, OutputError, UsageError):
        if _is_sealed(totals):
            settings.guard.check_file(totals)  # It may be a source of this run.
            totals.unlink()
            return
    text = f"{totals} is not from this run: the records beside it now have no totals"
    settings.warn(Caution(Harm.WRONG, "old totals", text))


def _is_sealed(totals: Path) -> bool:
    return totals.stat().st_mtime_ns % _MILLISECOND == _checksum(totals)


def _checksum(file: Path) -> int:
    """Never 0, which is what a file system with a coarser clock gives."""
    return (1 + crc32(file.read_bytes()) % (_MILLISECOND // _FINEST_TICK - 1)) * _FINEST_TICK


def _first_line(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.readline()
