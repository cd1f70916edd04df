"""Tables come in, and SQL goes out: as a script, or straight into a database.

`relations` fits a table to one of the `dialects`, and adds its rows of the `catalog`. `script` prints the
statements and `load` runs the same ones. Only a load needs the rest:

    connection   opens the database
    changes      creates, alters and drops tables so that a failed load can be undone
    earlier      what the catalog says of the tables that exist, and of their sources
    appending    whether a stored table can hold the new rows
    altering     the stored columns that get a type, or a wider one
    places       where a stored source's file may be today
    recognising  which documents of the run are the stored sources
    updating     which table takes each document's rows, and which rows make way
    deleting     takes those out
"""
