"""Dates, times and durations that a workbook stores as ISO 8601 text, as ods and strict xlsx do."""

import re
from datetime import date, datetime, time, timedelta

from tablecrf.readers.sheets.cells import Cell, CellFormat

_DURATION = re.compile(r"(-?)P(?=.)(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_DAY = timedelta(days=1)


def iso_cell(stored: str, cell_format: CellFormat) -> Cell:
    """From `2024-01-15T10:30`, `10:30:00` or `PT10H30M`. Raises ValueError for anything else."""
    stored = stored.strip()
    if duration := _DURATION.fullmatch(stored):
        days, hours, minutes, seconds = (float(part or 0) for part in duration.groups()[1:])
        length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds) / _DAY
        return cell_format.duration(-length if duration[1] else length)
    if stored.removeprefix("T")[2:3] == ":":
        since_midnight = datetime.combine(date.min, time.fromisoformat(stored), None) - datetime.min
        return cell_format.duration(since_midnight / _DAY)
    return cell_format.moment(datetime.fromisoformat(stored).replace(tzinfo=None))
