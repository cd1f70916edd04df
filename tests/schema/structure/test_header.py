import pytest

from tests.schema.helpers import from_csv, from_html, headers


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        ("|In||Out|", "Port|t|n|t|n", ["Port", "In t", "In n", "Out t", "Out n"]),
        ("Port|In||Out|", "|t|n|kg|m", ["Port", "In t", "In n", "Out kg", "Out m"]),
        ("|In||Out||", "Port|t|n|t|n|Crew", ["Port", "In t", "In n", "Out t", "Out n", "Crew"]),
        ("||In|||Out|", "Port|a|b|c|a|b|c", ["Port", "In a", "In b", "In c", "Out a", "Out b", "Out c"]),
        ("|In|In|Out|Out|", "Port|t|n|t|n|Crew", ["Port", "In t", "In n", "Out t", "Out n", "Crew"]),
        (
            "|Total||Number of",
            "State|population|Area|farms",
            ["State", "Total population", "Area", "Number of farms"],
        ),
        ("Port|Crew||", "||Tonnes|Ships", ["Port", "Crew", "Tonnes", "Ships"]),
        ("Port|Crew", "---|---", ["Port", "Crew"]),
    ],
)
def test_a_flattened_header_is_spread_over_its_columns(upper, lower, expected):
    (table,) = from_csv(f"H {upper}\nH {lower}\nD Anstow" + "|4" * (len(expected) - 1))
    assert headers(table) == expected


def test_an_empty_html_header_cell_spans_nothing():
    (table,) = from_html("H |Net|\nH Item|Price|Stock\nD Tea|4|9")
    assert headers(table) == ["Item", "Net Price", "Stock"]


def test_marks_come_off_headers_and_values_with_their_positions():
    (table,) = from_html("""
        H Lake|Depth<sup>a</sup>|Area (km<sup>2</sup>) [3]
        D Tarn|48<sup>1</sup>|12.5
        A Total|48|12.5*
    """)
    assert headers(table)[:2] == ["Lake", "Depth"]
    assert [tuple(mark) for mark in table.marks] == [
        ("a", "header", None, "depth", "B1"),
        ("1", "rows", 0, "depth", "B2"),
        ("[3]", "header", None, "area_km2", "C1"),
        ("*", "aggregates", 0, "area_km2", "C3"),
    ]


def test_a_bracketed_number_is_a_mark_where_a_note_explains_it():
    (table,) = from_csv("H Unit|Rate (1)\nD Euro (1)|$(1)\nD Type (2)|$4\nN (1) ECU until 1998")
    assert (headers(table), table.rows) == (["Unit", "Rate"], [("Euro", -1), ("Type (2)", 4)])
    assert [(mark.text, mark.cell) for mark in table.marks] == [("(1)", "A2"), ("(1)", "B1")]


def test_the_title_is_the_first_lines_and_the_rest_are_notes():
    (table,) = from_csv("""
        T 2. Salt used by route
        T and depot
        T (in tonnes)
        H Route|Salt
        D Coast|41
        N Source: depot log
    """)
    assert (table.title, table.name) == ("2. Salt used by route and depot", "salt_used_by_route_and_depot")
    assert table.notes == ["(in tonnes)", "Source: depot log"]


def test_headers_repeated_in_every_cell_for_phones_come_off():
    rows = "".join(f"D Lot {n}|Spaces {n}0|Free {n}\n" for n in (1, 2, 3))
    assert from_html("H Name|Spaces|Free\n" + rows)[0].rows[0] == ("Lot 1", 10, 1)
    assert from_html("H Lot|Size|Open\n" + rows)[0].rows[0] == ("Lot 1", "Spaces 10", "Free 1")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("|Area||\nH State|code|2007|2008", ["State", "Area code", "2007", "2008"]),
        ("|FIPS||\nH State|Code|2007|2008", ["State", "FIPS Code", "2007", "2008"]),
        ("|Sales||\nH State|2006|2007|2008", ["State", "Sales 2006", "Sales 2007", "Sales 2008"]),
        (
            "|Hours|\nH |of delay|\nH City|Total|Each",
            ["City", "Hours of delay Total", "Hours of delay Each"],
        ),
        ("|Hours|\nH |of delay|\nH City|(1,000)|Cars", ["City", "Hours of delay (1,000)", "Cars"]),
        ("||Real||Now\nH |-|-|-|-\nH Town|a|b|a|b", ["Town", "Real a", "Real b", "Now a", "Now b"]),
    ],
)
def test_wrapped_and_ruled_headers(rows, expected):
    (table,) = from_csv(f"H {rows}\nD Anstow" + "|4" * (len(expected) - 1))
    assert headers(table) == expected


def test_a_mark_inside_a_header_comes_off():
    (table,) = from_csv("H Shares* held|Price[2] (net)|km² of land|a*b or c\nD 4|5|6|7")
    assert headers(table) == ["Shares held", "Price (net)", "km² of land", "a*b or c"]
    assert [(mark.text, mark.cell) for mark in table.marks] == [("*", "A1"), ("[2]", "B1")]


def test_an_empty_cell_too_many_in_the_header_shifts_no_names():
    (table,) = from_html("H Topic||Replies|Views\nD Kilns|7|1432\nD Clay|0|74")
    assert (headers(table), table.rows[0]) == (["Topic", "Replies", "Views"], ("Kilns", 7, 1432))


def test_names_stay_where_an_empty_header_cell_has_its_column():
    (table,) = from_html("H Topic||Replies|Views\nD Kilns|7|1432|\nD Clay|0|74|")
    assert headers(table) == ["Topic", None, "Replies", "Views"]
    (table,) = from_html("H Topic||Replies|Views\nD Kilns|new|1432\nD Clay|old|74")
    assert headers(table) == ["Topic", None, "Replies", "Views"]


def test_a_spanner_over_a_column_of_marks_covers_the_columns_after_it():
    (table,) = from_csv(
        r"""H Year|People||||Area
            H ||Count||Density||Land
            D 1990||410||4.5||91
            D 2000|\1|530||6.1|\2|87"""
    )
    assert headers(table) == ["Year", "People Count", "People Density", "Area Land"]
