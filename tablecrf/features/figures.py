"""The numbers of a table as vectors, one a row, and the sums that are found among them."""

import re
from functools import lru_cache
from itertools import compress
from math import ceil
from operator import or_
from typing import NamedTuple

from tablecrf.features.arithmetic import Match, Vector, sweep
from tablecrf.features.content import NUMBERS
from tablecrf.features.long.abridged import AbridgedGrid
from tablecrf.features.magnitudes import Prominence
from tablecrf.features.profile import Profile
from tablecrf.grid import Row
from tablecrf.values import loose_number, uses_decimal_comma

_COLUMNS, _LONG_TABLE_COLUMNS = 10, 3
"""In a long table fewer columns are tried, which is quicker and finds fewer sums by chance."""
_SAMPLE_ROWS = 200
LARGEST = 1e18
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
    slots = _numeric_slots(profile, sample, _LONG_TABLE_COLUMNS if profile.is_long(rows) else _COLUMNS)
    comma = has_decimal_comma([profile.rows[at].texts[slot] for at in sample for slot in slots])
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
    if isinstance(profile.grid, AbridgedGrid):
        slots = [slot for slot in slots if slot in profile.grid.summed_slots]
    if len(slots) <= most:
        return slots
    # The first few, and others spread evenly over the rest.
    leading = most // 2
    step = ceil((len(slots) - leading) / (most - leading))
    return slots[:leading] + slots[leading::step]


@lru_cache(maxsize=1 << 10)
def _number_slots(sorts: bytes, start: int) -> list[int]:
    return [slot for slot in range(start, len(sorts)) if sorts[slot] in NUMBERS]


def has_decimal_comma(texts: list[str]) -> bool:
    return uses_decimal_comma(texts) or _groups_by_dots(texts)


def _groups_by_dots(texts: list[str]) -> bool:
    """As in `2.095` beside `603`."""
    return all(map(_WHOLE_OR_DOTTED.fullmatch, texts)) and any(map(str.isdigit, texts))


def _column(rows: list[Row], slot: int, decimal_comma: bool) -> list[float]:
    numbers = [loose_number(row.texts[slot], decimal_comma) for row in rows]
    values = [number[0] if number and abs(number[0]) < LARGEST else 0.0 for number in numbers]
    scale = scale_of(list(filter(None, values[:_SAMPLE_ROWS])))
    return values if scale == 1 else [round(value * scale, 3) for value in values]


def scale_of(sample: list[float]) -> int:
    """The power of ten that makes most of a column's figures whole."""
    for scale in (1, 10, 100, 1000, 10_000):
        whole = sum(abs(value * scale - round(value * scale)) < 1e-4 for value in sample)
        if whole >= _MOSTLY_WHOLE * len(sample):
            break
    return scale


class _Totals(NamedTuple):
    above: list[Match]
    below: list[Match]
    differences: list[Match]
    is_part: list[bool]


class Sums(NamedTuple):
    """The rows of figures, if there are several, and what each of them may add up."""

    rows: list[int]
    vectors: list[Vector]
    looks: list[Prominence]
    found: _Totals


def find_sums(profile: Profile) -> Sums:
    rows, vectors = read_figures(profile)
    if len(rows) < 2:
        return Sums([], [], [], _Totals([], [], [], []))
    looks = [
        Prominence(profile.levels[at], profile.emphasis[at], profile.keywords[at] != "none") for at in rows
    ]
    return Sums(rows, vectors, looks, _find_totals(vectors, looks, thorough=not profile.is_long(rows)))


def _find_totals(vectors: list[Vector], looks: list[Prominence], thorough: bool) -> _Totals:
    """Sweep both ways and, if `thorough`, again passing over the totals that the other way found."""

    def upwards(ignored: list[bool]) -> tuple[list[Match], list[bool]]:
        found = sweep(vectors[::-1], looks[::-1], ignored[::-1], differences=False)
        last = len(vectors) - 1
        sums = [m._replace(far_end=last - m.far_end) if m.parts else m for m in reversed(found.sums)]
        return sums, found.is_part[::-1]

    nothing = [False] * len(vectors)
    down = sweep(vectors, looks, nothing, differences=thorough)
    above, (below, is_part) = down.sums, upwards(nothing)
    sums_above, sums_below = [match.convincing for match in above], [match.convincing for match in below]
    has_difference = any(match.convincing for match in down.differences)
    if thorough and has_difference:
        above = list(map(max, above, sweep(vectors, looks, nothing, differences=False).sums))
    if thorough and any(sums_below):
        above = list(map(max, above, sweep(vectors, looks, sums_below, differences=False).sums))
    if thorough and any(sums_above):
        below = list(map(max, below, upwards(sums_above)[0]))
    return _Totals(above, below, down.differences, list(map(or_, down.is_part, is_part)))
