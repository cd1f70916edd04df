import io
import os

import distributed
import pytest

from tablecrf.errors import UsageError
from tablecrf.run import Run, extractions
from tests.sources.support import archive, page
from tests.support import run_cli


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for n in range(40):
        (folder / f"{n:02}.html").write_text(page(n))
    (folder / "20.bad.xlsx").write_bytes(b"PK\x03\x04 cut short")
    (folder / "30.warc.gz").write_bytes(archive(range(100, 140)))
    (folder / "31.warc.gz").write_bytes(archive(range(200, 210))[:-30])
    return folder


@pytest.fixture(scope="module")
def cluster():
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings) as cluster:
        yield cluster


def outcome_of(*arguments, **options):
    result = run_cli("extract", "--format", "jsonl", *arguments, **options)
    return result.returncode, result.stdout, result.stderr


def test_workers_and_a_cluster_give_what_one_process_gives(folder, cluster):
    alone = status, tables, _ = outcome_of(folder)
    assert (status, tables.count("\n")) == (1, 89)
    assert outcome_of(folder, "--jobs", 2) == alone
    assert outcome_of(folder, "--scheduler", cluster.scheduler_address) == alone


def test_the_workers_of_a_cluster_read_the_archives(folder, cluster, monkeypatch):
    monkeypatch.setattr("tablecrf.sources.archive.read_archive", None)
    results = list(extractions([folder / "30.warc.gz"], scheduler=cluster.scheduler_address))
    assert [result.tables[0].rows[0][1] for result in results] == list(range(100, 140))


def test_one_bad_document_does_not_lose_the_rest():
    with Run([b"1", b"0", b"2"]) as run:
        one, error, two = run.map(lambda document: 1 / int(document.content))
    assert (one, two) == (1, 0.5)
    assert str(error) == "<bytes>: unexpected ZeroDivisionError: division by zero"


def test_wrong_usage_in_a_worker_ends_the_run(folder):
    with pytest.raises(UsageError, match="no-such"):
        list(extractions([folder], jobs=2, encoding="no-such"))


def test_only_the_document_that_kills_its_worker_is_lost(tmp_path):
    def number_of(document):
        number = int(document.content)
        if number == 30 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        if number == 7:
            os._exit(1)
        return number

    with Run([b"%d" % n for n in range(60)], jobs=2) as run:
        results = list(run.map(number_of))
    assert "worker died" in results.pop(7).cause
    assert results == [n for n in range(60) if n != 7]


def test_a_cluster_outlives_a_dead_worker(cluster, tmp_path):
    def number_of(document):
        if document.content == b"30" and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return int(document.content)

    with Run([b"%d" % n for n in range(60)], scheduler=cluster.scheduler_address) as run:
        assert list(run.map(number_of)) == list(range(60))
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize("jobs", [1, 2])
def test_only_a_few_documents_are_read_ahead(jobs):
    streams = [io.BytesIO(b"x") for _ in range(5000)]
    with Run(streams, jobs=jobs) as run:
        assert next(run.map(lambda document: document.content)) == b"x"
        assert sum(stream.tell() for stream in streams) < 300
