"""A table's rows come in, and its Figures go out: its numbers, its sums and its plain records.

The features, the proofs, the tree, the check of totals and `--unpivot` read them here, so that they agree.

    columns    which slots hold labels, and which figures
    numbers    the figures as one matrix
    looks      what sets a row apart, beside its figures
    agreement  whether a row agrees with its parts, with the one tolerance for rounding
    sums       the search for rows that are results of others, with `sieve` to make it quick
    recounts   the rows that count the same figures again, as a mean does
    bulk       the rows that are like most others, in a table of any length
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import log2

from tablecrf.figures.bulk import Bulk
from tablecrf.figures.columns import Columns, find_columns
from tablecrf.figures.looks import Look, looks_of
from tablecrf.figures.numbers import Numbers
from tablecrf.figures.result import Sum
from tablecrf.figures.sums import find_sums
from tablecrf.grid import Grid, Row

__all__ = ["Figures", "Sum"]

LONG_TABLE = 1000
"""In a table of more rows, those that are like the bulk are not looked at one by one."""
_END_ROWS = 150
"""So many at each end of a long table are tried as sums, whatever they look like."""
_BITS_BEYOND_CHANCE, _BITS_OF_A_LONE_SUM = 3, 7
_CLOSING_ROWS = 6


class Figures:
    """Rows are known by their positions in `rows`. Each part is worked out when it is first asked for."""

    def __init__(
        self, rows: Sequence[Row], columns: Columns | None = None, totals: Collection[int] | None = None
    ) -> None:
        """Once the rows are labelled, `totals` says which of them are results, and no other is tried."""
        self.rows, self._totals = rows, totals
        self.columns = columns or find_columns(rows)
        self.is_long = len(rows) > LONG_TABLE

    @classmethod
    def of(cls, grid: Grid) -> "Figures":
        """Of the rows that are not blank."""
        return cls([row for row in grid.rows if not row.blank])

    @cached_property
    def _texts(self) -> list[tuple[str, ...]]:
        return list(zip(*[row.texts for row in self.rows]))

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self._texts, self.columns.figures)

    @cached_property
    def bulk(self) -> Bulk:
        return Bulk(self.rows, self._texts)

    @cached_property
    def looks(self) -> list[Look]:
        if not self.is_long:
            return looks_of(self.rows, range(len(self.rows)))
        return looks_of(self.rows, self.bulk.odd_rows if self._totals is None else self._totals)

    @cached_property
    def sums(self) -> dict[int, Sum]:
        if not self.columns.figures or self._totals == []:
            return {}
        if self._totals is not None:
            return find_sums(self.numbers, self.looks, self._totals, are_totals=True)
        every_row = range(len(self.rows))
        if not self.is_long:
            stop = self.columns.labels.stop
            names = [next(filter(None, reversed(row.texts[:stop])), "") for row in self.rows]
            return find_sums(self.numbers, self.looks, every_row, names)
        tried = {*every_row[:_END_ROWS], *every_row[-_END_ROWS:], *self.numbers.largest_rows()}
        sums = find_sums(self.numbers, self.looks, tried | self.bulk.odd_rows)
        # Where sums look like records, any row may be one.
        return find_sums(self.numbers, self.looks, every_row) if len(self._unmarked(sums)) > 2 else sums

    def surplus(self, found: Sum) -> float:
        """The bits of a sum beyond those that some row of so long a table has by chance."""
        return found.agreement.bits - log2(len(self.rows))

    def _unmarked(self, sums: dict[int, Sum]) -> set[int]:
        """The sums that are beyond chance, though they look like records."""
        beyond_chance = {at for at, found in sums.items() if self.surplus(found) >= _BITS_BEYOND_CHANCE}
        # One short sum, with no other in the table to bear it out, needs more.
        if len(beyond_chance) == 1:
            found = sums[min(beyond_chance)]
            if 2 * len(found.parts) < len(self.rows) - 2 and self.surplus(found) < _BITS_OF_A_LONE_SUM:
                return set()
        return beyond_chance - self.bulk.odd_rows

    def _closes_by_name(self, at: int) -> bool:
        return at in self.sums and self.sums[at].closes and at in self.bulk.oddities["name"]

    @cached_property
    def plain_records(self) -> list[bool]:
        """For each row, whether it is like the bulk of a list in which that is proof of a record.

        That holds in a machine's export, whose first row is its header; in a titled table that is as even;
        and in any long table. It does not where sums look like records, since others may not quite add up.
        """
        bulk, height = self.bulk, len(self.rows)
        if not self.is_long and not bulk.is_a_list:
            return [False] * height
        sums = self._unmarked(self.sums)
        if not self.is_long and any(bulk.top + 1 < at < height - 1 for at in sums):
            return [False] * height
        plain = [False] * (bulk.top + 1) + [True] * (height - bulk.top - 1)
        for at in bulk.odd_rows | sums:
            plain[at] = False
        # Below a closing subtotal stand a tax and what is due.
        last_rows = range(max(height - _CLOSING_ROWS, 0), height)
        closing = next((at for at in last_rows if self._closes_by_name(at)), height)
        return plain[:closing] + [False] * (height - closing)
