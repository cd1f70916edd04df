"""`--if-exists update`, and what both it and `append` say of rows that do not fit."""

from dataclasses import replace
from pathlib import Path

import pytest

from tablecrf.errors import OutputError, UsageError
from tablecrf.schema.merge import merge_family
from tablecrf.table import Column
from tests.writers.samples import table, write


@pytest.fixture(autouse=True)
def sources_that_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abcd":
        Path(f"{name}.html").touch()


def day(source, *counts, total=False, **changes):
    rows = [(f"branch {at}", count) for at, count in enumerate(counts)]
    totals = [("Total", sum(counts))] if total else []
    made = table("loans", rows, totals, key=["branch"], branch="text", n="integer")
    return replace(made, source=source, notes=[f"{source} has {counts}"], **changes)


def update(target, *tables, **options):
    return write(*tables, db=target.url, if_exists="update", **options)


def counts(target, name="loans"):
    return sorted(n for (n,) in target.query(f"SELECT n FROM {name}"))


def notes(target):
    return sorted(note for (note,) in target.query("SELECT value FROM tablecrf_catalog WHERE entry = 'note'"))


def everything(target):
    return {name: sorted(rows, key=repr) for name, rows in target.contents().items()}


def test_a_source_is_replaced_others_stay_and_a_second_run_changes_nothing(target):
    update(target, day("a.html", 1, 2, total=True))
    update(target, day("a.html", 3, 4, total=True))
    assert sorted(target.rows("loans")) == [("branch 0", 3), ("branch 1", 4)]
    assert update(target, day("b.html", 5, 6, total=True)) == []
    before = everything(target)
    update(target, day("b.html", 5, 6, total=True))
    assert everything(target) == before
    update(target, day("./a.html", 9))
    assert (counts(target), counts(target, "loans_totals")) == ([5, 6, 9], [11])
    assert notes(target) == ["./a.html has (9,)", "b.html has (5, 6)"]


def test_one_source_of_a_merged_load_is_replaced_and_the_notes_of_the_others_stay(target):
    write(merge_family([day("a.html", 1), day("a.html", 2), day("b.html", 3)]), db=target.url)
    update(target, day("a.html", 7))
    before = everything(target)
    update(target, day("a.html", 7))
    assert everything(target) == before
    assert counts(target) == [3, 7]
    assert "b.html has (3,)" in notes(target)


def test_rows_that_nothing_tells_apart_are_never_deleted_on_a_guess(target):
    for source, count in (("a.html", 1), ("b.html", 2)):
        write(day(source, count, primary_key=[]), db=target.url, if_exists="append")
    with pytest.raises(OutputError, match="nothing to tell them apart"):
        update(target, day("a.html", 7))
    update(target, day("c.html", 3))
    assert counts(target) == [1, 2, 3]
    update(target, merge_family([day("a.html", 7), day("b.html", 8)]))
    assert counts(target) == [3, 7, 8]


def test_a_failed_update_loses_no_row_and_the_next_one_works(target):
    update(target, day("a.html", 1))
    for source in ("a.html", "b.html"):
        with pytest.raises(KeyboardInterrupt):
            update(target, day(source, 5), then=KeyboardInterrupt)
        assert counts(target) == [1]
    update(target, day("a.html", 2))
    assert counts(target) == [2]


def test_a_column_of_the_table_that_is_called_source_is_data(target):
    def cited(source):
        return replace(table("cited", [("a.html", 1)], source="text", n="integer"), source=source)

    for source in ("b.html", "a.html", "a.html"):
        update(target, cited(source))
    assert sorted(target.query("SELECT source, source_2 FROM cited")) == [
        ("a.html", "a.html"),
        ("a.html", "b.html"),
    ]


@pytest.mark.parametrize(
    ("new", "old", "are_related"),
    [
        *(("confirmed_cases", "cases", True), ("qty", "quantity", True), ("colour", "color", True)),
        *(
            ("mcc_code", "value_date", False),
            ("exports", "imports", False),
            ("sales_2024", "sales_2023", False),
        ),
        ("lent", "n", False),
    ],
)
def test_only_related_names_get_the_advice_to_rename(tmp_path, new, old, are_related):
    for source, name in (("a.html", old), ("b.html", new)):
        one = replace(table("t", [("x", 1)], item="text", **{name: "integer"}), source=source)
        warnings = write(one, db=str(tmp_path / "t.db"), if_exists="update")
    assert f"gains {new}" in warnings[0]
    assert (f"--rename {new}={old}" in warnings[0]) == are_related


def test_a_changed_header_gets_the_rename(target):
    update(target, day("a.html", 1))
    drifted = day(
        "b.html", 2, columns=[Column("branch", "Branch", "text"), Column("n_lent", "Lent", "integer")]
    )
    with pytest.raises(OutputError, match="--rename n_lent=n"):
        write(drifted, db=target.url, if_exists="append")
    assert any("--rename n_lent=n" in warning for warning in update(target, drifted))
    assert target.query("SELECT n_lent FROM loans WHERE source = 'b.html'") == [(2,)]


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
@pytest.mark.parametrize("if_exists", ["append", "update"])
def test_another_title_or_scale_warns_but_another_date_does_not(target, if_exists):
    def load(source, title, scale=1000):
        columns = [Column("branch", "Branch", "text"), Column("n", "N", "integer", scale=scale)]
        new = day(source, 1, title=title, columns=columns, primary_key=[])
        return write(new, db=target.url, if_exists=if_exists)

    load("a.html", "Loans on Friday 31 May")
    assert load("b.html", "Loans on Saturday 1st June") == []
    assert "--name" in load("c.html", "Fines on Sunday 2 June")[0]
    assert "scale 1000000" in load("d.html", "Loans on 3 June", scale=1_000_000)[0]
    target.query("DROP TABLE loans")
    load("a.html", "Loans", scale=None)
    assert "and earlier rows none" in load("b.html", "Loans")[0]


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
def test_standard_input_cannot_be_told_from_yesterdays(target):
    with pytest.raises(UsageError, match="standard input"):
        update(target, day("-", 1))
