"""Generated documents. They are written a line at a time, as a child's peak memory counts its parent's."""

import gzip
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from itertools import cycle, islice, repeat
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


def ledger(path: Path, *, groups: int) -> Path:
    """Each group is twelve rows: a heading, ten records and their subtotal."""
    random = Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write("Account,Date,Items,Net,Tax\n")
        for group in range(1, groups + 1):
            file.write(f"Branch {group},,,,\n")
            figures = [[random.randrange(1, most) for most in (500, 100_000, 20_000)] for _ in range(10)]
            labels = [f"Customer {random.randrange(20_000)},{_day(random)}" for _ in figures]
            labels.append(f"Total Branch {group},")
            figures.append([sum(column) for column in zip(*figures)])
            for label, (items, net, tax) in zip(labels, figures):
                file.write(f"{label},{items},{net / 100:.2f},{tax / 100:.2f}\n")
    return path


def workbook(path: Path, *, rows: int) -> Path:
    """Written by another process: with shared strings, as Excel saves it, the whole sheet is in memory."""
    with ProcessPoolExecutor(1) as writer:
        writer.submit(_write_workbook, path, rows).result()
    return path


def _write_workbook(path: Path, rows: int) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Orders")
        sheet.set_column("H:H", None, book.add_format({"num_format": "0.0%"}))
        sheet.write_row(0, 0, _FIELDS)
        for at, record in enumerate(_records(rows, len(_FIELDS), Random(0)), 1):
            _, customer, region, day, items, price, amount, share, paid, code = record
            figures = [int(items), float(price), int(amount.replace(",", "")), float(share[:-1]) / 100]
            sheet.write_row(at, 0, [at, customer, region, date.fromisoformat(day), *figures, paid, code])


def corrections(folder: Path, *, lessons: int) -> Path:
    """A labels file as the labelling page saves it. Every other table has the layout of `csv_file`'s."""
    with ProcessPoolExecutor(1) as writer:
        writer.submit(_write_corrections, folder, lessons).result()
    return folder / "labels.jsonl"


def _write_corrections(folder: Path, lessons: int) -> None:
    from labelling import label

    lines = []
    for at in range(lessons):
        corpus = folder / str(at)
        corpus.mkdir(parents=True)
        file = csv_file(corpus / f"{at}.csv", rows=20 + at % 50)
        if at % 2:
            file.write_text(file.read_text().replace("Customer,", f"Buyer {at},"))
        label(str(corpus), str(file), saves=1)
        lines.append((corpus / "labels.jsonl").read_text())
    (folder / "labels.jsonl").write_text("".join(lines))


def _padded(path: Path, *, start: bytes, filler: bytes, megabytes: int, end: bytes) -> Path:
    with gzip.open(path, "wb") if path.suffix == ".gz" else path.open("wb") as file:
        file.write(start)
        file.writelines(repeat(filler * (1_000_000 // len(filler)), megabytes))
        file.write(end)
    return path


def _far_cell(path: Path) -> Path:
    from openpyxl import Workbook

    book = Workbook()
    for row in (["Name", "Count"], ["Leeds", 1], ["Graz", 2]):
        book.active.append(row)
    book.active["T1000000"] = "far"
    book.save(path)
    return path


_SMALL_TABLE = b"<table><tr><th>Name<th>Count<tr><td>Leeds<td>1<tr><td>Graz<td>2</table>"
_padded_page = partial(_padded, start=b"<!doctype html><body>", end=_SMALL_TABLE)
COSTLY: dict[str, Callable[[Path], Path]] = {
    "paragraphs.html": partial(_padded_page, filler=b"<p>Some short text here.</p>\n", megabytes=100),
    "unpacked.html.gz": partial(_padded_page, filler=b"<p>" + b"Some text. " * 90 + b"</p>", megabytes=990),
    "long_cell.csv": partial(_padded, start=b"Name,Text\nLeeds,", filler=b"x", megabytes=490, end=b"\n"),
    "most_cells.csv": partial(csv_file, rows=1_999_000),
    "far_cell.xlsx": _far_cell,
}
"""Inputs that are just within the limits on bytes and cells, each with what writes it."""


def _header(columns: int) -> list[str]:
    names = islice(cycle(_FIELDS), columns)
    return [name if at < len(_FIELDS) else f"{name} {at}" for at, name in enumerate(names)]


def _records(rows: int, columns: int, random: Random) -> Iterator[list[str]]:
    for row in range(rows):
        record: list[str] = []
        while len(record) < columns:
            record += _order(row + 1, random)
        yield record[:columns]


def _day(random: Random) -> date:
    return date(2015, 1, 1) + timedelta(random.randrange(3650))


def _order(number: int, random: Random) -> list[str]:
    return [
        str(number),
        f"Customer {random.randrange(20_000)}",
        random.choice(_REGIONS),
        str(_day(random)),
        str(random.randrange(1, 500)),
        f"{random.uniform(1, 1000):.2f}",
        f"{random.randrange(5_000_000):,}",
        f"{random.uniform(0, 100):.1f}%",
        random.choice(("yes", "no")),
        f"K-{random.randrange(100_000):05}",
    ]
