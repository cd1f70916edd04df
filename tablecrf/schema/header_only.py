"""Tells a CSV file or a sheet that has a header and no records from one that has a record and no header.

A lone row has no neighbours to differ from, which is all that the model goes by, so its texts must tell. An
export with no results is common. A record nearly always has a number, a date, an address or an empty cell.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from tablecrf.grid import cells
from tablecrf.labels import Region
from tablecrf.values import Shape, classify

# These were chosen by eye.
_MOST_ROWS = 10
"""A header, and the titles and blank rows above it."""
_LONGEST_NAME = 120
_ADDRESS = re.compile(r"\w@\w|://")
_YEAR = re.compile(r"\d{4}")


def is_only_a_header(region: Region, regions: Sequence[Region]) -> bool:
    """`regions` are all those of the document. A row that a person has labelled keeps its label."""
    grid = region.grid
    if not grid.medium.may_hold_several or min(len(grid.rows), grid.width) > _MOST_ROWS:
        return False
    if grid.is_transposed:
        grid = grid.transposed()
    if len(grid.rows) > _MOST_ROWS or any(
        other.grid.id == grid.id for other in regions if other is not region
    ):
        return False
    if any(label in "D?" and sure == 1.0 for label, sure in zip(region.labels, region.confidence)):
        return False
    *titles, last = [found for row in grid.rows if (found := cells(row))] or [{}]
    if not last or any(len(title) > 1 for title in titles) or (titles and len(last) == 1):
        return False
    has_gap = max(last) - min(last) >= len(last)
    return not has_gap and _are_names(list(last.values()))


def _are_names(texts: list[str]) -> bool:
    """Different words, and perhaps a run of years: `Country, 2022, 2023`."""
    years = [int(text) for text in texts if _YEAR.fullmatch(text)]
    is_run_of_years = {abs(later - earlier) for earlier, later in pairwise(years)} in ({1}, {5}, {10})
    words = [text for text in texts if not (is_run_of_years and _YEAR.fullmatch(text))]
    return len(set(texts)) == len(texts) and bool(words) and all(map(_is_name, words))


def _is_name(text: str) -> bool:
    # `#`, `%` and `x` are names, though a column of them would be of missing values.
    is_words = classify(text) is Shape.TEXT or text in ("#", "%", "x", "X")
    return is_words and len(text) <= _LONGEST_NAME and not _ADDRESS.search(text)
