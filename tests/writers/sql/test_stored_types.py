"""When rows are appended, the type of the stored column decides how a cell is read."""

from pathlib import Path

import pytest

from tablecrf.cli.output import write_tables
from tablecrf.errors import OutputError

PRINTED = """Id,Open,Sum,Loss,Fee,Day
a,Yes,"1,200",(35),$4,3 May 2024
b,No,-,"1,012.50",$5,4 May 2024
c,Yes,"2,300",7,$6,5 May 2024
"""


@pytest.fixture
def append(target, tmp_path):
    def appended(columns, text, **settings):
        target.query(f"CREATE TABLE t ({columns})")
        Path(tmp_path, "t.csv").write_text(text)
        write_tables([str(tmp_path / "t.csv")], {"db": target.url, "if_exists": "append", **settings})
        return target.rows("t")

    return appended


@pytest.mark.parametrize(
    "settings", [{}, {"merge": True}, {"rename": {"Sum": "amount"}}, {"totals": "inline"}]
)
def test_text_columns_get_the_text_as_printed(append, settings):
    names = [
        "id",
        "open",
        "amount" if "rename" in settings else "sum",
        "loss",
        "fee",
        "day",
        "source",
        "row_kind",
    ]
    rows = append(", ".join(f"{name} TEXT" for name in names), PRINTED, **settings)
    assert [row[:6] for row in rows[:2]] == [
        ("a", "Yes", "1,200", "(35)", "$4", "3 May 2024"),
        ("b", "No", "-", "1,012.50", "$5", "4 May 2024"),
    ]


def test_typed_columns_still_get_values(append):
    rows = append("id TEXT, open TEXT, sum INTEGER, loss DECIMAL(9, 2), fee INTEGER, day TEXT", PRINTED)
    assert [row[1:5] for row in rows[:2]] == [("Yes", 1200, -35, 4), ("No", None, 1012.5, 5)]


def test_cells_are_read_in_a_stored_type_that_was_not_inferred(append):
    rows = append("id TEXT, open BOOLEAN, zip INTEGER", "Id,Open,Zip\na,1,10115\nb,0,20095\nc,1,80331\n")
    assert rows[:2] == [("a", True, 10115), ("b", False, 20095)]


@pytest.mark.parametrize(("type", "cell"), [("INTEGER", "007"), ("INTEGER", "few"), ("DATE", "20095")])
def test_cells_that_a_stored_type_would_change_are_refused(append, type, cell):
    with pytest.raises(OutputError, match="cannot hold"):
        append(f"id TEXT, zip {type}", f"Id,Zip\na,{cell}\nb,{cell}\n")
