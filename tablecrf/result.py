"""The `Table` that `tablecrf.extract` returns: the plain data of `tablecrf.table`, and ways to export it.

The methods are here because they call the writers, which themselves take the plain data. Each imports its
writer when it is called, since pandas is slow to load.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablecrf import table

if TYPE_CHECKING:
    import pandas


class Table(table.Table):
    """One extracted table: its columns, its records in `rows`, and its totals in `aggregates`."""

    def to_pandas(self) -> pandas.DataFrame:
        """The records as a DataFrame with nullable types."""
        from tablecrf.writers.frame import to_frame

        return to_frame(self)

    def to_sql(self, *, dialect: str = "sqlite") -> str:
        """A script that creates and fills this table, its totals and its catalog entries."""
        from tablecrf.writers.sql.script import script

        return script([self], dialect)

    def _repr_html_(self) -> str:
        from tablecrf.writers.html import notebook_view

        return notebook_view(self)


def exportable(plain: table.Table) -> Table:
    """The same table, with the methods, and with warnings that are plain strings."""
    public = Table(**vars(plain))
    public.warnings = [str(warning) for warning in plain.warnings]
    return public
