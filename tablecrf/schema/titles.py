"""Chooses a table's title among the texts in and around it. The others become its notes."""

from tablecrf.schema.draft import Draft
from tablecrf.values.scales import scale_statements
from tablecrf.values.titles import is_footnote, is_letterhead, is_numbered_title, is_qualifier


def title_and_notes(draft: Draft) -> tuple[str, list[str]]:
    """The title is that of the table's own rows, else its caption, else what the page has above it.

    A publisher's name, or a line such as `(In millions)`, is the title only if there is no other.
    """
    grid = draft.region.grid
    own = [text for text in (draft.title, grid.caption) if text]
    candidates = [text for text in own if not is_letterhead(text) and not is_qualifier(text)]
    above = list(grid.context.above)
    if candidates:  # What stands above a table that has its own title is seldom about it.
        above = [text for text in above if is_qualifier(text) or scale_statements(text)]
    else:
        candidates = [*_title_among_notes(draft), grid.context.title, *own, grid.heading]
    title = next(filter(None, candidates), "")
    inside = [text for text in [*reversed(own), *draft.notes] if text != title]
    above = [text for text in above if text != title and text not in inside]
    return title, [*above, *inside, *grid.notes, *grid.context.below]


def _title_among_notes(draft: Draft) -> list[str]:
    """A sheet may begin with its publisher, and have its title some rows further down."""
    region = draft.region
    above_header = len(region.labels) - len(region.labels.lstrip("TNBG"))
    first_texts = [next(filter(None, row.texts), "") for row in region.grid.rows[:above_header]]
    notes = [note for note in draft.notes if note.startswith(tuple(filter(None, first_texts)))]
    if numbered := list(filter(is_numbered_title, notes)):
        return numbered
    if not draft.title:
        return []
    return [note for note in notes if not (is_letterhead(note) or is_qualifier(note) or is_footnote(note))]
