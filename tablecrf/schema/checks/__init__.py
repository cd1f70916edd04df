"""A drafted table comes in, and warnings go out. Nothing here changes a value.

A wrong label gives no error, only wrong records, so these look for its traces.

    signs      the rows that look unlike their label in the result
    rows       weighs those and the model's own doubts into the table's confidence
    totals     a total that does not match the rows that it should add up
    balances   a running balance that does not follow from its records
    leftovers  a part of a sheet that has figures and is in no table
"""
