"""`--rename`: gives columns new names, so that headers which drift from day to day meet in one column."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tablecrf.messages import Caution, Harm, amended, as_caution
from tablecrf.schema.names import column_names, slug
from tablecrf.schema.series.aligning import is_added
from tablecrf.table import Answers, Column, ColumnType, Table
from tablecrf.values.lines import comparable


def renamed(table: Table, renames: Mapping[str, str]) -> Table:
    """The table with its new names. The headers stay as they were printed."""
    # In Python, a year is as likely to be given as a number.
    wanted = {comparable(str(old)): column_names([new])[0] for old, new in renames.items()}
    names = {}
    printed = ""
    for column in table.columns:
        names[column.name] = _new_name(column, wanted)
        if not is_added(column):
            printed = column.name
        elif names[column.name] == column.name and printed and column.name.startswith(f"{printed}_"):
            # `cases_flag` goes with `cases`, or the flags of two days would stay in two columns.
            names[column.name] = column_names([names[printed] + column.name.removeprefix(printed)])[0]
    return with_names(table, names)


def with_names(table: Table, wanted: Mapping[str, str]) -> Table:
    """`wanted` has a valid name for some of the table's column names."""
    names = {column.name: wanted.get(column.name, column.name) for column in table.columns}
    warnings = []
    # To give two columns one name would lose one of them. Undoing one rename may make another clash.
    while clashes := _clashing(names):
        for old in clashes:
            text = f"column {old} is not renamed: another column of the table is {names[old]}"
            warnings.append(Caution(Harm.LEFT_OUT, "rename clashes", text, columns=[old]))
            names[old] = old
    return replace(
        table,
        _rebuild=table._rebuild and partial(_rebuilt, table._rebuild, names),
        columns=[replace(column, name=names[column.name]) for column in table.columns],
        primary_key=[names[key] for key in table.primary_key],
        marks=[mark._replace(column=names[mark.column]) for mark in table.marks],
        warnings=[_about_new_names(warning, names) for warning in (*table.warnings, *warnings)],
    )


def _about_new_names(warning: str, names: Mapping[str, str]) -> Caution:
    text = re.sub(r"(?<=\bcolumn )\w+", lambda old: names.get(old[0], old[0]), warning)
    return amended(warning, text=text, columns=[names.get(old, old) for old in as_caution(warning).columns])


def _rebuilt(
    rebuild: Callable[[Mapping[str, ColumnType], Answers], Table],
    names: Mapping[str, str],
    types: Mapping[str, ColumnType],
    borrowed: Answers,
) -> Table:
    """`types` are by the new names, and `rebuild` knows the old."""
    return with_names(
        rebuild({old: types[new] for old, new in names.items() if new in types}, borrowed), names
    )


def _new_name(column: Column, wanted: Mapping[str, str]) -> str:
    return wanted.get(comparable(column.name)) or wanted.get(comparable(column.header or "")) or column.name


def _clashing(names: Mapping[str, str]) -> list[str]:
    uses = Counter(names.values())
    return [old for old, new in names.items() if old != new and uses[new] > 1]


def types_before_renaming(types: Mapping[str, str], renames: Mapping[str, str]) -> dict[str, str]:
    """Columns are typed before they are renamed, so a `--type` for a new name must hold for the old too."""
    by_name = {slug(name): kind for name, kind in types.items()}
    return {str(old): by_name[slug(new)] for old, new in renames.items() if slug(new) in by_name} | dict(
        types
    )
