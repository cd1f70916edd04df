"""Scores of the final records: each document is extracted with no options and held against its facts."""

import json
import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from tablecrf.corpus.load import fingerprint
from tablecrf.document import Document
from tablecrf.evaluation.facts import Fact, TableFacts
from tablecrf.grid import Value
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.sources.files import read_file
from tablecrf.table import Table

_TOLERANCE = 1e-6
"""Relative. A fact may give a workbook's computed figure to fewer digits than the cell stores."""


class Verdict(NamedTuple):
    """How the records of one table compare with its facts. It passes if there are no `faults`."""

    expected: TableFacts
    facts_found: int
    faults: list[str]
    was_trained_on: bool


def check_records(model: Model, expected: Sequence[TableFacts]) -> list[Verdict]:
    seen = set(model.fingerprints.split())
    verdicts = []
    for document, tables in _documents(expected):
        extracted = extract_document(document, Options(), model).tables
        for facts in tables:
            # One grid may give several tables, and its facts are about them all.
            own = [table for table in extracted if table.table == facts.table]
            verdicts.append(judge(facts, own, was_trained_on=fingerprint(document, facts.table) in seen))
    return verdicts


def with_fingerprints(expected: Sequence[TableFacts]) -> Iterator[tuple[str, TableFacts]]:
    """The facts, each after the fingerprint that their table has as an `Example`."""
    for document, tables in _documents(expected):
        for facts in tables:
            yield fingerprint(document, facts.table), facts


def _documents(expected: Sequence[TableFacts]) -> Iterator[tuple[Document, list[TableFacts]]]:
    by_path: dict[Path, list[TableFacts]] = defaultdict(list)
    for facts in expected:
        by_path[facts.document].append(facts)
    for path, tables in by_path.items():
        yield read_file(path, Options()), tables


def record_scores(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    passed = sum(not verdict.faults for verdict in verdicts)
    facts = sum(len(verdict.expected.facts) for verdict in verdicts)
    found = sum(verdict.facts_found for verdict in verdicts)
    return {
        "tables": len(verdicts),
        "passed": passed,
        "pass_rate": passed / len(verdicts),
        "facts": facts,
        "facts_found": found,
        "trained_on": sum(verdict.was_trained_on for verdict in verdicts),
    }


def judge(expected: TableFacts, tables: Sequence[Table], *, was_trained_on: bool = False) -> Verdict:
    records = [record for table in tables for record in table.rows]
    headers = [column.header for table in tables for column in table.columns]
    missing = [fact for fact in expected.facts if not _is_found(fact, tables, expected.either_way)]
    faults = []
    if expected.records is not None and len(records) != expected.records:
        faults.append(f"{len(records):,} records, not {expected.records:,}")
    for fact in missing:
        faults.append(f"no {_quoted(fact.value)} in row {_quoted(fact.row)}, column {_quoted(fact.column)}")
    for texts in expected.not_records:
        if any(_hold(record, texts) for record in records):
            faults.append(f"a record holds {_quoted(texts)}")
    for text in expected.not_headers:
        if _hold(headers, [text]):
            faults.append(f"a header holds {_quoted(text)}")
    return Verdict(expected, len(expected.facts) - len(missing), faults, was_trained_on)


def _is_found(fact: Fact, tables: Sequence[Table], either_way: bool) -> bool:
    if either_way:
        turned = Fact(fact.value, row=fact.column, column=fact.row, whole=fact.whole)
        return any(_is_in(fact, table) or _is_in(turned, table) for table in tables)
    return any(_is_in(fact, table) for table in tables)


def _is_in(fact: Fact, table: Table) -> bool:
    for at, column in enumerate(table.columns):
        if not _hold([column.header], fact.column):
            continue
        for record in table.rows:
            if _is_value(record[at], fact) and _hold([*record[:at], *record[at + 1 :]], fact.row):
                return True
    return False


def _is_value(cell: Value, fact: Fact) -> bool:
    """A number must have been typed as one: the text `12` is not 12."""
    if not isinstance(fact.value, str):
        is_number = isinstance(cell, int | Decimal) and not isinstance(cell, bool)
        return is_number and math.isclose(float(str(cell)), fact.value, rel_tol=_TOLERANCE)
    if fact.whole:
        return _comparable(cell).rstrip(":") == _comparable(fact.value)
    return _hold([cell], [fact.value])


def _hold(cells: Sequence[Value], texts: Sequence[str]) -> bool:
    """True if each text is part of some cell."""
    contents = list(map(_comparable, cells))
    return all(any(text in content for content in contents) for text in map(_comparable, texts))


def _comparable(cell: Value) -> str:
    """The cell as a reader of the JSON output would print it, without case or spaces."""
    if cell is None:
        return ""
    if isinstance(cell, date | time):
        text = cell.isoformat()
    elif isinstance(cell, Decimal):
        text = str(json.loads(f"{cell:f}"))
    else:
        text = str(cell)
    return "".join(unicodedata.normalize("NFKC", text).split()).casefold()


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
