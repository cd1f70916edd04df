"""Labels and kinds in plain words, for someone who has not read the manual."""

from tablecrf.writers.html.markup import text

LABEL_MEANINGS = {
    "H": "names the columns",
    "D": "is a record",
    "T": "names the table",
    "G": "heads the rows below",
    "A": "is a total or average",
    "N": "is other text",
    "B": "is empty",
}
KIND_MEANINGS = {
    "vertical": "each row is a record",
    "matrix": "figures, with names along both edges",
    "horizontal": "each column is a record",
    "attribute_value": "names beside values, as one record",
    "enumeration": "a plain list",
    "calendar": "the days of a month",
    "form": "boxes to fill in",
    "navigational": "links to other pages",
    "formatting": "only lays out the page",
}


def explained(kind: str) -> str:
    """A kind with its meaning, or any other reason to skip a table, as HTML."""
    return f"{kind} ({KIND_MEANINGS[kind]})" if kind in KIND_MEANINGS else text(kind)
