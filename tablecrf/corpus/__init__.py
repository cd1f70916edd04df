"""Labelled tables on disk: the `labels.jsonl` format, as a corpus to learn from and as corrections.

One format serves both, so that what a person corrects for `extract --labels` can also train a model.

    json_lines     the lines of a file, with errors that name the line
    annotations    a line of the file, checked and parsed
    regions        from a line to the labelled regions of a grid, and back
    corrections    which lines are about a document that is being extracted
    matching       what decides each of its tables: a line about that very table, else a lesson
    outline        a row's words and form, without its figures and dates
    lessons        what a corrected table has to teach
    teaching       from lessons to a line for another table; `ranges` finds that table's edges
    taught_rows    which label a lesson gives each of that table's rows
    load           a folder of documents and their lines, read as `examples` for training and evaluation
"""
