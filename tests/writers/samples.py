"""Tables to write."""

import os
from datetime import date, datetime, time
from decimal import Decimal

from tablecrf import Table
from tablecrf.document import Identity
from tablecrf.table import Column, Extraction, Mark
from tablecrf.writers import open_writer

AWKWARD_TEXTS = [
    *("it's", '"', "`", "\\", "\\'", "ends with \\", "'); DROP TABLE t; --", "/* open", "-- x", "# x"),
    *(
        "a\r\nb",
        "\r",
        "a\n.quit\nb",
        "a\n\\q\nb",
        "a\n\\.\nb",
        "a;\ngo\nb",
        "\nDELIMITER x\n",
        "\\g",
        "\\! x",
    ),
    *(":name", ":'name'", "%s", "%(a)s", "100%", "?", "$1", "$$", "\x1b[31m", "\x1a", "\x85", "\u2028"),
    *("😀", "𠮷野家", "\u202eabc", "\ufeff", "NULL", "007", "1e5", "", " a ", "\t" * 3000, "é" * 70_000),
]


def table(name="t", rows=(), aggregates=(), *, key=(), **types):
    columns = [Column(column, column.title(), type) for column, type in types.items()]
    return Table(
        name=name,
        source="page.html",
        table=0,
        kind="vertical",
        title=None,
        columns=columns,
        rows=list(rows),
        aggregates=list(aggregates),
        primary_key=list(key),
    )


def every_type():
    rows = [
        (
            "b",
            -(2**63),
            Decimal("1.2345"),
            True,
            date(1066, 10, 14),
            time(9, 5),
            datetime(1500, 1, 2, 3, 4, 5),
        ),
        (
            "a",
            2**63 - 1,
            Decimal("-1E+3"),
            False,
            date(9999, 12, 31),
            time(0, 0, 1, 250),
            datetime(2040, 2, 29),
        ),
        ("c", None, None, None, None, None, None),
    ]
    types = {"select": "text", "i": "integer", "d": "decimal", "b": "boolean", "day": "date"}
    return table("order", rows, **types, clock="time", moment="timestamp")


def clinics():
    rows = [("North", Decimal("1.5")), ("South", Decimal("2.25"))]
    result = table(
        "clinics", rows, [("Total", Decimal("3.75"))], key=["clinic"], clinic="text", cost="decimal"
    )
    result.columns[1] = Column("cost", "Cost", "decimal", "€")
    result.title, result.notes, result.warnings = "Clinics", ["* Estimated"], ["a guess"]
    result.marks = [Mark("*", "rows", 1, "cost", "B3"), Mark("1", "header", None, "cost", "B1")]
    return result


def write(*tables, then=None, **options):
    """Write each table as a document of its own, and return the warnings. `then` is raised before the end."""
    warnings = []
    with open_writer(warn=warnings.append, **options) as writer:
        for one in tables:
            for part in one._parts or [one]:
                place = "" if part.source == "-" else os.path.realpath(part.source)
                part._identity = Identity(place, repr((place, one.rows)))
            writer.write(Extraction(one.source, [one], identity=None if one._parts else one._identity))
        if then:
            raise then
    return warnings
