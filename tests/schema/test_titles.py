import pytest

from tests.schema.helpers import from_csv

BODY = "H Port|Tons\nD Ash|40\nD Elm|95\nN Table 9. Something else"


@pytest.mark.parametrize(
    ("top", "title", "notes"),
    [
        (
            "T National Office of Harbours\nB \nT Table 4. Cargo",
            "Table 4. Cargo",
            ["National Office of Harbours"],
        ),
        ("T Acme Ltd\nN (In tons)\nN Cargo", "Cargo", ["Acme Ltd", "(In tons)"]),
        ("T Back to contents\nN Cargo", "Cargo", ["Back to contents"]),
        ("N Table 4. Cargo", "Table 4. Cargo", []),
        ("T Acme Ltd\nN Source: the ports", "Acme Ltd", ["Source: the ports"]),
        ("T Yearbook 2024\nN Table 4. Cargo", "Table 4. Cargo", ["Yearbook 2024"]),
        ("T Table 4. Cargo\nN Table 5: see next sheet", "Table 4. Cargo", ["Table 5: see next sheet"]),
        ("T Index\nT Cargo", "Cargo", ["Index"]),
        ("T Index\nT of cargo prices", "Index of cargo prices", []),
        ("T Cargo\nN Provisional", "Cargo", ["Provisional"]),
        ("N Provisional", None, ["Provisional"]),
    ],
)
def test_a_publisher_is_the_title_only_if_no_other_line_above_is(top, title, notes):
    (table,) = from_csv(f"{top}\n{BODY}")
    assert (table.title, table.notes[:-1]) == (title, notes)


@pytest.mark.parametrize(
    ("top", "header", "title", "notes"),
    [
        ("T Region|(All)\nT Year|2024", "Port", None, ["Region (All)", "Year 2024"]),
        ("T Kanal|(Mehrere Elemente)", "Port", None, ["Kanal (Mehrere Elemente)"]),
        ("T Channel|Online", "Row Labels", None, ["Channel Online"]),
        ("T Cargo\nT Channel|Online", "Row Labels", "Cargo", ["Channel Online"]),
        ("T Channel|(All)\nB \nT Cargo", "Port", "Cargo", ["Channel (All)"]),
        ("T Applied filters: Year is 2024", "Port", None, ["Applied filters: Year is 2024"]),
        ("T Cargo\nT Filtered by\nT Year is 2024", "Port", "Cargo", ["Filtered by", "Year is 2024"]),
        ("T Filters sold by port", "Port", "Filters sold by port", []),
        ("T Cargo|(in tons)", "Port", "Cargo (in tons)", []),
        ("T Table 4|Cargo", "Row Labels", "Table 4 Cargo", []),
    ],
)
def test_the_filters_of_a_pivot_table_or_an_export_are_notes(top, header, title, notes):
    (table,) = from_csv(f"{top}\n{BODY.replace('Port', header)}")
    assert (table.title, table.notes[:-1]) == (title, notes)
