"""The rows of a long table that differ from their neighbours in shape, style or words."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy

from tablecrf.features.frozen_words import keyword_classes, summary_keyword, words_of
from tablecrf.features.long.columns import (
    DATE,
    EMPTY,
    MISSING,
    NUMBER,
    TEXT,
    Columns,
    FigureColumn,
    Flags,
    Floats,
    Sorts,
)
from tablecrf.features.structure.exports import plain_record_tokens
from tablecrf.grid import Row, Style
from tablecrf.values.characters import patterns_of

_NEIGHBOURS = 100
"""On each side."""
_RARE_SHARE = 0.05
_STRIPE_SHARE = 0.4
"""A background that so many rows have is a stripe, and marks nothing."""
_HEAD_ROWS = 12
_COMPARED_NAMES = 6
_NAMING_SLOTS = 4
"""A word for a total is looked for in so many slots, as in `Profile.keywords`."""
_FIRST_YEAR, _LAST_YEAR = 1800, 2100


class OddRows(NamedTuple):
    rows: Flags
    traits: list[Flags]
    """Ways to differ, such as having words in some column. A row with one is odd only where that is rare."""


def odd_rows(columns: Columns, positions: Sequence[int], taught_names: Collection[str]) -> OddRows:
    """`positions` are those of the rows in their grid, and so show the blank rows between them."""
    odd_in_shape = _odd_in_shape(columns)
    odd = odd_in_shape.copy()
    traits = []
    # If the header is odd in shape, so are its repeats. Among words, only their texts show them.
    for header in [columns.rows[at] for at in _headers(columns.rows) if not odd_in_shape[at]]:
        likeness = _likeness(header, columns)
        odd |= (likeness == 1) | _rare(likeness > 0.5)
        traits.append(likeness > 0.5)
    for trait in _traits(columns, positions):
        odd |= _rare(*trait)
        traits.append(trait.rows)
    odd |= _odd_in_style(columns.rows, columns.stub)
    for flags in _odd_in_words(columns, taught_names):
        odd |= flags
    # A heading that is odd in shape says nothing of the records that share a trait with it.
    return OddRows(odd, [trait & ~odd_in_shape for trait in traits])


def _count_around(flags: Flags) -> tuple[numpy.ndarray, numpy.ndarray]:
    """How many are true among the neighbours above each row, and among those below it."""
    running = numpy.cumsum(numpy.pad(flags, (_NEIGHBOURS + 1, _NEIGHBOURS)), dtype=numpy.int32)
    windows = running[_NEIGHBOURS:] - running[:-_NEIGHBOURS]
    return windows[: len(flags)], windows[_NEIGHBOURS + 1 :]


def _rare(flags: Flags, among: Flags | None = None) -> Flags:
    """The flagged rows that are rare on either side: a second table's header is rare only below."""
    if not flags.any():
        return flags.copy()
    above, below = _count_around(flags)
    all_above, all_below = _count_around(numpy.ones_like(flags) if among is None else among)
    rare: Flags = flags & ((above < _RARE_SHARE * all_above) | (below < _RARE_SHARE * all_below))
    return rare


class _Trait(NamedTuple):
    rows: Flags
    among: Flags | None = None
    """The rows that could have it, if not all."""


def _traits(columns: Columns, positions: Sequence[int]) -> Iterator[_Trait]:
    yield _Trait(numpy.diff(positions, prepend=0) > 1)
    for sorts in columns.sorts:
        has_value = _has_value(sorts)
        for sort in (NUMBER, DATE, TEXT):
            yield _Trait(sorts == sort, among=has_value)
    # The first cells name a row, or set it in by being empty.
    for sorts in columns.sorts[: columns.stub + 1]:
        yield _Trait(sorts == EMPTY)
        yield _Trait(sorts != EMPTY)
    names = columns.texts[columns.stub]
    yield _Trait(numpy.frombuffer(bytes(map(str.isupper, names)), numpy.bool_))
    if len(full := _full_columns(columns)) > 1:
        numbers = (column.values / column.scale for column in full)
        are_years = [(number >= _FIRST_YEAR) & (number < _LAST_YEAR) for number in numbers]
        yield _Trait(numpy.logical_and.reduce(are_years))


def _has_value(sorts: Sorts) -> Flags:
    has_value: Flags = (sorts != EMPTY) & (sorts != MISSING)
    return has_value


def _full_columns(columns: Columns) -> list[FigureColumn]:
    return [column for column in columns.figures if (columns.sorts[column.slot] == NUMBER).mean() > 0.5]


def _odd_in_shape(columns: Columns) -> Flags:
    """The rows with few cells, with nothing but dashes, or without the figures that the others have."""
    filled = numpy.sum([sorts != EMPTY for sorts in columns.sorts], axis=0)
    usually_filled = numpy.median(filled)
    odd: Flags = filled < max(usually_filled / 2, min(usually_filled, 2))
    odd |= ~numpy.logical_or.reduce(list(map(_has_value, columns.sorts)))
    if full := _full_columns(columns):
        has_no_figure = [numpy.isin(columns.sorts[column.slot], (EMPTY, TEXT)) for column in full]
        odd |= numpy.logical_and.reduce(has_no_figure)
    return odd


def _headers(rows: Sequence[Row]) -> set[int]:
    """The first row of several cells, and the first of the fullest at the top."""
    counts = [sum(map(bool, row.own_texts()[1:])) for row in rows[:_HEAD_ROWS]]
    filled = [at for at, count in enumerate(counts) if count]
    return {filled[0], counts.index(max(counts))} if filled else set()


def _likeness(header: Row, columns: Columns) -> Floats:
    """The share of the header's first names that each row repeats.

    The first cell is not compared, since it may name a section or say `continued`.
    """
    names = [(slot, text) for slot, text in enumerate(header.texts) if slot and text][:_COMPARED_NAMES]
    repeats = [_among(columns.texts[slot], {text, text.upper(), text.lower()}) for slot, text in names]
    shares: Floats = numpy.mean(repeats, axis=0)
    return shares


def _odd_in_style(rows: Sequence[Row], stub: int) -> Flags:
    """Any row that is not set as most are, however many there are: a third of the rows may be parents."""
    if not any(row.styles or row.indent or row.spans or row.section != "body" for row in rows):
        return numpy.zeros(len(rows), numpy.bool_)
    numbers: dict[Hashable, int] = {}

    @cache
    def number_of(styles: tuple[Style, ...], *setting: Hashable) -> int:
        return numbers.setdefault((_emphasis(styles, stub), setting), len(numbers))

    looks = numpy.array(
        [number_of(tuple(row.styles or ()), row.indent, row.section, len(row.spans or ())) for row in rows]
    )
    odd: Flags = looks != numpy.bincount(looks).argmax()
    if any(row.styles for row in rows):
        odd |= numpy.array([_has_formula(row) for row in rows])
        backgrounds = [row.styles[stub].background if row.styles else "" for row in rows]
        usual = {each for each, count in Counter(backgrounds).items() if count > _STRIPE_SHARE * len(rows)}
        odd |= ~numpy.array([background in usual for background in backgrounds])
    return odd


def _has_formula(row: Row) -> bool:
    return row.extras is not None and any(extra.formula for extra in row.extras.values())


def _emphasis(styles: tuple[Style, ...], stub: int) -> Hashable:
    """Colour is left out, since it mostly tells of a cell's value."""
    if not styles:
        return None
    name = styles[stub]
    weights = tuple((style.bold, style.header) for style in styles)
    return weights, name.italic, name.underline, name.size, name.border_top


def _odd_in_words(columns: Columns, taught_names: Collection[str]) -> Iterator[Flags]:
    for slot in range(min(columns.stub + _NAMING_SLOTS, len(columns.sorts))):
        is_text = columns.sorts[slot] == TEXT
        if is_text.mean() <= _RARE_SHARE / _NEIGHBOURS:
            continue  # So few texts are odd already.
        patterns = patterns_of(columns.texts[slot])
        yield _among(patterns, _summary_names(set(patterns), is_stub=slot <= columns.stub))
    if taught_names:
        names = columns.texts[columns.stub]
        yield _among(names, {name for name in set(names) if plain_record_tokens(name)[-1] in taught_names})


def _among(texts: list[str], wanted: set[str]) -> Flags:
    if not wanted:
        return numpy.zeros(len(texts), numpy.bool_)
    return numpy.frombuffer(bytes(map(wanted.__contains__, texts)), numpy.bool_)


def _summary_names(texts: set[str], *, is_stub: bool) -> set[str]:
    """The texts that name a total or an average. In the stub, weaker words such as `all` count too."""
    wanted = {"total", "average", "all", "net"} if is_stub else {"total", "average"}
    # Far fewer words than texts are distinct, and few texts have a word of these classes.
    words = set(words_of(" ".join(set(" ".join(texts).lower().split()))))
    found = [word for word in words if keyword_classes([word])[0] in wanted]
    if not found:
        return set()
    suspects = [text for text in texts if any(map(text.lower().__contains__, found))]
    return {text for text in suspects if summary_keyword(text).partition("_")[0] in wanted}
