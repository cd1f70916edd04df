import sqlite3
from dataclasses import replace
from datetime import date

import pytest

from tablecrf.errors import UsageError
from tablecrf.writers.sql.dialects import DIALECTS
from tablecrf.writers.sql.script import script
from tests.support import ROOT
from tests.writers.samples import AWKWARD_TEXTS, clinics, table, write


def numbers(name, *values):
    return table(name, zip(values), n="integer")


def test_scripts_of_separate_runs_share_a_database(target):
    assert (
        target.load(script([numbers("a", 1)], target.dialect) + script([numbers("b", 2)], target.dialect))
        == ""
    )
    assert target.load(script([numbers("c", 3)], target.dialect)) == ""
    assert [target.rows(name) for name in "abc"] == [[(1,)], [(2,)], [(3,)]]
    assert sorted(target.query("SELECT DISTINCT table_name FROM tablecrf_catalog")) == list(zip("abc"))


@pytest.mark.parametrize("taken", ["b", "clinics_totals"])
def test_clash_changes_nothing_though_the_client_goes_on(target, taken):
    target.load(script([numbers(taken, 1)], target.dialect))
    before = target.contents()
    errors = target.load(script([numbers("a", 2), numbers("b", 3), clinics()], target.dialect))
    assert taken in errors
    assert target.contents() == before


def test_clash_with_a_table_of_the_users_own(target):
    target.query("CREATE TABLE a (n INTEGER)")
    assert target.load(script([numbers("a", 2)], target.dialect))
    assert target.contents() == {"a": []}


def test_script_that_is_cut_short_adds_no_rows(target):
    whole = script([numbers("a", 1), numbers("b", 2)], target.dialect)
    target.load(whole[: whole.rindex("INSERT INTO")])
    assert not any(target.contents().values())


def test_dropped_table_can_be_loaded_again(target):
    text = script([numbers("a", 1)], target.dialect)
    target.load(text)
    before = target.contents()
    target.query("DROP TABLE a")
    assert target.load(text) == ""
    assert target.contents() == before


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
def test_any_failed_insert_rolls_sqlite_back(target):
    assert "a statement failed" in target.load(script([table("t", [(1,), (1,)], key=["n"], n="integer")]))
    assert target.contents() == {}


def test_sqlite_script_needs_no_shell_and_keeps_the_order_of_rows():
    connection = sqlite3.connect(":memory:")
    connection.executescript(table("t", [(2, "b"), (1, "a")], key=["n"], n="integer", s="text").to_sql())
    assert connection.execute("SELECT * FROM t").fetchall() == [(2, "b"), (1, "a")]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_script_is_safe_to_print(dialect):
    source = replace(table("t", zip(AWKWARD_TEXTS), s="text"), title="\x1b[2J\r\x9b", source="a\nb")
    assert not set(script([source], dialect)) & set("\x1b\r\x9b\x85\u202e\t")


def test_heading_has_source_and_date():
    assert script([clinics()]).splitlines()[:2] == [
        "-- Source: page.html",
        f"-- Written by tablecrf for SQLite on {date.today()}",
    ]


def test_inserts_are_batched_by_rows_and_by_size():
    assert script([numbers("a", *range(1200))]).count('INSERT INTO "a"') == 3
    assert script([table("a", [("x" * 150_000,)] * 3, s="text")]).count('INSERT INTO "a"') == 3


def test_unknown_dialect():
    with pytest.raises(UsageError, match="oracle"):
        script([clinics()], "oracle")


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
def test_catalog_of_format_1_still_works(target):
    assert target.load((ROOT / "tests/fixtures/catalog-1.sql").read_text("utf-8")) == ""
    assert target.load(script([numbers("a", 1)])) == ""
    write(numbers("clinics", 2), db=target.url, if_exists="replace")
    assert set(target.contents()) == {"a", "clinics", "tablecrf_catalog"}


def test_more_tables_than_postgresql_may_lock_get_a_warning(tmp_path):
    tables = [numbers(f"t{at}", at) for at in range(1501)]
    output = str(tmp_path / "all.sql")
    (warning,) = write(*tables, output=output, dialect="postgresql")
    assert "max_locks_per_transaction" in warning
    assert write(*tables, output=output) == []
