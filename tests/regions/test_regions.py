from dataclasses import replace

import pytest

import tablecrf
from tablecrf.regions.gaps import with_short_gaps
from tablecrf.regions.side_by_side import side_by_side
from tests.schema.helpers import as_html, csv_grid, extraction, from_csv, from_html, headers


def test_a_different_header_starts_a_table_and_notes_stay_above():
    first, second = from_csv(
        "T Days\nH Day|Visits\nD Mon|3\nN Estimated\nB \nT Pages\nH Page|Hits|Time\nD Home|6|2"
    )
    assert (first.title, first.rows, first.notes) == ("Days", [("Mon", 3)], ["Estimated"])
    assert (second.title, second.rows) == ("Pages", [("Home", 6, 2)])


def test_a_repeated_header_is_dropped():
    (table,) = from_csv("T Visits\nH Day|N\nD Mon|3\nH DAY|N\nD Tue|4\nH Day|N")
    assert (table.rows, table.notes) == ([("Mon", 3), ("Tue", 4)], [])


def test_a_new_title_starts_a_table_unless_it_says_continued():
    assert len(from_csv("T Men\nH Day|N\nD Mon|3\nT Women\nH Day|N\nD Mon|4")) == 2
    (table,) = from_csv("T Men\nH Day|N\nD Mon|3\nT Men (continued)\nH Day|N\nD Tue|4")
    assert (table.rows, table.notes) == ([("Mon", 3), ("Tue", 4)], ["Men (continued)"])


def test_a_heading_above_each_repeat_is_a_group():
    (table,) = from_html("G East\nH Team|Won\nD Owls|3\nG West\nH Team|Won\nD Elks|4")
    assert table.rows == [("Owls", 3, "East"), ("Elks", 4, "West")]


def test_headers_that_differ_in_their_corner_name_groups():
    (table,) = from_html("H East|Won|Lost\nD Owls|3|1\nH West|Won|Lost\nD Elks|4|0")
    assert headers(table) == [None, "Won", "Lost", None]
    assert table.rows == [("Owls", 3, 1, "East"), ("Elks", 4, 0, "West")]


def test_spanners_down_a_table_are_groups():
    (table,) = from_csv("H Age|Men|Women\nH |Number\nD Young|30|10\nH |Percent\nD Young|75|25")
    assert headers(table) == ["Age", "Men", "Women", None]
    assert table.rows == [("Young", 30, 10, "Number"), ("Young", 75, 25, "Percent")]


def test_a_record_taken_for_a_header_starts_no_table():
    (table,) = from_csv("H Day|A|B\nD Mon|3|4\nH Tue|51|62\nD Wed|7|8")
    assert table.notes == ["Tue 51 62"]
    assert table.rows == [("Mon", 3, 4), ("Wed", 7, 8)]


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        ("Act|N||Room|Seats\nYoga|4||Hall|30\nJudo|9||Gym|12\nSwim|2", ["A1:B4", "D1:E3"]),
        ("Act|N||Room|Seats\nYoga|4||Hall|30\nJudo|9||Gym|12", ["A1:B3", "D1:E3"]),
        ("Act|N||Year|Sales\nYoga|4||2020|30\nJudo|9||2021|12", ["A1:B3", "D1:E3"]),
        ("Title\nA|B\nx|1\n\n|||C|D\n|||y|2\n|||z|3", ["A1:B3", "D5:E7"]),
        ("|2020|||2021\nArea|M|F||M|F\nEast|4|5||6|7\nWest|1|2||3|9", ["A1:F4"]),
        ("Staff|||Rooms\nName|Role||Room|Use\nAnn|Cook||Hall|Dance\nBo|Host||Gym|Judo", ["A1:B4", "D1:E4"]),
        ("Staff|||Rooms\nName|Age||No.|Use\nAnn|31||12|Dance\nBo|45||7|Judo", ["A1:B4", "D1:E4"]),
        ("Sales|||Costs\nShop|Sum||Low|High\nAsh|31||12|14\nElm|45||7|9\nOak|3", ["A1:B5", "D1:E4"]),
        ("Sales|||Costs\nShop|Sum||Low|High\nAsh|31||12|14\nElm|45||7|9", ["A1:E4"]),
        ("Area||M|F\nEast||4|5\nWest||1|2", ["A1:D3"]),
        ("Área|M||Area\nLeste|4||East\nOeste|1||West", ["A1:D3"]),
        ("Goal|What||Who|N\nRead|Test||State|4\n|||City|5\n|||Town|5\nSums|Exam||State|6", ["A1:E5"]),
    ],
)
def test_a_blank_column_parts_tables_only_before_new_row_labels(text, ranges):
    sheet = replace(csv_grid(text), format="sheet")
    assert [block.source_range() for block in side_by_side(sheet)] == ranges


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("Post|Pay||Unit|Staff\nP1|4||Law|30\nP2|9||Tax|12", 1),
        ("Post|Pay||Unit|Staff\nP1|4||Law|30\nP2|9||Law|12\nP3|2", 1),
        ("Post|Name|Pay||Unit|Staff\nP1|Ann|4||Law|30\nP2|Bo|9||Tax|12\nP3|Cy|2", 1),
        ("Id|Name||Grade|Pay\n1|Ann\n2|Bo||Low|4\n3|Cy\n4|Di||High|6\n5|Ed\n6|Fi\n7|Gil\n8|Hal", 1),
        ("Act|N||Room|Seats\nYoga|4||Hall|30\nJudo|9||Gym|12\nSwim|2", 2),
        ("Act|N||Room|Seats\nYoga|4||Hall|30\nJudo|9||Gym|12\n|||Pool|8", 2),
        ("Act|N|||Room|Seats\nYoga|4|||Hall|30\nJudo|9|||Gym|12", 2),
        ("Act|N||Room|Seats\nYoga|4||Hall|30\nJudo|9||Gym|12\nTotal|13||Total|42", 2),
        ("Post|Pay||Note|By\nP1|4||Acting|Ann\nP2|9||New|Bo\nP3|2\nP4|3\nP5|6", 1),
        ("Post|Pay||Grade|Rate\nP1|4||Low|30\nP2|9||High|12\nP3|2\nP4|3\nP5|6", 2),
        ("Post|Pay||Post|Pay\nP1|4||P3|30\nP2|9||P4|12", 2),
        ("Staff|||Rooms\nName|Role||Room|Use\nAnn|Cook||Hall|Dance\nBo|Host||Gym|Judo", 2),
    ],
)
def test_a_blank_column_does_not_cut_the_records_of_a_csv_file(text, blocks):
    assert len(side_by_side(csv_grid(text))) == blocks


def test_records_that_may_be_two_tables_get_a_warning():
    (table,) = tablecrf.extract(b"City,Pop,,Fruit,Price\nOslo,700,,Apple,3\nBergen,280,,Pear,4\n")
    assert table.rows == [("Oslo", 700, "Apple", 3), ("Bergen", 280, "Pear", 4)]
    (warning,) = table.warnings
    assert 'from "Fruit" on may be a table of their own' in warning
    (table,) = tablecrf.extract(b"City,Pop,,Coast,Rank\nOslo,700,,South,3\nMoss,50,,South,4\n")
    assert not table.warnings


def test_a_header_table_joins_the_body_after_it():
    page = as_html([["<th>Fund", "<th>Units", "<th>"]]) + as_html([["Bond", "86"], ["Equity", "21"]])
    result = extraction(page, {1: ("vertical", "DD")})
    assert [(headers(table), table.rows) for table in result.tables] == [
        (["Fund", "Units"], [("Bond", 86), ("Equity", 21)])
    ]
    assert not result.skipped


def test_text_between_two_tables_keeps_them_apart():
    page = as_html([["<th>Fund", "<th>Units"]]) + "<p>None.</p>" + as_html([["Bond", "86"]])
    result = extraction(page, {0: ("vertical", "H"), 1: ("vertical", "D")})
    assert headers(result.tables[0]) == [None, None]
    assert [skip.reason for skip in result.skipped] == ["no records"]


def test_a_long_gap_is_shortened_and_rows_keep_their_places():
    grid = with_short_gaps(csv_grid("a|1" + "\n|" * 5000 + "\nb|2"))
    assert len(grid.rows) == 1002
    assert [grid.position(at, 0) for at, row in enumerate(grid.rows) if not row.blank] == ["A1", "A5002"]


def test_a_block_that_begins_below_the_sampled_rows_is_no_error():
    grid = csv_grid("Name|N\n" + "Ash|4\n" * 600 + "Elm|5||Checked|7")
    assert side_by_side(grid) == [grid]


def test_a_later_header_that_names_no_figures_heads_the_rows_beside_its_label():
    (table,) = from_html("""
        H Goal|Measure|2021|2022|2023
        D Health|Clinics|14|15|17
        H <td rowspan=3>Transport|Journeys by
        D Bus|61|62|66
        D Tram|31|35|38
        D Water|Wells|5|6|8
    """)
    assert headers(table) == ["Goal", "Measure", "2021", "2022", "2023", None]
    assert [(row[0], row[1], row[-1]) for row in table.rows] == [
        ("Health", "Clinics", None),
        ("Transport", "Bus", "Journeys by"),
        ("Transport", "Tram", "Journeys by"),
        ("Water", "Wells", None),
    ]


def test_a_later_header_that_names_no_figures_and_heads_nothing_is_a_note():
    (table,) = from_csv("H Code|Town|A|B|C\nD x|Ash|14|15|17\nH y|Elm\nD z|Oak|5|6|8")
    assert (len(table.rows), table.notes) == (2, ["y Elm"])


def test_a_later_header_over_figures_in_other_columns_starts_a_table():
    first, second = from_csv("H Code|Town|A|B|C\nD x|Ash|14|15|17\nH Depot|Vans\nD Hill|9")
    assert (len(first.rows), second.rows) == (1, [("Hill", 9)])


def test_the_renamed_row_of_a_header_names_the_first_group():
    (table,) = from_html("""
        H Spring|<td colspan=2>Sales
        H (tonnes)|Home|Abroad
        D Oats|3|1
        H Autumn|<td colspan=2>Sales
        H (tonnes)|Home|Abroad
        D Oats|4|2
    """)
    assert headers(table) == ["(tonnes)", "Sales Home", "Sales Abroad", None]
    assert table.rows == [("Oats", 3, 1, "Spring"), ("Oats", 4, 2, "Autumn")]


def test_where_later_titles_head_groups_so_does_the_one_over_the_first_rows():
    (table,) = from_csv("T Harvest\nT Fruit\nD Pears|3\nD Plums|5\nT Grain\nD Oats|4")
    assert table.title == "Harvest"
    assert [row[-1] for row in table.rows] == ["Fruit", "Fruit", "Grain"]
