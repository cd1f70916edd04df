"""Labelled examples come in, and a Model goes out.

`rows` fits the row labeller and holds the entry points, `train_model` and `extend_model`. `kinds` fits the
classifier of kinds.

Public corpora lean to large, richly styled tables, while most users' tables are small and plain. So both
parts also learn from variants: edited copies of the examples, whose labels follow from the edit. Only the
copies of workbooks as CSV raise the folds. The others, and the few tables of `rare_kinds`, hold documented
kinds that the corpora lack. Their probabilities only set the mix, and none was fitted.
"""
