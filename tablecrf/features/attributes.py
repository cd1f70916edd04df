"""The published method's fifteen attributes of a cell, with alignment counted once for each direction.

A cell's attributes are a bit mask whose bits lie 32 places apart. Adding the masks of a row counts
every attribute at once, each in its own lane.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, repeat
from operator import or_
from struct import Struct

from tablecrf.grid import Grid, Style
from tablecrf.values import content

LAYOUT_ATTRIBUTES = ("merged", "left", "center", "right")
STYLE_ATTRIBUTES = ("bold", "italic", "underlined", "coloured", "font", "format")
VALUE_ATTRIBUTES = ("empty", "text", "number", "date", "short", "long", "total")
ATTRIBUTES = VALUE_ATTRIBUTES + LAYOUT_ATTRIBUTES + STYLE_ATTRIBUTES

_LANES = Struct(f"<{len(ATTRIBUTES)}I")
BIT = {name: 1 << (32 * lane) for lane, name in enumerate(ATTRIBUTES)}


def known_attributes(grid: Grid) -> tuple[str, ...]:
    """A CSV file has no layout or style, which is not the same as "not bold"."""
    return ATTRIBUTES if grid.medium.has_style else VALUE_ATTRIBUTES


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


# For each content, the mask of a text that is shorter than the mean, as long, and longer.
_SHORT, _MEAN, _LONG = (
    [value_attributes(sort, length) for sort in range(content.TOTAL + 1)] for length in (-1, 0, 1)
)


def attribute_rows(grid: Grid, contents: Sequence[bytes], positions: Iterable[int]) -> Iterator[list[int]]:
    """For each of the grid's rows at these positions, the mask of each slot."""
    mean = mean_text_length(grid)
    font = usual_font(grid)
    styles: Sequence[Style] | None = None
    style_masks: list[int] = []
    for at in positions:
        row, sorts = grid.rows[at], contents[at]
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
