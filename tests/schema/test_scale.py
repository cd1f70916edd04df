import json
import sqlite3

import pytest

import tablecrf
from tests.schema.helpers import as_html, extraction, from_csv, names
from tests.support import run_cli

K, M, B = 10**3, 10**6, 10**9
ROWS = "D Sales,900,800\nD Costs,600,550"


def scales(text):
    return [column.scale for column in from_csv(text.replace(",", "|"))[0].columns]


@pytest.mark.parametrize(
    ("line", "scale"),
    [
        ("N (In thousands)", K),
        ("N (Dollars in millions)", M),
        ("N All amounts in € billions", B),
        ("N Millions of dollars", M),
        ("N [In thousands (793 represents 793 000)]", K),
        ("N £'000", K),
        ("N Passengers（000's）", K),
        ("N Angaben in Mio. EUR", M),
        ("N En miles de millones de euros", B),
        ("N （単位：百万円）", M),
        ("T Turnover by region in thousands of euros", K),
        ("T Turnover ($m)", M),
        ("N (In millions except per share data)", None),
        ("N (In millions unless noted)", None),
        ("N Dollars in millions; shares in thousands", None),
        ("N Shares in thousands", None),
        ("N (1) In thousands", None),
        ("N Includes $40 million of fees", None),
        ("T Deaths per thousand", None),
        ("T Thousands flee the floods", None),
        ("T Distances in miles", None),
        ("T Towns of over 1 million", None),
    ],
)
def test_a_title_or_a_note_states_the_scale_of_the_table(line, scale):
    assert scales(f"{line},,\nH Item,2024,2023\n{ROWS}") == [None, scale, scale]


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("Farms (1 000)", K),
        ("Value (million dollars)", M),
        ("2024 $ millions", M),
        ("People (x 1000)", K),
        ("Sales ($000)", K),
        ("Sales €bn", B),
        ("Births (per 1000)", None),
        ("Beds per (thousand)", None),
        ("$1 million or more", None),
        ("(1 000 or more)", None),
        ("Million-dollar homes", None),
        ("Thousand Oaks", None),
        ("Length (m)", None),
        ("Length (miles)", None),
    ],
)
def test_a_header_states_the_scale_of_its_column(header, scale):
    assert scales(f"H Item,{header},Other\n{ROWS}") == [None, scale, None]


def test_years_rates_and_other_units_take_no_scale_from_the_table():
    text = "N (In thousands)\nH Item,Opened,Visits,Ratios,Life (years)\nD A,1999,40,3,7\nD B,2004,55,4,9"
    assert scales(text) == [None, None, K, None, None]


@pytest.mark.parametrize("row", ["Earnings per share,2,3", "Margin,33%,31%", "Shares (thousands),41,42"])
def test_a_row_in_another_measure_is_an_exception(row):
    assert scales(f"H (In millions),2024,2023\n{ROWS}") == [None, M, M]
    assert scales(f"H (In millions),2024,2023\n{ROWS}\nD {row}") == [None, None, None]


@pytest.mark.parametrize("label", ["Total cash per above", "Cash per the balance sheet", "Income per books"])
def test_per_that_names_a_source_is_no_exception(label):
    assert scales(f"H (In millions),2024,2023\n{ROWS}\nD {label},20,30") == [None, M, M]


def test_a_word_for_the_negative_figures_is_no_unit():
    assert scales(f"H (In millions),Net income (loss),Asset/(Liability)\n{ROWS}") == [None, M, M]


def test_a_first_column_of_money_takes_the_scale():
    assert scales("N (In millions)\nH Cash flow,Spending\nD $912,$277\nD $840,$310") == [M, M]


STATEMENT = """
    H |2024|2023
    D Sales|$900|$800
    D Dividends ($1.20 per share)|50|45
    A Net income|850|755
    G Earnings per share:
    D Basic|$2.10|$1.95
    G Shares used in computing earnings per share:
    D Basic|405|387
    G Other
    D Margin|33%|31%
    D Stores|41|42
"""


@pytest.mark.parametrize(
    ("line", "shares", "stores"),
    [
        ("(In millions, except per share data)", M, M),
        ("(In millions, except share and per share amounts, and stores)", 1, 1),
        ("(In millions, except number of shares, which are in thousands)", K, M),
        ("Dollars in millions; shares in thousands", K, M),
        ("(Dollars and shares in millions)", M, M),
        ("(Dollars in millions)", 1, M),
    ],
)
def test_tidy_gives_each_row_its_scale(line, shares, stores):
    (table,) = from_csv(f"N {line}{STATEMENT}", tidy=True, totals="inline")
    assert names(table)[-3:] == ["row_group", "scale", "row_kind"]
    assert [row[-2] for row in table.rows] == [M, M, M, 1, shares, 1, stores]
    assert (table.rows[0][1], {column.scale for column in table.columns}) == (900, {None})


def test_tidy_scales_the_columns_where_those_differ():
    text = "N Dollars in millions; shares in thousands\nH |Shares|Amount|Average price"
    text += "\nD May|40|$9|$225\nD June|50|$11|$220"
    assert [column.scale for column in from_csv(text, tidy=True)[0].columns] == [None, K, M, None]


@pytest.mark.parametrize("label", ["Mill Lane", "Ely, MN", "$B$8", "(in millions)"])
def test_a_name_or_a_line_of_units_gives_its_row_no_scale(label):
    assert names(from_csv(f"H Site|N\nD {label}|4\nD Ash|5", tidy=True)[0]) == ["site", "n"]


@pytest.mark.parametrize(
    ("before", "between", "scale"),
    [
        ("<p>The tables show sales (in millions):", "", M),
        ("<p>The table shows sales (in millions):", "<p>Our officers were paid as follows:", None),
        ("<p>Amounts are in thousands unless otherwise noted.", "<p>Costs were as follows:", K),
    ],
)
def test_tidy_reads_the_scale_from_further_off(before, between, scale):
    table = as_html([["Item", "2024", "2023"], ["Tea", "$900", "$800"], ["Jam", "600", "550"]])
    page, lines = (
        f"<!doctype html>{before}{table}{between}{table}",
        dict.fromkeys((0, 1), ("vertical", "HDD")),
    )
    assert extraction(page, lines, tidy=True, table="1").tables[0].columns[1].scale == scale
    assert extraction(page, lines).tables[1].columns[1].scale is None


def test_a_table_with_one_scale_merges_with_one_that_has_several():
    start = b"(In millions),2024,2023\nSales,900,800\nCosts,600,550\n"
    (table,) = tablecrf.extract([start, start + b"Earnings per share,2.10,1.95\n"], tidy=True, merge=True)
    assert [row[names(table).index("scale")] for row in table.rows] == [M, M, M, M, 1]


def test_levels_and_scale_are_in_jsonl_and_the_catalog():
    page = """<table><tr><th rowspan=2>Port<th colspan=2>Tons (thousands)<tr><th>In<th>Out
        <tr><td>Ash<td>40<td>31<tr><td>Elm<td>95<td>12<tr><td>Oak<td>27<td>66</table>"""
    columns = json.loads(run_cli("extract", "-", "--format", "jsonl", input=page).stdout)["columns"]
    assert [(column["levels"], column["scale"]) for column in columns[:2]] == [
        (["Port"], None),
        (["Tons (thousands)", "In"], K),
    ]
    database = sqlite3.connect(":memory:")
    database.executescript(tablecrf.extract(page.encode())[0].to_sql())
    query = (
        "SELECT entry, value FROM tablecrf_catalog WHERE column_name = 'tons_thousands_in' ORDER BY ordinal"
    )
    assert database.execute(query).fetchall()[1:] == [
        ("scale", "1000"),
        ("level", "Tons (thousands)"),
        ("level", "In"),
    ]
    database.close()


def test_a_title_that_names_a_column_scales_only_that():
    lines = "H Town|Population|Elevation\nD Ely|120|14\nD Rye|90|9"
    (table,) = from_csv(f"T Towns (population in thousands)\n{lines}")
    assert [column.scale for column in table.columns] == [None, 1000, None]


def test_a_tax_rate_has_no_scale():
    lines = "H |2024|2023\nD Revenue|1200|1100\nD Effective tax rate|21.5|22.4"
    (table,) = from_csv(f"T Results (in millions)\n{lines}", tidy=True)
    assert [row[-1] for row in table.rows] == [1_000_000, 1]


@pytest.mark.parametrize("tidy", [False, True])
@pytest.mark.parametrize(
    ("title", "header", "expected"),
    [
        ("Sales (in thousands)", "2024|Employees", [K, None]),
        ("Sales (in thousands)", "Sales|Stores", [K, None]),
        ("Sales (in thousands)", "Online|Stores", [K, K]),
        ("Sales (in thousands)", "Sales|Employee benefits", [K, K]),
        ("Sales and employees (in thousands)", "Sales|Employees", [K, K]),
        ("Budget (in thousands)", "Equipment|Staff", [K, K]),
        ("Budget (in thousands)", "Budget|Staff", [K, None]),
        ("Median income (in thousands)", "Pensioners|Employees", [K, K]),
        ("Employment (in thousands)", "Owners|Employees", [K, K]),
    ],
)
def test_the_scale_of_a_sum_of_money_is_not_that_of_a_count(title, header, expected, tidy):
    (table,) = from_csv(f"T {title}\nH Region|{header}\nD North|900|45\nD South|700|30", tidy=tidy)
    assert [column.scale for column in table.columns[1:]] == expected
