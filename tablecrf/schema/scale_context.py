"""The scale of a table that states none itself, from the text further off. Only `--tidy` goes by it."""

import re
from collections.abc import Sequence

from tablecrf.grid import Grid
from tablecrf.values.scales import Rule, read_rule

_OTHERWISE = re.compile(r"^[A-Z][^.:]*\b(?:otherwise|unless)\b[^.:]*\.$")
"""A sentence such as `Amounts are in millions unless otherwise noted.` speaks of the whole document."""
_HEAD_ROWS = 4
_LINES_THAT_LEAD_IN = 2


def scales_from_context(grids: Sequence[Grid]) -> dict[int | str, Rule]:
    """For each grid: what leads into it, else that of a table it goes on from, else the document's."""
    lines = {line.text for grid in grids for line in (*grid.context.near, *grid.context.far)}
    for_all = read_rule("", sorted(filter(_OTHERWISE.match, lines)))
    rules, last, last_head = {}, None, set[str]()
    for grid in grids:
        if grid.obvious_layout:
            continue
        head = {text for row in grid.rows[:_HEAD_ROWS] for text in row.texts if any(map(str.isalpha, text))}
        corner = [text for row in grid.rows[:_HEAD_ROWS] for text in row.texts[:1]]
        own = read_rule("", [*grid.context.above[:_LINES_THAT_LEAD_IN], *corner])
        last = own or (last if _goes_on(grid, head, last_head) else None)
        last_head = head
        if rule := last or for_all:
            rules[grid.id] = rule
    return rules


def _goes_on(grid: Grid, head: set[str], last_head: set[str]) -> bool:
    """True if nothing stands between it and the table before, or it has that one's header and no lead-in."""
    above = grid.context.above
    if grid.format != "html" or (above and above[0].endswith(":")):
        return False
    return (not above and grid.gap is not None) or 2 * len(head & last_head) >= len(head) > 1
