"""What the catalog says of a table's earlier loads, and whether new rows seem to be of the same kind."""

import re
from collections.abc import Collection, Iterator

from tablecrf.messages import Caution, Harm
from tablecrf.table import Table
from tablecrf.values.locales import month_names, name_key, weekday_names
from tablecrf.writers.base import CATALOG
from tablecrf.writers.sql.connection import Connection
from tablecrf.writers.sql.dialects import Dialect

_SOURCE_COLUMN = re.compile(r"source(?:_\d+)?")
_WORD = re.compile(r"(?<!\w)[^\W\d_]+")
"""Not the `rd` of `3rd`."""


class EarlierLoads:
    def __init__(self, connection: Connection, dialect: Dialect, name: str) -> None:
        self.loads: dict[str, set[str]] = {}
        """For each `source` of the catalog, all the sources that its entries are about."""
        self._entries: set[tuple[str, str | None, str]] = set()
        for source, entry, column, value in connection.query(
            f"SELECT DISTINCT source, entry, column_name, value FROM {CATALOG} "
            f"WHERE table_name = {dialect.string(name)} "
            "AND entry IN ('table', 'merged_from', 'title', 'header', 'unit', 'scale')"
        ):
            covered = self.loads.setdefault(source, {source})
            if entry == "merged_from":
                covered.add(value)
            self._entries.add((entry, column, value))

    def source_column(self, declared: Collection[str]) -> str | None:
        """The column that `--merge` or an update added. A table's own `Source` has a header."""
        for name in declared:
            if self.loads and _SOURCE_COLUMN.fullmatch(name) and not self._values("header", name):
                return name
        return None

    def misfits(self, table: Table) -> Iterator[Caution]:
        """A warning for each sign that the new rows count something else than the stored ones."""
        titles = self._values("title")
        if table.title and titles and _without_dates(table.title) not in map(_without_dates, titles):
            text = (
                f"its title is {table.title!r}, and that of earlier rows {titles[0]!r}. If this is another "
                "table, give it its own --name, or pick the right one with --match"
            )
            yield Caution(Harm.WRONG, "appended under another title", text)
        for column in table.columns:
            for unit in self._values("unit", column.name):
                if column.unit not in (None, unit):
                    text = f"column {column.name} is in {column.unit}, and earlier rows in {unit}"
                    yield Caution(Harm.WRONG, "appended in another unit", text)
            scales = self._values("scale", column.name)
            if scales and str(column.scale) not in scales:
                scale = column.scale or "none"
                text = f"column {column.name} has the scale {scale}, and earlier rows {scales[0]}"
                yield Caution(Harm.WRONG, "appended in another scale", text)

    def _values(self, entry: str, column: str | None = None) -> list[str]:
        return sorted(value for *key, value in self._entries if key == [entry, column])


def _without_dates(title: str) -> list[str]:
    """The words of a title that stay the same from day to day."""
    words = map(name_key, _WORD.findall(title))
    return [word for word in words if word not in month_names() and word not in weekday_names()]
