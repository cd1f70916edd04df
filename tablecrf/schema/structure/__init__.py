"""A labelled Region comes in, and a Draft goes out: columns, headers and groups, still as text.

A table whose records run down is drafted by `records`, from its tree: `tablecrf.tree` has decided which rows
are its groups, and each level becomes a group column. An attribute/value table is drafted by `pairs`. They
are built from these:

    titles      makes the title and the notes
    header      finds the header cells over each slot
    columns     folds the grid's slots into the columns that a reader sees
    affixes     puts a `$` or `%` that has a cell of its own back on its number
    signs       gives a figure the minus that only a picture shows

Afterwards `footnotes` takes off the marks that the notes explain, `enumerations` makes one column of a list
that is printed in several, and `nested` adds columns from the tables inside cells.
"""

from dataclasses import replace

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.regions.banners import banner_texts, without_banners
from tablecrf.schema.checks.rows import hidden_warning, row_doubts
from tablecrf.schema.draft import Draft
from tablecrf.schema.structure.enumerations import as_one_column
from tablecrf.schema.structure.footnotes import take_explained_marks
from tablecrf.schema.structure.pairs import draft_pairs
from tablecrf.schema.structure.records import draft_records
from tablecrf.schema.structure.signs import add_signs
from tablecrf.tree import build_tree
from tablecrf.tree.frame import visible_entries

__all__ = ["draft_region"]


def draft_region(region: Region, options: Options) -> Draft:
    """The draft of one region, by its kind."""
    if region.grid.is_transposed:
        draft = _draft_horizontal(region, options.include_hidden)
    else:
        draft = _draft_upright(region, options.include_hidden)
    take_explained_marks(draft)
    add_signs(draft, will_tidy=options.tidy)
    if region.kind == "enumeration":
        draft = as_one_column(draft)
    return draft


def _draft_upright(region: Region, include_hidden: bool) -> Draft:
    if not region.holds_pairs:
        return _draft_with_tree(region, include_hidden)
    draft = draft_pairs(region, [(label, row) for _, label, row in visible_entries(region, include_hidden)])
    draft.warnings, draft.doubtful_rows, draft.confidence, draft.measures = row_doubts(
        region, None, include_hidden
    )
    return draft


def _draft_with_tree(region: Region, include_hidden: bool) -> Draft:
    tree = build_tree(region, include_hidden)
    draft = draft_records(region, tree)
    draft.warnings, draft.doubtful_rows, draft.confidence, draft.measures = row_doubts(
        region, tree, include_hidden
    )
    return draft


def _draft_horizontal(region: Region, include_hidden: bool) -> Draft:
    """The grid is transposed already, so its hidden rows, titles and notes now stand among the columns."""
    grid = region.grid
    hidden = frozenset() if include_hidden else grid.hidden_columns
    shown = grid.select(columns=[slot for slot, source in enumerate(grid.columns) if source not in hidden])
    banners_above, other_banners = banner_texts(shown)
    body = replace(region, grid=without_banners(shown))
    draft = _draft_with_tree(body, include_hidden)
    title, *subtitles = [*banners_above, draft.title]
    notes = [*filter(None, subtitles), *draft.notes, *other_banners]
    warnings = [*draft.warnings, *hidden_warning(sorted(hidden))]
    return replace(draft, region=region, title=title, notes=notes, warnings=warnings)
