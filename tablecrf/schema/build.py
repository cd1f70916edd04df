"""The tables of one document, from its labelled regions."""

from collections.abc import Sequence

from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.schema.draft import Draft
from tablecrf.schema.drafting import draft_region
from tablecrf.schema.finishing import finish
from tablecrf.schema.nested import GridId, absorb_nested
from tablecrf.schema.pairs import holds_pairs
from tablecrf.table import Skipped, Table


def build_tables(
    regions: Sequence[Region], options: Options, *, keep_regions: bool = False
) -> list[Table | Skipped]:
    """For each region, in document order, its table or why it has none."""
    outcomes: list[Draft | str] = []
    drafts: dict[GridId, list[Draft]] = {}
    absorbed: set[GridId] = set()
    # Backwards, so that a nested table is drafted before the one that holds it.
    for region in reversed(regions):
        if region.kind not in options.kinds:
            outcomes.append(region.kind)
            continue
        draft, inside = absorb_nested(draft_region(region, options), drafts)
        if draft.records:
            drafts.setdefault(region.grid.id, []).append(draft)
        reason = _too_small(draft, options)
        outcomes.append(reason or draft)
        absorbed |= set() if reason else inside
    results: list[Table | Skipped] = []
    for region, outcome in zip(regions, reversed(outcomes)):
        grid = region.grid
        if isinstance(outcome, str) or grid.id in absorbed:
            results.append(
                Skipped(
                    grid.source,
                    grid.id,
                    outcome if isinstance(outcome, str) else "part of the table round it",
                )
            )
        else:
            table = finish(outcome, options)
            table.warnings[:0] = grid.warnings
            table._region = region if keep_regions else None
            results.append(table)
    return results


def _too_small(draft: Draft, options: Options) -> str:
    if not draft.fields or (not draft.records and draft.height == 0):
        return "no records"
    # The one record of an attribute/value table is as many rows as it has pairs.
    is_pairs = holds_pairs(draft.region)
    rows, columns = (len(draft.fields), 2) if is_pairs else (draft.records, len(draft.fields))
    if rows < options.min_rows:
        return "fewer rows than --min-rows" if rows else "no records"
    return "fewer columns than --min-columns" if max(columns, len(draft.fields)) < options.min_columns else ""
