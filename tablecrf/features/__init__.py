"""A Grid comes in. Out go the tokens of its rows, for the CRF, and the measures that tell its kind.

`families.row_tokens` is the entry point for rows. It joins the published method's tokens (`published`, which
counts `attributes`) with our own cues. A cue is a token such as `form=figures|zone=body`: a fact about a row,
often paired with a second, since a linear model cannot combine facts by itself. Each `*_cues` module gives a
family of them, from one shared `Profile`. `kinds.table_measures` is the entry point for kinds.

Models store weights by feature name, so a released feature keeps its name and meaning. That includes every
threshold in this package. Unless a comment says otherwise these were chosen by eye, and only sort rows into
bins whose worth training decides. A new meaning takes a new name.
"""
