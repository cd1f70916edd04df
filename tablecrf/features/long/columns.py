"""A long table as arrays, one a column. Cells that are built alike are read once."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from tablecrf.features.content import broad_types, content_of
from tablecrf.features.figures import LARGEST, has_decimal_comma, scale_of
from tablecrf.grid import Row
from tablecrf.values import loose_number

Flags = NDArray[numpy.bool_]
Floats = NDArray[numpy.float64]
Sorts = NDArray[numpy.uint8]
"""For each row, one of the five letters below."""
EMPTY, MISSING, NUMBER, DATE, TEXT = b".-ndt"

_MOST_FIGURE_COLUMNS = 10
_SAMPLE_ROWS = 200
_BATCH_ROWS = 500
"""So few stay in the processor's cache while they are worked on."""
_LATER_BYTES = bytes(range(0x80, 0xC0))
"""Of a character in UTF-8. Its first byte tells the script."""
_OUTLINE = bytes.maketrans(
    (digits + ascii_uppercase + ascii_lowercase).encode() + _LATER_BYTES,
    b"1" * len(digits) + b"A" * len(ascii_uppercase) + b"a" * (len(ascii_lowercase) + len(_LATER_BYTES)),
)
_NOT_OF_A_NUMBER = " '%$€£"


class FigureColumn(NamedTuple):
    slot: int
    values: Floats
    """In units of the last digit that the column prints; 0 where there is no number."""
    scale: int
    """The units in 1."""
    point: str

    def text(self, value: float) -> str:
        """A value as this column could print it."""
        return f"{value / self.scale:.{len(str(self.scale)) - 1}f}".replace(".", self.point)


class Columns:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.texts = _columns_of(rows)
        self.sorts = list(map(_sorts, self.texts))
        self.stub = next((slot for slot, sorts in enumerate(self.sorts) if _is_mostly(sorts != EMPTY)), 0)
        """The first slot that most rows fill."""
        self.figures = self._read_figures()

    def _read_figures(self) -> list[FigureColumn]:
        """The fullest columns of numbers, but for the first column, which names the rows."""
        counts = {slot: int((self.sorts[slot] == NUMBER).sum()) for slot in range(1, len(self.sorts))}
        slots = [slot for slot, count in counts.items() if count > (self.sorts[slot] == TEXT).sum()]
        slots = sorted(slots, key=lambda slot: -counts[slot])[:_MOST_FIGURE_COLUMNS]
        sample = self.rows[:: len(self.rows) // _SAMPLE_ROWS + 1]
        point = "," if has_decimal_comma([row.texts[slot] for row in sample for slot in slots]) else "."
        return [self._figure_column(slot, point) for slot in slots]

    def _figure_column(self, slot: int, point: str) -> FigureColumn:
        is_number = self.sorts[slot] == NUMBER
        values = numpy.zeros(len(self.rows))
        values[is_number] = _numbers(list(compress(self.texts[slot], is_number.tobytes())), point)
        values[~(numpy.abs(values) < LARGEST)] = 0
        scale = scale_of(values[values != 0][:_SAMPLE_ROWS].tolist())
        return FigureColumn(slot, numpy.round(values * scale, 3), scale, point)


def _columns_of(rows: Sequence[Row]) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in rows[0].texts]
    for start in range(0, len(rows), _BATCH_ROWS):
        for column, texts in zip(columns, zip(*[row.texts for row in rows[start : start + _BATCH_ROWS]])):
            column += texts
    return columns


def _is_mostly(flags: Flags) -> bool:
    return bool(flags.mean() > 0.5)


def _sorts(texts: list[str]) -> Sorts:
    """One text speaks for all that have its outline, as `Aaa 11` is that of `Box 17`."""
    sort_of: dict[bytes, int] = {}
    sorts = bytearray()
    for start in range(0, len(texts), _BATCH_ROWS):
        batch = texts[start : start + _BATCH_ROWS]
        outlines = _outlines(batch)
        distinct = set(outlines)
        for outline in distinct.difference(sort_of):
            sort_of[outline] = _sort(batch[outlines.index(outline)])
        found = bytes(set(map(sort_of.__getitem__, distinct)))
        sorts += found * len(batch) if len(found) == 1 else bytes(map(sort_of.__getitem__, outlines))
    return numpy.frombuffer(sorts, numpy.uint8)


def _outlines(texts: list[str]) -> list[bytes]:
    outlines = "\n".join(texts).encode(errors="replace").translate(_OUTLINE).split(b"\n")
    if len(outlines) > len(texts):
        return _outlines([text.replace("\n", " ") for text in texts])
    return outlines


def _sort(text: str) -> int:
    """Text with digits and text without are one sort, as names may have either."""
    return broad_types(bytes([content_of(text)])).replace(b"c", b"t")[0]


def _numbers(texts: list[str], point: str) -> Floats:
    """numpy reads most numbers once their separators and units are off. The others take longer."""
    joined = ";".join(texts)
    for character in _NOT_OF_A_NUMBER + ("." if point == "," else ","):
        joined = joined.replace(character, "")
    with suppress(ValueError):
        values = numpy.loadtxt([joined.replace(",", ".")], delimiter=";", comments=None, ndmin=1)
        if len(values) == len(texts):
            return values
    numbers = {text: loose_number(text, point == ",") or (0.0, 0) for text in set(texts)}
    return numpy.array([numbers[text][0] for text in texts])
