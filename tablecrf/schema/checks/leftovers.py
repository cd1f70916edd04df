"""Says where a part of a sheet has figures and ends in no table."""

from collections.abc import Sequence

from tablecrf.grid import cells
from tablecrf.labels import DATA_KINDS, Region
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.draft import Draft
from tablecrf.table import Skipped
from tablecrf.values.lines import quoted
from tablecrf.values.shapes import is_amount

_MOST_ROWS = 100
_LEAST_AMOUNTS = 2
"""A single number is most often a part of a title or a date."""


def warn_of_leftovers(
    regions: Sequence[Region], outcomes: Sequence[Draft | Skipped], options: Options
) -> None:
    """The warning goes to the sheet's first table, from which the part was cut off."""
    first_drafts = {each.region.grid.id: each for each in reversed(outcomes) if isinstance(each, Draft)}
    for region, outcome in zip(regions, outcomes):
        draft = first_drafts.get(region.grid.id)
        was_unwanted = region.kind in DATA_KINDS and region.kind not in options.kinds
        if draft is None or isinstance(outcome, Draft) or not region.is_cut or was_unwanted:
            continue
        if outcome.reason.startswith("fewer"):  # The user's own limits.
            continue
        shown = [row for row in region.grid.rows[:_MOST_ROWS] if options.include_hidden or not row.hidden]
        rows = [row for row in shown for text in cells(row).values() if is_amount(text)]
        if len(rows) >= _LEAST_AMOUNTS:
            text = f"a part of the sheet holds figures but is in no table: {quoted(rows[0])}"
            numbers = [] if region.grid.is_transposed else sorted({row.index + 1 for row in rows})
            draft.warnings.append(Caution(Harm.LOST, "figures in no table", text, numbers))
