"""The self-check: says where a total does not match the rows that the tree takes it to add up.

A mismatch is reported only if those rows are plainly the right ones, and the column plainly should add up.
False alarms teach users to ignore true ones.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from tablecrf.figures.agreement import tolerance
from tablecrf.figures.numbers import NOTHING, rounding_step
from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft, Field
from tablecrf.table import Column
from tablecrf.tree.result import Parts
from tablecrf.values.shapes import is_figure
from tablecrf.values.words import is_only_sum, mentions_total, says_rate

_TRIFLE = 0.001
"""A total that is off by a smaller share of itself changes no finding, and is most often rounded."""
_SMALL_FIGURE = 10
"""A total that is less than this above the count of its parts may agree with them by chance."""
_SAMPLE_CELLS = 200
_LONGEST_LABEL = 60
_MOST_REPORTED = 3
_CAUSE = "totals that do not match"


class _NumericColumn:
    """The records' values, and then the aggregates'."""

    def __init__(self, column: Column, field: Field, values: Sequence[Value]) -> None:
        self.name, self.field = column.name, field
        self.values = [Decimal(value) if isinstance(value, int | Decimal) else None for value in values]
        self._may_add_up = column.unit != "%" and not says_rate(column.header or "")

    @cached_property
    def _step(self) -> float:
        sample = [value for value in self.values[:_SAMPLE_CELLS] if value is not None]
        return rounding_step(list(map(float, sample)))

    def sum_of(self, parts: Parts) -> Decimal:
        return Decimal(sum(self.values[at] or 0 for at in parts.rows))

    def agrees(self, at: int, parts: Parts) -> bool:
        return self._is_close(at, self.sum_of(parts), len(parts.rows))

    def _is_close(self, at: int, expected: Decimal, count: int) -> bool:
        total = float(self.values[at] or 0)
        error = abs(float(expected) - total)
        if error <= abs(total) * _TRIFLE:  # Most totals are exact, and need no rounding step worked out.
            return True
        return error <= self._step * tolerance(total / self._step, count)

    def is_plainly_wrong(self, at: int, parts: Parts) -> bool:
        """False if a part is withheld, or if the figure may be a mean, a ratio or a difference."""
        texts = self.field.texts
        if any(self.values[part] is None and texts[part] not in NOTHING for part in parts.rows):
            return False
        values = [value for part in parts.rows if (value := self.values[part]) is not None]
        if not self._may_add_up or len(values) < 2 or any("%" in texts[cell] for cell in (at, *parts.rows)):
            return False
        # A statement prints its costs without a sign.
        whole = self.sum_of(parts)
        if any(
            self._is_close(at, whole - 2 * cost, len(values)) for cost in (*values[1:], whole - values[0])
        ):
            return False
        total = self.values[at] or Decimal()
        return total > float(max(values)) + self._step or 0 <= total < min(values) / 2


class _Mismatch(NamedTuple):
    at: int
    column: _NumericColumn
    parts: Parts


def check_totals(draft: Draft, columns: Sequence[Column], values: Sequence[Sequence[Value]]) -> list[str]:
    order = draft.order
    if order is None or order.has_hidden_records:
        return []
    numeric = [
        _NumericColumn(column, field, cells)
        for column, field, cells in zip(columns, draft.fields, values)
        if column.type in ("integer", "decimal") and not field.made_name and not field.holds_labels
    ]
    agreements: Counter[_NumericColumn] = Counter()
    found = []
    for at, parts in sorted(order.parts.items()):
        shown = [column for column in numeric if column.values[at]]
        agreeing = [column for column in shown if column.agrees(at, parts)]
        agreements.update(agreeing)
        wrong = [column for column in shown if column not in agreeing and column.is_plainly_wrong(at, parts)]
        if wrong and _are_the_right_parts(_label(draft, at), at, parts, agreeing, len(wrong)):
            found += [_Mismatch(at, column, parts) for column in wrong]
    # A column that is off in most totals is not one that adds up.
    failures = Counter(mismatch.column for mismatch in found)
    by_row: dict[int, list[_Mismatch]] = {}
    for mismatch in found:
        if failures[mismatch.column] <= max(1, agreements[mismatch.column]):
            by_row.setdefault(mismatch.at, []).append(mismatch)
    warnings = [_describe(draft, row) for row in list(by_row.values())[:_MOST_REPORTED]]
    if len(by_row) > _MOST_REPORTED:
        more = f"{len(by_row) - _MOST_REPORTED:,} more totals do not match their records"
        warnings.append(Caution(Harm.WRONG, _CAUSE, more))
    return warnings


def _are_the_right_parts(
    label: str, at: int, parts: Parts, agreeing: list[_NumericColumn], wrong: int
) -> bool:
    """True if the layout leaves no doubt about what a bare `Total` adds up, or if other columns agree."""
    if says_rate(label):
        return False
    if is_only_sum(label) and parts.is_only_reading:
        return True
    sizes = [abs(column.values[at] or Decimal()) for column in agreeing]
    telling = sum(size >= _SMALL_FIGURE + len(parts.rows) for size in sizes)
    return telling >= wrong + (not mentions_total(label))


def _label(draft: Draft, at: int) -> str:
    texts = (field.texts[at] for field in draft.fields if not field.made_name)
    return next((text for text in texts if text not in NOTHING and not is_figure(text)), "")


def _describe(draft: Draft, mismatches: list[_Mismatch]) -> str:
    at, column, parts = mismatches[0]
    label = _label(draft, at)[:_LONGEST_LABEL]
    named = f' "{label}"' if label else ""
    others = f" ({len(mismatches) - 1} more in that row)" if len(mismatches) > 1 else ""
    return Caution(
        Harm.WRONG,
        _CAUSE,
        f"the total{named} does not match its records: {column.name} is {column.field.texts[at]} in "
        f"{column.field.cell(at)}, but the sum of its {len(parts.rows):,} rows is "
        f"{column.sum_of(parts):f}{others}",
        draft.rows_of(column.field, [at]),
        [mismatch.column.name for mismatch in mismatches],
    )
