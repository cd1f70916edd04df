"""Small tables, written with their labels so that no test here depends on what the model learnt."""

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.document import Document
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.readers import read


def extraction(content, lines, name="page.html", **options):
    """`lines` has the kind and the labels of each table, by its id."""
    corrections = Corrections(Annotation(name, table, kind, rows) for table, (kind, rows) in lines.items())
    return extract_document(
        Document(name, content.encode()), Options(**options), shipped_model(), corrections
    )


def split_labels(text):
    """Each line is a label, a space, and cells parted by `|`."""
    lines = [line.lstrip() for line in text.strip().split("\n")]
    return "".join(line[0] for line in lines), [line[2:].split("|") for line in lines]


def as_csv(rows):
    width = max(map(len, rows))
    return "".join(",".join(f'"{text}"' for text in row + [""] * (width - len(row))) + "\n" for row in rows)


def as_html(rows):
    """A cell that begins with `<td` or `<th` brings its own tag."""
    cells = [[text if text.startswith(("<td", "<th")) else f"<td>{text}" for text in row] for row in rows]
    return "<table>" + "".join("<tr>" + "".join(row) for row in cells) + "</table>"


def from_csv(text, kind="vertical", **options):
    labels, rows = split_labels(text)
    return extraction(as_csv(rows), {0: (kind, labels)}, "data.csv", delimiter=",", **options).tables


def from_html(text, kind="vertical", **options):
    labels, rows = split_labels(text)
    return extraction(as_html(rows), {0: (kind, labels)}, **options).tables


def csv_grid(text):
    rows = [line.strip().split("|") for line in text.strip().split("\n")]
    return read(Document("data.csv", as_csv(rows).encode()), Options(delimiter=","))[0][0]


def headers(table):
    return [column.header for column in table.columns]


def names(table):
    return [column.name for column in table.columns]
