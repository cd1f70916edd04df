"""The costlier measures: wording, links, and how alike neighbouring cells are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress, pairwise
from math import log2, sqrt
from operator import eq
from typing import NamedTuple

from tablecrf.features.kinds.direction import direction_measures
from tablecrf.features.kinds.sample import LINKS, Measures, Sample, trait_shares
from tablecrf.values.content import MISSING, broad_types, content_of
from tablecrf.values.keywords import words_of
from tablecrf.values.vocabulary import words_for

_COMPARED_ROWS, _COMPARED_COLUMNS = 12, 8
_WORD_EMPHASIS = 8
"""Makes a word's measure large, so that its weight can be small and escapes the penalty on weights."""
_PLAIN_BELOW, _LINKED_ABOVE = 0.3, 0.7
"""Shares of a column's cells that are links."""
_NAMING_CLASSES = {
    "field": frozenset(words_for("field")),
    "property": frozenset(words_for("property")),
    "comparison": frozenset(words_for("comparison")),
}
"""Words that tell which edge of a table names its fields."""
_DIGITS = re.compile(r"\d[\d.,]*")
_SMALL_NUMBER = re.compile(r"\d{1,3}(?![.,:/]?\d)")
_CONTRASTS = [
    (f"{first}_over_{second}:{name}", f"{first}:{name}", f"{second}:{name}")
    for first, second, names in (
        ("side", "top", ("th", "bold", "shaded", "words", "field", "property", "units", "distinct")),
        ("top", "inside", ("th", "bold", "shaded", "numbers", "length", "links")),
        ("side", "inside", ("bold", "length", "links")),
    )
    for name in names
]
"""The name of each difference between two measures, and their names. Trees cannot subtract."""


class _Cell(NamedTuple):
    """Its first six fields are the ways in which two cells can be alike."""

    type: bytes
    content: int
    length: int
    ending: str
    opening: str
    text: str
    number: int
    """The small whole number that the text opens with, or -1."""
    words: tuple[str, ...]


Line = Sequence[_Cell | None]
_LIKENESSES = _Cell._fields[:6]


def with_close_measures(sample: Sample, quick: Measures) -> Measures:
    """Add wording and likeness, which tell where the field names are."""
    measures = quick | _links(sample)
    block = [
        [_cell(text[:80]) if traits else None for text, traits in zip(texts[:_COMPARED_COLUMNS], line)]
        for texts, line, width in zip(sample.texts, sample.traits, sample.widths)
        if width > 1
    ]
    block = (block[:1] + [line for line in block if line != block[0]])[:_COMPARED_ROWS]  # a header may repeat
    if len(block) < 2:
        return measures
    for part, edge in ("corner", block[0][:1]), ("top", block[0][1:]), ("side", [x[0] for x in block[1:]]):
        measures |= _wording(part, list(filter(None, edge)))
    title = f"{sample.grid.caption[:100]} {sample.grid.heading[:100]}".lower()
    measures["title:comparison"] = not _NAMING_CLASSES["comparison"].isdisjoint(words_of(title))
    measures |= trait_shares("last", [line[-1] for line in sample.traits[1:]])
    measures |= _orientation([line[1:] for line in block[1:]]) | _sequences(block) | _alternation(block)
    measures |= direction_measures([[cell.text if cell else "" for cell in line] for line in block])
    get = measures.get
    return measures | {name: get(first, 0) - get(second, 0) for name, first, second in _CONTRASTS}


@lru_cache(maxsize=1 << 12)
def _cell(text: str) -> _Cell:
    sort, pattern = content_of(text), _DIGITS.sub("0", text)
    words = tuple(words_of(text[:40].lower()))
    number = int(match[0]) if (match := _SMALL_NUMBER.match(text)) else -1
    length = int(2 * log2(1 + len(text)))
    return _Cell(broad_types(bytes([sort])), sort, length, pattern[-3:], pattern[:3], text, number, words)


def _links(sample: Sample) -> Measures:
    """In a menu every cell is a link; a list of records has plain columns beside its links."""
    shares = [
        sum([bool(traits & LINKS) for traits in column]) / (len(column) - column.count(0))
        for column in zip(*sample.traits)
    ]
    texts = list(compress(chain.from_iterable(sample.texts), chain.from_iterable(sample.traits)))
    return {
        "plain_columns": sum(share < _PLAIN_BELOW for share in shares),
        "linked_columns": sum(share > _LINKED_ABOVE for share in shares),
        "all:distinct": len(set(texts)) / (len(texts) or 1),
        "longest": log2(1 + max(map(len, texts), default=0)),
    }


def _wording(part: str, cells: list[_Cell]) -> Measures:
    """Of a line where field names may stand. Only the words that many sites share are learnt."""
    if not cells:
        return {}
    words = [word for cell in cells for word in cell.words[:3]]
    weight = _WORD_EMPHASIS / sqrt(len(words) or 1)
    measures = {f"word:{part}:{word}": weight for word in words}
    for name, known in _NAMING_CLASSES.items():
        measures[f"{part}:{name}"] = sum([not known.isdisjoint(cell.words) for cell in cells]) / len(cells)
    measures[f"{part}:distinct"] = len(set(cells)) / len(cells)
    return measures | _agreement(f"{part}:same_", [cells])


def _sequences(block: Sequence[Line]) -> Measures:
    """Days count up along the rows of a calendar, and page numbers rise down a table of contents."""
    numbers = [[cell.number for cell in line if cell] for line in block]
    pairs = [pair for line in numbers if len(line) > 4 for pair in pairwise(line)]
    along = [before >= 0 and after == before + 1 for before, after in pairs]
    rising = [0 <= before <= after for before, after in pairwise(line[-1] for line in numbers if line)]
    return {"counting": sum(along) / (len(along) or 1), "last:rising": sum(rising) / (len(rising) + 1)}


def _alternation(block: Sequence[Line]) -> Measures:
    """With several pairs a row, names and values take turns."""
    rows = [cells for line in block if len(cells := list(filter(None, line))) in (4, 6, 8)]
    if not rows:
        return {}
    names, values = ([cell.type == b"t" for row in rows for cell in row[at::2]] for at in (0, 1))
    return {"alternating": (sum(names) - sum(values)) / len(names) * len(rows) / len(block)}


def _orientation(inside: Sequence[Line]) -> Measures:
    """Values of one field resemble each other: do they so down the columns, or along the rows?"""
    rows = list(map(_values, inside))
    across, down = _agreement("", rows), _agreement("", list(map(_values, zip(*inside))))
    measures = {f"across:{name}": share for name, share in across.items()}
    measures |= {f"down:{name}": share for name, share in down.items()}
    if across and down:
        gains = {f"across_over_down:{name}": across[name] - down[name] for name in across}
        measures |= gains | {"across_over_down": sum(gains.values()) / len(gains)}
    types = [{cell.type for cell in line} for line in rows if len(line) > 1]
    numeric_rows, wordy_rows = types.count({b"n"}), sum(b"n" not in each for each in types)
    # Fields differ from row to row, whereas one odd record stands among its likes.
    sorts = [(line[0].content, line[0].ending if line[0].type == b"c" else "") for line in rows if line]
    measures["one_odd_row"] = len(types) > 2 and types.count({b"t"}) == 1 and len(set(sorts)) == 2
    measures["row_sorts"] = len(set(sorts))
    measures["rows_of_usual_sort"] = max(map(sorts.count, sorts), default=0) / (len(sorts) or 1)
    return measures | {"rows_of_both_types": min(numeric_rows, wordy_rows, 3)}


def _values(line: Line) -> list[_Cell]:
    return [cell for cell in line if cell and cell.content != MISSING]


def _agreement(prefix: str, lines: Sequence[Sequence[_Cell]]) -> Measures:
    """For each likeness, the share of neighbouring cells that have it in common."""
    pairs = list(chain.from_iterable(map(pairwise, lines)))
    if not pairs:
        return {}
    firsts, seconds = (list(zip(*cells)) for cells in zip(*pairs))
    measures = {
        prefix + name: sum(map(eq, first, second)) / len(pairs)
        for name, first, second in zip(_LIKENESSES, firsts, seconds)
    }
    unrelated = sum([set(first.words).isdisjoint(second.words) for first, second in pairs])
    measures[prefix + "words"] = 1 - unrelated / len(pairs)
    return measures
