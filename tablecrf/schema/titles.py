"""Chooses a table's title among the texts in and around it. The others become its notes."""

from collections.abc import Sequence
from itertools import islice

from tablecrf.labels import Region
from tablecrf.schema.draft import Draft
from tablecrf.values.scales import scale_statements
from tablecrf.values.titles import (
    is_footnote,
    is_letterhead,
    is_numbered_title,
    is_only_table_number,
    is_qualifier,
    mentions_table_number,
)


def title_and_notes(draft: Draft) -> tuple[str, list[str]]:
    """The title is that of the table's own rows, else its caption, else what the page has above it.

    A publisher's name, or a line such as `(In millions)`, is the title only if there is no other.
    """
    grid = draft.region.grid
    top_lines = _lines_above_header(draft.region)
    letterhead, from_rows = _split_letterhead(draft.title, top_lines)
    top_notes = [note for note in draft.notes if note.startswith(top_lines)]
    own = [text for text in (from_rows, grid.caption) if text]

    # Over `Table 4. Cargo`, an unnumbered line is the name of the publication.
    best: list[str] = []
    if not any(map(mentions_table_number, own)):
        best += filter(_is_numbered_and_worded, top_notes)
        if grid.context.title and grid.medium.may_hold_several:  # It is that of the chart beside the table.
            best.append(grid.context.title)
    best += filter(_says_what, own)
    if from_rows:
        best += [note for note in top_notes if _says_what(note) and not is_footnote(note)]
    title = next(filter(None, [*best, grid.context.title, *own, grid.heading]), "")

    above = list(grid.context.above)
    if best:  # What stands above a table that has its own title is seldom about it.
        above = [text for text in above if is_qualifier(text) or scale_statements(text)]
    inside = [*letterhead, *reversed(own), *draft.notes]
    notes = [*(text for text in above if text not in inside), *inside, *grid.notes, *grid.context.below]
    return title, [note for note in notes if note != title]


def _lines_above_header(region: Region) -> tuple[str, ...]:
    """The first text of each row above the header."""
    count = len(region.labels) - len(region.labels.lstrip("TNBG"))
    return tuple(text for row in region.grid.rows[:count] for text in islice(filter(None, row.texts), 1))


def _split_letterhead(title: str, top_lines: Sequence[str]) -> tuple[list[str], str]:
    """Title rows that stand together are joined. Take off the first if it is a publisher or a link."""
    for line in top_lines:
        rest = title.removeprefix(f"{line} ")
        if rest != title and is_letterhead(line) and not rest[0].islower() and _says_what(rest):
            return [line], rest
    return [], title


def _is_numbered_and_worded(text: str) -> bool:
    return is_numbered_title(text) and not is_only_table_number(text)


def _says_what(text: str) -> bool:
    return not is_letterhead(text) and not is_qualifier(text)
