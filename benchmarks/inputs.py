"""Generated documents. They are written a line at a time, as a child's peak memory counts its parent's."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random

ZEBRA = "tr:nth-child(even) { background: #eee }"
_FIELDS = ("Order", "Customer", "Region", "Date", "Items", "Price", "Amount", "Share", "Paid", "Code")
_REGIONS = ("North", "South", "East", "West", "Central")


def html_page(
    path: Path, *, rows: int, columns: int = 10, tables: int = 1, css: str = "", rules: int = 0
) -> Path:
    """Each of the `rules` applies to some row, so that none can be dropped unread."""
    random = Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Orders</title><style>{css}')
        file.writelines(f"table tr.r{at} > td {{ color: #{at % 7}0{at % 5} }}\n" for at in range(rules))
        file.write("</style><body>")
        for table in range(tables):
            file.write(f"<h2>Orders of shop {table}</h2><table><tr><th>")
            file.write("</th><th>".join(_header(columns)) + "</th></tr>\n")
            for at, record in enumerate(_records(rows, columns, random)):
                names = " ".join(f"r{rule}" for rule in range(at, rules, rows))
                file.write(f'<tr class="{names}">' if names else "<tr>")
                file.write("<td>" + "</td><td>".join(record) + "</td></tr>\n")
            file.write("</table>")
        file.write("</body></html>")
    return path


def csv_file(path: Path, *, rows: int, columns: int = 10) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(_header(columns)) + "\n")
        for record in _records(rows, columns, Random(0)):
            file.write(",".join(f'"{text}"' if "," in text else text for text in record) + "\n")
    return path


def _header(columns: int) -> list[str]:
    names = islice(cycle(_FIELDS), columns)
    return [name if at < len(_FIELDS) else f"{name} {at}" for at, name in enumerate(names)]


def _records(rows: int, columns: int, random: Random) -> Iterator[list[str]]:
    for row in range(rows):
        record: list[str] = []
        while len(record) < columns:
            record += _order(row + 1, random)
        yield record[:columns]


def _order(number: int, random: Random) -> list[str]:
    return [
        str(number),
        f"Customer {random.randrange(20_000)}",
        random.choice(_REGIONS),
        str(date(2015, 1, 1) + timedelta(random.randrange(3650))),
        str(random.randrange(1, 500)),
        f"{random.uniform(1, 1000):.2f}",
        f"{random.randrange(5_000_000):,}",
        f"{random.uniform(0, 100):.1f}%",
        random.choice(("yes", "no")),
        f"K-{random.randrange(100_000):05}",
    ]
