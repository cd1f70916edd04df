from tests.schema.helpers import from_html, headers

TOP = """T <th colspan=3>Ann Lode
         D Born|<td colspan=2>Ely
         D Position|<td colspan=2>Wing"""


def test_records_among_pairs_are_a_table_and_the_pairs_go_on_after_it():
    pairs, career = from_html(
        f"""{TOP}
            G <th colspan=3>Career
            H Years|Team|Goals
            D 2001–04|Owls|3
            D 2004–09|Elks|8
            G <th colspan=3>Family
            D Sister|<td colspan=2>Bo""",
        "attribute_value",
    )
    assert (headers(pairs), pairs.rows) == (["Born", "Position", "Sister"], [("Ely", "Wing", "Bo")])
    assert (career.title, career.kind, headers(career)) == ("Career", "vertical", ["Years", "Team", "Goals"])
    assert career.rows == [("2001–04", "Owls", 3), ("2004–09", "Elks", 8)]


def test_like_sections_above_and_below_the_header_are_its_groups():
    pairs, career = from_html(
        f"""{TOP}
            G <th colspan=3>Youth
            D 1998–01|<td colspan=2>Cubs
            G <th colspan=3>Senior
            H Years|Team|Goals
            D 2001–04|Owls|3
            G <th colspan=3>National
            D 2003–05|Wales|1""",
        "attribute_value",
    )
    assert headers(pairs) == ["Born", "Position"]
    assert career.title == "Ann Lode"
    assert career.rows == [
        ("1998–01", "Cubs", None, "Youth"),
        ("2001–04", "Owls", 3, "Senior"),
        ("2003–05", "Wales", 1, "National"),
    ]


def test_a_repeated_header_over_pairs_cuts_nothing():
    text = "H Name|Value|Unit\nD Height|4|m\nD Width|2|m\nH Name|Value|Unit\nD Depth|3|m"
    assert len(from_html(text, "attribute_value")) == 1
