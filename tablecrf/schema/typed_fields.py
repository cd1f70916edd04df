"""Names and types the fields of a draft, and gathers the marks that were taken off their cells."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain, pairwise, permutations
from operator import itemgetter

from tablecrf.grid import Value
from tablecrf.messages import Harm
from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.names import field_names
from tablecrf.schema.types.cells import Doubt, refusal
from tablecrf.schema.types.infer import RawColumn, TypedColumn, as_text, type_columns
from tablecrf.schema.whitespace import restore_whitespace
from tablecrf.table import Column, Conventions, Mark
from tablecrf.values import Shape, classify
from tablecrf.values.conversion import fit_total


@dataclass
class TypedFields:
    """For each field of a draft, its column and what its cells were read as."""

    columns: list[Column]
    cells: list[TypedColumn]

    @property
    def values(self) -> list[list[Value]]:
        """For each column, the values of the records and then of the aggregates."""
        return [column.values for column in self.cells]

    @property
    def warnings(self) -> list[str]:
        return [warning for column in self.cells for warning in column.warnings]


def type_fields(draft: Draft, options: Options, conventions: Conventions | None = None) -> TypedFields:
    names = field_names(draft.fields)
    raw = [_raw_column(name, field, draft) for name, field in zip(names, draft.fields)]
    # All columns are typed in one call, since one column's decimal mark or date order settles another's.
    inferred = type_columns(
        [column for column, field in zip(raw, draft.fields) if not field.is_verbatim],
        language=draft.region.grid.language,
        options=options,
        conventions=conventions,
        document=draft.document,
    )
    typed = TypedFields([], [])
    for column, field in zip(raw, draft.fields):
        if field.is_verbatim:
            cells = TypedColumn("text", [text or None for text in field.texts])
        else:
            cells = inferred.pop(0)
        is_set = field.chosen_type or column.name in options.types
        if cells.type in ("integer", "decimal") and not is_set and (stacked := _stacked_figures(field)):
            cells = as_text(column, refusal(stacked, "is two numbers on two lines, or one is struck out"))
        _mark_mixed_currencies(column, _format_units(field), cells)
        if options.keep_whitespace:
            restore_whitespace(field, cells)
        if field.powers and cells.type in ("integer", "decimal"):
            _multiply(cells, field.powers, draft.records)
        unit = field.unit or cells.unit
        typed.columns.append(
            Column(column.name, field.header, cells.type, unit, field.levels, steps=field.steps)
        )
        typed.cells.append(cells)
    return typed


def _raw_column(name: str, field: Field, draft: Draft) -> RawColumn:
    units = set(_format_units(field).values())
    unit = units.pop() if len(units) == 1 else None
    return RawColumn(
        name,
        field.header,
        field.texts,
        field.values,
        unit,
        draft.records,
        chosen_type=field.chosen_type,
        rows_of=partial(draft.rows_of, field),
    )


def _stacked_figures(field: Field) -> list[str]:
    """The texts such as `12 300` whose space parts no thousands, but two lines or an old and a new value."""
    stacked = []
    for at, extra in field.extras.items():
        corrected = permutations((extra.struck, extra.unstruck)) if extra.struck else ()
        for upper, lower in chain(pairwise(extra.parts), corrected):
            if upper[-1:].isdigit() and lower[:3].isdigit() and f"{upper[-1]} {lower[:3]}" in field.texts[at]:
                stacked.append(field.texts[at])
    return stacked


def _multiply(column: TypedColumn, powers: dict[int, int], records: int) -> None:
    """Apply magnitudes exactly, now that the decimal mark is settled. Whole products make integers."""
    numbers = [fit_total(value, "decimal") for value in column.values]
    for at, power in powers.items():
        number = numbers[at]
        if isinstance(number, Decimal):
            sign, digits, exponent = number.as_tuple()
            product = Decimal((sign, digits, int(exponent) + power))
            numbers[at] = Decimal(f"{product:f}")
    whole = [fit_total(number, "integer") for number in numbers]
    if any(isinstance(number, Decimal) for number in whole[:records]):
        column.type, column.values = "decimal", numbers
    else:
        column.type, column.values = "integer", whole


def _format_units(field: Field) -> dict[int, str]:
    """The currency or percent sign of each cell whose number format shows one."""
    return {at: extra.unit for at, extra in field.extras.items() if extra.unit}


def _mark_mixed_currencies(raw: RawColumn, units: dict[int, str], column: TypedColumn) -> None:
    """Where number formats show different units, a currency is its cell's mark and not the column's unit."""
    distinct = set(units.values())
    if len(distinct) < 2 or column.type == "text":
        return
    column.marks += [(at, unit) for at, unit in units.items() if unit != "%"]
    currencies = sorted(distinct - {"%"})
    if len(currencies) > 1:
        texts = [raw.texts[at] for at, unit in units.items() if unit != "%"]
        doubt = Doubt(Harm.WRONG, "mixed currencies", f"mixes currencies: {', '.join(currencies)}", texts)
        column.warnings.append(raw.caution(doubt, " "))


def move_total_labels(draft: Draft, typed: TypedFields) -> None:
    """Move `Total` from a first column of years or ranks to a text column that is empty in that row."""
    first = typed.cells[0]
    if first.type == "text":
        return
    text_columns = [
        column
        for field, column in zip(draft.fields, typed.cells)
        if column.type == "text" and not field.made_name
    ]
    kept = []
    for at, mark in first.marks:
        is_label = first.values[at] == mark and classify(mark) is Shape.TEXT
        if is_label and (empty := [column for column in text_columns if column.values[at] is None]):
            empty[0].values[at], first.values[at] = mark, None
        else:
            kept.append((at, mark))
    first.marks = kept


def cell_marks(draft: Draft, typed: TypedFields) -> list[Mark]:
    """Column by column, the marks of the header and then those of the cells, from the top down."""
    marks = []
    for field, column, cells in zip(draft.fields, typed.columns, typed.cells):
        marks += [Mark(text, "header", None, column.name, cell) for text, cell in field.header_marks]
        raised = [(at, mark) for at, extra in field.extras.items() for mark in extra.marks]
        for at, text in sorted(cells.marks + raised, key=itemgetter(0)):
            if at < draft.records:
                marks.append(Mark(text, "rows", at, column.name, field.cell(at)))
            else:
                marks.append(Mark(text, "aggregates", at - draft.records, column.name, field.cell(at)))
    return marks
