"""A warning about values names their column and their source rows."""

import pytest

from tests.schema.helpers import from_csv


@pytest.mark.parametrize(
    ("cells", "cause", "rows"),
    [
        ("4|five|6|five", "columns that stay text", (4, 6)),
        ("$4|$5|€6|$7", "columns that stay text", (3, 5)),
        ("1.5|2,25*|3|4", "columns that stay text", (3, 4)),
        ("1.250|7|2.125|3", "guessed decimal mark", (3, 5)),
        ("03/04/2021|05/05/2021|01/02/2020|", "guessed date order", (3, 5)),
        ("25/12/21|25/12/2021||", "two-digit years", (3,)),
        ("7|(1)|8|9", "doubtful brackets", (4,)),
    ],
)
def test_a_warning_names_its_rows_and_column(cells, cause, rows):
    records = "".join(
        f"\nD {name}|{cell}" for name, cell in zip(["Ash", "Elm", "Fir", "Oak"], cells.split("|"))
    )
    (table,) = from_csv(f"T Trees\nH Tree|Seen{records}")
    assert [(each.cause, each.rows, each.columns) for each in table.warnings] == [(cause, rows, ("seen",))]
