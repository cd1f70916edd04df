from dataclasses import replace

import openpyxl
import pytest

from tablecrf.corpus.load import read_corpora
from tablecrf.training.formula_totals import with_formula_totals
from tests.corpora import write_labels

HEADER = ["Depot", "Vans", "Drivers"]
RECORDS = [["Alnby", 12, 15], ["Brora", 7, 9], ["Corrie", 21, 30]]


def learnt(folder, rows, labels, unmarked="A"):
    write_labels(folder, [{"document": "a.xlsx", "table": "Sheet", "rows": labels, "unmarked": unmarked}])
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "a.xlsx")
    return list(with_formula_totals(read_corpora([folder])))


@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(X2:X4)",
        "=sum(X$2:X$4)",
        "=X2+X3+X4",
        "=+X2+X3-X4",
        "=SUM(X2,X4)",
        "=SUBTOTAL(9,X2:X4)",
        "=AVERAGE(X2:X4)",
    ],
)
def test_a_row_that_adds_up_others_becomes_a_total(tmp_path, formula):
    last = ["Fleet", formula.replace("X", "B"), formula.replace("X", "C")]
    sheet, _ = learnt(tmp_path, [HEADER, *RECORDS, last], "HDDDD")
    assert sheet.labels == "HDDDA"


def test_a_total_may_stand_above_its_parts(tmp_path):
    sheet, _ = learnt(tmp_path, [HEADER, ["Fleet", "=SUM(B3:B5)", "=SUM(C3:C5)"], *RECORDS], "HDDDD")
    assert sheet.labels == "HADDD"


@pytest.mark.parametrize(
    "last",
    [
        ["Dalby", 4, "=SUM(B5:B5)"],
        ["Dalby", 4, "=C4+B5"],
        ["Dalby", None, "=AVERAGE(B2:B4)"],
        ["Tax", "=SUM(B2:B4)*0.2", "=SUM(C2:C4)*0.2"],
        ["Dalby", "=B4+1", "=C4+1"],
        ["Dalby", "=B4+$B$1", "=C4+$C$1"],
        ["Dalby", "=SUM(Other!B2:B4)", "=SUM(Other!C2:C4)"],
        ["Dalby", 4, 6, None, "=SUM(E2:E4)"],
    ],
    ids=["across", "balance", "moving mean", "tax", "counter", "step", "other sheet", "scratch sum"],
)
def test_other_formulas_leave_a_record_as_it_is(tmp_path, last):
    assert [each.labels for each in learnt(tmp_path, [HEADER, *RECORDS, last], "HDDDD")] == ["HDDDD"]


@pytest.mark.parametrize(("labels", "unmarked"), [("HDDDD", None), ("HDDDN", "A"), ("HDDD?", "A")])
def test_a_label_that_was_meant_is_kept(tmp_path, labels, unmarked):
    rows = [HEADER, *RECORDS, ["Fleet", "=SUM(B2:B4)", "=SUM(C2:C4)"]]
    assert [each.labels for each in learnt(tmp_path, rows, labels, unmarked)] == [labels]


def test_the_copy_as_csv_has_the_texts_and_labels_but_no_style_or_formula(tmp_path):
    sheet, copy = learnt(tmp_path, [HEADER, *RECORDS, ["Fleet", "=SUM(B2:B4)", "=SUM(C2:C4)"]], "HDDDD")
    assert replace(copy, grid=sheet.grid) == sheet
    assert copy.grid.format == "csv"
    assert copy.grid.rows[-1].texts == ["Fleet", "40", "54"]
    assert not any(row.styles or row.extras or row.values for row in copy.grid.rows)
