"""The checks of a result against itself, and the confidence. Labels are given as a very sure model would."""

import pytest

import tablecrf
from tablecrf.labels import PROVED, Region
from tablecrf.options import Options
from tablecrf.schema.build import build_tables
from tablecrf.table import Table
from tests.schema.helpers import csv_grid, from_csv

SHOPS = "D Ash|14|3.5\nD Elm|27|4.5\nD Oak|95|1.5\nD Yew|31|2.5"
LEDGER = [
    "D 2024-03-01|Rent|400.00||600.00",
    "D 2024-03-02|Wages||950.10|1550.10",
    "D 2024-03-04|Tea|3.20||1546.90",
    "D 2024-03-05|Bus|2.10||1544.80",
    "D 2024-03-08|Books|31.00||1513.80",
    "D 2024-03-09|Refund||12.00|1525.80",
    "D 2024-03-11|Fuel|48.35||1477.45",
    "D 2024-03-12|Bread|1.90||1475.55",
]


def region_of(text, confidence=(), **more):
    lines = text.split("\n")
    grid = csv_grid("\n".join(line[2:] for line in lines))
    return Region(
        grid,
        "vertical",
        "".join(line[0] for line in lines),
        list(confidence or [PROVED] * len(lines)),
        **more,
    )


def table_of(text, confidence=(), **more):
    (table,) = build_tables([region_of(text, confidence, **more)], Options())
    return table


def doubts(table):
    return [(finding.code, finding.rows) for finding in table.findings if finding.needs_check]


TRACES = [
    (f"H Shop|Units|Price\nD Name|Sold|Each\n{SHOPS}", "words_among_numbers", [2]),
    (f"H Size|100|1e400\n{SHOPS}", "figures_as_names", [1]),
    (f"H Fir|88|6.25\n{SHOPS}", "figures_as_names", [1]),
    (f"H Shop|Units|Price\nG 1250||\n{SHOPS}", "figures_as_names", [2]),
    (f"H Shop|Units|Price\n{SHOPS}\nG Fir||\nD Box|8|1.5", "groups_of_nothing", [6]),
    (f"H Shop|Units|Price\n{SHOPS}\nN Fir|88|6.5", "figures_outside_the_records", [6]),
    (f"H Shop|Units|Price\n{SHOPS}\nH Fir|51|62\nD Box|8|1.5", "figures_outside_the_records", [6]),
    (f"H Shop|Units|Price\n{SHOPS}\nD |170|12.5", "records_without_a_name", [6]),
    ("H Day|Text|Sum\nD 2024-01-02|Tea|3\nD 2024-01-03|Bus|4\nA 2024-01-09|Repaid|7", "unnamed_totals", [4]),
    ("H Shop|Town|Units\nD Ash|Oslo|1\nD Elm|Rome|2\nA Oak|Lima|3", "unnamed_totals", [4]),
    (
        "H Crop|Tonnes\nD Grain|900\nD of which oats|140\nD Roots|450\nD of which beet|95\nD Hay|70",
        "records_that_include_others",
        [2, 4],
    ),
]


@pytest.mark.parametrize(("text", "code", "rows"), TRACES)
def test_a_wrong_label_leaves_a_trace_however_sure_the_model_is(text, code, rows):
    table = table_of(text)
    assert (table.verdict, doubts(table), table.doubtful_rows) == ("check", [(code, rows)], rows)


@pytest.mark.parametrize("text", [text for text, _, _ in TRACES])
def test_a_row_that_a_person_has_labelled_is_not_doubted(text):
    (table,) = from_csv(text)
    assert doubts(table) == []


@pytest.mark.parametrize(
    "text",
    [
        f"H Shop|Units|Price\n{SHOPS}",
        f"H Shop|2019.0|2020.0\n{SHOPS}",
        f"H Size|110|125\n{SHOPS}",
        f"H Shop|Units|Price\nH |(1,000)|(1,000)\n{SHOPS}",
        f"H Shop|Units|Price\n{SHOPS}\nD Fir|n/a|n/a",
        "H Shop|Town|Units\nD Ash|Oslo|1\nD Elm|Rome|2\nA Total|Lima|3",
    ],
)
def test_a_table_that_is_right_is_sure(text):
    table = table_of(text)
    assert (table.verdict, table.confidence) == ("sure", 1)


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_a_running_balance_shows_a_lost_record(order):
    header = "H Date|Text|Out|In|Balance"
    assert doubts(table_of("\n".join([header, *LEDGER[::order]]))) == []
    table = table_of("\n".join([header, *(LEDGER[:4] + LEDGER[5:])[::order]]))
    assert doubts(table) == [("broken_balance", [6 if order == 1 else 4])]
    assert table.findings[0].columns == ["balance"]


def test_a_second_account_starts_a_balance_of_its_own():
    assert doubts(table_of("\n".join(["H Date|Text|Out|In|Balance", *LEDGER, *LEDGER[1:]]))) == []


def test_a_part_of_a_sheet_with_figures_that_is_in_no_table_is_a_finding():
    whole = region_of(f"H Shop|Units|Price\n{SHOPS}\nN Rate|0.25|0.75")
    kept = Region(whole.grid.select(range(5)), "vertical", "HDDDD", [PROVED] * 5, is_cut=True)
    lost = Region(whole.grid.select([5]), "vertical", "N", [PROVED], is_cut=True)
    (table,) = (each for each in build_tables([kept, lost], Options()) if isinstance(each, Table))
    assert doubts(table) == [("figures_in_no_table", [6])]


def test_slight_doubts_add_up_and_the_findings_stay_few():
    text = "H Shop|Units\n" + "\n".join(f"D Shop {number}|{number}" for number in range(40))
    one, many = table_of(text, [PROVED] * 40 + [0.98]), table_of(text, [PROVED] + [0.98] * 40)
    assert (one.verdict, one.warnings) == ("sure", [])
    assert many.verdict == "check"
    assert many.confidence < one.confidence < 1
    assert (len(many.warnings), many.doubtful_rows) == (4, list(range(2, 42)))


def test_the_model_s_own_weights_decide():
    text, confidence = f"H Shop|Units|Price\n{SHOPS}", [PROVED, 0.95, PROVED, PROVED, PROVED]
    assert table_of(text, confidence, weights={"rows": 0.5}).verdict == "sure"
    assert doubts(table_of(text, confidence, weights={"rows": 5})) == [("doubtful_records", [2])]


def test_a_table_that_may_be_layout_is_never_sure():
    table = table_of(f"H Shop|Units|Price\n{SHOPS}", kind_confidence=0.4, weights={"kind": 0.01})
    assert doubts(table) == [("doubtful_kind", [])]


def test_a_long_export_is_no_less_sure_for_its_length():
    lines = (f"RX-{number},{number * 37 % 1009},{number * 91 % 503}" for number in range(5000))
    (table,) = tablecrf.extract("\n".join(["ref,units,cost", *lines]).encode())
    assert (len(table.rows), table.verdict) == (5000, "sure")
