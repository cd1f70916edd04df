"""The `facts.jsonl` format: a line for each table, with a sample of what its right records hold.

Row labels can all be right while the records are wrong, as when a group is lost or a number stays text.
Facts say little about the shape of the result, so that any faithful reading of the table passes.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from tablecrf.corpus.annotations import read_annotations
from tablecrf.corpus.json_lines import read_json_lines
from tablecrf.corpus.load import LABELS_FILE, bundled_corpus, locate
from tablecrf.errors import SourceError

FACTS_FILE = "facts.jsonl"
FORMAT_VERSION = 1
"""Also that of a line with no `version`."""


@dataclass(frozen=True)
class Fact:
    """Some record has `value` in a cell, the texts of `row` in its others, and `column` in that header."""

    value: str | int | float
    row: Sequence[str]
    column: Sequence[str]
    whole: bool
    """If so, a text must be the entire cell."""


@dataclass(frozen=True)
class TableFacts:
    corpus: Path
    document: Path
    table: int | str
    records: int | None
    """How many there are, if that is beyond doubt."""
    facts: Sequence[Fact]
    either_way: bool
    """If so, the table may also be read with its rows as columns."""
    not_records: Sequence[Sequence[str]]
    """No one record may hold all the texts of any of these."""
    not_headers: Sequence[str]


def read_facts(corpora: Sequence[str | PathLike[str]], splits: Collection[str] = ()) -> list[TableFacts]:
    """The facts about the tables of the given splits, or of all. A corpus may have none, unless all do."""
    folders = [_folder(Path(corpus)) for corpus in corpora or [bundled_corpus()]]
    named = ", ".join(map(str, folders))
    found = [table for folder in folders for table in _facts_about(folder)]
    if not found:
        raise SourceError(named, f"no facts: --metrics records needs a {FACTS_FILE} here or one folder up")
    if splits:
        found = _in_splits(found, splits)
    if not found:
        raise SourceError(named, f"no table with facts is in the split {' or '.join(splits)}")
    return found


def _folder(corpus: Path) -> Path:
    """A corpus may also be named by a file in it."""
    if not corpus.exists():
        raise SourceError(str(corpus), "no such file or folder")
    return corpus.parent if corpus.is_file() else corpus


def _facts_about(folder: Path) -> list[TableFacts]:
    own, shared = folder / FACTS_FILE, folder.resolve().parent / FACTS_FILE
    if own.exists():
        return read_json_lines(own, partial(_table_facts, own))
    if shared.exists():
        tables = read_json_lines(shared, partial(_table_facts, shared))
        return [table for table in tables if table.corpus == folder.resolve()]
    return []


def _in_splits(tables: list[TableFacts], splits: Collection[str]) -> list[TableFacts]:
    """A table's split is in `labels.jsonl`. As in training, one that has none counts as `train`."""
    split_of = {}
    for labels_file in {table.corpus / LABELS_FILE for table in tables}:
        for line in read_annotations(labels_file) if labels_file.exists() else ():
            split_of[locate(line.document, labels_file), line.table] = line.split
    return [table for table in tables if (split_of.get((table.document, table.table)) or "train") in splits]


def _table_facts(file: Path, line: Any) -> TableFacts:
    """Check one decoded line. Raises ValueError."""
    if not isinstance(line, dict):
        raise ValueError("expected a JSON object")
    if line.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"version {line['version']!r} needs a newer tablecrf")
    name = _checked(line, "corpus", _is_text, "the name of a folder", default="")
    corpus = file.parent / name
    if name == file.resolve().parent.name and not corpus.is_dir():
        corpus = file.parent  # The lines of one corpus were copied into its own folder.
    table = TableFacts(
        corpus=corpus,
        document=locate(_checked(line, "document", _is_text, "a path"), corpus / LABELS_FILE),
        table=_checked(line, "table", lambda value: type(value) in (int, str), "a number or a sheet name"),
        records=_checked(
            line, "records", lambda value: value is None or type(value) is int, "a count or null"
        ),
        facts=[
            _fact(each) for each in _checked(line, "facts", _are_objects, "a list of objects", default=[])
        ],
        either_way=bool(line.get("either_way")),
        not_records=_checked(line, "not_records", _are_lists_of_texts, "lists of texts", default=[]),
        not_headers=_checked(line, "not_headers", _are_texts, "a list of texts", default=[]),
    )
    if table.records is None and not (table.facts or table.not_records or table.not_headers):
        raise ValueError('nothing to check: give "records" or "facts"')
    return table


def _fact(given: dict[str, Any]) -> Fact:
    return Fact(
        value=_checked(given, "value", lambda value: type(value) in (str, int, float), "a text or a number"),
        row=_checked(given, "row", _are_texts, "a list of texts", default=[]),
        column=_checked(given, "column", _are_texts, "a list of texts", default=[]),
        whole=bool(given.get("whole")),
    )


def _checked(
    given: dict[str, Any], key: str, is_right: Callable[[Any], bool], wanted: str, default: Any = None
) -> Any:
    value = given.get(key, default)
    if not is_right(value):
        raise ValueError(f'"{key}" must be {wanted}')
    return value


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _are_lists_of_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_are_texts, value))


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)
