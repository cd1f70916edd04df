"""Totals keep their values, in types of their own, through every writer."""

import json
from dataclasses import replace
from decimal import Decimal

import pyarrow.parquet

from tablecrf.result import exportable
from tablecrf.schema.merge import merge_family
from tests.schema.helpers import from_csv
from tests.writers.samples import write

YEARS = """
    H Year|Storms
    D 2020|2
    D 2021|3
    A Total|5
    A Average|2.5
"""


def storms(text=YEARS, **options):
    return replace(from_csv(text, **options)[0], name="storms")


def test_the_records_keep_their_types_and_the_totals_their_values():
    assert [column.type for column in storms().columns] == ["integer", "integer"]
    assert storms().aggregates == [("Total", 5), ("Average", Decimal("2.5"))]
    assert merge_family([storms(), storms()]).aggregates[3][:2] == ("Average", Decimal("2.5"))


def test_in_files(tmp_path):
    for format in ("csv", "jsonl", "parquet", "html"):
        write(storms(), output=str(tmp_path / f"o.{format}"))
    assert (tmp_path / "o_totals.csv").read_text() == "year,storms\nTotal,5\nAverage,2.5\n"
    assert json.loads((tmp_path / "o.jsonl").read_text())["aggregates"] == [["Total", 5], ["Average", 2.5]]
    totals = pyarrow.parquet.read_table(tmp_path / "o_totals.parquet").to_pydict()
    assert totals == {"year": ["Total", "Average"], "storms": [5, Decimal("2.5")]}
    assert ">2.5<" in (tmp_path / "o.html").read_text()


def test_in_databases_and_again_after_an_update(target):
    for _ in range(2):
        write(storms(), db=target.url, if_exists="update")
        assert sorted(target.rows("storms")) == [(2020, 2), (2021, 3)]
        assert sorted(target.rows("storms_totals")) == [("Average", 2.5), ("Total", 5)]


def test_stored_totals_widen_for_later_ones(target):
    write(storms("H Place|Storms\nD Ayr|2\nD Ely|4\nA Average|3"), db=target.url)
    write(storms("H Place|Storms\nD Hull|2\nD Rye|3\nA Average|2.5"), db=target.url, if_exists="append")
    assert len(target.rows("storms")) == 4
    assert sorted(target.rows("storms_totals")) == [("Average", 2.5), ("Average", 3)]


def test_among_the_records_a_column_is_wide_enough_for_both():
    table = storms(totals="inline")
    assert [column.type for column in table.columns] == ["text", "decimal", "text"]
    assert table.rows[1:] == [("2021", 3, "record"), ("Total", 5, "total"), ("Average", 2.5, "total")]
    assert list(exportable(storms()).to_pandas(totals=True)["storms"]) == [2, 3, 5, 2.5]


def test_a_remark_among_the_totals_does_not_make_figures_text():
    table = storms("H Place|Storms\nD Ayr|2\nD Ely|4\nA Total|see above", totals="inline")
    assert [row[1] for row in table.rows] == [2, 4, None]
    assert [mark.text for mark in table.marks] == ["see above"]
