import json
import os
import pty
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from tablecrf.cli.terminal import printable
from tests.cli.running import call_cli
from tests.sources.support import page
from tests.support import run_cli

COMMAND = [sys.executable, "-m", "tablecrf", "extract"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_page(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text(page(1))
    monkeypatch.chdir(tmp_path)


def test_the_default_is_a_sqlite_script_with_a_summary_on_stderr():
    result = run_cli("extract", "-", input=page(1).replace("<table>", "<table><caption>Towns</caption>"))
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(result.stdout)
        assert database.execute("SELECT sum(staff) FROM towns").fetchone() == (200,)
    assert result.returncode == 0
    assert result.stderr.splitlines() == [
        "1 document read: 1 table kept with 4 records, 0 warnings, 0 errors",
        "rows by label: 1 header (H), 4 data (D), 0 title (T), 0 group (G), 0 aggregate (A), 0 note (N), "
        "0 blank (B)",
        "1 of 1 table sure",
    ]


def test_a_failed_source_is_status_1_and_the_others_are_written():
    result = call_cli("extract", "gone.html", "a.html", "--format", "jsonl", "--quiet")
    assert (result.returncode, result.stderr) == (1, "error: gone.html: no such file or directory\n")
    assert json.loads(result.stdout)["source"] == "a.html"


def test_output_stays_as_it_was_if_nothing_could_be_read(tmp_path):
    (tmp_path / "out.sql").write_text("earlier")
    assert call_cli("extract", "gone.html", "-o", "out.sql").returncode == 1
    assert (tmp_path / "out.sql").read_text() == "earlier"


def test_a_page_without_a_data_table_is_status_0_and_says_why():
    result = call_cli("extract", "a.html", "--min-rows", 9, "--format", "jsonl")
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.startswith("a.html: no data table: skipped 1 ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "SOURCE"),
        ("a.html --frmat csv", "--format"),
        ("a.html --jobs many", "--jobs"),
        ("a.html --jobs 0", "--jobs"),
        ("a.html --format xml", "xml"),
        ("a.html --kinds vertical,round", "round"),
        ("a.html --type staff", "COLUMN=TYPE"),
        ("a.html --locale 123", "locale"),
        ("a.html --max-bytes -1", "--max-bytes"),
        ("a.html --delay nan", "--delay"),
        ("a.html --include *.html", "regular expression"),
        ("a.html --crawl", "URL"),
        ("a.html --config gone.toml", "gone.toml"),
        ("a.html -o ./a.html", "also a source"),
        ("a.html -o ./ --format html", "also a source"),
        (". -o ./ --format csv", "also a source"),
    ],
)
def test_wrong_usage_is_status_2_and_one_line(arguments, cause):
    result = call_cli("extract", *arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_merging_and_a_type_that_meets_no_column(tmp_path):
    (tmp_path / "b.html").write_text(page(2))
    flags = ["--merge", "--type", "Staff=text", "--type", "stuff=text", "--format", "jsonl"]
    result = call_cli("extract", ".", *flags)
    assert [row[2] for row in json.loads(result.stdout)["rows"]] == ["17", "41", "29", "113"] * 2
    assert result.stderr.splitlines()[:2] == [
        "warning: --type: no table has a column 'stuff'",
        "2 documents read: 1 table kept with 8 records, 1 warning, 0 errors",
    ]


def test_the_log_has_every_event_even_when_quiet(tmp_path):
    (tmp_path / "a.css").touch()
    call_cli("extract", ".", "gone.html", "--log", "run.log", "--quiet")
    log = (tmp_path / "run.log").read_text()
    for part in [
        "a.css: passed over: not a document",
        "a.html: table 0 kept as",
        "error: gone.html",
        "rows by",
    ]:
        assert part in log


def test_control_characters_never_reach_the_terminal():
    assert printable("a\x1b[2J\n\x9b\u202eé\udcff") == r"a\x1b[2J\n\x9b\u202eé\udcff"
    assert call_cli("extract", "[red]\x1b]0;x\a", "-q").stderr.startswith(r"error: [red]\x1b]0;x\x07: ")


def test_a_closed_pipe_is_one_line():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "a.html"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "pipe was closed" in line


@pytest.mark.parametrize(
    ("number", "word", "jobs"), [(signal.SIGINT, "interrupted", "2"), (signal.SIGTERM, "terminated", "1")]
)
def test_a_signal_is_one_line_and_leaves_no_output(tmp_path, number, word, jobs):
    os.mkfifo("pipe")
    command = [*COMMAND, *["a.html"] * 20, "pipe", "-o", "out.sql", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        # Closed at once: Python sees a signal that comes just before a read only when the read returns.
        with (tmp_path / "pipe").open("wb"):
            os.killpg(process.pid, number)  # As a terminal does, to the workers too.
        assert process.communicate(timeout=120)[1] == f"{word}\n"
    assert process.returncode == 128 + number
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "pipe"]


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    code = "from tablecrf.cli import main, reporter; reporter._SECONDS_BEFORE_BAR = 0; main()"
    command = [sys.executable, "-c", code, "extract", "a.html", "gone[red].html", "-o", "out.sql"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}), suppress(OSError):
        os.close(terminal)
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert b"1 document, 1 table" in shown
    assert b"error: gone[red].html" in shown


def test_a_small_page_loads_no_heavy_library():
    result = run_cli("extract", "a.html", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "pycrfsuite" in imported
    assert not imported & {"rich", "httpx", "joblib", "pandas", "sqlalchemy"}


def test_help_and_version():
    shown = call_cli("extract", "--help").stdout
    assert all(word in shown for word in ("Crawling", "Limits", "Examples"))
    assert "<bool>" not in shown + call_cli("--help").stdout
    assert call_cli("--version").stdout.startswith("tablecrf 0.")


def test_ctrl_c_while_the_commands_load_is_one_line():
    code = """if True:
        import signal, sys, tablecrf.cli
        def interrupt(event, arguments):
            if event == "import" and arguments[0] == "tablecrf.cli.app":
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(interrupt)
        tablecrf.cli.main()"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (128 + signal.SIGINT, "interrupted\n")
