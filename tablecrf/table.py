"""The typed result of extraction, as plain data. `tablecrf.result` adds the methods that export it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from tablecrf.document import Identity
from tablecrf.grid import Value
from tablecrf.messages import Finding, as_caution, placed

if TYPE_CHECKING:
    from tablecrf.corpus.annotations import Taught
    from tablecrf.labels import Region
    from tablecrf.schema.column_settings import Choice

ColumnType = Literal["text", "integer", "decimal", "boolean", "date", "time", "timestamp"]
COLUMN_TYPES: tuple[ColumnType, ...] = get_args(ColumnType)

LONGEST_NAME = 63
"""Of a table or a column, in bytes. PostgreSQL cuts longer names short."""
TOTALS_SUFFIX = "_totals"
"""Added to a table's name to name the SQL table, or the file, that holds its aggregates."""
NOT_PICKED = "not picked"
"""Why a table is skipped, if `--match` or `--table` rules it out."""


@dataclass(frozen=True)
class Column:
    name: str
    """Unique in its table, and valid in every dialect when quoted."""
    header: str | None
    """The text as a person reads it, levels joined by a space."""
    type: ColumnType
    """Values are None or, by type: str, int (64 bits), Decimal, bool, date, time, datetime."""
    unit: str | None = None
    levels: tuple[str, ...] = ()
    """The header's lines, the outermost first. If none are given, the header is its own only level."""
    scale: int | None = None
    """1000 where the source says "in thousands". The values stay as they were printed."""
    steps: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """In words, what `tidy`, `na`, `flags` and `unpivot` have done to the column."""
    _first_cell: str = field(default="", compare=False, repr=False)
    """Its first cell in the source, such as `B4`, by which a finding about it is shown there."""

    def __post_init__(self) -> None:
        if self.header and not self.levels:
            object.__setattr__(self, "levels", (self.header,))


class Mark(NamedTuple):
    """A footnote mark, flag or missing-value sign that was taken off a cell."""

    text: str
    part: Literal["header", "rows", "aggregates"]
    row: int | None
    """From 0, in `Table.rows` or `Table.aggregates`; None in the header."""
    column: str
    cell: str
    """The source position, such as `B4`."""


class Origin(NamedTuple):
    """Where a record or an aggregate stands in its source."""

    cell: str
    """One of its cells, such as `B4`."""
    row: int | None
    """Its first row from 1 or, in a table that was turned, its first column."""
    page: int | None


Answers = frozenset[tuple[str, str]]
"""Questions of how values are written, each with an answer: `("decimal mark", ",")`."""


@dataclass
class Conventions:
    """How a table writes numbers and dates. Tables that become one lend each other what they prove."""

    borrowed: Answers = frozenset()
    proven: Answers = frozenset()
    assumed: Answers = frozenset()
    """What the table's own values left open, and how it was read."""


@dataclass(kw_only=True, repr=False)
class Table:
    name: str
    source: str
    table: int | str
    """Which grid of the source: the index of the `table` element, the sheet's name, or 0."""
    kind: str
    title: str | None
    columns: list[Column]
    rows: list[tuple[Value, ...]]
    aggregates: list[tuple[Value, ...]] = field(default_factory=list)
    """Totals and averages, with the same columns as `rows`. A value that does not fit keeps its own type."""
    primary_key: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubtful_rows: list[int] = field(default_factory=list)
    """The source rows, from 1, that a warning doubts."""
    confidence: float = 1.0
    """The estimated chance that the table has the right records."""
    _document_warnings: list[str] = field(default_factory=list, compare=False)
    """Those about the whole document that may concern this table."""
    _findings: list[Finding] | None = field(default=None, compare=False)
    """Kept from before the warnings became plain strings, in a table that a program is given."""
    _region: Region | None = field(default=None, compare=False)
    """The labelled source, to draw beside the result. Dropped where nothing is drawn."""
    _rebuild: Callable[[Mapping[str, ColumnType], Answers], Table] | None = field(default=None, compare=False)
    """Builds the table again, with these types by name and these borrowed answers. Kept only where needed."""
    _conventions: Conventions = field(default_factory=Conventions, compare=False)
    _identity: Identity | None = field(default=None, compare=False)
    """Of the document that `source` names."""
    _lesson: str = field(default="", compare=False)
    """In words, which lesson applied to it and which rows that moved."""
    _parts: list[Table] = field(default_factory=list, compare=False)
    """The tables that were merged into this one, without their rows."""
    _origins: list[Origin] = field(default_factory=list, compare=False)
    """Of each record and then of each aggregate. Kept only for `--provenance` and the labelling page."""
    _choices: list[Choice] = field(default_factory=list, compare=False)
    """Where each column is from, and what a person has chosen for it. Kept only for that page too."""
    _records_before: list[int] = field(default_factory=list, compare=False)
    """For each aggregate, how many records stood above it in the source."""
    _names_before: list[str] = field(default_factory=list, compare=False)
    """Those of the tables that `--table` passed over. They are not free, so this one keeps its own."""
    _origin_columns: int = field(default=0, compare=False)
    """How many of the last columns say where a record is from. `row_kind` goes before them."""

    @property
    def findings(self) -> list[Finding]:
        """One for each warning, and for each of the document's that may concern it. The worst come first."""
        if self._findings is not None:
            return self._findings
        inherited = self._document_warnings
        if len(self._parts) > 1:
            inherited = [
                placed(part.source, each) for part in self._parts for each in part._document_warnings
            ]
        cautions = map(as_caution, dict.fromkeys([*self.warnings, *inherited]))
        return [caution.finding() for caution in sorted(cautions, key=lambda caution: caution.harm)]

    @property
    def verdict(self) -> Literal["sure", "check"]:
        """`check` if a finding says that something may be lost or wrong."""
        return "check" if any(finding.needs_check for finding in self.findings) else "sure"

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self.rows)} rows, {len(self.columns)} columns, from {self.source}>"


@dataclass(frozen=True)
class Skipped:
    """A grid that gave no table."""

    source: str
    table: int | str
    reason: str
    """A few words, equal for like cases so that they can be counted: `navigational`, `no records`."""
    _region: Region | None = field(default=None, compare=False, repr=False, kw_only=True)
    """As in `Table`."""
    title: str = ""
    """Of a table that `--match` or `--table` passed over, for the message if they find nothing."""


@dataclass
class Extraction:
    """All that one document gave."""

    source: str
    tables: list[Table] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Of the document as a whole. Each table has its own."""
    label_counts: dict[str, int] = field(default_factory=dict)
    found_ids: list[str] = field(default_factory=list)
    """Those of the ids given with `--table` that this document has."""
    corrected_by: list[str] = field(default_factory=list)
    """The `document` of each line of a labels file that is about this one, or has taught it."""
    lessons: dict[int | str, Taught] = field(default_factory=dict)
    """By the id of the grid that learnt from one."""
    identity: Identity | None = None
    """None if the tables are merged from several documents."""
    failure: str | None = None
    """Why the document could not be read. Only the report is given such a one, to list it."""
