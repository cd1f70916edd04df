"""The self-check: says where a total does not match its records beyond rounding.

A row of totals is held against everything that it might add up. It is reported only if the likeliest of
these leaves a column unexplained that plainly should add up: false alarms teach users to ignore true ones.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, product
from math import sqrt
from typing import NamedTuple, cast

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.schema.draft import Draft, Field, Order
from tablecrf.table import Column
from tablecrf.values.shapes import is_figure
from tablecrf.values.words import is_only_sum, mentions_total, says_rate

_REACH = 40
"""How many records, or other aggregates, away a total's parts may begin."""
_MOST_SIGNED = 6
_MOST_SEARCHES = 60
_MOST_REPORTED = 3
_NOTHING = frozenset(("", "-", "–", "—", "―", "−", "--"))


class _Parts(NamedTuple):
    """What a total may add up."""

    records: Sequence[int]
    added: Sequence[int] = ()
    """Further positions, among records and aggregates."""
    taken: Sequence[int] = ()
    """Positions that are subtracted."""

    @property
    def size(self) -> int:
        return len(self.records) + len(self.added) + len(self.taken)


class _Figures:
    """One numeric column, records then aggregates."""

    def __init__(self, column: Column, field: Field, values: Sequence[Value], records: int) -> None:
        self.name, self.texts, self.exact = column.name, field.texts, values
        self.values = [float(value or 0) for value in cast("Sequence[int | Decimal | None]", values)]
        self._running = [0.0, *accumulate(self.values[:records])]
        self._step = _rounding_step([value for value in values[:200] if isinstance(value, int | Decimal)])
        self.may_add_up = column.unit != "%" and not says_rate(column.header or "")

    def agrees(self, at: int, parts: _Parts) -> bool:
        records, values = parts.records, self.values
        if isinstance(records, range):
            total = self._running[records.stop] - self._running[records.start]
        else:
            total = sum(map(values.__getitem__, records))
        total += sum(map(values.__getitem__, parts.added)) - sum(map(values.__getitem__, parts.taken))
        slack = self._step * min((parts.size + 1) / 2, 1.5 * sqrt(parts.size)) + abs(total) * 3e-5
        return abs(total - values[at]) <= slack

    def is_plainly_wrong(self, at: int, parts: _Parts) -> bool:
        """False if a part is withheld, or if the figure may be a mean, a ratio or the greatest."""
        positions = [*parts.records, *parts.added]
        if parts.taken or any(self.exact[p] is None and self.texts[p] not in _NOTHING for p in positions):
            return False
        values = [self.values[p] for p in positions if self.exact[p] is not None]
        if (
            not self.may_add_up
            or len(values) < 2
            or "%" in "".join(map(self.texts.__getitem__, (at, *positions)))
        ):
            return False
        return self.values[at] > max(values) + self._step or (
            min(values) >= 0 and self.values[at] < min(values) / 2
        )

    def exact_sum(self, parts: _Parts) -> str:
        values = (self.exact[at] for at in (*parts.records, *parts.added))
        return f"{sum((value for value in values if isinstance(value, int | Decimal)), Decimal()):f}"


def _rounding_step(values: list[int | Decimal]) -> float:
    """The unit that the figures seem rounded to."""
    decimals = max(
        (-int(value.as_tuple().exponent) for value in values if isinstance(value, Decimal)), default=0
    )
    if decimals > 0:
        return 10.0 ** -min(decimals, 4)
    whole = set(map(int, values))
    for step in (1000, 100, 10, 5):
        # A few round figures are chance, unless they have digits to spare.
        is_telling = len(whole) > 8 or (len(whole) > 4 and max(whole) >= 200 * step)
        if is_telling and all(value % step == 0 for value in whole):
            return step
    return 1


class _Mismatch(NamedTuple):
    at: int
    figures: _Figures
    parts: _Parts


def check_totals(draft: Draft, columns: Sequence[Column], values: Sequence[Sequence[Value]]) -> list[str]:
    order = draft.order
    if order is None or order.has_hidden_records:
        return []
    numeric = [
        _Figures(column, field, cells, draft.records)
        for column, field, cells in zip(columns, draft.fields, values)
        if column.type in ("integer", "decimal") and not field.made_name
    ]
    check = _Check(draft, order, numeric)
    found = [mismatch for number in range(len(order.records_before)) for mismatch in check.mismatches(number)]
    # A column that is off in most totals is not one that adds up.
    failures = Counter(mismatch.figures for mismatch in found)
    found = [m for m in found if failures[m.figures] <= max(1, check.agreements[m.figures])]
    by_row: dict[int, list[_Mismatch]] = {}
    for mismatch in found:
        by_row.setdefault(mismatch.at, []).append(mismatch)
    warnings = [_describe(draft, row) for row in list(by_row.values())[:_MOST_REPORTED]]
    if len(by_row) > _MOST_REPORTED:
        warnings.append(
            Caution(
                Harm.WRONG,
                "totals that do not match",
                f"{len(by_row) - _MOST_REPORTED:,} more totals do not match their records",
            )
        )
    return warnings


def _label(draft: Draft, at: int) -> str:
    texts = (field.texts[at] for field in draft.fields if not field.made_name)
    return next((text for text in texts if text not in _NOTHING and not is_figure(text)), "")


def _describe(draft: Draft, mismatches: list[_Mismatch]) -> str:
    at, figures, parts = mismatches[0]
    label = _label(draft, at)[:60]
    cell = next(field.cell(at) for field in draft.fields if field.texts is figures.texts)
    others = f" ({len(mismatches) - 1} more in that row)" if len(mismatches) > 1 else ""
    named = f' "{label}"' if label else ""
    return Caution(
        Harm.WRONG,
        "totals that do not match",
        f"the total{named} does not match its records: {figures.name} is {figures.texts[at]} in {cell}, "
        f"but the sum of its {parts.size:,} rows is {figures.exact_sum(parts)}{others}",
    )


class _Check:
    def __init__(self, draft: Draft, order: Order, numeric: list[_Figures]) -> None:
        self._draft, self._order, self._numeric = draft, order, numeric
        self._before = [0, *order.records_before, draft.records]
        self._searches = 0
        self.agreements: Counter[_Figures] = Counter()

    def mismatches(self, number: int) -> list[_Mismatch]:
        at = self._draft.records + number
        label = _label(self._draft, at)
        shown = [figures for figures in self._numeric if figures.values[at]]
        if not shown or says_rate(label):
            return []
        parts, agreeing = self._likeliest(number, shown)
        self.agreements.update(agreeing)
        wrong = [f for f in shown if f not in agreeing and f.is_plainly_wrong(at, parts)]
        # Small figures agree by chance.
        telling = sum(abs(figures.values[at]) >= 10 + parts.size for figures in agreeing)
        if is_only_sum(label) and self._is_plain_total(number, parts):
            is_sure = True
        else:
            is_sure = telling >= max(len(wrong), 1) + (not mentions_total(label)) and parts.size > 1
        return [_Mismatch(at, figures, parts) for figures in wrong] if is_sure else []

    def _likeliest(self, number: int, shown: list[_Figures]) -> tuple[_Parts, list[_Figures]]:
        at = self._draft.records + number
        usual = self._usual(number)
        best, most = usual, [figures for figures in shown if figures.agrees(at, usual)]
        if len(most) == len(shown) or 2 * len(most) > len(shown) > 3:
            return best, most
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return _Parts(range(0)), []
        sample = shown[:12]
        count = sum(figures in most for figures in sample)
        for parts in self._others(number):
            # A stranger reading must explain more than chance would.
            agreeing = sum(figures.agrees(at, parts) for figures in sample)
            if agreeing > count and (2 * agreeing > len(sample) or parts.size == len(parts.records)):
                best, count = parts, agreeing
                if count == len(sample):
                    break
        return best, [figures for figures in shown if figures.agrees(at, best)]

    def _usual(self, number: int) -> _Parts:
        """The records since the last aggregate, or those below a total that leads, or else all."""
        previous, here, following = self._before[number : number + 3]
        if self._before[1] == 0 and following > here:
            return _Parts(range(here, following))
        return _Parts(range(previous, here) if here > previous else range(self._draft.records))

    def _is_plain_total(self, number: int, parts: _Parts) -> bool:
        """True if the layout leaves no doubt about what a bare `Total` adds up."""
        if parts != self._usual(number) or len({self._order.indents[at] for at in parts.records}) > 1:
            return False
        others = (self._draft.records + other for other in range(len(self._before) - 2) if other != number)
        if all(says_rate(_label(self._draft, at)) for at in others):
            return parts.size == self._draft.records
        groups = [field.texts for field in self._draft.fields if field.made_name]
        own = self._draft.records + number
        return bool(groups) and all(texts[at] == texts[own] for texts in groups for at in parts.records)

    def _others(self, number: int) -> Iterator[_Parts]:
        records, here = self._draft.records, self._before[number + 1]
        above = self._before[max(0, number - _REACH) : number + 1]
        below = self._before[number + 2 : number + 2 + _REACH]
        runs = [range(records), range(here), range(here, records)]
        runs += [range(start, here) for start in above] + [range(here, stop) for stop in below]
        runs = [run for run in dict.fromkeys(runs) if run]
        yield from map(_Parts, runs)
        yield from (_Parts(outer) for run in runs[:8] if len(outer := self._least_indented(run)) < len(run))
        yield from self._with_subtotals(number)
        yield from (_Parts(range(start, here)) for start in range(max(0, here - _REACH), here - 1))
        yield from (_Parts(range(here, stop)) for stop in range(here + 2, min(records, here + _REACH) + 1))
        yield from self._signed(number)

    def _least_indented(self, run: range) -> list[int]:
        """Without the `of which` lines."""
        indents = self._order.indents
        least = min(indents[run.start : run.stop])
        return [at for at in run if indents[at] <= least + 0.5]

    def _with_subtotals(self, number: int) -> Iterator[_Parts]:
        at, count = self._draft.records + number, len(self._before) - 2
        previous, here, following = self._before[number : number + 3]
        for back in range(1, min(number, _REACH) + 1):
            yield _Parts(range(previous, here), range(at - back, at))
            yield _Parts(range(self._before[number + 1 - back], here), [at - back])
            yield _Parts(range(0), [at - back, at - 1])
            yield _Parts(range(0), [at - back], [at - 1])
        for ahead in range(1, min(count - number - 1, _REACH) + 1):
            yield _Parts(range(here, following), range(at + 1, at + 1 + ahead))

    def _signed(self, number: int) -> Iterator[_Parts]:
        """The lines of a statement, whose costs are printed without a sign."""
        previous, here = self._before[number : number + 2]
        lines = [*([self._draft.records + number - 1] if number else []), *range(previous, here)]
        for first, *rest in (lines, lines[1:]) if len(lines) > 1 else ():
            yield _Parts(range(0), [first], rest)
            for signs in product((True, False), repeat=len(rest)) if len(rest) < _MOST_SIGNED else ():
                added = [at for at, is_added in zip(rest, signs) if is_added]
                yield _Parts(range(0), [first, *added], [at for at in rest if at not in added])
