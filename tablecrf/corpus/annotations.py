"""The `labels.jsonl` format: one line a table, used for corpora, predictions and corrections alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from tablecrf.corpus.json_lines import read_json_lines
from tablecrf.grid import parse_cell_name
from tablecrf.labels import KINDS, LABEL_NAMES, LABELS, UNKNOWN, Placing
from tablecrf.messages import Caution
from tablecrf.table import COLUMN_TYPES

FORMAT_VERSION = 1
"""Also that of a line with no `version`."""

_OPTIONAL_TEXTS = ("kind", "rows", "group", "split", "unmarked")
_KNOWN_KEYS = frozenset(
    ("document", "table", "regions", "parents", "joins", "checked_rows", "column_settings", *_OPTIONAL_TEXTS)
)


@dataclass(frozen=True)
class RegionAnnotation:
    range: str
    """Source cells, such as `B4:F20`."""
    kind: str
    labels: str
    """Along the columns if `kind` is horizontal, else along the rows."""
    placing: Placing = field(default_factory=Placing)
    """The keys `parents` and `joins`, for this region alone."""

    def to_json(self) -> dict[str, Any]:
        return {"range": self.range, "kind": self.kind, "labels": self.labels} | _placing_keys(self.placing)

    def bounds(self) -> tuple[int, int, int, int]:
        """Top, left, bottom and right, from 0 and inclusive. Raises ValueError."""
        first, _, last = self.range.partition(":")
        top, left = parse_cell_name(first)
        bottom, right = parse_cell_name(last or first)
        if bottom < top or right < left:
            raise ValueError(f"the range {self.range} must run from top left to bottom right")
        return top, left, bottom, right

    def overlaps(self, other: "RegionAnnotation") -> bool:
        top, left, bottom, right = self.bounds()
        other_top, other_left, other_bottom, other_right = other.bounds()
        return top <= other_bottom and other_top <= bottom and left <= other_right and other_left <= right


@dataclass(frozen=True)
class ColumnSetting:
    """The name or the type that a person has chosen for a column of the result."""

    column: str
    """The name that the column has without this setting."""
    name: str | None = None
    type: str | None = None
    cell: str | None = None
    """Where a grid holds several tables, a source cell of the one that is meant."""
    source_column: str | None = None
    """Such as `C`: see `schema.column_settings`. Without it, the setting applies by `column`."""


class Taught(NamedTuple):
    """What a lesson has done to a table."""

    teacher: str
    """The corrected table, in words."""
    tables: tuple[tuple[str, int | str], ...]
    """The `document` and `table` of each line that had a say."""
    moved: Mapping[int, str]
    """The new label of each source row, from 1, that the model alone labels otherwise."""
    warnings: tuple[Caution, ...]

    def __str__(self) -> str:
        """Such as `the lesson of may.csv, table 0 moved rows 2, 15-17 to aggregate`."""
        moves = []
        for label, name in LABEL_NAMES.items():
            rows = sorted(row for row, new in self.moved.items() if new == label)
            runs = [
                [row for _, row in run] for _, run in groupby(enumerate(rows), lambda each: each[1] - each[0])
            ]
            names = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
            if rows:
                moves.append(f"{'rows' if rows[1:] else 'row'} {names} to {name}")
        return f"the lesson of {self.teacher} moved {'; '.join(moves) or 'no row'}"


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
    """All other keys, kept so that rewriting a file loses nothing."""
    placing: Placing = field(default_factory=Placing)
    """The keys `parents` and `joins`."""
    checked_rows: tuple[RegionAnnotation, ...] | None = field(default=None, kw_only=True)
    """The labels that a person gave, where the line has others. They outlast a change of kind or range."""
    column_settings: tuple[ColumnSetting, ...] = field(default=(), kw_only=True)
    taught: Taught | None = field(default=None, kw_only=True)
    """Only of a line that was made from a lesson. It is never saved."""

    @property
    def is_by_model(self) -> bool:
        return self.other.get("labelled_by") == "model"

    @property
    def digest(self) -> str | None:
        """The SHA-256 of the document as it was when it was labelled, if the line has it."""
        digest = self.other.get("sha256")
        return digest if isinstance(digest, str) else None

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
        return cls(
            document,
            table,
            regions=_regions(line, "regions") or None,
            other=other,
            placing=_placing(line),
            checked_rows=_regions(line, "checked_rows"),
            column_settings=tuple(map(_column_setting, _optional_list(line, "column_settings") or ())),
            taught=None,
            **texts,
        )

    def to_json(self) -> dict[str, Any]:
        line: dict[str, Any] = {"document": self.document, "table": self.table}
        if self.kind is not None:
            line["kind"] = self.kind
        line["rows"] = self.rows
        if self.regions is not None:
            line["regions"] = [region.to_json() for region in self.regions]
        if self.checked_rows is not None:
            line["checked_rows"] = [region.to_json() for region in self.checked_rows]
        if self.column_settings:
            line["column_settings"] = [_without_nulls(asdict(setting)) for setting in self.column_settings]
        line |= _placing_keys(self.placing)
        rest = {"group": self.group, "split": self.split, "unmarked": self.unmarked}
        return line | dict(self.other) | _without_nulls(rest)


def read_annotations(path: str | Path) -> list[Annotation]:
    """Every line of a labels file. Raises SourceError, naming the line."""
    return read_json_lines(path, Annotation.from_json)


def _optional_text(line: dict[str, Any], key: str) -> str | None:
    value = line.get(key)
    if value is None or isinstance(value, str):
        return value
    raise ValueError(f'"{key}" must be text')


def _placing(keys: dict[str, Any]) -> Placing:
    return Placing(_row_links(keys, "parents"), _row_links(keys, "joins"))


def _placing_keys(placing: Placing) -> dict[str, Any]:
    keys = {}
    for key, links in ("parents", placing.parents), ("joins", placing.joins):
        if links:
            keys[key] = {str(row + 1): None if to is None else to + 1 for row, to in sorted(links.items())}
    return keys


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


def _without_nulls(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _optional_list(line: dict[str, Any], key: str) -> list[object] | None:
    value = line.get(key)
    if value is None or isinstance(value, list):
        return value
    raise ValueError(f'"{key}" must be a list')


def _column_setting(given: object) -> ColumnSetting:
    if not isinstance(given, dict) or not isinstance(given.get("column"), str):
        raise ValueError('each of "column_settings" needs "column", as text')
    setting = ColumnSetting(
        given["column"], *(_optional_text(given, key) for key in ("name", "type", "cell", "source_column"))
    )
    if setting.type not in (None, *COLUMN_TYPES):
        raise ValueError(f"unknown type {setting.type!r}: choose from {', '.join(COLUMN_TYPES)}")
    if setting.name is not None and not any(map(str.isalnum, setting.name)):
        raise ValueError(f"the new name of the column {setting.column} needs a letter or a digit")
    if setting.cell is not None:
        parse_cell_name(setting.cell)
    return setting


def _regions(line: dict[str, Any], key: str) -> tuple[RegionAnnotation, ...] | None:
    given = _optional_list(line, key)
    return None if given is None else tuple(map(_region, given))


def _region(given: object) -> RegionAnnotation:
    keys = ("range", "kind", "labels")
    if not isinstance(given, dict) or not all(isinstance(given.get(key), str) for key in keys):
        raise ValueError('each region needs "range", "kind" and "labels", as text')
    region = RegionAnnotation(given["range"], given["kind"], given["labels"], _placing(given))
    _check_kind(region.kind)
    _check_labels(region.labels, "labels")
    region.bounds()
    return region
