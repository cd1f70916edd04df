"""What the text of a cell means: numbers, dates, booleans, missing values and footnote marks."""

from tablecrf.values.marks import split_marks
from tablecrf.values.shapes import Shape, classify, loose_number, uses_decimal_comma

__all__ = ["Shape", "classify", "loose_number", "split_marks", "uses_decimal_comma"]
