"""Small tables, written as text: `|` between cells and a line for each row."""

import csv
import io

from tablecrf import Document
from tablecrf.options import Options
from tablecrf.readers import read


def cells_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def as_csv(text):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(cells_of(text))
    return buffer.getvalue().encode()


def as_html(text, header="td"):
    rows = (
        "".join(f"<{'td' if at else header}>{cell}" for cell in row) for at, row in enumerate(cells_of(text))
    )
    return f"<!doctype html><meta charset=utf-8><table><tr>{'<tr>'.join(rows)}</table>".encode()


def grid_of(content):
    return read(Document("table", content), Options())[0][0]
