"""A Draft is a table whose structure is settled and whose cells are still text. A Field is its column."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from tablecrf.corpus.annotations import ColumnSetting
from tablecrf.grid import Extra, Value
from tablecrf.labels import Region
from tablecrf.schema.types.document import DocumentEvidence
from tablecrf.tree.result import Parts

ADDED_COLUMN = "added to hold"
"""Begins the first step of a column that holds what came off the cells of another."""
ROW_SCALES = f"{ADDED_COLUMN} what each row's amounts are to be multiplied by"
"""The step of the column `scale`."""
_MOST_ROWS_NAMED = 100
"""By one warning, which may be about every cell of a long column."""


@dataclass
class Field:
    """A column that has no name or type yet: a cell for each record, then one for each aggregate."""

    levels: tuple[str, ...]
    """The header, from the top down."""
    texts: Sequence[str]
    cell: Callable[[int], str]
    """The source position of a cell, such as `B4`."""
    values: Sequence[Value] | None = None
    """What a workbook stores in each cell, if it stores anything in this column."""
    extras: dict[int, Extra] = field(default_factory=dict)
    header_marks: list[tuple[str, str]] = field(default_factory=list)
    """Each mark with its source position."""
    header_cell: str = ""
    """The source position of the header's lowest level."""
    made_name: str = ""
    """The name of a column that tablecrf adds, such as a group column."""
    is_verbatim: bool = False
    """True for texts that a reader does not see, such as links. They are not typed, and have no marks."""
    slot: int = -1
    """The slot of the grid that most of its cells come from, if it is one of the table's own columns."""
    holds_labels: bool = False
    """True if the tree found it among the columns that say what a row is about, before those of figures."""
    given_name: str = ""
    """A name that `--tidy` has found, which goes before the header."""
    chosen_type: str | None = None
    """One that a labels file gives it."""
    unit: str = ""
    """One that `--tidy` has taken off the texts."""
    powers: dict[int, int] = field(default_factory=dict)
    """The power of ten to multiply a cell by, where `--tidy` has taken off a magnitude such as `M`."""
    steps: tuple[str, ...] = ()
    """What options have done to the column, for the catalog."""

    @property
    def wanted_name(self) -> str:
        """The text that the column's name is made from."""
        return self.given_name or self.header or self.made_name

    @property
    def header(self) -> str | None:
        return " ".join(self.levels) or None

    def take(self, positions: Sequence[int]) -> "Field":
        """The same column with these cells, which may repeat."""
        texts, values, extras, cell = self.texts, self.values, self.extras, self.cell
        return replace(
            self,
            texts=[texts[at] for at in positions],
            cell=lambda at: cell(positions[at]),
            values=values and [values[at] for at in positions],
            extras={new: extras[old] for new, old in enumerate(positions) if old in extras} if extras else {},
        )


def add_marks(extras: dict[int, Extra], at: int, marks: tuple[str, ...]) -> None:
    if marks:
        extra = extras.get(at, Extra())
        extras[at] = replace(extra, marks=extra.marks + marks)


Pick = tuple[Field, int] | None
"""One cell of a field, or an empty one."""


def gathered(picks: Sequence[Pick], levels: tuple[str, ...] = (), made_name: str = "") -> Field:
    """A column made of cells from several others."""

    def cell(at: int) -> str:
        pick = picks[at]
        return pick[0].cell(pick[1]) if pick else ""

    texts = [""] * len(picks)
    values: list[Value] = [None] * len(picks)
    extras = {}
    for at, pick in enumerate(picks):
        if pick is None:
            continue
        source, position = pick
        texts[at] = source.texts[position]
        if source.values:
            values[at] = source.values[position]
        if position in source.extras:
            extras[at] = source.extras[position]
    has_values = values.count(None) < len(values)
    return Field(levels, texts, cell, values if has_values else None, extras, made_name=made_name)


@dataclass(frozen=True)
class Order:
    """How records and aggregates stood in the source, which checking a total needs."""

    records_before: list[int]
    """For each aggregate, how many records stand above it."""
    parts: dict[int, Parts]
    """What each aggregate adds up. It and its parts are known by their positions among a field's cells."""
    has_hidden_records: bool


@dataclass
class Draft:
    region: Region
    fields: list[Field]
    records: int
    """How many of each field's cells are records. The rest are aggregates."""
    title: str
    notes: list[str]
    warnings: list[str] = field(default_factory=list)
    order: Order | None = None
    """None where there is no total to check."""
    doubtful_rows: list[int] = field(default_factory=list)
    confidence: float = 1.0
    measures: dict[str, float] = field(default_factory=dict)
    """The doubts that the confidence comes from, for a model to learn their weights."""
    first_rows: dict[int, int] = field(default_factory=dict)
    """By `Row.index`, where a record begins that has rows joined to it."""
    settings: Sequence[ColumnSetting] = ()
    """Those that a labels file has for the region's grid."""
    document: DocumentEvidence = field(default_factory=DocumentEvidence)

    @property
    def height(self) -> int:
        """Records and aggregates together."""
        return len(self.fields[0].texts) if self.fields else 0

    def rows_of(self, field: Field, positions: Iterable[int]) -> list[int]:
        """The source rows, from 1, of some cells of a field, for a warning."""
        cells = islice(filter(None, map(field.cell, positions)), _MOST_ROWS_NAMED)
        return sorted({self.region.grid.line_of(cell) + 1 for cell in cells})
