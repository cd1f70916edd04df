"""Works out what each figure is to be multiplied by, where the text says "in thousands".

A figure has the scale that its row or its header states, else the table's, unless it is of another measure.
A column whose figures agree gets a `scale`. Where rows differ, `--tidy` gives each its own.

A wrong scale is off by a factor of a thousand, and a missing one only sends the reader to the notes. So the
default reading gives none to a table that makes exceptions.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from tablecrf.grid import Value
from tablecrf.schema.draft import ROW_SCALES, Draft, Field
from tablecrf.schema.names import column_names
from tablecrf.schema.typed_fields import TypedFields
from tablecrf.schema.types.infer import TypedColumn
from tablecrf.table import Column
from tablecrf.values import currencies
from tablecrf.values.lines import begins_with_mark
from tablecrf.values.scales import Rule, counts_shares, names_other_measure, read_rule, scale_statements
from tablecrf.values.shapes import is_year_or_date, loose_number
from tablecrf.values.words import says_rate

_NO_UNIT = "unaudited|restated|revised|loss|deficit|expense|decrease|gain|income|benefit|liabilit|level"
_OWN_UNIT = re.compile(rf"(?<!/)[(\[](?!{_NO_UNIT})[^\W\d]{{2}}", re.IGNORECASE)
"""In a header: `Life (years)`. `Income (loss)` and `Asset/(liability)` only say what a minus means."""
_COUNT_OR_CODE = re.compile(r"\b(?:number|no\.|count|notes?|rank|code|id)(?!\w)", re.IGNORECASE)
_NO_AMOUNT = re.compile(r"\b(?:price|life|level|age)$|\bweighted.average\b|\$\d", re.IGNORECASE)
_NAME_AND_BRACKET = re.compile(r"\w.?\s?[(\[（][^)\]）]*$")
_SAYS_MORE = re.compile(r"\d|\b(?:for|used)\b")
"""Such a row holds amounts: `Dividends ($1.20 per share)`, `Income for diluted EPS`."""
_NO_RATE = re.compile(r"\b(?:cumulative|media|change in|share of|rate \w+)\b", re.IGNORECASE)
"""Over whole numbers, these head amounts, though they hold a word for a rate."""
_COUNT = re.compile(r"^(?:total |average )?(?:number|no\.) of\b|\b(?:headcount|count)$", re.IGNORECASE)
_MOST_ROUNDING = 10
"""A stored number that is this many times the printed one was scaled by its number format, not rounded."""


def add_scales(
    draft: Draft, typed: TypedFields, title: str, notes: Sequence[str], *, interprets: bool
) -> None:
    """Set the `scale` of the typed columns, or add a column of that name."""
    numeric = [at for at, column in enumerate(typed.columns) if column.type in ("integer", "decimal")]
    if not numeric:
        return
    rule = _rule_of_table(draft, typed, title, notes, interprets)
    if not rule and not any(scale_statements(text) for text in _headings(draft, interprets)):
        return
    scales = _Scales(draft, typed, rule)
    by_column = {at: cells for at in numeric if (cells := scales.of_column(at))}
    differ = [at for at, cells in by_column.items() if len(set(cells.values())) > 1]
    if differ and not interprets:
        return
    if differ and (by_row := _agreeing_rows(list(by_column.values()), draft.height)):
        name = column_names([*(column.name for column in typed.columns), "scale"])[-1]
        typed.columns.append(Column(name, None, "integer", steps=(ROW_SCALES,)))
        typed.cells.append(TypedColumn("integer", by_row))
        return
    for at, cells in by_column.items():
        if at not in differ and (scale := max(cells.values())) > 1:
            typed.columns[at] = replace(typed.columns[at], scale=scale)


def _headings(draft: Draft, interprets: bool) -> set[str]:
    """The texts that may state the scale of some figures. After `--unpivot` the headers are cells."""
    texts = {level for field in draft.fields for level in field.levels}
    for field in draft.fields:
        if field.made_name == "variable" or (interprets and (field.made_name or field.holds_labels)):
            texts.update(field.texts)
    return texts


def _rule_of_table(
    draft: Draft, typed: TypedFields, title: str, notes: Sequence[str], interprets: bool
) -> Rule | None:
    """From the title, the header over the row labels and the notes. `--tidy` also looks further."""
    first = typed.columns[0]
    corner = first.levels if first.type not in ("integer", "decimal") else ()
    # A footnote speaks of the cells that carry its mark.
    texts = [*corner, *(note for note in notes if not begins_with_mark(note))]
    rule = read_rule(title, texts)
    if not interprets:
        return rule if rule and not rule.has_exceptions else None
    has_money = any(currencies.has_sign(text) for field in draft.fields for text in field.texts) or any(
        currencies.has_sign(field.unit) for field in draft.fields
    )
    return rule or (draft.document.scales.get(draft.region.grid.id) if has_money else None)


def _agreeing_rows(columns: list[dict[int, int]], height: int) -> list[Value]:
    """The scale of each row, or nothing if the figures of some row differ."""
    by_row = [{cells[row] for cells in columns if row in cells} for row in range(height)]
    return [max(scales, default=1) for scales in by_row] if max(map(len, by_row)) == 1 else []


class _Scales:
    """The scale of each figure of one table. It is 1 for a figure of another measure."""

    def __init__(self, draft: Draft, typed: TypedFields, rule: Rule | None) -> None:
        self._draft, self._typed, self._rule = draft, typed, rule
        texts = [field for field, column in zip(draft.fields, typed.columns) if column.type == "text"]
        own = [field for field in texts if field.holds_labels or field is draft.fields[0]]
        groups = [field for field in texts if field.made_name and field.made_name != "variable"]
        self._labels = [*own, *reversed(groups)]
        """The nearest first."""
        self._variables = [field for field in reversed(draft.fields) if field.made_name == "variable"]
        numbers = [value for values in typed.values for value in values if isinstance(value, int | Decimal)]
        self._is_rounded = 2 * sum(map(_has_cents, numbers)) < len(numbers)
        """Most figures have no cents, so one that has is a price or a rate."""

    def of_column(self, at: int) -> dict[int, int]:
        """By row. Empty for a column of percentages or labels, which nobody would multiply."""
        column, field, cells = self._typed.columns[at], self._draft.fields[at], self._typed.cells[at]
        is_first = at == 0 and not any(map(scale_statements, column.levels))
        is_label = is_first or all(map(is_year_or_date, filter(None, field.texts)))
        # A currency shows that the figures are amounts, even in the place of the row labels.
        if column.unit == "%" or (is_label and not currencies.has_sign(column.unit or "")):
            return {}
        rows = {row: value for row, value in enumerate(cells.values) if isinstance(value, int | Decimal)}
        if field.powers or _is_stored_in_full(field):
            return dict.fromkeys(rows, 1)
        units = {row: mark for row, mark in cells.marks if mark == "%"}
        for other in self._draft.fields[at + 1 : at + 2]:
            if other.given_name == f"{field.wanted_name} unit":
                units = dict(enumerate(other.texts))
        return {row: self._of_figure(row, column, value, units.get(row, "")) for row, value in rows.items()}

    def _of_figure(self, row: int, column: Column, value: int | Decimal, own_unit: str) -> int:
        is_money = currencies.has_sign(own_unit or column.unit or "")
        if own_unit and not is_money:
            return 1
        levels = (*reversed(column.levels), *(field.texts[row] for field in self._variables))
        of_header = _scale_of_header(levels, is_money=is_money, is_whole=column.type == "integer")
        if of_header == 1:
            return 1
        labels = [text for field in self._labels if (text := field.texts[row])]
        may_be_price = _has_cents(value) or not self._is_rounded
        for label in labels:
            if stated := _stated_in_label(label):
                return 1 if stated.has_exceptions and _has_cents(value) else stated.factor
            is_plain = label is labels[0] and not _SAYS_MORE.search(label)
            if (may_be_price or is_plain) and names_other_measure(label) and not counts_shares(label):
                return 1
        rule = self._rule
        # A workbook stores more decimals than it shows.
        is_printed = not any(field.values for field in self._draft.fields)
        if rule and (rule.has_exceptions or is_printed) and self._is_rounded and _has_cents(value):
            return 1
        if of_header or not rule or (column.unit and not is_money):
            return of_header or 1
        header = levels[0] if levels else ""
        # The `$` of a column stands over its rows of shares too.
        if not own_unit and any(counts_shares(text, loosely=rule.factor == 1) for text in labels[:2]):
            return rule.of_shares
        if not is_money and counts_shares(header, loosely=True):
            return rule.of_shares
        if labels and (_COUNT.search(labels[0]) or (" / " in labels[0] and value != round(value))):
            return 1
        return next(filter(None, map(rule.of_exception, (*labels, header))), rule.factor)


@lru_cache(maxsize=1024)
def _stated_in_label(label: str) -> Rule | None:
    """Only in brackets after a name: not `Mill Lane` or `Ely, MN`, nor `(millions)` alone."""
    if not all(_NAME_AND_BRACKET.search(each.subject) for each in scale_statements(label)):
        return None
    return read_rule(label, (), is_heading=True)


@lru_cache(maxsize=1024)
def _scale_of_header(levels: tuple[str, ...], *, is_money: bool, is_whole: bool) -> int | None:
    """The lowest level that names a measure decides: under `Tons (1,000)`, `Percent` has no scale.

    `levels` go upwards. None where they leave it to the table.
    """
    for level in levels:
        if stated := read_rule(level, (), is_heading=True):
            return stated.factor
        if names_other_measure(level) or (not is_money and _OWN_UNIT.search(level)):
            return 1
    header = " ".join(reversed(levels))
    if _NO_AMOUNT.search(header) and not counts_shares(header):
        return 1
    is_rate = says_rate(_NO_RATE.sub("", header) if is_whole else header)
    is_count = _COUNT_OR_CODE.search(header) and not counts_shares(header, loosely=True)
    return 1 if not is_money and (is_rate or is_count) else None


def _has_cents(value: Value) -> bool:
    return isinstance(value, Decimal) and value.as_tuple().exponent in (-2, -3, -4)


def _is_stored_in_full(field: Field) -> bool:
    """A workbook may show 1,234,000 as `1,234`. The value is the stored one, which needs no scale."""
    for text, value in zip(field.texts, field.values or ()):
        if isinstance(value, int | Decimal) and (printed := loose_number(text)) and printed[0]:
            return abs(float(value) / printed[0]) > _MOST_ROUNDING
    return False
