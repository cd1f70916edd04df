"""Labels that a workbook gives away: a row whose formulas add up other rows is a total.

Some corpora leave their totals labelled D, and their formulas mend that. The same sheet saved as CSV has
neither formulas nor style, so it also teaches the model to know a total by its words and figures alone.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tablecrf.corpus.examples import Example
from tablecrf.grid import Grid, Row, parse_cell_name
from tablecrf.labels import UNKNOWN
from tablecrf.values.shapes import is_amount

_AREA = re.compile(r"([A-Z]{1,3}[1-9][0-9]{0,6})(?::([A-Z]{1,3}[1-9][0-9]{0,6}))?")
_ONLY_ADDING = re.compile(r"(?:SUM\(|AVERAGE\(|SUBTOTAL\((?:1|9|101|109),|[=+\-,() ])*")
"""What may stand between a formula's references. Codes 1 and 101 of SUBTOTAL average, and 9 and 109 add."""


def with_formula_totals(examples: Iterable[Example]) -> Iterator[Example]:
    """The examples in order. Where formulas show unmarked totals, those are A, and a copy as CSV follows."""
    for example in examples:
        labels = _labels_by_formulas(example)
        if labels == example.labels:
            yield example
        else:
            yield replace(example, labels=labels)
            yield replace(example, labels=labels, grid=_saved_as_csv(example.grid))


def _labels_by_formulas(example: Example) -> str | None:
    grid, labels = example.grid, example.labels
    if not labels or not example.totals_unmarked or grid.format != "sheet" or grid.is_transposed:
        return labels
    body = [row.index for row, label in zip(grid.rows, labels) if label in ("D", "A", UNKNOWN)]
    return "".join(
        "A" if label == "D" and _is_total(row, grid, body) else label for row, label in zip(grid.rows, labels)
    )


def _is_total(row: Row, grid: Grid, body: list[int]) -> bool:
    """True if most of the row's amounts are sums. A record may have one scratch sum beside it."""
    sums = sum(
        _adds_other_rows(extra.formula, row.index, grid.columns[slot], body)
        for slot, extra in (row.extras or {}).items()
        if extra.formula
    )
    return sums > 0 and 2 * sums > sum(map(is_amount, row.own_texts()))


def _adds_other_rows(formula: str, row: int, column: int, body: list[int]) -> bool:
    """True if the formula does nothing but add two or more other rows of the `body`, in its own column.

    That leaves out a sum across the row, a running balance, a moving average and a tax on a sum.
    """
    formula = formula.upper().replace("$", "")
    if not _ONLY_ADDING.fullmatch(_AREA.sub("", formula)):
        return False
    parts: set[int] = set()
    for first, last in _AREA.findall(formula):
        top, left = parse_cell_name(first)
        bottom, right = parse_cell_name(last or first)
        if left != column or right != column:
            return False
        parts.update(body[bisect_left(body, top) : bisect_right(body, bottom)])
    return len(parts) > 1 and row not in parts


def _saved_as_csv(grid: Grid) -> Grid:
    rows = [Row(row.index, row.own_texts()) for row in grid.rows]
    return Grid(grid.source, grid.id, "csv", rows, grid.columns)
