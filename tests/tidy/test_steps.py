import sqlite3

import pytest
from typer.testing import CliRunner

import tablecrf
from tablecrf.cli.app import app
from tests.schema.helpers import from_csv, from_html, headers, names
from tests.support import ROOT

KITES = ROOT / "examples/kites.html"


def column(table, at):
    return [row[at] for row in table.rows]


def test_outer_labels_are_filled_but_never_past_the_start_of_a_group():
    (table,) = from_csv(
        "H Region|Town|Shop|N\nD North|Ely|a|1\nD ||b|2\nD |Rye|c|3\nD South|Hove|d|4\nD ||e|5", tidy=True
    )
    assert column(table, 0) == ["North"] * 3 + ["South"] * 2
    assert column(table, 1) == ["Ely", "Ely", "Rye", "Hove", "Hove"]
    (table,) = from_csv("H Region|Town|Shop|N\nD North|Ely|a|1\nD ||b|2\nD South||d|4\nD ||e|5", tidy=True)
    assert column(table, 1)[2:] == [None, None]


@pytest.mark.parametrize(
    "text",
    [
        "H Name|Nickname|N\nD Ann|Annie|1\nD Bob||2\nD Cy|C|3\nD Di||4",
        "H Remarks|Name|N\nD late|Ann|1\nD |Bob|2\nD ill|Cy|3\nD |Di|4",
        "H Price|Name|N\nD 4.50|Ann|1\nD |Bob|2\nD 3.20|Cy|3\nD |Di|4",
        "H Team|Name|N\nD Red|Ann|1\nD Red|Bob|2\nD |Cy|3\nD Blue|Di|4\nD |Ed|5",
        "H Code|Name|N\nD a|Ann|1\nD b|Bob|2\nD c|Cy|3\nD d|Di|4\nD |Ed|5",
        "H Honour|Name|N\nD Sir|Ann|1\nD |Bob|2\nD Dame|Cy|3\nD |Di|4\nD Lord|Ed|5\nD |Flo|6",
        "H Team|Name|N\nD Red|Ann|1\nD Blue|Bob|2\nD |Cy|3\nD |Di|4",
        "H No.|Name|N\nD 1|Ann|1\nD |Bob|2\nD 2|Cy|3\nD |Di|4",
    ],
    ids=[
        "attribute",
        "remarks",
        "amounts",
        "repeats are written",
        "one is missing",
        "optional",
        "last",
        "numbers",
    ],
)
def test_other_blanks_stay(text):
    assert from_csv(text, tidy=True)[0].rows == from_csv(text)[0].rows


@pytest.mark.parametrize(
    "text",
    [
        "H Tint|Year|N\nD Red|2023|1\nD |2024|2\nD Blue|2023|3\nD |2024|4",
        "H Tint|Name|N\nD Red|Ann|1\nD |Bob|2\nA |Total|3\nD Blue|Cy|3\nD |Di|4\nA |Total|7",
        "H When|Name|N\nD March|Ann|1\nD |Bob|2\nD April|Cy|3\nD |Di|4",
        "H Tint|Name\nD Blue|b\nD |a\nD Green|d\nD |c\nD Red|f\nD |e\nD Tan|h\nD |g",
        "H Tint|Name|N\nD Red|Bob|1\nD |Cy|2\nD |Ed|2\nD |Gus|2\nD Blue|Ann|3\nD |Di|4\nD |Flo|4",
    ],
    ids=["same members", "subtotals", "periods", "labels in order", "members in order"],
)
def test_the_table_shows_that_a_blank_means_as_above(text):
    (table,) = from_csv(text, tidy=True)
    assert (column(table, 0)[1], table.warnings) == (table.rows[0][0], [])


def test_a_numbered_name_has_no_footnote():
    text = "H Gas|Week1|Week2\nD CO2|1|2\nD Argon2|3|4\nN 1 Measured.\nN 2 Estimated."
    (table,) = from_csv(text, tidy=True)
    assert (headers(table), column(table, 0)) == (["Gas", "Week1", "Week2"], ["CO2", "Argon"])
    assert [(mark.cell, mark.text) for mark in table.marks] == [("A3", "2")]


def test_a_tick_is_not_filled():
    (table,) = from_csv("H Team|Captain|Name\nD Red|yes|Ann\nD ||Bob\nD Blue|yes|Cy\nD ||Di", tidy=True)
    assert (column(table, 0)[1], column(table, 1)) == ("Red", [True, None, True, None])


def test_a_missing_label_does_not_take_the_one_above():
    text = "H Town|Shop|N\nD Ely|a|1\nD |b|2\nD Unknown|c|3\nD |d|4\nD Rye|e|5\nD -„-|f|6"
    (table,) = from_csv(text, tidy=True, na=["Unknown"])
    assert column(table, 0) == ["Ely", "Ely", None, None, "Rye", "Rye"]


def test_a_repeated_header_takes_no_context_from_unlike_columns():
    (table,) = from_csv("H Club|Town|Rank|Men|Rank|Women\nD A|Ely|1|30|2|70\nD B|Rye|2|20|1|90", tidy=True)
    assert names(table) == ["club", "town", "rank", "men", "rank_2", "women"]


def test_tied_ranks_are_filled_however_few():
    rows = "".join(
        f"\nD {'' if rank == 3 else rank}|Team {chr(64 + rank)}|{20 - rank}" for rank in range(1, 11)
    )
    (table,) = from_csv(f"H Rank|Team|Points{rows}", tidy=True)
    assert (column(table, 0)[:4], table.warnings) == ([1, 2, 2, 4], [])


def test_blanks_after_the_last_rank_are_no_tie():
    (table,) = from_csv("H Rank|Team|Points\nD 1|Ash|9\nD |Elm|9\nD 3|Fir|4\nD |Oak|0", tidy=True)
    assert column(table, 0) == [1, 1, 3, None]


def test_the_amount_of_a_group_is_not_copied():
    (table,) = from_csv("H Team|Hours|Task\nD Red|20|a\nD ||b\nD Blue|40|c\nD ||d", tidy=True)
    assert (column(table, 0)[1], column(table, 1)) == ("Red", [20, None, 40, None])


def test_a_quote_among_signs_is_no_ditto():
    (table,) = from_csv("H Code|Sign\nD 33|!\nD 34|〃\nD 35|#\nD 36|$", tidy=True)
    assert column(table, 1)[1] == "〃"


def test_matches_are_not_a_folded_list():
    text = "H Team|Goals|Team|Goals\nD Ely|2|Rye|1\nD Hove|0|Deal|3\nD Bude|1|Looe|1"
    assert len(from_csv(text, tidy=True)[0].rows) == 3


def test_two_tables_about_the_same_years_are_not_a_folded_list():
    lines = "".join(f"\nD {year}.0|{year - 1900}|{year}|{year - 1800}" for year in range(1979, 1985))
    assert len(from_csv(f"H Year|Jan|Year|Jan{lines}", tidy=True)[0].rows) == 6


def test_two_lists_that_are_compared_keep_their_gaps():
    pairs = ["a|a", "b|b", "c|", "d|d", "|e", "|f", "g|g", "h|h", "|i", "|j", "k|k", "l|l", "|m"]
    text = "H Ours|Theirs" + "".join(f"\nD {pair}" for pair in pairs)
    assert from_csv(text, tidy=True)[0].rows == from_csv(text)[0].rows


def test_each_block_of_a_folded_list_may_have_a_total():
    (table,) = from_csv("H Hole|Par|Hole|Par\nD 1|4|3|5\nD 2|3|4|4\nA Out|7|In|9", tidy=True)
    assert (column(table, 0), [row[1] for row in table.aggregates]) == ([1, 2, 3, 4], [7, 9])


def test_a_folded_list_may_run_across():
    (table,) = from_csv("H No.|Town|No.|Town\nD 1|Rye|2|Ely\nD 3|Hove|4|Deal", tidy=True)
    assert table.rows == [(1, "Rye"), (2, "Ely"), (3, "Hove"), (4, "Deal")]


@pytest.mark.parametrize(
    ("title", "values", "name"),
    [
        ("Sales", "2019|2020|2021", "year"),
        ("Sales", "Januar|Februar|März", "month"),
        ("Sales", "2020-01-05|2020-02-01", "date"),
        ("Sales", "Frankreich|Österreich|Japan", "country"),
        ("Rates", "USD|EUR|CHF", "currency"),
        ("Sales", "North|South", "label"),
    ],
)
def test_a_column_without_a_header_is_named(title, values, name):
    lines = "".join(f"\nD {value}|{at}|7" for at, value in enumerate(values.split("|")))
    (table,) = from_csv(f"T {title}\nH |Sold|Kept{lines}", tidy=True)
    assert (names(table)[0], headers(table)[0]) == (name, None)


def test_a_name_does_not_depend_on_the_other_tables_of_the_run():
    rows = b"Oak,12,40\nAsh,7,31\nYew,3,18\nElm,9,22\n"
    tables = tablecrf.extract([b"Species,Plots,Trees\n" + rows, b",Felled,Planted\n" + rows], tidy=True)
    assert names(tables[1]) == ["label", "felled", "planted"]


def test_a_column_whose_type_was_set_keeps_its_name():
    types = {"column_1": "text", "change_2": "text"}
    (table,) = from_csv("H |Men|Change|Women|Change\nD 2020|4|1|5|#2", tidy=True, types=types)
    assert table.rows == [("2020", 4, 1, 5, "#2")]


def test_pictures():
    (table,) = from_html(
        """H Driver|Change|Team
        D <img alt="Peru"> Ana|<img alt="Increase"> 2|<img alt="Ace logo"> Ace
        D <img alt="Chad"> Ben|<img alt="Decrease"> 3|<img alt="Zed logo"> Zed""",
        tidy=True,
    )
    assert names(table) == ["driver", "driver_picture", "change", "team"]
    assert table.rows == [("Ana", "Peru", 2, "Ace"), ("Ben", "Chad", -3, "Zed")]


def test_an_old_price_is_kept_as_a_mark():
    text = 'H Item|Price\nD Tea|<span style="text-decoration: line-through">15</span> 5\nD Jam|7'
    (table,) = from_html(text, tidy=True)
    assert column(table, 1) == [5, 7]
    assert [(mark.cell, mark.text) for mark in table.marks] == [("B2", "struck out: 15")]


def test_the_catalog_records_each_step():
    database = sqlite3.connect(":memory:")
    database.executescript(tablecrf.extract(KITES, tidy=True)[0].to_sql())
    steps = dict(database.execute("SELECT column_name, value FROM tablecrf_catalog WHERE entry = 'step'"))
    assert list(steps) == ["label", "maker", "span", "sold", "sold_percent", "revenue", "since", "since_note"]
    assert steps["span"] == "read as numbers, such as '90 cm'"


@pytest.mark.parametrize(
    ("arguments", "is_hinted"),
    [([KITES], True), ([KITES, "--tidy"], False), ([ROOT / "examples/clinics.html"], False)],
)
def test_the_summary_says_when_tidy_would_help(arguments, is_hinted, tmp_path):
    result = CliRunner().invoke(app, ["extract", *map(str, arguments), "-o", str(tmp_path / "out.sql")])
    hints = [line for line in result.output.splitlines() if line.startswith("--tidy would")]
    assert len(hints) == is_hinted
    assert all("'90 cm'" in hint and "column_1" in hint for hint in hints)


def test_tables_merge_though_only_one_has_notes():
    header = b"Bridge,Built,Span\n"
    sources = [
        header + b"Mill,1871,42\nIron,1889,64\n",
        header + b"Ford,Unknown,17\nNew,1967,203\nToll,1923,88\n",
    ]
    (table,) = tablecrf.extract(sources, tidy=True, merge=True)
    assert names(table)[:4] == ["bridge", "built", "built_note", "span"]
    assert column(table, 2) == [None, None, "Unknown", None, None]


def test_merged_tables_keep_their_units_and_their_printed_texts():
    def merged(*columns):
        rows = ["".join(f"{name},{cell},7\n" for name, cell in zip("abc", cells)) for cells in columns]
        (table,) = tablecrf.extract([f"Item,Load,N\n{some}".encode() for some in rows], tidy=True, merge=True)
        return table

    table = merged(["1 kg", "2 kg"], ["3 kg", "500 g"])
    assert (column(table, 2), table.columns[1].unit) == (["kg", "kg", "kg", "g"], None)
    assert column(merged(["$4.2M", "$1K"], ["light", "heavy"]), 1) == ["$4.2M", "$1K", "light", "heavy"]


@pytest.mark.parametrize(
    ("header", "is_filled"), [("Date", True), ("Day", True), ("Date paid", False), ("Shipped", False)]
)
def test_a_blank_date_may_mean_not_yet(header, is_filled):
    lines = "D 2024-01-05|Ash|3\nD |Yew|2\nD 2024-02-01|Oak|4\nD |Elm|1\nD |Fir|5\nD 2024-03-01|Box|2"
    (table,) = from_csv(f"H {header}|Order|Sum\n{lines}", tidy=True)
    assert (None not in column(table, 0)) == is_filled
