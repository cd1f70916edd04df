"""No command replaces a file that it reads, or a whole result with a part of it."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tablecrf.cli.output import write_tables
from tablecrf.errors import OutputError, UsageError
from tests.support import run_cli

SALES = "Region,Sales\nNorth,10\nSouth,20\nEast,40\n"
WITH_TOTAL = SALES + "Total,70\n"
DAMAGED = b"PK\x03\x04 cut short"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src/2024").mkdir(parents=True)
    for name in ("sales_totals.csv", "src/2024/r.csv"):
        Path(name).write_text(WITH_TOTAL)
    return tmp_path


def every_file():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def rows(table):
    with closing(sqlite3.connect("out.db")) as database:
        return database.execute(f"SELECT * FROM {table}").fetchall()


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("sales_totals.csv", {"output": "sales.csv"}),
        ("src", {"output": "src/2024/r.csv"}),
        ("src", {"output": "src/2024/", "format": "csv"}),
        ("src/2024/r.csv", {"output": "src/2024", "format": "csv"}),
        ("src/2024/r.csv", {"output": "link.csv"}),
        ("link.csv", {"output": "src/../src/2024/r.csv"}),
        ("file://{}/sales_totals.csv", {"output": "sales_totals.csv"}),
        ("src", {"log": "src/2024/r.csv"}),
        ("src", {"labels": "labels.jsonl", "output": "labels.jsonl"}),
        ("src", {"log": "out.sql", "output": "out.sql"}),
    ],
)
def test_a_source_is_never_overwritten(folder, source, settings):
    Path("link.csv").symlink_to("src/2024/r.csv")
    Path("labels.jsonl").write_text("\n")
    before = every_file()
    with pytest.raises(UsageError, match=r"also a source|also the output"):
        write_tables([source.format(folder)], settings)
    assert every_file() == before


def test_standard_input_is_never_overwritten():
    with Path("sales_totals.csv").open() as source:
        result = run_cli("extract", "-", "-o", "sales_totals.csv", stdin=source)
    assert result.returncode == 2 and "standard input" in result.stderr


def test_output_may_lie_beside_the_sources():
    for _ in range(2):
        assert write_tables(["src"], {"output": "src/all.sql", "log": "src/run.log"}) == 0
    assert "CREATE TABLE" in Path("src/all.sql").read_text()


with_totals_files = pytest.mark.parametrize(
    ("settings", "old"),
    [
        ({"output": "out/", "format": "csv"}, Path("out/r_totals.csv")),
        ({"output": "out/", "format": "parquet"}, Path("out/r_totals.parquet")),
        ({"output": "one.csv"}, Path("one_totals.csv")),
    ],
)


@with_totals_files
def test_old_totals_go_when_the_records_have_none(settings, old, capsys):
    write_tables(["src"], dict(settings))
    assert old.exists()
    Path("src/2024/r.csv").write_text(SALES)
    write_tables(["src"], dict(settings))
    assert not old.exists() and "not from this run" not in capsys.readouterr().err


@with_totals_files
def test_old_totals_go_from_a_copy_too(settings, old, tmp_path_factory, monkeypatch):
    write_tables(["src"], dict(settings))
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("a") / "copy", copy_function=shutil.copy))
    Path("src/2024/r.csv").write_text(SALES)
    write_tables(["src"], dict(settings))
    assert not old.exists()


@with_totals_files
@pytest.mark.parametrize("content", [b"region,sales\nTarget,90\n", b"Plan\r\n90\r\n"])
def test_a_file_of_the_users_stays_beside_records_without_totals(settings, old, content):
    Path("src/2024/r.csv").write_text(SALES)
    write_tables(["src"], dict(settings))
    old.write_bytes(content)
    write_tables(["src"], dict(settings))
    assert old.read_bytes() == content


@with_totals_files
def test_old_totals_that_were_edited_stay_and_are_named(settings, old, capsys):
    write_tables(["src"], dict(settings))
    old.write_bytes(edited := old.read_bytes() + b"Target,90\r\n")
    os.utime(old, (time.time() + 60,) * 2)
    Path("src/2024/r.csv").write_text(SALES)
    write_tables(["src"], dict(settings))
    assert f"warning: {old} is not from this run" in capsys.readouterr().err
    assert old.read_bytes() == edited


@with_totals_files
def test_totals_replace_a_copy_of_ours_but_no_file_of_the_users(settings, old):
    write_tables(["src"], dict(settings))
    os.utime(old)
    assert write_tables(["src"], dict(settings)) == 0
    old.write_text("region,sales\nTarget,90\n")
    before = every_file()
    with pytest.raises(OutputError, match="did not write"):
        write_tables(["src"], dict(settings))
    assert every_file() == before


def test_old_totals_that_are_the_source_stay():
    write_tables(["src"], {"output": "one.csv"})
    write_tables(["one_totals.csv"], {"output": "one.csv", "totals": "inline"})
    assert Path("one_totals.csv").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"merge": True, "db": "out.db", "if_exists": "replace"},
        {"name": "all", "db": "out.db", "if_exists": "replace"},
        {"merge": True, "output": "out.jsonl"},
        {"merge": True, "output": "out/", "format": "csv"},
    ],
)
def test_a_merged_result_is_not_replaced_by_a_part_of_itself(settings):
    Path("src/s.csv").write_text(SALES)
    assert write_tables(["src"], dict(settings)) == 0
    Path("src/s.csv").write_bytes(DAMAGED)
    before = every_file()
    with pytest.raises(OutputError, match=r"not replaced.*src/s\.csv"):
        write_tables(["src"], dict(settings))
    assert every_file() == before


def test_an_unreadable_archive_holds_up_only_the_table_that_it_fed():
    settings = {"merge": True, "db": "out.db", "if_exists": "replace"}
    Path("src/never.zip").write_bytes(DAMAGED)
    with ZipFile("src/s.zip", "w") as archive:
        archive.writestr("s.csv", SALES)
    for _ in range(2):
        assert write_tables(["src"], dict(settings)) == 0
    Path("src/s.zip").write_bytes(DAMAGED)
    for spelling in ("src", "./src/../src"):
        with pytest.raises(OutputError, match=r"not replaced.*src/s\.zip"):
            write_tables([spelling], dict(settings))
    assert len(rows("r")) == 6


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.sql", "out.parquet"])
def test_an_unreadable_archive_holds_up_only_the_file_that_it_fed(output):
    settings = {"merge": True, "output": output}
    Path("src/never.zip").write_bytes(DAMAGED)
    with ZipFile("src/Zoë's.zip", "w") as archive:
        archive.writestr("s.csv", SALES)
    for _ in range(2):
        assert write_tables(["src"], dict(settings)) == 0
    Path("src/Zoë's.zip").write_bytes(DAMAGED)
    before = every_file()
    with pytest.raises(OutputError, match=r"not replaced.*src/Zoë's\.zip"):
        write_tables(["src"], dict(settings))
    assert every_file() == before


def test_a_failed_file_does_not_hand_its_table_to_the_next():
    Path("src/r.csv").write_text(SALES.replace("10", "11"))
    settings = {"db": "out.db", "if_exists": "replace"}
    write_tables(["src"], dict(settings))
    Path("src/2024/r.csv").write_bytes(DAMAGED)
    with pytest.raises(OutputError, match="table r is not replaced"):
        write_tables(["src"], dict(settings))
    assert rows("r")[0] == ("North", 10)


@pytest.mark.parametrize("merge", [False, True])
def test_a_failed_file_does_not_hold_up_what_replaces_nothing_of_its_own(merge):
    Path("src/bad.xlsx").write_bytes(DAMAGED)
    settings = {"db": "out.db", "if_exists": "replace", "merge": merge}
    if not merge:
        write_tables(["sales_totals.csv", "src"], dict(settings))
    Path("src/2024/r.csv").write_text(SALES.replace("10", "11"))
    assert write_tables(["src"], settings) == 1
    assert rows("r")[0][:2] == ("North", 11)


@pytest.mark.parametrize("command", ["label", "list"])
def test_any_text_can_be_printed(command):
    Path("人口.csv").write_text("城市,人口\n北京,2189\n上海,2487\n", encoding="utf-8")
    result = run_cli(command, "人口.csv", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0 and "人口" in result.stdout
