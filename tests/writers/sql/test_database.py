import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from itertools import compress

import pytest
import sqlalchemy

from tablecrf import extract
from tablecrf.errors import OutputError, UsageError
from tablecrf.table import Column, Extraction
from tablecrf.writers import open_writer
from tests.support import run_cli
from tests.writers.samples import clinics, every_type, table, write


def one(name, type, value):
    return table(name, [(value,)], v=type)


def test_existing_table_fails_by_default(target):
    write(clinics(), db=target.url)
    before = target.contents()
    with pytest.raises(OutputError, match="table clinics exists: use --prefix"):
        write(one("a", "integer", 1), clinics(), db=target.url)
    assert target.contents() == before


def test_replace_drops_the_old_totals_and_catalog_entries(target):
    write(clinics(), one("other", "integer", 1), db=target.url)
    write(one("clinics", "text", "new"), db=target.url, if_exists="replace")
    contents = target.contents()
    assert set(contents) == {"clinics", "other", "tablecrf_catalog"}
    assert contents["clinics"] == [("new",)]
    assert {row[1] for row in contents["tablecrf_catalog"]} == {"clinics", "other"}
    assert "Clinics" not in [row[5] for row in contents["tablecrf_catalog"]]


def test_replace_spares_a_totals_table_that_is_not_ours(target):
    target.query("CREATE TABLE a_totals (n INTEGER)")
    write(one("a", "integer", 1), db=target.url, if_exists="replace")
    assert "a_totals" in target.contents()


def test_replace_refuses_a_view(target):
    target.query("CREATE VIEW a AS SELECT 5 AS v")
    with pytest.raises(OutputError):
        write(one("a", "integer", 1), db=target.url, if_exists="replace")
    assert target.rows("a") == [(5,)]


@pytest.mark.parametrize("if_exists", ["replace", "append"])
@pytest.mark.parametrize("failure", [KeyboardInterrupt, OutputError])
def test_failed_load_leaves_the_database_as_it_was(target, if_exists, failure):
    write(one("a", "integer", 1), db=target.url)
    before = target.contents()
    tables = [one("a", "integer", 2), one("b", "integer", 3)]
    if failure is OutputError:
        tables.append(table("twice", [(1,), (1,)], key=["v"], v="integer"))
    with pytest.raises(failure):
        write(*tables, db=target.url, if_exists=if_exists, then=KeyboardInterrupt)
    assert target.contents() == before


def test_failed_first_load_leaves_no_catalog_and_no_file(target, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(clinics(), db=target.url, then=KeyboardInterrupt)
    assert list(tmp_path.iterdir()) == []
    assert target.contents() == {}


@pytest.mark.parametrize("target", ["mysql"], indirect=True)
def test_name_taken_during_a_mysql_load(target):
    write(one("a", "integer", 1), db=target.url)
    before = target.contents()
    writing = open_writer(db=target.url, if_exists="replace", warn=print)
    with pytest.raises(OutputError, match="already exists"), writing as writer:
        writer.write(Extraction("page.html", [one("a", "integer", 2), one("b", "integer", 3)]))
        target.query("CREATE TABLE b (n INTEGER)")
    assert target.contents() == before | {"b": []}


def test_append_every_type(target):
    source = every_type()
    write(source, db=target.url)
    assert write(replace(source, source="next.html"), db=target.url, if_exists="append") == []
    assert target.records("order", [column.type for column in source.columns]) == source.rows * 2
    assert len(target.query("SELECT DISTINCT source FROM tablecrf_catalog")) == 2


def test_append_matches_columns_by_name(target):
    write(table("t", [("x", 1, 2)], a="text", b="integer", c="integer"), db=target.url)
    warnings = write(
        table("t", [(3, Decimal("1.50"))], b="integer", a="decimal"), db=target.url, if_exists="append"
    )
    assert target.rows("t") == [("x", 1, 2), ("1.50", 3, None)]
    assert warnings == ["page.html: t: the rows added to t have no c"]
    with pytest.raises(OutputError, match="it has no column d"):
        write(table("t", [(1,)], d="integer"), db=target.url, if_exists="append")


def test_append_adds_the_column_of_notes_that_a_later_day_needs(target):
    for year, if_exists in (("1871", "fail"), ("Unknown", "append"), ("1880", "append")):
        day = f"Bridge,Built\nMill,{year}\nLong,1904\nIron,1889\n".encode()
        (bridges,) = extract(day, tidy=True)
        write(replace(bridges, name="t", primary_key=[]), db=target.url, if_exists=if_exists)
    mills = [row for row in target.rows("t") if row[0] == "Mill"]
    assert mills == [("Mill", 1871, None), ("Mill", None, "Unknown"), ("Mill", 1880, None)]


def test_append_warns_of_another_unit(target):
    write(clinics(), db=target.url)
    dollars = table("clinics", [("East", Decimal(1))], clinic="text", cost="decimal")
    dollars.columns[1] = Column("cost", "Cost", "decimal", "$")
    assert "in $, and earlier rows in €" in write(dollars, db=target.url, if_exists="append")[0]


@pytest.mark.parametrize(
    ("declared", "type", "value"),
    [
        ("INTEGER", "decimal", Decimal("1.5")),
        ("INTEGER", "text", "007"),
        ("INTEGER", "date", date(2020, 1, 2)),
        ("DECIMAL(30, 2)", "decimal", Decimal("1.00000000000000000001")),
        ("DOUBLE PRECISION", "integer", 2**53 + 1),
        ("DATE", "timestamp", datetime(2020, 1, 2, 3, 4)),
        ("TIME", "timestamp", datetime(2020, 1, 2, 3, 4)),
        ("TIMESTAMP(3)", "timestamp", datetime(2020, 1, 2, 3, 4, 5, 6)),
        ("DATE", "time", time(3, 4)),
    ],
)
def test_append_never_changes_a_value(target, declared, type, value):
    target.query(f"CREATE TABLE t (v {declared})")
    with pytest.raises(OutputError, match=r"its column v is .* cannot hold"):
        write(one("t", type, value), db=target.url, if_exists="append")
    assert target.contents() == {"t": []}


def test_append_of_more_decimals_is_exact_or_refused(target):
    write(one("t", "decimal", Decimal("1.5")), db=target.url)
    write(one("t", "decimal", Decimal("1234567.50")), db=target.url, if_exists="append")
    if target.dialect in ("mysql", "duckdb"):
        with pytest.raises(OutputError, match=r"cannot hold '1\.25'"):
            write(one("t", "decimal", Decimal("1.25")), db=target.url, if_exists="append")
    else:
        write(one("t", "decimal", Decimal("1.25")), db=target.url, if_exists="append")
        assert target.rows("t") == [(1.5,), (1234567.5,), (1.25,)]


def test_newer_catalog_is_refused(target):
    write(clinics(), db=target.url)
    target.query("UPDATE tablecrf_catalog SET format_version = 2")
    with pytest.raises(OutputError, match="upgrade tablecrf"):
        write(one("a", "integer", 1), db=target.url)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:s3cret@127.0.0.1:{}/x",
        "postgres://me@127.0.0.1:{}/x?password=s3cret",
        "mysql://me:s3cret@127.0.0.1:{}/x",
        "mysql://me:a@s3cret@127.0.0.1:{}/x",
        "mysql://me:s3cret/x",
        "oracle://me:s3cret@127.0.0.1:{}/x",
        "me:s3cret@127.0.0.1",
    ],
)
def test_password_is_never_shown(url):
    with socket.socket() as deaf, pytest.raises((OutputError, UsageError)) as caught:
        deaf.bind(("127.0.0.1", 0))
        write(clinics(), db=url.format(deaf.getsockname()[1]))
    assert "s3cret" not in str(caught.value)
    assert "\n" not in str(caught.value)


def test_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(UsageError, match='pip install "pymysql>='):
        write(clinics(), db="mysql:///x")


def test_plain_path_and_file_that_is_no_database(tmp_path):
    write(clinics(), db=str(tmp_path / "out.db"))
    assert (tmp_path / "out.db").read_bytes().startswith(b"SQLite format 3")
    (tmp_path / "notes.db").write_text("notes " * 100)
    with pytest.raises(OutputError, match="not a database"):
        write(clinics(), db=str(tmp_path / "notes.db"))
    assert (tmp_path / "notes.db").read_text() == "notes " * 100


def test_database_in_memory_is_refused():
    with pytest.raises(UsageError, match="names no file"):
        write(clinics(), db="sqlite://")


@pytest.mark.parametrize("target", ["sqlite", "duckdb"], indirect=True)
def test_a_failed_run_spares_the_file_that_another_made_meanwhile(target, monkeypatch):
    connect = sqlalchemy.Engine.connect

    def after_the_other_run(engine):
        monkeypatch.undo()
        write(clinics(), db=target.url)
        return connect(engine)

    monkeypatch.setattr(sqlalchemy.Engine, "connect", after_the_other_run)
    with pytest.raises(OutputError, match="exists"):
        write(clinics(), db=target.url)
    assert len(target.rows("clinics")) == 2


@pytest.mark.parametrize("suffix", ["db", "duckdb"])
def test_runs_that_start_together_keep_what_they_loaded(tmp_path, suffix):
    (tmp_path / "t.csv").write_text("a,b\nx,1\ny,2\n")
    database = tmp_path / f"new.{suffix}"

    def succeeds(prefix):
        return run_cli("extract", tmp_path / "t.csv", "--db", database, "--prefix", prefix).returncode == 0

    with ThreadPoolExecutor() as pool:
        loaded = list(compress("ab", pool.map(succeeds, "ab")))
    assert loaded
    with pytest.raises(OutputError, match="exists"):
        write(one(f"{loaded[-1]}_t", "integer", 1), db=str(database))


@pytest.mark.parametrize("target", ["mysql"], indirect=True)
def test_a_row_past_the_packet_size_names_the_cause_and_leaves_nothing(target):
    ((limit,),) = target.query("SELECT @@max_allowed_packet")
    with pytest.raises(OutputError, match=r"a row of big is too large.*max_allowed_packet"):
        write(clinics(), one("big", "text", "é" * (limit // 2)), db=target.url)
    assert target.contents() == {}
    write(one("big", "text", "x" * (limit // 4)), db=target.url)
    assert target.query("SELECT length(v) FROM big") == [(limit // 4,)]


@pytest.mark.parametrize("target", ["mysql"], indirect=True)
def test_a_lost_connection_leaves_no_working_tables(target, monkeypatch):
    monkeypatch.setattr("tablecrf.writers.sql.connection.Connection.statement_bytes", None)
    ((limit,),) = target.query("SELECT @@max_allowed_packet")
    with pytest.raises(OutputError):
        write(clinics(), one("big", "text", "x" * limit), db=target.url)
    assert target.contents() == {}
