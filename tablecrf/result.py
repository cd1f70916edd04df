"""The `Table` that `tablecrf.extract` returns: the plain data of `tablecrf.table`, and ways to export it.

The methods are here because they call the writers, which themselves take the plain data. Each imports its
writer when it is called, since pandas is slow to load.
"""

from __future__ import annotations

from typing import TYPE_CHECKING
from warnings import warn

from tablecrf import table
from tablecrf.errors import UsageError, install_command
from tablecrf.run.workers import collecting_less_often

if TYPE_CHECKING:
    import pandas

_MOST_SOURCE_ROWS = 1000
"""A longer source is not kept whole, since it takes more memory than the records do."""


class Table(table.Table):
    """One extracted table: its columns, its records in `rows`, and its totals in `aggregates`."""

    def to_pandas(self, *, totals: bool = False) -> pandas.DataFrame:
        """The records as a DataFrame with nullable types. Its `attrs` hold the title, units, scale and notes.

        With `totals`, the totals stand among the records as in the source, and `row_kind` tells them apart.
        """
        with collecting_less_often():
            from tablecrf.schema.inline_totals import with_totals_inline
            from tablecrf.writers.frame import to_frame

            return to_frame(with_totals_inline(self) if totals else self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's PyCapsule interface, through which polars, DuckDB and pyarrow read the records."""
        try:
            from tablecrf.writers.arrow import to_arrow
        except ImportError:
            raise UsageError(f"reading a Table as Arrow needs: {install_command('parquet')}") from None

        return to_arrow(self, warn).__arrow_c_stream__(requested_schema)

    def to_sql(self, *, dialect: str = "sqlite") -> str:
        """A script that creates and fills this table, its totals and its catalog entries."""
        from tablecrf.writers.sql.script import script

        return script([self], dialect)

    def to_markdown(self) -> str:
        """The title as a heading, the records and the totals as pipe tables, and the notes."""
        from tablecrf.writers.markdown import pieces

        return "".join(pieces(self))

    def _repr_html_(self) -> str:
        from tablecrf.writers.html import notebook_view

        return notebook_view(self)


def exportable(plain: table.Table) -> Table:
    """The same table, with the methods, and with warnings that are plain strings."""
    public = Table(**vars(plain))
    public.warnings = [str(warning) for warning in plain.warnings]
    public._findings = plain.findings
    public._rebuild, public._parts, public._origins = None, [], []
    if plain._region and len(plain._region.labels) > _MOST_SOURCE_ROWS:
        from tablecrf.writers.html.card import kept_for_a_notebook

        public._region = kept_for_a_notebook(plain._region, plain)
    return public
