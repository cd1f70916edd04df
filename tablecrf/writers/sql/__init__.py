"""Tables come in, and SQL goes out: as a script, or straight into a database.

`relations` fits a table to one of the `dialects`, and adds its rows of the `catalog`. `script` prints the
statements and `load` runs the same ones, so that both ways give the same database.
"""
