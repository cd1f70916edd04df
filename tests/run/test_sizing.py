import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tablecrf.document import Document
from tablecrf.run import Run, sizing
from tests.sources.support import archive, page
from tests.support import run_cli


def jobs_for(monkeypatch, seconds, *, cores=8, wait=0):
    """The processes for documents that take these times, on a clock of the test's own."""
    now, chosen = [0], [1]
    monkeypatch.setattr(sizing, "time", SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0]))
    monkeypatch.setattr("joblib.cpu_count", lambda: cores)

    def documents():
        for at, each in enumerate(seconds):
            now[0] += wait
            yield Document(str(at), bytes(int(each * 100_000)))

    def read(document):
        now[0] += len(document.content) / 100_000
        return int(document.location)

    def map_with(jobs, rest):
        chosen.append(jobs)
        return map(read, rest)

    assert list(sizing.map_with_enough_workers(read, documents(), map_with)) == list(range(len(seconds)))
    return chosen[-1]


@pytest.mark.parametrize(
    ("seconds", "jobs"),
    [
        ([], 1),
        ([60], 1),
        ([0.1] * 25, 1),
        ([1, 60, 0.1], 1),
        ([60] * 4, 3),
        ([0.1] * 60, 3),
        ([0.1] * 500, 8),
    ],
)
def test_a_run_gets_the_workers_that_it_keeps_busy(monkeypatch, seconds, jobs):
    assert jobs_for(monkeypatch, seconds) == jobs


def test_one_core_or_a_slow_source_gets_no_workers(monkeypatch):
    assert jobs_for(monkeypatch, [0.1] * 500, cores=1) == 1
    assert jobs_for(monkeypatch, [0.1] * 500, wait=1) == 1


@pytest.fixture
def any_run_is_large(monkeypatch):
    monkeypatch.setattr(sizing, "_SECONDS_ALONE", 1e-9)
    monkeypatch.setattr(sizing, "_SECONDS_FOR_A_WORKER", 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)


def processes(**keywords):
    with Run([b"x"] * 50, **keywords) as run:
        return list(run.map(lambda document: sum(range(100_000)) and os.getpid()))


def test_python_has_workers_only_if_asked(any_run_is_large):
    assert set(processes()) == {os.getpid()}
    assert processes(jobs="auto")[-1] != os.getpid()


def test_a_run_goes_on_alone_where_workers_cannot_start(any_run_is_large, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("joblib.externals.loky.ProcessPoolExecutor", refuse)
    assert processes(jobs="auto") == [os.getpid()] * 50


AS_A_LARGE_RUN = """
import sys, joblib
from tablecrf import cli
from tablecrf.run import sizing
sizing._SECONDS_ALONE, sizing._SECONDS_FOR_A_WORKER, joblib.cpu_count = 1e-9, 0, lambda: 2
try:
    cli.main()
finally:
    print("workers" if "tablecrf.run.parallel" in sys.modules else "alone")
"""


def run_as_large(*arguments, **options):
    command = [sys.executable, "-c", AS_A_LARGE_RUN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@pytest.mark.parametrize("command", ["extract", "list", "label"])
def test_a_command_takes_on_workers_and_prints_the_same(tmp_path, command):
    for n in range(20):
        (tmp_path / f"{n:02}.html").write_text(page(n))
    (tmp_path / "10.bad.xlsx").write_bytes(b"PK\x03\x04 cut short")
    (tmp_path / "15.warc.gz").write_bytes(archive(range(100, 110)))
    alone, shared = run_as_large(command, tmp_path, "--jobs", 1), run_as_large(command, tmp_path)
    assert alone.stdout.endswith("alone\n")
    assert shared.stdout == alone.stdout.removesuffix("alone\n") + "workers\n"
    assert (shared.returncode, shared.stderr) == (alone.returncode, alone.stderr)


def test_a_file_that_only_this_process_has_open_is_read(tmp_path):
    for n in range(4):
        (tmp_path / f"{n}.html").write_text(page(n))
    with (tmp_path / "3.html").open() as file:
        arguments = ("extract", *sorted(tmp_path.iterdir()), f"/dev/fd/{file.fileno()}")
        alone = run_cli(*arguments, "--jobs", 1, pass_fds=[file.fileno()])
        file.seek(0)
        shared = run_as_large(*arguments, pass_fds=[file.fileno()])
    assert (shared.returncode, shared.stdout) == (0, alone.stdout + "workers\n")
