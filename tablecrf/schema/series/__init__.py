"""Makes one series of the tables that a source publishes day after day.

Finished tables come in, and go out in this order of steps:

    renaming        `--rename` gives one name to a column whose header drifts
    declared        `--columns` keeps the tables that have some columns, and only those
    one_table       `--name` puts them all in one table
    from_source     `--from-source` and `--from-text` add what only the file's name or the title says

`aligning` gives tables the same columns, for `--name` and `--merge`.
`origins` reads back which source each row is from, for that last step and for `--if-exists update`.
"""
