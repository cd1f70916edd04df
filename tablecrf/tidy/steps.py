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
    from tablecrf.tidy import cells, columns, filling, flags, folded, naming, unpivot

    if options.tidy:
        draft = cells.take_stuck_marks(draft)
        draft = folded.unfold_blocks(draft)
        draft = filling.fill_outer_labels(draft)
        draft = filling.fill_dittos(draft)
    if options.na:  # After the filling, or a missing label would take the one above it.
        draft = cells.drop_missing(draft, options.missing_marks)
    if options.tidy:
        draft = cells.drop_struck_text(draft)
        draft = naming.explain_repeated_headers(draft, options)
        draft = naming.name_columns(draft, options)
    if options.unpivot:
        draft = unpivot.unpivoted(draft, options)
    if options.split_values or options.split_prefixes:
        draft = split_cells(draft, options)
    if options.tidy:
        draft = cells.part_list_items(draft)
        draft = cells.read_pictures(draft)
    if options.tidy or options.flags:
        draft = columns.read_values(draft, options)
    if options.flags:
        draft = flags.with_flags(draft, options)
    if options.tidy:
        draft = with_row_scales(draft, options)
    if options.links:
        draft = with_links(draft)
    return draft
