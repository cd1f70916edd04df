import csv
import json
import sys
from datetime import date
from decimal import Decimal

import pandas
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablecrf.errors import UsageError
from tests.writers.samples import AWKWARD_TEXTS, clinics, every_type, table, write


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_jsonl_follows_the_contract(capsys):
    write(clinics(), every_type(), format="jsonl")
    first, second = [json.loads(line, parse_float=str) for line in capsys.readouterr().out.splitlines()]
    assert first == {
        "name": "clinics",
        "source": "page.html",
        "table": 0,
        "kind": "vertical",
        "title": "Clinics",
        "columns": [
            {
                "name": "clinic",
                "header": "Clinic",
                "type": "text",
                "unit": None,
                "levels": ["Clinic"],
                "scale": None,
            },
            {
                "name": "cost",
                "header": "Cost",
                "type": "decimal",
                "unit": "€",
                "levels": ["Cost"],
                "scale": None,
            },
        ],
        "primary_key": ["clinic"],
        "rows": [["North", "1.5"], ["South", "2.25"]],
        "aggregates": [["Total", "3.75"]],
        "notes": ["* Estimated"],
        "doubtful_rows": [],
        "verdict": "check",
        "confidence": "1.0",
        "findings": [{"code": "other", "harm": "wrong", "text": "a guess", "rows": [], "columns": []}],
        "warnings": ["a guess"],
        "marks": [
            {"text": "*", "part": "rows", "row": 1, "column": "cost", "cell": "B3"},
            {"text": "1", "part": "header", "row": None, "column": "cost", "cell": "B1"},
        ],
    }
    assert second["rows"][0][3:] == [True, "1066-10-14", "09:05:00", "1500-01-02T03:04:05"]
    assert second["rows"][1][1:3] == [2**63 - 1, -1000]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text(min_size=1), st.decimals(allow_nan=False, allow_infinity=False)), min_size=1)
)
def test_any_text_and_decimal_survive_jsonl_and_csv(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("out")
    source = table("t", rows, s="text", d="decimal")
    write(source, output=str(folder / "t.jsonl"))
    write(source, output=str(folder / "t.csv"), csv_escape=False)
    (line,) = (folder / "t.jsonl").read_text("utf-8").splitlines()
    assert list(map(tuple, json.loads(line, parse_float=Decimal)["rows"])) == rows
    assert [(text, Decimal(number)) for text, number in read_csv(folder / "t.csv")[1:]] == rows


def test_jsonl_of_many_batches(capsys):
    write(table("t", zip(range(45_000)), n="integer"), format="jsonl")
    assert json.loads(capsys.readouterr().out)["rows"] == [[n] for n in range(45_000)]


def test_csv_formulas_are_escaped_with_a_warning(tmp_path):
    formulas, harmless = ["=1+1", "+a", "-1+2", "@SUM(A1)", "\t=1", " =1", "＝1"], ["-", "-5", "a=b"]
    source = table("t", [(text, -1) for text in formulas + harmless], s="text", n="integer")
    (warning,) = write(source, output=str(tmp_path / "t.csv"))
    assert "7 of the CSV values" in warning
    assert read_csv(tmp_path / "t.csv")[1:] == [
        [text, "-1"] for text in ["'" + f for f in formulas] + harmless
    ]


def test_parquet_keeps_types_text_and_notes(tmp_path):
    texts = table("texts", zip(AWKWARD_TEXTS), s="text")
    long = table("long", [(Decimal("1." + "1" * 40),)], d="decimal")
    (warning,) = write(every_type(), texts, long, clinics(), output=f"{tmp_path}/", format="parquet")
    read = {path.stem: pyarrow.parquet.read_table(path) for path in tmp_path.iterdir()}
    assert [tuple(row.values()) for row in read["order"].to_pylist()] == every_type().rows
    assert read["texts"]["s"].to_pylist() == AWKWARD_TEXTS
    assert read["long"]["d"].to_pylist() == ["1." + "1" * 40]
    assert "column d is stored as text" in warning
    assert read["clinics_totals"]["cost"].to_pylist() == [Decimal("3.75")]
    assert json.loads(read["clinics"].schema.metadata[b"tablecrf"])["notes"] == ["* Estimated"]


def test_parquet_without_pyarrow_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "tablecrf.writers.parquet", raising=False)
    with pytest.raises(UsageError, match='pip install "pyarrow>='):
        write(clinics(), output=str(tmp_path / "t.parquet"))


def test_frame_has_nullable_types_and_old_dates():
    frame = every_type().to_pandas()
    dtypes = ["string", "Int64", "Float64", "boolean", "datetime64[us]", "object", "datetime64[us]"]
    assert list(map(str, frame.dtypes)) == dtypes
    assert frame["i"][1] == 2**63 - 1
    assert frame["day"][0].date() == date(1066, 10, 14)
    assert pandas.isna(frame.iloc[2, 1:]).all()


def test_frame_keeps_digits_that_a_float_would_lose():
    exact = Decimal("12345678901234567890.12")
    assert table("t", [(exact,), (None,)], d="decimal").to_pandas()["d"].tolist() == [exact, None]
