"""Rows that count the same figures again in another way, and so have no place among the nested sums."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log2

from tablecrf.figures.agreement import agreement
from tablecrf.figures.looks import Look
from tablecrf.figures.numbers import Numbers
from tablecrf.figures.result import Sum
from tablecrf.figures.sieve import Query, Sieve

_BITS_OF_A_SECOND_TRY = 4
_BAND = re.compile(r"(?<![\d./-])\d\d?(?: ?[-–] ?\d\d(?![\d./-])|\+| (?:to|and|or|years)\b)")
"""A range of ages, such as `15-64` or `65 and over`. It may add up narrower ones anywhere in the table."""
# These only bound the work.
_MOST_ROWS_FOR_BANDS, _MOST_ROWS_OF_AN_UNNAMED_MEAN = 60, 300


def cross_sums(
    numbers: Numbers, sieve: Sieve, sums: Mapping[int, Sum], tried: Sequence[int], names: Sequence[str]
) -> Iterator[Sum]:
    """`Men` under `All ages` adds up the rows called `Men` under each age, and a running total the last."""
    every_row = numbers.filled_rows
    free = [row for row in tried if row not in sums]
    by_name: defaultdict[str, list[int]] = defaultdict(list)
    for row in every_row if names else ():
        by_name[names[row]].append(row)
    # Each sequence of parts, with the rows that may add up a run of it.
    searches = [(rows, rows) for rows in by_name.values() if 2 < len(rows) < len(every_row)]
    for found in sums.values() if names else ():
        searches.append((list(found.parts), [row for row in found.parts if row not in sums]))
    if sums:
        searches += [(every_row, free), ([row for row in every_row if row not in sums], free)]
    queries = [
        Query(row, number, edge, side)
        for number, (sequence, rows) in enumerate(searches)
        for row in rows
        for edge, side in ((bisect_left(sequence, row), -1), (bisect_right(sequence, row), 1))
    ]
    if names and len(every_row) <= _MOST_ROWS_FOR_BANDS:
        bands = [row for row in free if _BAND.search(names[row])]
        queries += [Query(row, len(searches), edge, 1) for row in bands for edge in range(len(every_row))]
    for row, parts, expected in sieve.runs([*(sequence for sequence, _ in searches), every_row], queries):
        is_circular = any(part == row or (part in sums and row in sums[part].parts) for part in parts)
        if len(parts) > 1 and not is_circular:
            found_agreement = agreement(numbers, row, expected, parts)
            if found_agreement.share >= 0.3:
                yield Sum.of(
                    row, parts, "cross", found_agreement.plus(-log2(len(parts)) - _BITS_OF_A_SECOND_TRY)
                )


def means(
    numbers: Numbers, looks: Sequence[Look], sums: Mapping[int, Sum], tried: Sequence[int]
) -> Iterator[Sum]:
    """Of the records since the last total or gap, or of all the records above."""
    counted = {part for found in sums.values() for part in found.parts}
    named = {row for row in tried if looks[row].word == "average"}
    records = [row for row in numbers.filled_rows if row not in sums and row not in named]
    starts = [at for at, row in enumerate(records) if not at or records[at - 1] + 1 < row]
    for row in tried:
        stop, is_named = bisect_left(records, row), row in named
        ends_block = records[stop + 1 : stop + 2] != [row + 1] and stop < _MOST_ROWS_OF_AN_UNNAMED_MEAN
        if row in sums or row in counted or stop < 2 or not (is_named or ends_block):
            continue
        for start in {0, starts[bisect_left(starts, stop) - 1]} - {stop - 1}:
            parts = records[start:stop]
            found = agreement(numbers, row, [total / len(parts) for total in numbers.sum_of(parts)], parts)
            if found.share > 0.5:
                yield Sum.of(row, parts, "mean", found.plus(1 if is_named else 1 - _BITS_OF_A_SECOND_TRY))
