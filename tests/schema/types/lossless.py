"""The promises that hold for any column, shared by the property test and the fuzz target."""

import math
from datetime import date, datetime, time
from decimal import Decimal

from tablecrf.values import classify, loose_number, split_marks

CLASSES = {
    "text": str,
    "integer": int,
    "decimal": Decimal,
    "boolean": bool,
    "date": date,
    "time": time,
    "timestamp": datetime,
}


def check_cell(text):
    assert bool(classify(text)) == bool(text)
    number = loose_number(text)
    assert number is None or math.isfinite(number[0])
    stem, marks = split_marks(text)
    assert "".join((stem + "".join(marks)).split()) == "".join(text.split())


def check_column(source, column):
    assert len(column.values) == len(source.texts)
    marked = {at for at, _ in column.marks}
    for at, (text, value) in enumerate(zip(source.texts, column.values)):
        if value is None:
            assert not text or (at, text) in column.marks
            continue
        assert type(value) is CLASSES[column.type] or at >= source.records
        if isinstance(value, str):
            assert value == text or (at in marked and text.startswith(value))
        elif isinstance(value, int):
            assert -(2**63) <= value < 2**63
