"""Tables come in, and SQL goes out: as a script, or straight into a database.

`relations` fits a table to one of the `dialects`, and adds its rows of the `catalog`. `script` prints the
statements and `load` runs the same ones, so that both ways give the same database.

Only a load needs the rest. `connection` opens the database, and `changes` lets a failed load be undone. For a
table that exists already, `appending` asks whether it can hold the new rows, `earlier` whether they are of
the same kind, and `updating` takes out the rows that they replace.
"""
