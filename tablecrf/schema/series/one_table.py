"""`--name`: all the tables of a run become one, whose columns are those that any of them has."""

from dataclasses import replace

from tablecrf.messages import Caution, Harm, rename_advice
from tablecrf.schema.merge import merge_family, sharing_evidence
from tablecrf.schema.names import table_name
from tablecrf.schema.series.aligning import aligned, printed_columns
from tablecrf.table import Table


def as_one_table(tables: list[Table], name: str, *, always_with_source: bool) -> Table:
    """Columns meet by name. Several tables get a column `source`, as in `--merge`."""
    if len(tables) == 1 and not always_with_source:
        return replace(tables[0], name=table_name(name))
    merged = merge_family(aligned(sharing_evidence(tables)))
    return replace(merged, name=table_name(name), warnings=[*merged.warnings, *_drift_warnings(tables)])


def _drift_warnings(tables: list[Table]) -> list[str]:
    """One for each set of columns that differs from the first table's."""
    first = [column.name for column in printed_columns(tables[0])]
    warnings: dict[frozenset[str], str] = {}
    for table in tables:
        names = [column.name for column in printed_columns(table)]
        added = [name for name in names if name not in first]
        lacking = [name for name in first if name not in names]
        changes = [
            f"{verb} {', '.join(some)}" for verb, some in (("adds", added), ("lacks", lacking)) if some
        ]
        if changes:
            warning = f"{table.source}: beside the first table, table {table.table} {' and '.join(changes)}"
            warning += rename_advice(added, lacking)
            # Each is its own cause, so that every `--rename` is shown.
            cause = f"columns {added} for {lacking}"
            warnings.setdefault(frozenset(names), Caution(Harm.FORM, cause, warning))
    return list(warnings.values())
