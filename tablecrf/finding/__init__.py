"""Finds the wanted table among many, for `tablecrf list`.

Finished tables come in, and a few of them go out in order: `search` ranks them by words, and `joins` by how
well they fit a given table. Both work on extracted tables, so what they find is what `extract` gives.
"""
