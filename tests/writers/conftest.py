import pytest

from tablecrf.writers.sql.script import script
from tests.writers.databases import TARGETS
from tests.writers.samples import write


@pytest.fixture(params=TARGETS)
def target(request, tmp_path):
    database = TARGETS[request.param](tmp_path)
    yield database
    database.drop()


@pytest.fixture(params=["script", "direct"])
def load(request, target):
    """Puts tables into `target`, by each of the two ways."""

    def by_script(*tables):
        assert target.load(script(tables, target.dialect)) == ""

    return by_script if request.param == "script" else lambda *tables: write(*tables, db=target.url)
