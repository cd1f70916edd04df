"""Each file in `cases/` stands for a kind of fault, and the JSON beside it holds the right tables.

A table there has `columns` (the headers, null where any will do), `types` and `rows`. Where it also has
`title`, `aggregates`, `notes` or `marks`, those are checked too. `options` lists flags for the command.
"""

import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tablecrf
from tablecrf.cli.app import app

FOLDER = Path(__file__).parent / "cases"
CASES = sorted(path for path in FOLDER.rglob("*") if path.is_file() and path.suffix != ".json")


def plain(header):
    return "".join(unicodedata.normalize("NFKC", header or "").split()).rstrip(":").casefold()


def extracted(path, options, output):
    """The command line is run in this process, since starting one for each case is slow."""
    arguments = ["extract", str(path), "--format", "jsonl", "--output", str(output), *options]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line, parse_float=Decimal) for line in output.read_bytes().splitlines()]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.relative_to(FOLDER).with_suffix("").as_posix())
def test_case(path, tmp_path):
    case = json.loads(path.with_suffix(".json").read_bytes(), parse_float=Decimal)
    tables = extracted(path, case.get("options", []), tmp_path / "tables.jsonl")
    assert len(tables) == len(case["tables"])
    for table, wanted in zip(tables, case["tables"]):
        columns = table["columns"]
        assert table["rows"] == wanted["rows"]
        assert [column["type"] for column in columns] == wanted["types"]
        assert len({column["name"].casefold() for column in columns}) == len(columns)
        for column, header in zip(columns, wanted["columns"], strict=True):
            assert header is None or plain(column["header"]) == plain(header)
        for key in ("title", "aggregates", "notes"):
            if key in wanted:
                assert table[key] == wanted[key]
        if "marks" in wanted:
            assert [[mark["cell"], mark["text"]] for mark in table["marks"]] == wanted["marks"]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_several_threads_get_the_same_tables_as_one():
    paths = [path for path in CASES if path.parent == FOLDER]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tablecrf.extract, paths * 3)) == list(map(tablecrf.extract, paths)) * 3
