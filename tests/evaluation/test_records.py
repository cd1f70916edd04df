import json
import math
from datetime import date
from decimal import Decimal

import pytest

import tablecrf
from tablecrf.corpus.load import bundled_corpus
from tablecrf.evaluation.facts import read_facts
from tablecrf.evaluation.records import judge
from tablecrf.table import Column, Table
from tests.cli.running import call_cli
from tests.corpora import write_labels

COLUMNS = {"Depot": "text", "Fuel (t)": "decimal", "Code": "text", "Opened": "date", "Staffed": "boolean"}
TABLE = Table(
    name="depots",
    source="a.csv",
    table=0,
    kind="vertical",
    title=None,
    columns=[Column(header, header, kind) for header, kind in COLUMNS.items()],
    rows=[
        ("Alnby North", Decimal("12.50"), "7", date(2019, 3, 1), True),
        ("Brora", Decimal(30), "8", None, False),
    ],
    aggregates=[("Total", Decimal("42.50"), None, None, None)],
)
RIGHT = {"records": 2, "facts": [{"value": 30, "row": ["Paper"], "column": ["Qty"]}]}
WRONG = {"records": 3, "facts": [{"value": 42, "row": ["Total"], "column": ["Qty"]}]}


def write_facts(folder, lines):
    lines = [{"document": "a.csv", "table": 0} | line for line in lines]
    (folder / "facts.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return folder


def stationery(folder):
    """Two documents, one in each split."""
    line = {"table": 0, "kind": "vertical", "rows": "HDDA"}
    write_labels(folder, [line | {"document": "a.csv"}, line | {"document": "b.csv", "split": "dev"}])
    (folder / "a.csv").write_text("Item,Qty\nPens,12\nPaper,30\nTotal,42\n")
    (folder / "b.csv").write_text("Item,Qty\nInk,12\nPaper,30\nTotal,42\n")
    return folder


@pytest.fixture
def corpus(tmp_path):
    return write_facts(stationery(tmp_path / "shop"), [RIGHT, WRONG | {"document": "b.csv"}])


def fact(value, row, column, **keys):
    return {"facts": [{"value": value, "row": row, "column": column, **keys}]}


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ({"records": 2}, True),
        ({"records": 3}, False),
        (fact(12.5, ["alnbynorth"], ["FUEL"]), True),
        (fact(12.500001, ["Alnby"], ["Fuel"]), True),
        (fact(12.51, ["Alnby"], ["Fuel"]), False),
        (fact(12.5, ["Brora"], ["Fuel"]), False),
        (fact(12.5, ["Alnby", "South"], ["Fuel"]), False),
        (fact(12.5, ["Alnby"], ["Code"]), False),
        (fact(42.5, ["Total"], ["Fuel"]), False),
        (fact(7, ["Alnby"], ["Code"]), False),
        (fact(1, ["Alnby"], ["Staffed"]), False),
        (fact("true", ["Alnby"], ["Staffed"]), True),
        (fact("2019-03-01", ["12.5"], ["Opened"]), True),
        (fact("Alnby", ["Alnby"], ["Depot"]), False),
        (fact("Alnby", [], ["Depot"]), True),
        (fact("Alnby", [], ["Depot"], whole=True), False),
        (fact("Brora", [], ["Depot"], whole=True), True),
        (fact(30, ["Fuel"], ["Brora"]), False),
        (fact(30, ["Fuel"], ["Brora"]) | {"either_way": True}, True),
        ({"not_records": [["Total"], ["Alnby", "Brora"]]}, True),
        ({"not_records": [["Brora", "8"]]}, False),
        ({"not_headers": ["Brora"]}, True),
        ({"not_headers": ["fuel"]}, False),
    ],
)
def test_what_a_table_must_do_to_pass(tmp_path, line, passes):
    (expected,) = read_facts([write_facts(tmp_path, [line])])
    assert (not judge(expected, [TABLE]).faults) == passes


def test_the_report_counts_tables_and_facts_and_lists_the_faults(corpus):
    report = tablecrf.evaluate(corpus, metrics="records")
    scores = report.to_dict()["records"]
    assert (scores["tables"], scores["passed"], scores["facts"], scores["facts_found"]) == (2, 1, 2, 1)
    assert report.records == 0.5
    assert math.isnan(report.macro_f1)
    (error,) = report.errors
    assert error["document"].endswith("b.csv")
    assert error["faults"] == ["2 records, not 3", 'no 42 in row ["Total"], column ["Qty"]']
    assert "pass rate" in report._repr_html_()


def test_the_command_gives_records_beside_other_metrics(corpus):
    text = call_cli("evaluate", corpus, "--metrics", "prf,records", "--errors").stdout
    for part in ("macro F1", "pass rate", "0 wrong rows", "b.csv table 0: 2 records, not 3"):
        assert part in text
    assert "flatter" not in text


@pytest.mark.parametrize(("split", "share"), [("train", 1), ("dev", 0)])
def test_a_split_chooses_the_tables(corpus, split, share):
    assert tablecrf.evaluate(corpus, metrics="records", split=split).records == share


def test_corpora_may_share_the_facts_in_the_folder_above(tmp_path):
    east, west = stationery(tmp_path / "east"), stationery(tmp_path / "west")
    write_facts(tmp_path, [RIGHT | {"corpus": "east"}, WRONG | {"corpus": "west"}])
    shares = [
        tablecrf.evaluate(each, metrics="records").records for each in (east, west, [east, west], tmp_path)
    ]
    assert shares == [1, 0, 0.5, 0.5]


def test_the_given_model_is_scored_and_what_it_was_trained_on_is_said(corpus):
    lines = [{"document": "a.csv", "table": 0, "kind": "vertical", "rows": "HDDD"}]
    model = tablecrf.train(write_labels(corpus, lines))
    report = tablecrf.evaluate(corpus, metrics="records", model=model)
    assert [error["document"][-5:] for error in report.errors] == ["a.csv"]
    assert "trained on 1 of these tables" in str(report)


def test_folds_check_each_table_once(corpus):
    scores = tablecrf.evaluate(corpus, metrics="records", cv=2).to_dict()["records"]
    assert (scores["tables"], scores["trained_on"]) == (2, 0)


@pytest.mark.parametrize(
    ("lines", "keywords", "cause"),
    [
        (None, {}, "shop: no facts: .* facts.jsonl"),
        ([], {}, "shop: no facts"),
        ([RIGHT], {"split": "dev"}, "no table with facts is in the split dev"),
        ([RIGHT | {"document": "gone.csv"}], {}, "gone.csv"),
        ([RIGHT, {"facts": [{"value": 1, "row": "Pens"}]}], {}, 'facts.jsonl: line 2: "row" must be a list'),
        ([{"records": "2"}], {}, '"records" must be a count'),
        ([{"fact": []}], {}, "nothing to check"),
        ([RIGHT | {"version": 2}], {}, "newer tablecrf"),
        ([RIGHT | {"table": 1}], {"cv": 2}, "no line in labels.jsonl"),
    ],
)
def test_facts_that_cannot_be_used_are_an_error(tmp_path, lines, keywords, cause):
    folder = stationery(tmp_path / "shop")
    if lines is not None:
        write_facts(folder, lines)
    with pytest.raises(tablecrf.TablecrfError, match=cause):
        tablecrf.evaluate(folder, metrics="records", **keywords)


def test_with_no_corpus_the_bundled_facts_are_scored():
    lines = (bundled_corpus() / "facts.jsonl").read_bytes().splitlines()
    assert tablecrf.evaluate(metrics="records", split="dev").to_dict()["records"]["tables"] == len(lines)
