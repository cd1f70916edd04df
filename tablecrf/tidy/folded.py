"""One list that is printed in blocks side by side, to save space, becomes one block again."""

from collections.abc import Sequence
from dataclasses import replace

from tablecrf.schema.draft import Draft, Field, gathered
from tablecrf.values import loose_number

_Place = tuple[int, int]
"""A block, and a record in it."""
_FEWEST_IN_ORDER = 6
"""Fewer items are too often sorted by chance. Chosen by eye."""


def unfold_blocks(draft: Draft) -> Draft:
    """Stack blocks of columns that have the same headers, if they are one list.

    `Team, Score, Team, Score` also repeats, but each of its rows is one match. So the blocks must have
    different labels, and something must show that one goes on where the other ends.
    """
    own = [field for field in draft.fields if not field.made_name]
    blocks = _blocks(own)
    if not blocks:
        return draft
    down = _filled(blocks, range(draft.records))
    across = sorted(down, key=lambda place: place[::-1])
    if not down or not _have_different_labels(blocks, down):
        return draft
    if _is_sorted(blocks, across) and not _is_sorted(blocks, down):
        places = across
    elif _is_sorted(blocks, down) or _last_is_shorter(blocks, down, draft.records):
        places = down
    else:
        return draft
    records = len(places)
    places = places + _filled(blocks, range(draft.records, draft.height))
    fields = []
    for column, first in enumerate(blocks[0]):
        field = gathered([(blocks[number][column], at) for number, at in places], first.levels)
        field.header_marks = [mark for block in blocks for mark in block[column].header_marks]
        field.header_cell, field.chosen_type = first.header_cell, first.chosen_type
        field.steps = (*first.steps, f"{len(blocks)} blocks side by side are one list")
        fields.append(field)
    groups = [field.take([at for _, at in places]) for field in draft.fields if field.made_name]
    return replace(draft, fields=[*fields, *groups], records=records, order=None)


def _filled(blocks: Sequence[Sequence[Field]], rows: range) -> list[_Place]:
    """The places that hold anything, block by block."""
    return [
        (number, at)
        for number, block in enumerate(blocks)
        for at in rows
        if any(field.texts[at] for field in block)
    ]


def _blocks(fields: Sequence[Field]) -> list[Sequence[Field]]:
    """The columns in two or more runs that have the same headers, or no run."""
    headers = [field.levels for field in fields]
    for width in range(2, len(fields) // 2 + 1):
        if any(headers[:width]) and headers == headers[:width] * (len(fields) // width):
            return [fields[start : start + width] for start in range(0, len(fields), width)]
    return []


def _have_different_labels(blocks: Sequence[Sequence[Field]], places: Sequence[_Place]) -> bool:
    """True if no label is in two blocks, but for a tie or a group that runs over the fold."""
    labels: list[set[str]] = [set() for _ in blocks]
    for number, at in places:
        labels[number].add(blocks[number][0].texts[at].removesuffix(".0"))  # As exports write a year.
    shared = sum(map(len, labels)) - len(set().union(*labels))
    return shared < len(blocks)


def _is_sorted(blocks: Sequence[Sequence[Field]], places: Sequence[_Place]) -> bool:
    """True if some column rises or falls throughout, when the records are read in this order."""
    for column in range(len(blocks[0])):
        texts = [text for number, at in places if (text := blocks[number][column].texts[at])]
        numbers = [number[0] for text in texts if (number := loose_number(text))]
        words = [text.casefold() for text in texts]
        is_counted = len(numbers) > 3 and numbers == [numbers[0] + step for step in range(len(texts))]
        if is_counted:
            return True
        if len(set(texts)) < _FEWEST_IN_ORDER:
            continue
        if len(numbers) == len(texts):
            if numbers in (sorted(numbers), sorted(numbers, reverse=True)):
                return True
        elif words == sorted(words):
            return True
    return False


def _last_is_shorter(blocks: Sequence[Sequence[Field]], places: Sequence[_Place], records: int) -> bool:
    """True if the list ends just short of filling the last block, as one that is split evenly does."""
    unfilled = len(blocks) * records - len(places)
    ends_early = places[-1] == (len(blocks) - 1, records - 1 - unfilled)
    return 0 < unfilled < len(blocks) and ends_early
