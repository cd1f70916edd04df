"""Measures of a whole grid, from which the classifier tells its kind.

They are named numbers, most of them shares, taken from a `sample` of the grid's first cells. One that is
missing counts as 0. The `quick` ones settle most grids, and the `close` ones are added for the rest,
with those of `direction`.

A name such as `top:bold` begins with a part of the grid: the `corner` cell, the rest of the `top` row, the
rest of the first column (the `side`), or the `inside`.
"""

from tablecrf.features.kinds.close import with_close_measures
from tablecrf.features.kinds.quick import quick_measures
from tablecrf.features.kinds.sample import Measures, Sample
from tablecrf.grid import Grid

__all__ = ["Measures", "Sample", "quick_measures", "table_measures", "with_close_measures"]


def table_measures(grid: Grid) -> Measures:
    sample = Sample(grid)
    return with_close_measures(sample, quick_measures(sample))
