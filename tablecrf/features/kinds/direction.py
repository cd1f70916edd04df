"""Measures of the direction in which records run, that need no markup and no knowledge of the language.

The values of one field are alike, and unlike the field's name. Each measure here asks that of the columns,
which are the fields of a vertical table, and again of the rows, which are those of a horizontal one.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log2, sqrt
from statistics import fmean
from typing import NamedTuple

from tablecrf.features.kinds.sample import Measures
from tablecrf.values import content
from tablecrf.values.content import content_of
from tablecrf.values.keywords import words_of

NAME = "name:"
"""Begins the measure of each word that may name a field."""
_NAME_EMPHASIS = 8
"""Makes a word's measure large, so that its weight can be small and escapes the penalty on weights."""
_NAME_LENGTH = 24
"""Characters of a cell in which such words are looked for."""
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
"""Thai, Japanese and Chinese, which put no spaces between words."""
_DIGITS = re.compile(r"\d+")


class _Cell(NamedTuple):
    sort: str
    """`words`, `number`, `date` or `code`."""
    content: int
    length: float
    """The logarithm of its width in print."""
    characters: frozenset[str]
    """With every digit as 0."""
    text: str


_Line = Sequence[_Cell | None]


def direction_measures(block: Sequence[Sequence[str]]) -> Measures:
    """`block` has the texts of two or more rows, and of two or more columns."""
    rows = [list(map(_cell, texts)) for texts in block]
    columns = list(zip(*rows))
    down, across = _as_fields(columns[1:]), _as_fields(rows[1:])
    if len(columns) == 2:
        # The only question is whether the first row is a header, so these take weights of their own.
        measures = {f"two_columns:{name}": value for name, value in down.items()}
        first_value = rows[0][1]
        measures[f"two_columns:opens_with_{first_value.sort if first_value else 'nothing'}"] = 1.0
    else:
        measures = {f"columns:{name}": value for name, value in down.items()}
        measures |= {f"rows:{name}": value for name, value in across.items()}
        measures |= {
            f"rows_over_columns:{name}": across[name] - down[name] for name in across if name in down
        }
    return measures | _names(block[0][1:], [texts[0] for texts in block[1:]])


@lru_cache(maxsize=1 << 12)
def _cell(text: str) -> _Cell | None:
    held = content_of(text)
    if held in (content.EMPTY, content.SIGN, content.MISSING):
        return None
    if held in (content.YEAR, content.DATE):
        sort = "date"
    elif held in content.NUMBERS:
        sort = "number"
    else:
        sort = "code" if held == content.CODE else "words"
    width = len(text) + len(_UNSPACED.findall(text))
    return _Cell(sort, held, log2(width), frozenset(_DIGITS.sub("0", text.lower())), text)


def _as_fields(lines: Sequence[_Line]) -> Measures:
    """How well the lines pass for fields, each with its name first. Every measure is a mean over them."""
    found: dict[str, list[float]] = {}
    for name, *cells in lines:
        for measure, value in _as_field(name, [cell for cell in cells if cell]):
            found.setdefault(measure, []).append(value)
    measures = {measure: fmean(values) for measure, values in found.items()}
    if "values_length" in found:
        measures["fields_differ_in_length"] = max(found["values_length"]) - min(found["values_length"])
    return measures


def _as_field(name: _Cell | None, values: list[_Cell]) -> Iterator[tuple[str, float]]:
    if not values:
        return
    sorts = {cell.sort for cell in values}
    length = fmean([cell.length for cell in values])
    yield "values_length", length
    if name:
        yield "name_unlike_values", name.sort not in sorts
        yield "words_over_figures", name.sort == "words" and "words" not in sorts
        yield "name_longer", name.length - length
        yield "name_shares_characters", max(_overlap(name, cell) for cell in values)
        yield "name_is_a_value", name in values
    if len(values) > 1:
        yield "one_sort", len(sorts) == 1
        yield "sorts", len(sorts) - 1
        yield "contents", len({cell.content for cell in values}) - 1
        yield "words_and_numbers", "words" in sorts and "number" in sorts
        yield "length_varies", fmean([abs(cell.length - length) for cell in values])
        yield "share_characters", fmean([_overlap(*pair) for pair in pairwise(values)])
        yield "repeat", 1 - len(set(values)) / len(values)


def _overlap(first: _Cell, second: _Cell) -> float:
    return len(first.characters & second.characters) / len(first.characters | second.characters)


def _names(top: Sequence[str], side: Sequence[str]) -> Measures:
    """A word counts up in the side and down in the top, so that tables of both directions teach it."""
    measures: Measures = {}
    for sign, texts in (1, side), (-1, top):
        words = dict.fromkeys(word for text in texts for word in _words(text[:_NAME_LENGTH]))
        for word in words:
            measures[word] = measures.get(word, 0) + sign * _NAME_EMPHASIS / sqrt(len(words))
    return measures


@lru_cache(maxsize=1 << 12)
def _words(text: str) -> list[str]:
    """In a script without spaces, each two neighbouring characters stand in for a word."""
    words: list[str] = []
    for word in words_of(text.lower()):
        words += map("".join, pairwise(word)) if _UNSPACED.match(word) else [word]
    return [NAME + word for word in words]
