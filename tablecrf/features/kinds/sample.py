"""The first cells of a grid, each as a set of traits, for telling the grid's kind.

Traits lie in lanes of one integer, so that adding cells counts every trait at once.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress, islice
from operator import add
from struct import Struct

from tablecrf.grid import Extra, Grid, Row, Style
from tablecrf.values import content
from tablecrf.values.content import content_of

Measures = dict[str, float]

SAMPLE_ROWS, _COLUMNS = 16, 12
_SLOTS = 36
"""The columns are looked for among this many slots, since many may be spacers."""

TRAITS = (
    *("cells", "numbers", "words", "dated", "coded", "prose", "missing", "decimals", "days", "length"),
    *("ticks", "measures", "title_case", "colons", "colon_inside", "units"),
    *("th", "bold", "shaded", "centred"),
    *("links", "many_links", "images", "controls", "nested", "lists", "headings", "lines"),
)
_LANES = Struct(f"<{len(TRAITS)}H")
_BIT = {name: 1 << (16 * lane) for lane, name in enumerate(TRAITS)}
LINKS = _BIT["links"]

_TICKS = frozenset("yes no ja nein oui non sim não sí да нет ✓ ✔ ✔️ ✅ ✗ ✘ ✕ ❌ x × • ● ☐ ☑ ☒ — – -".split())  # noqa: SIM905
_MEASURE = re.compile(r"[~<>]?\d[\d.,]* ?[^\W\d]{1,4}\b")


class Sample:
    """`texts` and `traits` have a line for each of `rows`, without the columns that hold nothing.

    A cell that holds nothing has the traits 0, and a span counts once in a row.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows = list(islice((row for row in grid.rows if not row.blank), SAMPLE_ROWS))
        self.texts: Sequence[Sequence[str]] = [row.texts for row in self.rows]
        self.traits: Sequence[Sequence[int]] = list(map(_row_traits, self.rows))
        used = list(map(any, zip(*self.traits)))
        if not all(used) or grid.width > _COLUMNS:
            self.texts = [list(compress(line, used))[:_COLUMNS] for line in self.texts]
            self.traits = [list(compress(line, used))[:_COLUMNS] for line in self.traits]
        self.widths = [len(line) - line.count(0) for line in self.traits]


def trait_shares(part: str, cells: Iterable[int]) -> Measures:
    """Such as `top:bold`, for the traits that occur."""
    total = sum(cells)
    count, *counts = _LANES.unpack(total.to_bytes(_LANES.size, "little"))
    return {name: each / count for name, each in zip(_names(part), counts) if each}


@lru_cache
def _names(part: str) -> list[str]:
    return [f"{part}:{name}" for name in TRAITS[1:]]


def _row_traits(row: Row) -> list[int]:
    traits = list(map(_text_traits, row.texts[:_SLOTS]))
    if row.styles and any(styles := list(map(_style_traits, row.styles[:_SLOTS]))):
        traits = [both if text else 0 for text, both in zip(traits, map(add, traits, styles))]
    for slot, extra in row.extras.items() if row.extras else ():
        if slot < _SLOTS and (traits[slot] or extra.control):
            traits[slot] |= _extra_traits(extra)
    for slot, span in row.spans.items() if row.spans else ():
        if span.across and 0 < slot < _SLOTS:
            traits[slot] = 0
    return traits


def _traits(**counts: int) -> int:
    return sum(_BIT[name] * count for name, count in counts.items())


_OF_CONTENT = [
    _traits(
        cells=1,
        numbers=sort in content.NUMBERS,
        words=sort >= content.WORD,
        dated=sort in (content.YEAR, content.DATE),
        coded=sort == content.CODE,
        prose=sort == content.PROSE,
        missing=sort == content.MISSING,
        decimals=sort in (content.DECIMAL, content.PERCENT),
    )
    for sort in range(content.TOTAL + 1)
]
_OF_ENDING = dict.fromkeys(":：", _BIT["colons"]) | dict.fromkeys(")）]", _BIT["units"])


@lru_cache(maxsize=1 << 14)
def _text_traits(text: str) -> int:
    sort = content_of(text)
    if sort <= content.SIGN:
        return 0
    traits = _OF_CONTENT[sort] + _BIT["length"] * len(text).bit_length()
    if len(text) < 5:
        if text.lower() in _TICKS:
            traits += _BIT["ticks"]
        elif len(text) < 3 and text.isdigit():
            traits += _BIT["days"]
    elif ": " in text[:40]:
        traits += _BIT["colon_inside"]
    if sort != content.PROSE:
        traits += _OF_ENDING.get(text[-1], 0)
        if _MEASURE.match(text):
            traits += _BIT["measures"]
        elif text.istitle():
            traits += _BIT["title_case"]
    return traits


@lru_cache(maxsize=1 << 10)
def _style_traits(style: Style) -> int:
    return _traits(
        th=style.header, bold=style.bold, shaded=bool(style.background), centred=style.align == "center"
    )


def _extra_traits(extra: Extra) -> int:
    flags = extra.image, extra.control, bool(extra.nested), extra.has_list, extra.heading, bool(extra.parts)
    return _flag_traits(min(len(extra.links), 3), *flags)


@lru_cache(maxsize=1 << 8)
def _flag_traits(
    links: int, image: bool, control: bool, nested: bool, has_list: bool, heading: bool, lines: bool
) -> int:
    return _traits(
        cells=1,
        links=links > 0,
        many_links=links > 2,
        images=image,
        controls=control,
        nested=nested,
        lists=has_list,
        headings=heading,
        lines=lines,
    )
