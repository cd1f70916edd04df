"""A drafted table comes in, and warnings go out. Nothing here changes a value.

A wrong label gives no error, only wrong records, so these look for its traces. `rows` doubts a row that
looks unlike its label, and `totals` a total that does not match the rows that it should add up.
"""
