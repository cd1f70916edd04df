"""From a labelled region to a draft, by its kind."""

from dataclasses import replace

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.schema.banners import banner_texts, without_banners
from tablecrf.schema.doubts import hidden_warning, row_warnings
from tablecrf.schema.draft import Draft
from tablecrf.schema.footnotes import take_explained_marks
from tablecrf.schema.lists import unflowed
from tablecrf.schema.outline import visible_rows
from tablecrf.schema.pairs import draft_pairs, holds_pairs
from tablecrf.schema.records import draft_records


def draft_region(region: Region, options: Options) -> Draft:
    if region.grid.is_transposed:
        return _draft_horizontal(region, options)
    rows = visible_rows(region, options.include_hidden)
    draft = draft_pairs(region, rows) if holds_pairs(region) else draft_records(region, rows)
    take_explained_marks(draft)
    draft.warnings += row_warnings(region, options.include_hidden)
    return unflowed(draft) if region.kind == "enumeration" else draft


def _draft_horizontal(region: Region, options: Options) -> Draft:
    grid = region.grid
    hidden = frozenset() if options.include_hidden else grid.hidden_columns
    shown = grid.select(columns=[slot for slot, source in enumerate(grid.columns) if source not in hidden])
    above, others = banner_texts(shown)
    fields = replace(region, grid=without_banners(shown))
    draft = draft_records(fields, visible_rows(fields, options.include_hidden))
    title, *subtitles = [*above, draft.title]
    notes = [*filter(None, subtitles), *draft.notes, *others]
    warnings = row_warnings(fields, options.include_hidden) + hidden_warning(sorted(hidden))
    draft = replace(draft, region=region, title=title, notes=notes, warnings=warnings)
    take_explained_marks(draft)
    return draft
