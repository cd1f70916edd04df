"""Each file in `cases/` stands for a kind of fault, and the JSON beside it holds the right tables."""

import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import date, time
from decimal import Decimal
from pathlib import Path

import pytest

import tablecrf

CASES = sorted(path for path in (Path(__file__).parent / "cases").iterdir() if path.suffix != ".json")


def plain(header):
    return "".join(unicodedata.normalize("NFKC", header or "").split()).rstrip(":").casefold()


def as_json(value):
    return value.isoformat() if isinstance(value, date | time) else value


@pytest.mark.filterwarnings("ignore:.*(hidden|no encoding is declared)")
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    expected = json.loads(path.with_suffix(".json").read_bytes(), parse_float=Decimal)["tables"]
    tables = tablecrf.extract(path)
    assert len(tables) == len(expected)
    for table, wanted in zip(tables, expected):
        assert [[as_json(value) for value in row] for row in table.rows] == wanted["rows"]
        assert [column.type for column in table.columns] == wanted["types"]
        assert len({column.name.casefold() for column in table.columns}) == len(table.columns)
        for column, header in zip(table.columns, wanted["columns"]):
            assert header is None or plain(column.header) == plain(header)


@pytest.mark.filterwarnings("ignore:.*(hidden|no encoding is declared)")
def test_several_threads_get_the_same_tables_as_one():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tablecrf.extract, CASES * 3)) == list(map(tablecrf.extract, CASES)) * 3
