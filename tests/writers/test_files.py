import os
import stat
import subprocess
import sys
import tracemalloc

import pytest

from tablecrf.atomic import write_atomically
from tablecrf.errors import OutputError, UsageError
from tablecrf.table import Extraction
from tablecrf.writers import open_writer
from tests.support import ROOT
from tests.writers.samples import clinics, every_type, table, write

BIG_WRITE = """
import resource, sys
from tablecrf.errors import OutputError
from tests.writers.samples import table, write
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    write(table("t", zip(range(50_000)), n="integer"), output=sys.argv[1], format=sys.argv[2])
except OutputError as error:
    sys.exit(str(error))
"""
KILLED_WRITE = """
import os, sys
from tablecrf.writers import open_writer
with open_writer(output=sys.argv[1], warn=print):
    os._exit(9)
"""


def write_past_a_full_disk(output, format, **options):
    command = [sys.executable, "-B", "-c", BIG_WRITE, output, format]
    return subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **options).stderr


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("name", "start"),
    [("o.sql", b"-- "), ("o", b"-- "), ("o.JSONL", b"{"), ("o.csv", b"select,"), ("o.parquet", b"PAR1")],
)
def test_format_follows_the_extension(tmp_path, name, start):
    write(every_type(), output=str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)
    assert names(tmp_path) == [name]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "out.db"}, "use --db"),
        ({"output": "out.ods"}, "cannot write .ods"),
        ({"format": "xml"}, "unknown format"),
        ({"db": "out.db", "output": "out.sql"}, "neither"),
        ({"db": "out.db", "dialect": "mysql"}, "names a SQLite database"),
        ({"if_exists": "replace"}, "needs --db"),
        ({"db": "out.db", "if_exists": "merge"}, "unknown --if-exists"),
    ],
)
def test_wrong_usage(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=message):
        write(clinics(), **options)


def test_folder_has_a_file_a_table(tmp_path):
    write(clinics(), every_type(), output=f"{tmp_path}/a/b/")
    assert names(tmp_path / "a/b") == ["clinics.sql", "order.sql"]
    write(clinics(), output=f"{tmp_path}/a/b", format="csv")
    assert names(tmp_path / "a/b") == ["clinics.csv", "clinics.sql", "clinics_totals.csv", "order.sql"]


def test_totals_of_a_single_csv_go_beside_it_or_are_warned_of(tmp_path, capsys):
    assert "o_totals.csv" in write(clinics(), output=str(tmp_path / "o.csv"))[0]
    assert (tmp_path / "o_totals.csv").read_text() == "clinic,cost\nTotal,3.75\n"
    assert "left out" in write(clinics(), format="csv")[0]
    assert capsys.readouterr().out == "clinic,cost\r\nNorth,1.5\r\nSouth,2.25\r\n"


def test_several_tables_do_not_go_into_one_csv(capsys):
    with pytest.raises(UsageError, match="use -o FOLDER/"):
        write(clinics(), every_type(), format="csv")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("output", ["old.sql", "new.jsonl", "new.csv", "new/folder/", "./"])
def test_interrupt_leaves_what_was_there(tmp_path, output):
    (tmp_path / "old.sql").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(clinics(), output=f"{tmp_path}/{output}", then=KeyboardInterrupt)
    assert names(tmp_path) == ["old.sql"]
    assert (tmp_path / "old.sql").read_text() == "old"


@pytest.mark.parametrize(("output", "format"), [("o", "sql"), ("o", "jsonl"), ("o", "csv"), ("o/", "sql")])
def test_full_disk_gives_one_line_and_no_file(tmp_path, output, format):
    errors = write_past_a_full_disk(f"{tmp_path}/{output}", format)
    assert errors == f"cannot write {tmp_path}/o: File too large\n"
    assert names(tmp_path) == []


@pytest.mark.parametrize("format", ["sql", "jsonl"])
def test_closed_pipe_gives_one_line(format):
    reading, writing = os.pipe()
    os.close(reading)
    errors = write_past_a_full_disk("-", format, stdout=writing)
    os.close(writing)
    assert errors == "cannot write standard output: the pipe was closed\n"


@pytest.mark.parametrize("output", ["o.sql", "./"])
def test_a_killed_run_leaves_only_a_hidden_draft(tmp_path, output):
    subprocess.run([sys.executable, "-c", KILLED_WRITE, f"{tmp_path}/{output}"], cwd=ROOT)
    (abandoned,) = names(tmp_path)
    assert abandoned.startswith(".tablecrf-")


def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "plain").touch()
    write_atomically(tmp_path / "new", b"")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_fifo_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    reading = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    write(clinics(), output=str(fifo))
    assert os.read(reading, 10) == b"-- Source:"
    assert stat.S_ISFIFO(fifo.stat().st_mode)
    os.close(reading)


def test_links_and_modes_survive(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(OutputError, match=r"missing/o\.sql: No such file"):
        write(clinics(), output=f"{tmp_path}/missing/o.sql")


@pytest.mark.parametrize("format", ["sql", "jsonl"])
def test_memory_stays_flat_across_documents(tmp_path, format):
    tracemalloc.start()
    with open_writer(output=str(tmp_path / "o"), format=format, warn=print) as writer:
        for at in range(400):
            writer.write(Extraction("page.html", [table(f"t{at}", [(str(at) + "x" * 100_000,)], s="text")]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "o").stat().st_size / 2
