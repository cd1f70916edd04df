"""Makes one series of the tables that a source publishes day after day.

Finished tables come in, and go out in this order of steps:

    renaming        `--rename` gives one name to a column whose header drifts
    one_table       `--name` puts them all in one table
    from_source     `--from-source` adds what only the file's name says, such as the date

`aligning` gives tables the same columns, for `--name` and `--merge`.
`origins` reads back which source each row is from, for that last step and for `--if-exists update`.
"""
