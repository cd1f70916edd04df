"""The row tokens of the published method: binned counts of attributes and of neighbour similarity."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, repeat
from operator import getitem, or_, xor
from struct import Struct
from typing import NamedTuple

from tablecrf.features import content
from tablecrf.features.profile import Profile, Tokens
from tablecrf.grid import Grid, Style

Binning = Callable[[int, int], object]


def published_tokens(profile: Profile) -> Iterator[Tokens]:
    """Tokens such as `bold=(0⁻, 2)` and `bold:same_above=(1, 2)`, for every row of the grid."""
    return _row_tokens(profile, log_bin)


def raw_count_tokens(profile: Profile) -> Iterator[Tokens]:
    """The same counts without binning, to measure what binning is worth."""
    return _row_tokens(profile, _unbinned)


def _unbinned(c: int, r: int) -> str:
    return f"{c}/{r}"


def _row_tokens(profile: Profile, binning: Binning) -> Iterator[Tokens]:
    grid = profile.grid
    attributes, r = known_attributes(grid), max(grid.width, 1)
    for masks, above, below in with_neighbours(attribute_rows(grid, profile.contents)):
        tokens = _tokens(attributes, "", sum(masks), r, binning)
        if above is not None:
            tokens += _tokens(attributes, ":same_above", above, r, binning)
        if below is not None:
            tokens += _tokens(attributes, ":same_below", below, r, binning)
        yield tokens


@lru_cache(maxsize=1 << 14)
def _tokens(attributes: tuple[str, ...], relation: str, counts: int, r: int, binning: Binning) -> Tokens:
    return tuple(map(getitem, _tokens_by_count(attributes, relation, r, binning), counts_of(counts)))


@lru_cache(maxsize=1 << 8)
def _tokens_by_count(attributes: tuple[str, ...], relation: str, r: int, binning: Binning) -> list[list[str]]:
    # Neighbours are counted by their differences.
    bins = [str(binning(r - count if relation else count, r)) for count in range(r + 1)]
    tokens = [{each: f"{attribute}{relation}={each}" for each in set(bins)} for attribute in attributes]
    return [list(map(by_bin.__getitem__, bins)) for by_bin in tokens]


# The fifteen attributes of a cell, with alignment counted once for each direction.
#
# A cell's attributes are a bit mask whose bits lie 32 places apart. Adding the masks of a row counts
# every attribute at once, each in its own lane.


LAYOUT_ATTRIBUTES = ("merged", "left", "center", "right")
STYLE_ATTRIBUTES = ("bold", "italic", "underlined", "coloured", "font", "format")
VALUE_ATTRIBUTES = ("empty", "text", "number", "date", "short", "long", "total")
ATTRIBUTES = VALUE_ATTRIBUTES + LAYOUT_ATTRIBUTES + STYLE_ATTRIBUTES

_LANES = Struct(f"<{len(ATTRIBUTES)}I")
BIT = {name: 1 << (32 * lane) for lane, name in enumerate(ATTRIBUTES)}


def known_attributes(grid: Grid) -> tuple[str, ...]:
    """A CSV file has no layout or style, which is not the same as "not bold"."""
    return VALUE_ATTRIBUTES if grid.format == "csv" else ATTRIBUTES


def counts_of(summed_masks: int) -> tuple[int, ...]:
    """For each of `ATTRIBUTES`, the number of cells that have it."""
    return _LANES.unpack(summed_masks.to_bytes(_LANES.size, "little"))


def value_attributes(sort: int, length_against_mean: int) -> int:
    """`sort` comes from `content_of`; `length_against_mean` is -1, 0 or 1."""
    if sort == content.EMPTY:
        return BIT["empty"]
    if sort in content.NUMBERS:
        return BIT["number"]
    if sort == content.DATE:
        return BIT["date"]
    return _mask(
        text=True, short=length_against_mean < 0, long=length_against_mean > 0, total=sort == content.TOTAL
    )


@lru_cache(maxsize=1 << 10)
def style_attributes(style: Style, usual_font: tuple[str, float]) -> int:
    return _mask(
        left=style.align == "left",
        center=style.align == "center",
        right=style.align == "right",
        bold=style.bold,
        italic=style.italic,
        underlined=style.underline,
        coloured=bool(style.colour or style.background),
        font=(style.font, style.size) != usual_font,
        format=bool(style.number_format),
    )


def _mask(**attributes: bool) -> int:
    return sum(BIT[name] for name, present in attributes.items() if present)


_SHORT, _MEAN, _LONG = (
    [value_attributes(sort, length) for sort in range(content.TOTAL + 1)] for length in (-1, 0, 1)
)


def attribute_rows(grid: Grid, contents: Sequence[bytes]) -> Iterator[list[int]]:
    """For each row, the mask of each slot."""
    mean = mean_text_length(grid)
    font = usual_font(grid)
    styles: Sequence[Style] | None = None
    style_masks: list[int] = []
    for row, sorts in zip(grid.rows, contents):
        masks = [
            (_SHORT if length < mean else _LONG if length > mean else _MEAN)[sort]
            for sort, length in zip(sorts, map(len, row.texts))
        ]
        if row.styles:
            if row.styles != styles:
                styles, style_masks = row.styles, list(map(style_attributes, row.styles, repeat(font)))
            masks = list(map(or_, masks, style_masks))
        for slot in row.spans or ():
            masks[slot] |= BIT["merged"]
        for slot, extra in row.extras.items() if row.extras else ():
            if extra.nested:
                masks[slot] |= BIT["merged"]
        yield masks


def mean_text_length(grid: Grid) -> float:
    filled = sum([len(row.texts) - row.texts.count("") for row in grid.rows])
    return sum([len("".join(row.texts)) for row in grid.rows]) / (filled or 1)


def usual_font(grid: Grid) -> tuple[str, float]:
    """The commonest face and size among the cells that have text."""
    styles = Counter(chain.from_iterable(compress(row.styles or (), row.texts) for row in grid.rows))
    fonts: defaultdict[tuple[str, float], int] = defaultdict(int)
    for style, cells in styles.items():
        fonts[style.font, style.size] += cells
    return max(fonts, key=fonts.__getitem__, default=("", 0.0))


# Logarithmic binning: `c` cells of a row of `r` become the pair (a, b).


class Bin(NamedTuple):
    a: int
    from_full_side: bool
    """The minus mark on `a`. It is not a sign: 0 and 0⁻ are different bins."""
    b: int

    def __str__(self) -> str:
        return f"({self.a}{'⁻' if self.from_full_side else ''}, {self.b})"


def log_bin(c: int, r: int) -> Bin:
    # n.bit_length() is floor(log2(n) + 1), and 0 for 0, without rounding errors.
    b = r.bit_length() - 1
    if c <= r / 2:
        return Bin(c.bit_length(), False, b)
    return Bin((r - c).bit_length(), True, b)


# Neighbour similarity: is each attribute of a cell the same as in the cell above, and below?


def differences(masks: Sequence[int], neighbours: Sequence[int]) -> int:
    """For each attribute, in its lane, the number of slots in which two rows differ."""
    return sum(map(xor, masks, neighbours))


def with_neighbours(rows: Iterable[list[int]]) -> Iterator[tuple[list[int], int | None, int | None]]:
    """Each row with its differences from the row above and the row below; None where there is none."""
    previous, above = None, None
    for masks in rows:
        if previous is not None:
            below = differences(previous, masks)
            yield previous, above, below
            above = below
        previous = masks
    if previous is not None:
        yield previous, above, None
