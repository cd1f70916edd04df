"""Names and types the fields of a draft, and gathers the marks that were taken off their cells."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, pairwise, permutations
from operator import itemgetter

from tablecrf.grid import Value
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.names import column_names
from tablecrf.schema.types.infer import RawColumn, TypedColumn, type_columns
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
    names = column_names([field.wanted_name for field in draft.fields])
    units_by_field = [_format_units(field) for field in draft.fields]
    raw = [
        RawColumn(
            name,
            field.header,
            field.texts,
            field.values,
            _only_unit(units),
            draft.records,
            chosen_type=field.chosen_type,
        )
        for name, field, units in zip(names, draft.fields, units_by_field)
        if not field.is_verbatim
    ]
    # All columns are typed in one call, since one column's decimal mark or date order settles another's.
    language = draft.region.grid.language
    inferred = iter(
        type_columns(
            raw, language=language, options=options, conventions=conventions, document=draft.document
        )
    )
    typed = TypedFields([], [])
    for name, field, units in zip(names, draft.fields, units_by_field):
        if field.is_verbatim:
            cells = TypedColumn("text", [text or None for text in field.texts])
        else:
            cells = next(inferred)
        is_set = field.chosen_type or name in options.types
        if cells.type in ("integer", "decimal") and not is_set and (stacked := _stacked_figures(field)):
            text = f"column {name} stays text: {stacked!r} is two numbers on two lines, or one is struck out"
            warning = Caution(Harm.FORM, "columns that stay text", text)
            cells = TypedColumn("text", [text or None for text in field.texts], warnings=[warning])
        _mark_mixed_currencies(name, units, cells)
        if options.keep_whitespace:
            restore_whitespace(field, cells)
        if field.powers and cells.type in ("integer", "decimal"):
            _multiply(cells, field.powers, draft.records)
        typed.columns.append(
            Column(name, field.header, cells.type, field.unit or cells.unit, field.levels, steps=field.steps)
        )
        typed.cells.append(cells)
    return typed


def _stacked_figures(field: Field) -> str:
    """A text such as `12 300` whose space parts no thousands, but two lines or an old and a new value."""
    for at, extra in field.extras.items():
        corrected = permutations((extra.struck, extra.unstruck)) if extra.struck else ()
        for upper, lower in chain(pairwise(extra.parts), corrected):
            if upper[-1:].isdigit() and lower[:3].isdigit() and f"{upper[-1]} {lower[:3]}" in field.texts[at]:
                return field.texts[at]
    return ""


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


def _only_unit(units: dict[int, str]) -> str | None:
    distinct = set(units.values())
    return distinct.pop() if len(distinct) == 1 else None


def _mark_mixed_currencies(name: str, units: dict[int, str], column: TypedColumn) -> None:
    """Where number formats show different units, a currency is its cell's mark and not the column's unit."""
    distinct = set(units.values())
    if len(distinct) < 2 or column.type == "text":
        return
    column.marks += [(at, unit) for at, unit in units.items() if unit != "%"]
    currencies = sorted(distinct - {"%"})
    if len(currencies) > 1:
        text = f"column {name} mixes currencies: {', '.join(currencies)}"
        column.warnings.append(Caution(Harm.WRONG, "mixed currencies", text))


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
