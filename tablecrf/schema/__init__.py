"""Labelled Regions come in, and typed Tables go out. `build` lists the steps, which are pure functions.

Structure comes before types, because a column's type depends on which cells are in it: a total's label or
a repeated header would turn a column of numbers into text. Between the two stands a `draft.Draft`.

    structure/     which rows are records, which slots are one column, the header, and the group columns
    types/         each column's type and values; `types.decimal_mark` decides what `1,203` means
    typed_fields   hands a draft's columns to `types/`, and gathers the marks taken off their cells
    titles, scale  the title and the notes, and what "in thousands" there means for each figure
    scale_context  the same from further off in the document, for `--tidy`
    names, keys    names that are valid in SQL, and the primary key
    checks/        warnings of doubtful rows, and of totals that do not add up
    header_only    tells a file that has a header and no records

The rest act only when a person asks:

    picking          `--table` and `--match`, before rows are labelled
    matching         `--match`, on the finished draft
    reshape          `--split-values`, `--split-prefixes` and `--links`
    whitespace       `--keep-whitespace`
    inline_totals    `--totals inline`
    column_settings  the names and types that were chosen on the labelling page
    merge, series/   `--merge`, `--name`, `--rename` and `--from-source`, on the finished tables of a run

Where one table ends and the next begins is decided before this stage, in `tablecrf.regions`.
"""
