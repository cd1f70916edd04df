"""Scripts for real pages load into each database, and read back as the jsonl says.

A seeded sample by default; every page with TABLECRF_TEST_ALL=1.
"""

import json
import os
import random
from collections import Counter
from decimal import Decimal

import pytest

from tablecrf.run import extractions
from tablecrf.table import Extraction
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import totals_table
from tests.support import require_corpus
from tests.writers.databases import PARSERS
from tests.writers.samples import write


@pytest.fixture(scope="module")
def tables():
    pages = sorted((require_corpus() / "web/docs").iterdir())
    if not os.environ.get("TABLECRF_TEST_ALL"):
        pages = random.Random(1).sample(pages, 30)
    found = [one for one in extractions(pages) if isinstance(one, Extraction)]
    assert len(found) == len(pages)
    return [table for extraction in found for table in extraction.tables]


def expected(line, part, types):
    parsers = [(PARSERS | {"text": plain_text}).get(type, lambda value: value) for type in types]
    return Counter(
        tuple(None if value is None else parse(value) for parse, value in zip(parsers, row))
        for row in line[part]
    )


def test_values_read_back_equal_the_jsonl(tables, target, tmp_path):
    assert len(tables) >= 20
    write(*tables, output=str(tmp_path / "all.jsonl"))
    write(*tables, output=str(tmp_path / "all.sql"), dialect=target.dialect)
    assert target.load((tmp_path / "all.sql").read_text("utf-8")) == ""
    with target.connected():
        for table, text in zip(tables, (tmp_path / "all.jsonl").read_text("utf-8").splitlines(), strict=True):
            line = json.loads(text, parse_float=Decimal)
            for stored, part in ((table, "rows"), (totals_table(table), "aggregates")):
                name, types = stored.name, [column.type for column in stored.columns]
                if line[part]:
                    assert Counter(target.records(name, types)) == expected(line, part, types), name
