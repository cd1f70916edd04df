"""From a labelled region to a draft, by its kind."""

from dataclasses import replace

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.schema.banners import banner_texts, without_banners
from tablecrf.schema.doubts import row_warnings
from tablecrf.schema.draft import Draft
from tablecrf.schema.lists import unflowed
from tablecrf.schema.outline import visible_rows
from tablecrf.schema.pairs import draft_pairs, holds_pairs
from tablecrf.schema.records import draft_records


def draft_region(region: Region, options: Options) -> Draft:
    if region.grid.is_transposed:
        return _draft_horizontal(region, options)
    rows = visible_rows(region, options.include_hidden)
    draft = draft_pairs(region, rows) if holds_pairs(region) else draft_records(region, rows)
    draft.warnings += row_warnings(region, options.include_hidden)
    return unflowed(draft) if region.kind == "enumeration" else draft


def _draft_horizontal(region: Region, options: Options) -> Draft:
    above, others = banner_texts(region.grid)
    fields = replace(region, grid=without_banners(region.grid))
    draft = draft_records(fields, visible_rows(fields, options.include_hidden))
    title, *subtitles = [*above, draft.title]
    notes = [*filter(None, subtitles), *draft.notes, *others]
    warnings = row_warnings(fields, options.include_hidden)
    return replace(draft, region=region, title=title, notes=notes, warnings=warnings)
