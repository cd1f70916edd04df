"""Labelled examples come in, and a Model goes out.

`rows` fits the row labeller and holds the entry points, `train_model` and `extend_model`. `kinds` fits the
classifier of kinds.

Public corpora lean to large, richly styled tables, while most users' tables are small and plain. So both
parts also learn from variants: edited copies of the examples, whose labels follow from the edit. The
`augment_*` modules make them, from the pieces in `edits`. Their probabilities and sizes only set the mix of
variants, and none was fitted. They stand where they are used, since the order of the random draws is what
makes training repeatable.
"""
