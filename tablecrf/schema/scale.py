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
from functools import cache, lru_cache, partial
from itertools import islice, repeat
from typing import NamedTuple

from tablecrf.grid import Value
from tablecrf.options import Options
from tablecrf.schema.draft import ROW_SCALES, Draft, Field
from tablecrf.schema.titles import title_and_notes
from tablecrf.schema.typed_fields import TypedFields, type_fields
from tablecrf.table import Column
from tablecrf.values import currencies
from tablecrf.values.characters import pattern_of
from tablecrf.values.conversion import widest
from tablecrf.values.lines import begins_with_mark
from tablecrf.values.scales import (
    Rule,
    counts_beside,
    counts_shares,
    names_other_measure,
    read_rule,
    rule_for_some,
    scale_statements,
)
from tablecrf.values.shapes import is_figure, is_year_or_date, loose_number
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
_QUOTIENT = re.compile(r" / |\b(?:tax rate|ratio)$", re.IGNORECASE)
_BRACKET = re.compile(r"[(\[（]")
_COUNT = re.compile(r"^(?:total |average )?(?:number|no\.) of\b|\b(?:headcount|count)$", re.IGNORECASE)
_NUMBERS = (int, Decimal)
_SAMPLE = 1000
"""So many rows show whether a table's figures are rounded."""
_MOST_ROUNDING = 10
"""A stored number that is this many times the printed one was scaled by its number format, not rounded."""


def with_scales(
    draft: Draft, typed: TypedFields, title: str, notes: Sequence[str], *, interprets: bool
) -> list[Column]:
    """The typed columns, each with the scale that all its figures have. Not beside a column `scale`."""
    columns = typed.columns.copy()
    if any(field.steps == (ROW_SCALES,) for field in draft.fields):
        return columns
    rule = _rule_of_table(draft, title, notes, interprets)
    if not _is_scaled(draft, rule, interprets):
        return columns
    by_column = {at: set(cells.values()) for at, cells in _Scales(draft, typed, rule).by_column().items()}
    if not interprets and any(len(scales) > 1 for scales in by_column.values()):
        return columns
    for at, (scale, *others) in by_column.items():
        if scale > 1 and not others:
            columns[at] = replace(columns[at], scale=scale)
    return columns


def with_row_scales(draft: Draft, options: Options) -> Draft:
    """`--tidy`: a column `scale`, if the rows differ and the figures of each agree."""
    rule = _rule_of_table(draft, *title_and_notes(draft), interprets=True)
    if not _is_scaled(draft, rule, interprets=True):
        return draft
    columns = _Scales(draft, type_fields(draft, options), rule).by_column().values()
    by_row = [{cells[row] for cells in columns if row in cells} for row in range(draft.height)]
    if all(len(set(cells.values())) == 1 for cells in columns) or any(len(each) > 1 for each in by_row):
        return draft
    texts = [str(max(scales, default=1)) for scales in by_row]
    field = Field((), texts, draft.fields[0].cell, made_name="scale", given_name="scale", steps=(ROW_SCALES,))
    return replace(draft, fields=[*draft.fields, field])


def _is_scaled(draft: Draft, rule: Rule | None, interprets: bool) -> bool:
    """A quick look, which spares most tables the work. After `--unpivot` the headers are cells."""
    texts = {level for field in draft.fields for level in field.levels}
    for field in draft.fields:
        if field.made_name == "variable":
            texts.update(field.texts)
        elif interprets and (field.made_name or field.holds_labels) and _BRACKET.search("".join(field.texts)):
            texts.update(filter(_BRACKET.search, field.texts))
    return bool(rule) or any(map(scale_statements, texts))


def _rule_of_table(draft: Draft, title: str, notes: Sequence[str], interprets: bool) -> Rule | None:
    """From the title, the header over the row labels and the notes. `--tidy` also looks further."""
    first = draft.fields[0]
    corner = first.levels
    if any(map(scale_statements, corner)) and all(map(is_figure, filter(None, first.texts[: draft.records]))):
        corner = ()  # It speaks of its own column.
    headers = [field.header or "" for field in draft.fields[1:] if not field.made_name]
    if rule := rule_for_some(title, headers):
        return rule
    # A footnote speaks of the cells that carry its mark.
    rule = read_rule(title, [*corner, *(note for note in notes if not begins_with_mark(note))])
    if rule:
        rule = rule._replace(counts=counts_beside(title, headers))
    if not interprets:
        return rule if rule and not rule.has_exceptions else None
    if rule:
        return rule
    rule = draft.document.scales.get(draft.region.grid.id)
    printed = (field.unit + "".join(field.texts) for field in draft.fields)
    return rule if rule and any(map(currencies.has_sign, printed)) else None


class _Row(NamedTuple):
    """What the label of a row and those of its groups say."""

    stated: Rule | None
    is_other_measure: bool
    may_be_other_measure: bool
    """Only a group says so, or a label that says more. The figures must bear it out."""
    is_of_shares: bool
    is_quotient: bool
    excepted: int | None


def _without_numbering(label: str) -> str:
    """Outside brackets, the digits of a label do not matter. So `Item 17` and `Item 18` are read once."""
    return label if _BRACKET.search(label) else pattern_of(label)


def _read_row(labels: tuple[str, ...], rule: Rule | None) -> _Row:
    """`labels` has the nearest first."""
    own = labels[0] if labels else ""
    stating = next((at for at, label in enumerate(labels) if _stated_in_label(label)), len(labels))
    others = [label for label in labels[:stating] if names_other_measure(label) and not counts_shares(label)]
    only_shares_are_scaled = rule is not None and rule.factor == 1
    excepted = next(filter(None, map(rule.of_exception, labels)), None) if rule else None
    return _Row(
        stated=_stated_in_label(labels[stating]) if stating < len(labels) else None,
        is_other_measure=own in others and not _SAYS_MORE.search(own),
        may_be_other_measure=bool(others),
        is_of_shares=any(counts_shares(label, loosely=only_shares_are_scaled) for label in labels[:2]),
        is_quotient=bool(_QUOTIENT.search(own)),
        excepted=1 if _COUNT.search(own) else excepted,
    )


class _Scales:
    """The scale of each figure of one table. It is 1 for a figure of another measure."""

    def __init__(self, draft: Draft, typed: TypedFields, rule: Rule | None) -> None:
        self._draft, self._typed, self._rule = draft, typed, rule
        texts = [field for field, column in zip(draft.fields, typed.columns) if column.type == "text"]
        own = [field for field in texts if field.holds_labels or field is draft.fields[0]]
        groups = [field for field in texts if field.made_name and field.made_name != "variable"]
        columns = [map(_without_numbering, field.texts) for field in [*own, *reversed(groups)]]
        read_row = cache(lambda labels: _read_row(tuple(filter(None, labels)), rule))
        self._rows = list(map(read_row, islice(zip(*columns) if columns else repeat(()), draft.height)))
        variables = [field.texts for field in reversed(draft.fields) if field.made_name == "variable"]
        self._variables = list(zip(*variables)) or [()] * draft.height
        """For each row, the levels of the header that `--unpivot` has made into cells."""
        sample = (value for values in typed.values for value in values[:_SAMPLE])
        numbers = [value for value in sample if isinstance(value, int | Decimal)]
        self._is_rounded = 2 * sum(map(_has_cents, numbers)) < len(numbers)
        """Most figures have no cents, so one that has is a price or a rate."""
        self._is_printed = not any(field.values for field in draft.fields)
        """A workbook stores more decimals than it shows, so there cents alone say little."""

    def by_column(self) -> dict[int, dict[int, int]]:
        """For each column of figures, the scale of each row's."""
        numeric = [at for at, column in enumerate(self._typed.columns) if widest(column.type) == "decimal"]
        return {at: cells for at in numeric if (cells := self._of_column(at))}

    def _of_column(self, at: int) -> dict[int, int]:
        """Empty for a column of percentages or labels, which nobody would multiply."""
        column, field, cells = self._typed.columns[at], self._draft.fields[at], self._typed.cells[at]
        is_first = at == 0 and not any(map(scale_statements, column.levels))
        is_label = is_first or all(map(is_year_or_date, filter(None, field.texts)))
        # A currency shows that the figures are amounts, even in the place of the row labels.
        if column.unit == "%" or (is_label and not currencies.has_sign(column.unit or "")):
            return {}
        rows = {row: value for row, value in enumerate(cells.values) if isinstance(value, _NUMBERS)}
        if field.powers or _is_stored_in_full(field):
            return dict.fromkeys(rows, 1)
        units = {row: mark for row, mark in cells.marks if mark == "%"}
        for other in self._draft.fields[at + 1 : at + 2]:
            if other.given_name == f"{field.wanted_name} unit":
                units = dict(enumerate(other.texts))
        scales, of_figure = {}, cache(partial(self._of_figure, column))
        for row, value in rows.items():
            said = self._rows[row]
            is_ratio = said.is_quotient and value != round(value)
            scales[row] = of_figure(
                said, self._variables[row], units.get(row, ""), _has_cents(value), is_ratio
            )
        return scales

    def _of_figure(
        self,
        column: Column,
        said: _Row,
        variables: tuple[str, ...],
        own_unit: str,
        has_cents: bool,
        is_ratio: bool,
    ) -> int:
        is_money = currencies.has_sign(own_unit or column.unit or "")
        if own_unit and not is_money:
            return 1
        levels = (*reversed(column.levels), *variables)
        of_header = _scale_of_header(levels, is_money=is_money, is_whole=column.type == "integer")
        if of_header == 1:
            return 1
        rule = self._rule
        if said.is_other_measure or (said.may_be_other_measure and (has_cents or not self._is_rounded)):
            return 1
        if said.stated:
            return 1 if said.stated.has_exceptions and has_cents else said.stated.factor
        if rule and has_cents and self._is_rounded and (rule.has_exceptions or self._is_printed):
            return 1
        if of_header or not rule or (column.unit and not is_money):
            return of_header or 1
        if column.header in rule.counts and not is_money:
            return 1
        of_shares, excepted = _column_under(rule, levels[0] if levels else "")
        # The `$` of a column stands over its rows of shares too.
        if (said.is_of_shares and not own_unit) or (of_shares and not is_money):
            return rule.of_shares
        if is_ratio:
            return 1
        return said.excepted or excepted or rule.factor


@lru_cache(maxsize=1024)
def _column_under(rule: Rule, header: str) -> tuple[bool, int | None]:
    """Whether the column counts shares, and its scale if the rule excepts it."""
    return counts_shares(header, loosely=True), rule.of_exception(header)


@lru_cache(maxsize=1024)
def _stated_in_label(label: str) -> Rule | None:
    """Only in brackets after a name: not `Mill Lane` or `Ely, MN`, nor `(millions)` alone."""
    if not _BRACKET.search(label):
        return None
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
