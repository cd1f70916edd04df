import json

import pytest
from typer.testing import CliRunner

import tablecrf
from tablecrf.cli.app import app
from tests.readers.sheets.workbooks import new_sheet, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    "text",
    [
        "id,name,created_at",
        "Country,2022,2023",
        "#,Player,%\n",
        ",Q1 sales,Q2 sales",
        "email",
        "x,y",
        "Orders\n\nId,Sum",
    ],
)
def test_a_header_alone_gives_no_records(text):
    sheet = new_sheet(*(line.split(",") for line in text.splitlines()))
    assert tablecrf.extract(text.encode()) == tablecrf.extract(saved(sheet.parent)) == []


@pytest.mark.parametrize("text", ["Ann,34,Oslo", "Ann,2024-01-15", "Ann,ann@example.org", "Ann,1987,2011"])
def test_a_record_alone_is_kept(text):
    (table,) = tablecrf.extract(text.encode())
    assert [",".join(map(str, row)) for row in table.rows] == [text]


def test_a_line_says_that_there_is_only_a_header(tmp_path):
    (tmp_path / "a.csv").write_text("Ann,Oslo,Cook\n")
    result = CliRunner().invoke(app, ["extract", str(tmp_path / "a.csv")])
    assert "a header and no records" in result.output


def test_a_person_can_say_that_the_row_is_a_record(tmp_path):
    (tmp_path / "a.csv").write_text("Ann,Oslo,Cook\n")
    (tmp_path / "labels.jsonl").write_text(json.dumps({"document": "a.csv", "table": 0, "rows": "D"}) + "\n")
    (table,) = tablecrf.extract(tmp_path / "a.csv", labels=tmp_path / "labels.jsonl")
    assert table.rows == [("Ann", "Oslo", "Cook")]
