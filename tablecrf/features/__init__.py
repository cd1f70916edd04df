"""A Grid comes in. Out go the tokens of its rows, for the CRF, and the measures that tell its kind.

`families.row_tokens` is the entry point for rows. It joins the published method's tokens (`published`, which
counts `attributes`) with our own cues. A cue is a token such as `form=figures|zone=body`: a fact about a row,
often paired with a second, since a linear model cannot combine facts by itself. Each `*_cues` module gives a
family of them, from one shared `Profile`. `kinds.table_measures` is the entry point for kinds.

Models store weights by a token's name. A token that is no longer given just loses its say in older models,
but one that changes its meaning misleads them, so a new meaning takes a new name. The thresholds were
chosen by eye, and only sort rows into bins whose worth training decides.
"""
