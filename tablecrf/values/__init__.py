"""The text of one cell comes in, and what it may mean goes out: a number, a date, yes or no, a missing value.

Nothing here looks at a column, so where a text reads two ways, both readings go out. `schema/types` chooses
between them. Readers, features and the schema all use this package, so that they agree on what a number is.

    vocabulary, currencies, locales   the words, signs and conventions of each language
    numbers, dates, clocks, booleans  the parsers, which work on the patterns of `characters`
    marks, missing                    footnote marks, flags and the signs for no value
    shapes, words, lines              quick readings of a cell, a label and a row, to tell rows apart
    titles, scales                    what a line near a table says: `Table 3`, `Source:`, `in millions`
    conversion                        from one type to a wider one
"""

from tablecrf.values.marks import split_marks
from tablecrf.values.shapes import Shape, classify, loose_number, uses_decimal_comma

__all__ = ["Shape", "classify", "loose_number", "split_marks", "uses_decimal_comma"]
