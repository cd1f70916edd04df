import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from tablecrf.errors import UsageError
from tablecrf.run import Run, extractions
from tablecrf.table import Extraction
from tests.cli.running import call_cli
from tests.sources.fake_network import FakeNetwork
from tests.sources.support import fetch, locations_of, page, table
from tests.support import ROOT, run_cli

PAGES = 40
FIXTURE = ROOT / "tests" / "fixtures" / "crawl-v1.state"


@pytest.fixture
def tree(site):
    """Each page has a table of its own, one that all share, and a value that a style sheet hides."""
    for n in range(1, PAGES + 1):
        links = [f"/{child}" for child in (2 * n, 2 * n + 1) if child <= PAGES]
        html = page(n, [*links, "/dead"], "<link rel=stylesheet href=/s.css>", table(0))
        site.pages[f"/{n}"] = html.replace("Arden", "<i>key</i>Arden")
    site.pages["/s.css"] = "i {display: none}"
    return site


def stop_halfway(site, arguments, number):
    """Send a signal to the command while it waits for the middle page."""
    path, reached, released = f"/{PAGES // 2}", threading.Event(), threading.Event()
    html = site.pages[path]
    site.pages[path] = lambda: reached.set() or (released.wait(120) and html)
    command = [sys.executable, "-m", "tablecrf", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(120)
        process.send_signal(number)
        errors = process.communicate(timeout=120)[1]
    released.set()
    site.hits.clear()
    return process.returncode, errors


def crawl_command(site, *more):
    return ["extract", f"{site.url}/1", "--crawl", "--delay", "0", *more]


@pytest.mark.parametrize(("number", "jobs"), [(signal.SIGKILL, 2), (signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_the_same_command_goes_on_to_the_same_tables(tree, tmp_path, number, jobs):
    output = tmp_path / "out.jsonl"
    unbroken = call_cli(*crawl_command(tree, "--format", "jsonl"))
    command = crawl_command(tree, "-o", output, "--jobs", jobs)
    status, errors = stop_halfway(tree, command, number)
    assert not output.exists()
    if number != signal.SIGKILL:
        assert status == 128 + number
        assert "Traceback" not in errors
        assert "run the same command to resume" in errors.splitlines()[-1]

    resumed = run_cli(*command)
    assert resumed.returncode == 0
    assert output.read_text() == unbroken.stdout
    assert [json.loads(line)["rows"][0][0] for line in unbroken.stdout.splitlines()] == ["Arden"] * (
        PAGES + 1
    )
    assert [path for path in tree.paths if "." not in path] == [f"/{n}" for n in range(PAGES // 2, PAGES + 1)]
    assert resumed.stderr.splitlines()[-3:] == unbroken.stderr.splitlines()[-3:]
    assert not list(tmp_path.glob("*.state*"))


def test_a_database_gets_each_table_once(tree, tmp_path):
    command = crawl_command(tree, "--db", f"sqlite:///{tmp_path}/out.db", "--if-exists", "append", "--merge")
    stop_halfway(tree, command, signal.SIGKILL)
    assert run_cli(*command).returncode == 0
    assert "/1" not in tree.paths
    with closing(sqlite3.connect(tmp_path / "out.db")) as database:
        (name,) = database.execute("SELECT DISTINCT table_name FROM tablecrf_catalog").fetchone()
        assert database.execute(f'SELECT count(*) FROM "{name}"').fetchone() == (4 * (PAGES + 1),)
    assert not list((tmp_path / "cache").rglob("*.state*"))


def test_the_state_outlives_a_failure_to_write(tree, tmp_path):
    settings = {"crawl": True, "delay": 0, "state": tmp_path / "s"}
    with pytest.raises(OSError, match="full"), Run([f"{tree.url}/1"], **settings) as run:
        first = list(run.extractions())
        raise OSError("full")
    tree.hits.clear()
    assert list(extractions([f"{tree.url}/1"], **settings))[1:] == first
    assert tree.hits == []


def test_a_state_serves_one_crawl_and_one_process(tree, tmp_path):
    url, state = f"{tree.url}/1", str(tmp_path / "s")
    with closing(extractions([url], crawl=True, delay=0, state=state)) as running:
        assert isinstance(next(running), Extraction)
        with pytest.raises(UsageError, match="another crawl is using it"):
            fetch(url, crawl=True, state=state)
    with pytest.raises(UsageError, match=r"other settings \(max-depth\)"):
        fetch(url, crawl=True, state=state, max_depth=1)
    assert len(locations_of(fetch(url, crawl=True, state=state))) == PAGES


def test_a_file_that_is_no_state_is_left_alone(tree, tmp_path):
    (tmp_path / "text").write_text("precious " * 100)
    with closing(sqlite3.connect(tmp_path / "database")) as database:
        database.execute("CREATE TABLE precious (a)")
    shutil.copy(FIXTURE, tmp_path / "newer")
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 2")
    for name, cause in [
        ("text", "not usable"),
        ("database", "not a crawl's state"),
        ("newer", "newer tablecrf"),
    ]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UsageError, match=cause):
            fetch(tree.url, crawl=True, state=str(tmp_path / name))
        assert (tmp_path / name).read_bytes() == before


def test_a_state_of_version_1_still_resumes(tmp_path):
    network = FakeNetwork({"http://public.test/next": page(2)})
    state = str(shutil.copy(FIXTURE, tmp_path))
    resuming, first, dead, too_big, second = network.fetch("http://public.test/", crawl=True, state=state)
    assert "resuming" in resuming.warning
    assert b"Arden" in first.content
    assert first.stylesheets("http://public.test/s.css") == b"th {color: red}"
    assert (dead.reason, too_big.location) == ("dead link", "http://public.test/big")
    assert second.content == page(2).encode()
    assert "http://public.test/" not in network.requested
