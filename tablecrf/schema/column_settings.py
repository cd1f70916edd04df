"""Applies the column names and types that a person chose on the labelling page."""

from dataclasses import replace

from tablecrf.corpus.annotations import Annotation, ColumnSetting
from tablecrf.corpus.regions import position_of_cell
from tablecrf.labels import Region
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.names import column_names
from tablecrf.schema.series.renaming import with_names
from tablecrf.table import Table


def is_about(setting: ColumnSetting, region: Region) -> bool:
    """True if the setting is for this one of its grid's tables."""
    return setting.cell is None or position_of_cell(region.grid, setting.cell) is not None


def valid_name(wanted: str) -> str:
    return column_names([wanted])[0]


def with_chosen_types(region: Region, line: Annotation | None, options: Options) -> Region:
    """The region with the types to give its columns. `--type` may call a column by its chosen name."""
    types = {}
    for setting in _settings(region, line):
        from_flag = options.types.get(valid_name(setting.name)) if setting.name else None
        if chosen := from_flag or setting.type:
            types[setting.column] = chosen
    return replace(region, column_types=types) if types else region


def with_chosen_names(table: Table, region: Region, line: Annotation | None) -> Table:
    """The table with its columns renamed, and a warning for each setting that has no column."""
    settings = _settings(region, line)
    if not settings:
        return table
    names = {column.name: column.name for column in table.columns}
    warnings = list(table.warnings)
    for setting in settings:
        if setting.column not in names:
            text = f"the labels rename or retype {setting.column}, but there is no such column"
            warnings.append(Caution(Harm.LEFT_OUT, "unused column settings", text))
        elif setting.name:
            names[setting.column] = valid_name(setting.name)
    return with_names(replace(table, warnings=warnings), names)


def _settings(region: Region, line: Annotation | None) -> list[ColumnSetting]:
    return [setting for setting in line.column_settings if is_about(setting, region)] if line else []
