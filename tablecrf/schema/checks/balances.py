"""Says where a running balance does not follow from its record's amounts, as when a record is lost."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, product

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft
from tablecrf.table import Column

_SAMPLE_ROWS, _MOST_MISFITS = 12, 3
"""With more misfits, the sample cannot reach the share below."""
_LEAST_STEPS, _LEAST_SHARE = 4, 0.7
"""A column is a running balance if so many of its steps, and such a share of them, are a record's amount."""
_ROUNDING = Decimal("0.005")
_MOST_COLUMNS = 6
"""A wider table of figures is no list of transactions."""

_Figures = Sequence[Value]


def check_balances(draft: Draft, columns: Sequence[Column], values: Sequence[Sequence[Value]]) -> list[str]:
    numeric = [at for at, column in enumerate(columns) if column.type in ("integer", "decimal")]
    dates = next((own for column, own in zip(columns, values) if column.type in ("date", "timestamp")), None)
    if dates is None or not 2 <= len(numeric) <= _MOST_COLUMNS:
        return []
    for balance, step in product(reversed(numeric), (1, -1)):  # The newest may come first.
        records, amounts = range(draft.records)[::step], [values[at] for at in numeric if at != balance]
        if not _mostly_fit(_steps_that_fit(values[balance], amounts, records[:_SAMPLE_ROWS], _MOST_MISFITS)):
            continue
        fits = _steps_that_fit(values[balance], amounts, records)
        # Where the dates go back, another account begins.
        breaks = [at for at, fit in fits.items() if not fit and str(dates[at]) >= str(dates[at - step])]
        if breaks and _mostly_fit(fits) and not any(row.hidden for row in draft.region.grid.rows):
            return [_describe(draft, columns[balance], balance, breaks)]
        break
    return []


def _mostly_fit(fits: dict[int, bool]) -> bool:
    return sum(fits.values()) >= max(_LEAST_STEPS, _LEAST_SHARE * len(fits))


def _steps_that_fit(
    balances: _Figures, amounts: Sequence[_Figures], records: range, most_misfits: int | None = None
) -> dict[int, bool]:
    """For each record that has a balance, as the one before it has, whether its amounts make the step."""
    fits = {}
    for before, at in pairwise(records):
        old, new = balances[before], balances[at]
        if isinstance(old, int | Decimal) and isinstance(new, int | Decimal):
            own = [
                abs(Decimal(value)) for column in amounts if isinstance(value := column[at], int | Decimal)
            ]
            net = [abs(one - other) for one, other in pairwise(own)]
            # A column that stays the same says nothing.
            if step := abs(Decimal(new) - old):
                starts_anew = abs(Decimal(new)) in own
                fits[at] = starts_anew or any(abs(step - amount) < _ROUNDING for amount in own + net)
            if most_misfits and len(fits) - sum(fits.values()) > most_misfits:
                break
    return fits


def _describe(draft: Draft, column: Column, place: int, breaks: list[int]) -> Caution:
    field = draft.fields[place]
    others = f" (and in {len(breaks) - 1:,} more records)" if len(breaks) > 1 else ""
    text = (
        f"{column.name} is a running balance, but {field.texts[breaks[0]]} in {field.cell(breaks[0])} "
        f"does not follow from the one before it, so a record may be missing or misread{others}"
    )
    return Caution(Harm.LOST, "broken balance", text, draft.rows_of(field, breaks), [column.name])
