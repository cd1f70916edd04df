"""Small tables, written as text: `|` between cells and a line for each row."""

from tablecrf import Document
from tablecrf.options import Options
from tablecrf.readers import read
from tests.schema import helpers


def cells_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def as_csv(text):
    return helpers.as_csv(cells_of(text)).encode()


def as_html(text, header="td"):
    first, *rest = cells_of(text)
    table = helpers.as_html([[f"<{header}>{cell}" for cell in first], *rest])
    return f"<!doctype html><meta charset=utf-8>{table}".encode()


def grid_of(content):
    return read(Document("table", content), Options())[0][0]
