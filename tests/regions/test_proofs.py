import io
from collections import Counter

import pytest
from openpyxl import Workbook

import tablecrf
from tablecrf.corpus.load import read_corpora
from tablecrf.model import shipped_model
from tablecrf.regions.proofs import PROOFS
from tablecrf.regions.rows import Evidence, label_rows
from tests.cli.running import call_cli
from tests.grids import as_csv, grid_of
from tests.support import require_corpus


def proved(content):
    return Evidence(grid_of(content), "vertical", shipped_model()).fixed


def workbook(rows):
    book, content = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Name|Age \n Ann|31 \n Bob|45 \n Cy|28", "HDDD"),
        ("Item|Price \n Tea|free \n Coffee|2.50 \n Cake|3.00", "HDDD"),
        ("Item|Weight \n |kg \n Coffee|2.50 \n Cake|3.00", "H?DD"),
        ("Item|Qty|Cost \n Pens|112|13.50 \n Paper|309|412.07 \n Total|421|425.57", "HDDA"),
        ("Item|Qty|Cost \n Desk \n Pens|112|13.50 \n Paper|309|412.07 \n Total desk|421|425.57", "HGDDA"),
        ("State|Qty|Cost \n AL \n AK|112|13.50 \n AZ|309|412.07 \n Total|421|425.57", "H?DDA"),
        ("Item|Qty|Cost \n Ink \n Pens|112|13.50 \n Pads|309|412.07 \n Total ink, pens|421|425.57", "H?DDA"),
        ("Item|Qty \n Pens|12 \n Paper|30 \n Total Care|85", "HDD?"),
        (
            "Date|Text|Amount \n 2024-03-01|Opening balance|70.10"
            " \n 2024-03-02|Tea|3.20 \n 2024-03-05|Bus|2.10",
            "HADD",
        ),
    ],
)
def test_what_is_proved_and_what_is_left_to_the_model(text, labels):
    assert proved(as_csv(text)) == labels


@pytest.mark.parametrize(
    ("formula", "is_total"),
    [("=SUM(B2:B3)", True), ("=B2+B3", True), ("=B3*2", False), ("=SUM(B3)", False), ("=SUM(C2:C3)", False)],
)
def test_a_formula_proves_a_total_only_if_it_adds_up_its_own_column(formula, is_total):
    rows = [["Shop", "Vans", "Bikes"], ["Ely", 2, 5], ["Ayr", 1, 4], ["Fleet", formula]]
    assert (proved(workbook(rows))[-1] == "A") == is_total


@pytest.mark.parametrize(("second", "labels"), [("<td>men<td>women", "HHH"), ("<td>14<td>31", "???")])
def test_a_merged_corner_proves_the_tiers_of_a_header(second, labels):
    top = f"<tr><td rowspan=3>age<td colspan=2>sex<tr>{second}<tr><td colspan=2>percent"
    records = "".join(f"<tr><td>band {at}<td>2{at}.4<td>4{at}.9" for at in range(5))
    assert proved(f"<table>{top}{records}</table>".encode())[:3] == labels


REMARK = "<tr><td rowspan=2>Ayr<td colspan=2>closed"
TALL_CORNER = "<tr><th rowspan=3>Town<th colspan=2>Visits<tr><th>Men<th>Women"


@pytest.mark.parametrize(
    ("top", "labels"),
    [
        (f"{REMARK}<tr><td>n/a<td>8 or so", "???"),
        (f"{REMARK}<tr><td>&check;<td>no", "???"),
        (f"{REMARK}<tr><td>tbc<td>tbc", "???"),
        (f"{REMARK}<tr><td colspan=2>opens in May", "???"),
        (f"{TALL_CORNER}<tr><td>-<td>-", "HH?"),
        (f"{TALL_CORNER}<tr><td>1950<td>2010", "HH?"),
        (f"{TALL_CORNER}<tr><th colspan=2>closed for repairs", "HH?"),
        ("<tr><th rowspan=2>Town<th colspan=2>Visits<tr><td>1950<td>2010", "???"),
    ],
)
def test_a_record_beside_a_merged_cell_is_not_proved_a_header(top, labels):
    records = "<tr><td>Bath<td>12<td>30<tr><td>Cork<td>14<td>41<tr><td>Ely<td>19<td>27<tr><td>Rye<td>8<td>5"
    assert proved(f"<table>{top}{records}</table>".encode())[:3] == labels


@pytest.mark.parametrize(
    "rows",
    [
        f"{REMARK}<tr><td>free<td>full<tr><td rowspan=2>Bath<td>12<td>30<tr><td>14<td>41"
        "<tr><td>Ely<td>9<td>7",
        "<tr><td>Ann<td rowspan=5>Sales<td colspan=2>away<tr><td>Bob<td>sick<td>off"
        "<tr><td>Cy<td>12<td>30<tr><td>Di<td>14<td>41<tr><td>Ed<td>19<td>27",
    ],
)
def test_the_merged_labels_of_a_table_without_a_header_prove_none(rows):
    assert "H" not in proved(f"<table>{rows}</table>".encode())


def test_the_model_labels_the_other_rows_given_a_correction():
    grid = grid_of(as_csv("Stock of the shop \n North \n Tea \n Coffee \n Cake"))
    alone = label_rows(grid, "vertical", shipped_model())
    given = label_rows(grid, "vertical", shipped_model(), "?A???")
    assert (given.labels[1], given.confidence[1]) == ("A", 1)
    assert given.confidence[0] != pytest.approx(alone.confidence[0])


def test_a_correction_goes_before_a_proof(tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv("Name|Age \n Ann|31 \n Bob|45 \n Cy|28"))
    (tmp_path / "labels.jsonl").write_text('{"document": "a.csv", "table": 0, "rows": "???N"}')
    (table,) = tablecrf.extract(tmp_path / "a.csv", labels=tmp_path)
    assert (len(table.rows), table.notes) == (2, ["Cy 28"])
    explained = [
        call_cli("label", tmp_path / "a.csv", "--labels", tmp_path, "--explain", row) for row in (3, 4)
    ]
    assert "decided by a proof: it is like the bulk" in explained[0].stdout
    assert "decided by a correction" in explained[1].stdout


def test_each_proof_is_right_in_99_of_100_rows_of_the_corpus():
    corpora = [require_corpus() / name for name in ("saus", "troy", "enron", "books")]
    rows, right = Counter(), Counter()
    for example in read_corpora(corpora):
        evidence = Evidence(example.grid, "vertical", shipped_model())
        for at, proof in zip(evidence.positions, evidence.proofs):
            if proof and example.labels[at] != "?":
                rows[proof] += 1
                right[proof] += example.labels[at] == proof.label
    assert len(rows) >= len(PROOFS) - 2
    assert {
        proof.reason: right[proof] / count for proof, count in rows.items() if right[proof] < 0.99 * count
    } == {}


@pytest.mark.parametrize(
    ("text", "unproved"),
    [
        (
            "Date|Brand|Sum \n 2024-01-02|Elm|9.99 \n 2024-01-03|New Balance|120.00 \n 2024-01-04|Fir|75.50",
            [2],
        ),
        (
            "Item|Sum \n Design|1200.00 \n Hosting|310.00 \n Subtotal|1510.00 \n VAT|302.00 \n Due|1812.00",
            [4, 5],
        ),
        (
            "Date|Text|Gross|Net \n 2024-01-02|Taxi|431.27|359.39 \n 2024-01-03|Hotel|1218.93|1015.78 \n "
            "2024-01-04|Meal|87.41|72.84 \n 2024-01-09|Repaid|1737.61|1448.01",
            [4],
        ),
    ],
)
def test_rows_that_only_look_settled_are_left_to_the_model(text, unproved):
    fixed = Evidence(grid_of(as_csv(text)), "vertical", shipped_model()).fixed
    assert [fixed[at] for at in unproved] == ["?"] * len(unproved)
