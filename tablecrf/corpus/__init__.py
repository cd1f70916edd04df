"""Labelled tables on disk: the `labels.jsonl` format, as a corpus to learn from and as corrections.

One format serves both, so that what a person corrects for `extract --labels` can also train a model.

    json_lines     the lines of a file, with errors that name the line
    annotations    a line of the file, checked and parsed
    regions        from a line to the labelled regions of a grid, and back
    corrections    which lines are about a document that is being extracted
    matching       which of its tables each line is about, and whether it still fits
    fingerprints   how a table is known again after its document has changed
    load           a folder of documents and their lines, read as `examples` for training and evaluation
"""
