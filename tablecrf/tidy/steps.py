"""The steps between a table's structure and its types, in order. With no option given, there are none."""

from tablecrf.options import Options
from tablecrf.schema.draft import Draft


def shape(draft: Draft, options: Options) -> Draft:
    """The draft as the options ask for it: the very same object if they change nothing."""
    interprets = options.tidy or options.na or options.flags or options.unpivot
    if not (interprets or options.split_values or options.split_prefixes or options.links):
        return draft
    # A run without these options is spared loading the steps and compiling their grammar.
    from tablecrf.schema.reshape import split_cells, with_links
    from tablecrf.schema.scale import with_row_scales
    from tablecrf.tidy.cells import (
        drop_missing,
        drop_struck_text,
        part_list_items,
        read_pictures,
        take_stuck_marks,
    )
    from tablecrf.tidy.columns import read_values
    from tablecrf.tidy.filling import fill_dittos, fill_outer_labels
    from tablecrf.tidy.flags import with_flags
    from tablecrf.tidy.folded import unfold_blocks
    from tablecrf.tidy.naming import explain_repeated_headers, name_columns
    from tablecrf.tidy.unpivot import unpivoted

    if options.tidy:
        draft = take_stuck_marks(draft)
        draft = unfold_blocks(draft)
        draft = fill_outer_labels(draft)
        draft = fill_dittos(draft)
    if options.na:  # After the filling, or a missing label would take the one above it.
        draft = drop_missing(draft, options.missing_marks)
    if options.tidy:
        draft = drop_struck_text(draft)
        draft = explain_repeated_headers(draft, options)
        draft = name_columns(draft, options)
    if options.unpivot:
        draft = unpivoted(draft, options)
    if options.split_values or options.split_prefixes:
        draft = split_cells(draft, options)
    if options.tidy:
        draft = part_list_items(draft)
        draft = read_pictures(draft)
    if options.tidy or options.flags:
        draft = read_values(draft, options)
    if options.flags:
        draft = with_flags(draft, options)
    if options.tidy:
        draft = with_row_scales(draft, options)
    if options.links:
        draft = with_links(draft)
    return draft
