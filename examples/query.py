"""Run the SQLite script on standard input, and query the clinics in it."""

import sqlite3
import sys

QUERY = "SELECT row_group, COUNT(*), SUM(visits_2024), SUM(budget) FROM clinics GROUP BY row_group"

database = sqlite3.connect(":memory:")
database.executescript(sys.stdin.buffer.read().decode())
print(f"\n{QUERY};")
for record in database.execute(QUERY):
    print(*record, sep=" | ")
