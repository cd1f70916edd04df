"""`--name`: all the tables of a run become one, whose columns are those that any of them has."""

from dataclasses import replace

from tablecrf.messages import Caution, Harm
from tablecrf.schema.merge import merge_family
from tablecrf.schema.names import table_name
from tablecrf.schema.series.aligning import difference, printed_columns
from tablecrf.table import Table


def as_one_table(tables: list[Table], name: str, *, always_with_source: bool) -> Table:
    """Columns meet by name. Several tables get a column `source`, as in `--merge`."""
    if len(tables) == 1 and not always_with_source:
        return replace(tables[0], name=table_name(name))
    drifts: dict[str, Caution] = {}
    for table in tables:
        if differs := difference(printed_columns(table), printed_columns(tables[0])):
            text = f"{table.source}: beside the first table, table {table.table} {differs}"
            drifts.setdefault(differs, Caution(Harm.FORM, "columns differ", text))
    merged = merge_family(tables)
    return replace(merged, name=table_name(name), warnings=[*merged.warnings, *drifts.values()])
