"""Short ways to type a column or a table, written as texts between bars."""

from tablecrf.options import Options
from tablecrf.schema.types.infer import RawColumn, type_columns


def raw(texts, header=None, *, totals="", stored=None, unit=None, name="c"):
    records = texts.split("|") if isinstance(texts, str) else list(texts)
    aggregates = totals.split("|") if totals else []
    return RawColumn(name, header, records + aggregates, stored, unit, len(records))


def typed_table(*columns, language="", **options):
    columns = [raw(column) if isinstance(column, str | list) else column for column in columns]
    return type_columns(columns, language=language, options=Options(**options))


def typed(column, **settings):
    return typed_table(column, **settings)[0]


def shown(column):
    return "|".join("" if value is None else str(value) for value in column.values)
