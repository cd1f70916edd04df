"""The numbers of a table as vectors, one a row, for arithmetic."""

import re
from functools import lru_cache
from itertools import compress
from math import ceil
from typing import NamedTuple

from tablecrf.features.content import NUMBERS
from tablecrf.features.profile import Profile
from tablecrf.grid import Row
from tablecrf.values import loose_number, uses_decimal_comma

LONG_TABLE = 2000
"""Past this many rows fewer columns are tried, which keeps long tables quick."""
_COLUMNS, _LONG_TABLE_COLUMNS = 10, 3
_SAMPLE_ROWS = 200
_LARGEST = 1e18
_LEAST_FULLNESS = 0.4
"""A column counts if it has this share of the numbers that the fullest one has."""
_MOSTLY_WHOLE = 0.65
"""A column is scaled by ten until this share of its figures are whole."""
_WHOLE_OR_DOTTED = re.compile(r"\D*(?:0|[1-9]\d{0,2}(?:\.\d{3})*)?\D*")


class Figures(NamedTuple):
    rows: list[int]
    """Indices into the profile's rows."""
    vectors: list[tuple[float, ...]]
    """In units of the last digit that the column prints; 0 where there is no number."""


def read_figures(profile: Profile) -> Figures:
    rows = [at for at, makeup in enumerate(profile.makeups) if makeup.numbers and not makeup.names_years]
    if len(rows) < 2:
        return Figures([], [])
    sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    slots = _numeric_slots(profile, sample, _LONG_TABLE_COLUMNS if len(rows) > LONG_TABLE else _COLUMNS)
    texts = [profile.rows[at].texts[slot] for at in sample for slot in slots]
    comma = uses_decimal_comma(texts) or _groups_by_dots(texts)
    columns = [_column([profile.rows[at] for at in rows], slot, comma) for slot in slots]
    vectors = list(zip(*columns))
    nonzero = list(map(any, vectors))
    return Figures(list(compress(rows, nonzero)), list(compress(vectors, nonzero)))


def _numeric_slots(profile: Profile, sample: list[int], most: int) -> list[int]:
    """The fullest columns of numbers. A figure that spans slots counts in its last, where its peers align."""
    counts = [0] * profile.grid.width
    for at in sample:
        spans = profile.rows[at].spans or {}
        for slot in _number_slots(profile.own_contents[at], profile.stub_column + 1):
            last = min(slot + spans[slot].width, len(counts)) - 1 if slot in spans else slot
            counts[last] += 1
    least = max(2, _LEAST_FULLNESS * max(counts))
    slots = [slot for slot, count in enumerate(counts) if count >= least]
    if len(slots) <= most:
        return slots
    # The first few, and others spread evenly over the rest.
    leading = most // 2
    step = ceil((len(slots) - leading) / (most - leading))
    return slots[:leading] + slots[leading::step]


@lru_cache(maxsize=1 << 10)
def _number_slots(sorts: bytes, start: int) -> list[int]:
    return [slot for slot in range(start, len(sorts)) if sorts[slot] in NUMBERS]


def _groups_by_dots(texts: list[str]) -> bool:
    """As in `2.095` beside `603`."""
    return all(map(_WHOLE_OR_DOTTED.fullmatch, texts)) and any(map(str.isdigit, texts))


def _column(rows: list[Row], slot: int, decimal_comma: bool) -> list[float]:
    numbers = [loose_number(row.texts[slot], decimal_comma) for row in rows]
    values = [number[0] if number and abs(number[0]) < _LARGEST else 0.0 for number in numbers]
    sample = list(filter(None, values[:_SAMPLE_ROWS]))
    for scale in (1, 10, 100, 1000, 10_000):
        whole = sum(abs(value * scale - round(value * scale)) < 1e-4 for value in sample)
        if whole >= _MOSTLY_WHOLE * len(sample):
            break
    return values if scale == 1 else [round(value * scale, 3) for value in values]
