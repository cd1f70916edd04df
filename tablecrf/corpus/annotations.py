"""The `labels.jsonl` format: one line a table, used for corpora, predictions and corrections alike."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tablecrf.errors import SourceError
from tablecrf.grid import parse_cell_name
from tablecrf.labels import KINDS, LABELS, UNKNOWN, Placing

FORMAT_VERSION = 1
"""Also that of a line with no `version`."""

_OPTIONAL_TEXTS = ("kind", "rows", "group", "split", "unmarked")
_KNOWN_KEYS = frozenset(("document", "table", "regions", "parents", "joins", *_OPTIONAL_TEXTS))


@dataclass(frozen=True)
class RegionAnnotation:
    range: str
    """Source cells, such as `B4:F20`."""
    kind: str
    labels: str
    """Along the columns if `kind` is horizontal, else along the rows."""

    def bounds(self) -> tuple[int, int, int, int]:
        """Top, left, bottom and right, from 0 and inclusive. Raises ValueError."""
        first, _, last = self.range.partition(":")
        top, left = parse_cell_name(first)
        bottom, right = parse_cell_name(last or first)
        if bottom < top or right < left:
            raise ValueError(f"the range {self.range} must run from top left to bottom right")
        return top, left, bottom, right


@dataclass(frozen=True)
class Annotation:
    document: str
    table: int | str
    kind: str | None = None
    rows: str | None = None
    """A letter for each row, in source order; `?` is unknown."""
    regions: tuple[RegionAnnotation, ...] | None = None
    group: str | None = None
    split: str | None = None
    unmarked: str | None = None
    other: Mapping[str, Any] = field(default_factory=dict)
    """Keys that tablecrf does not use, kept so that rewriting a file loses nothing."""
    placing: Placing = field(default_factory=Placing)
    """The keys `parents` and `joins`."""

    @classmethod
    def from_json(cls, line: object) -> "Annotation":
        """Check one decoded line. Raises ValueError."""
        if not isinstance(line, dict):
            raise ValueError("expected a JSON object")
        if line.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise ValueError(f"version {line['version']!r} needs a newer tablecrf")
        document, table = line.get("document"), line.get("table")
        if not isinstance(document, str) or not document:
            raise ValueError('"document" must be a path or a URL')
        if isinstance(table, bool) or not isinstance(table, int | str):
            raise ValueError('"table" must be a number or a sheet name')
        texts = {key: _optional_text(line, key) for key in _OPTIONAL_TEXTS}
        if texts["kind"] is not None:
            _check_kind(texts["kind"])
        _check_labels(texts["rows"] or "", "rows")
        other = {key: value for key, value in line.items() if key not in _KNOWN_KEYS}
        placing = Placing(_row_links(line, "parents"), _row_links(line, "joins"))
        regions = _regions(line.get("regions"))
        return cls(document, table, regions=regions, other=other, placing=placing, **texts)

    def to_json(self) -> dict[str, Any]:
        line: dict[str, Any] = {"document": self.document, "table": self.table}
        if self.kind is not None:
            line["kind"] = self.kind
        line["rows"] = self.rows
        if self.regions is not None:
            line["regions"] = [{"range": r.range, "kind": r.kind, "labels": r.labels} for r in self.regions]
        for key, links in ("parents", self.placing.parents), ("joins", self.placing.joins):
            if links:
                line[key] = {
                    str(row + 1): None if to is None else to + 1 for row, to in sorted(links.items())
                }
        rest = {"group": self.group, "split": self.split, "unmarked": self.unmarked}
        return line | dict(self.other) | {key: value for key, value in rest.items() if value is not None}


def read_annotations(path: str | Path) -> list[Annotation]:
    """Every line of a labels file. Raises SourceError, naming the line."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SourceError(str(path), error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise SourceError(str(path), "a labels file must be UTF-8 text") from error
    annotations = []
    # Not splitlines: JSON strings may hold U+2028.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            annotations.append(Annotation.from_json(json.loads(line)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise SourceError(str(path), f"line {number}: not valid JSON") from error
        except ValueError as error:
            raise SourceError(str(path), f"line {number}: {error}") from error
    return annotations


def _optional_text(line: dict[str, Any], key: str) -> str | None:
    value = line.get(key)
    if value is None or isinstance(value, str):
        return value
    raise ValueError(f'"{key}" must be text')


def _row_links(line: dict[str, Any], key: str) -> dict[int, int | None]:
    """`{"7": 4, "9": null}`, whose rows count from 1, with the rows counted from 0."""
    given = line.get(key) or {}
    if not isinstance(given, dict) or not all(map(_is_link, given, given.values())):
        raise ValueError(f'"{key}" must give a row number or null for each row number, as in {{"7": 4}}')
    links = {int(row) - 1: None if to is None else to - 1 for row, to in given.items()}
    for start in links:
        row = links[start]
        for _ in links:
            if row == start:
                raise ValueError(f'"{key}" leads from row {start + 1} back to itself')
            if row is None:
                break
            row = links.get(row)
    return links


def _is_link(row: str, to: object) -> bool:
    return row.isdecimal() and int(row) > 0 and (to is None or (type(to) is int and to > 0))


def _check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise ValueError(f"unknown kind {kind!r}: choose from {', '.join(KINDS)}")


def _check_labels(labels: str, key: str) -> None:
    if wrong := set(labels).difference(LABELS, UNKNOWN):
        raise ValueError(f'"{key}" has {min(wrong)!r}: the letters are {LABELS} and {UNKNOWN}')


def _regions(given: object) -> tuple[RegionAnnotation, ...] | None:
    if given is None:
        return None
    if not isinstance(given, list):
        raise ValueError('"regions" must be a list')
    return tuple(map(_region, given)) or None


def _region(given: object) -> RegionAnnotation:
    keys = ("range", "kind", "labels")
    if not isinstance(given, dict) or not all(isinstance(given.get(key), str) for key in keys):
        raise ValueError('each region needs "range", "kind" and "labels", as text')
    region = RegionAnnotation(*(given[key] for key in keys))
    _check_kind(region.kind)
    _check_labels(region.labels, "labels")
    region.bounds()
    return region
