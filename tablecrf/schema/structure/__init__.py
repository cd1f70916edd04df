"""A labelled Region comes in, and a Draft goes out: columns, headers and groups, still as text.

A label says what a row is, but not yet what it becomes. A table whose records run down is drafted by
`records`, and an attribute/value table by `pairs`. They are built from these:

    placement   gives each row its one place: title, header, record, aggregate, group or note
    groups      decides which headings a row stands under; each level becomes a group column
    header      finds the header cells over each slot
    columns     folds the grid's slots into the columns that a reader sees
    affixes     puts a `$` or `%` that has a cell of its own back on its number

Afterwards `footnotes` takes off the marks that the notes explain, `enumerations` makes one column of a list
that is printed in several, and `nested` adds columns from the tables inside cells.
"""

from dataclasses import replace

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.regions.banners import banner_texts, without_banners
from tablecrf.schema.checks.rows import hidden_warning, row_warnings
from tablecrf.schema.draft import Draft
from tablecrf.schema.structure.enumerations import as_one_column
from tablecrf.schema.structure.footnotes import take_explained_marks
from tablecrf.schema.structure.pairs import draft_pairs
from tablecrf.schema.structure.placement import visible_rows
from tablecrf.schema.structure.records import draft_records

__all__ = ["draft_region"]


def draft_region(region: Region, options: Options) -> Draft:
    """The draft of one region, by its kind."""
    if region.grid.is_transposed:
        draft = _draft_horizontal(region, options.include_hidden)
    else:
        draft = _draft_upright(region, options.include_hidden)
    take_explained_marks(draft)
    if region.kind == "enumeration":
        draft = as_one_column(draft)
    return draft


def _draft_upright(region: Region, include_hidden: bool) -> Draft:
    rows = visible_rows(region, include_hidden)
    draft = draft_pairs(region, rows) if region.holds_pairs else draft_records(region, rows)
    draft.warnings += row_warnings(region, include_hidden)
    return draft


def _draft_horizontal(region: Region, include_hidden: bool) -> Draft:
    """The grid is transposed already, so its hidden rows, titles and notes now stand among the columns."""
    grid = region.grid
    hidden = frozenset() if include_hidden else grid.hidden_columns
    shown = grid.select(columns=[slot for slot, source in enumerate(grid.columns) if source not in hidden])
    banners_above, other_banners = banner_texts(shown)
    body = replace(region, grid=without_banners(shown))
    draft = draft_records(body, visible_rows(body, include_hidden))
    title, *subtitles = [*banners_above, draft.title]
    notes = [*filter(None, subtitles), *draft.notes, *other_banners]
    warnings = row_warnings(body, include_hidden) + hidden_warning(sorted(hidden))
    return replace(draft, region=region, title=title, notes=notes, warnings=warnings)
