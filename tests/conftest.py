import gc
import os

import pytest

from tablecrf.run.workers import collect_less_often
from tests.sources.support import Site

# Each file goes to one worker, so a long one that started late would keep the others waiting.
LONGEST_FILE = "test_accuracy.py"


def pytest_configure():
    collect_less_often()
    # Its idle threads spin, and cost each new process a tenth of a second.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a server, a browser or the disk."""
    return os.cpu_count() + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name != LONGEST_FILE)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # The modules and tests stay to the end, and each collection would walk them.


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # Or each run of the command line would compile the package again, which doubles its time.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server
