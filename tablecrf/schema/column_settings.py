"""Applies the column names and types that a person chose on the labelling page.

A setting belongs to a column of the source, such as `C`, since `--tidy` or another label for a row of the
header changes the column's name. A column that `--tidy` has split off it is `C percent`, and one that no
source column gives is known by the name that it is made with: `row_group`, `row_group 2`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

from tablecrf.corpus.annotations import ColumnSetting
from tablecrf.corpus.regions import position_of_cell
from tablecrf.grid import column_letters, parse_cell_name
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.draft import ADDED_COLUMN, Draft, Field
from tablecrf.schema.names import column_names, slug
from tablecrf.schema.series.renaming import with_names
from tablecrf.table import Table

_CELLS_ASKED = 25
"""A column may be folded from several of the source's. So many of its cells say which is the main one."""


class Choice(NamedTuple):
    """For one column of a result."""

    source_column: str
    name: str
    """The one that it has with no option and no setting."""
    setting: ColumnSetting | None


def valid_name(wanted: str) -> str:
    return column_names([wanted])[0]


def choices(draft: Draft, printed: Sequence[Choice] = ()) -> list[Choice]:
    """For each field, where it is from and its setting. A reshaped draft takes over the `printed` ones."""
    names = column_names([field.wanted_name for field in draft.fields])
    sources = _source_columns(draft)
    found = {choice.source_column: choice for choice in printed}
    placed = [choice.setting for choice in printed]
    for source, name in zip(sources, names):
        found.setdefault(source, Choice(source, name, None))
    headers = Counter(field.header for field in draft.fields)
    headed = [name for name, field in zip(names, draft.fields) if field.header and headers[field.header] == 1]
    by_name = dict(zip(names, sources))
    for setting in draft.settings:
        if setting in placed or (setting.cell and position_of_cell(draft.region.grid, setting.cell) is None):
            continue
        # Where a document has gained a column since, the header shows where this one has gone.
        is_by_name = setting.source_column is None or setting.column in headed
        meant = by_name.get(setting.column) if is_by_name else setting.source_column
        if meant in found:
            found[meant] = found[meant]._replace(setting=setting)
    return [found[source] for source in sources]


def with_chosen_types(draft: Draft, chosen: Sequence[Choice], options: Options) -> Draft:
    """`--type` may call a column by its chosen name."""
    fields = list(draft.fields)
    for at, (_, _, setting) in enumerate(chosen):
        if setting is not None:
            kind = (setting.name and options.types.get(valid_name(setting.name))) or setting.type
            # As text, what `--tidy` has left of `4.2M` would lack its millions.
            if kind != fields[at].chosen_type and not (kind == "text" and fields[at].powers):
                fields[at] = replace(fields[at], chosen_type=kind)
    return (
        draft if all(new is old for new, old in zip(fields, draft.fields)) else replace(draft, fields=fields)
    )


def with_chosen_names(
    table: Table, draft: Draft, printed: Sequence[Choice], chosen: Sequence[Choice]
) -> Table:
    """The table with its columns renamed, and a warning for each setting whose column is gone."""
    used = [choice.setting for choice in (*printed, *chosen)]
    sources = {choice.source_column for choice in printed}
    warnings = list(table.warnings)
    for setting in draft.settings:
        is_for_another = setting.cell and position_of_cell(draft.region.grid, setting.cell) is None
        waits_for_tidy = (setting.source_column or "").partition(" ")[0] in sources
        if setting not in used and not is_for_another and not waits_for_tidy:
            text = f"the labels rename or retype {setting.column}, but there is no such column"
            warnings.append(Caution(Harm.LEFT_OUT, "unused column settings", text))
    names = {column.name: column.name for column in table.columns}
    for at, (_, _, own) in enumerate(chosen):
        if own and own.name:
            names[table.columns[at].name] = valid_name(own.name)
    return with_names(replace(table, warnings=warnings), names)


def _source_columns(draft: Draft) -> list[str]:
    sources: list[str] = []
    uses: Counter[str] = Counter()
    own = ""
    for field in draft.fields:
        if field.steps and field.steps[0].startswith(ADDED_COLUMN):
            source = f"{own} {field.given_name.rpartition(' ')[2]}".strip()
        else:
            source = own = slug(field.made_name) or _place(field, draft)
        uses[source] += 1
        sources.append(source if uses[source] == 1 else f"{source} {uses[source]}")
    return sources


def _place(field: Field, draft: Draft) -> str:
    """The letters of the source's column or, where each of its rows has become a column, the row's number."""
    filled = islice(compress(range(draft.height), field.texts), _CELLS_ASKED)
    names = [*filter(None, map(field.cell, filled))] or [field.header_cell or field.cell(0) or "A1"]
    cells = list(map(parse_cell_name, names))
    if draft.region.grid.is_transposed or draft.region.holds_pairs:
        return str(Counter(row for row, _ in cells).most_common(1)[0][0] + 1)
    return column_letters(Counter(column for _, column in cells).most_common(1)[0][0])
