"""The roles of rows, the kinds of table, and a grid that has been given both."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tablecrf.grid import Grid

LABEL_NAMES = {
    "H": "header",
    "D": "data",
    "T": "title",
    "G": "group",
    "A": "aggregate",
    "N": "note",
    "B": "blank",
}
LABELS = "".join(LABEL_NAMES)
UNKNOWN = "?"
"""In a corpus, a row that nobody has labelled."""

DATA_KINDS = ("vertical", "matrix", "horizontal", "attribute_value", "enumeration")
KINDS = (*DATA_KINDS, "calendar", "form", "navigational", "formatting")
SHAPE_OF_KIND = dict.fromkeys(KINDS, "none") | {
    "vertical": "records",
    "matrix": "records",
    "enumeration": "records",
    "horizontal": "horizontal",
    "attribute_value": "pairs",
}
"""Kinds of one shape are extracted alike."""

PROVED = 0.9999
"""The confidence of a label that a proof has fixed. Only one that was given has 1."""
DOUBTFUL_BELOW = 0.8
"""A row whose marginal probability is lower is shown as doubtful. Chosen by eye."""

_MOST_PAIRS = 400
"""A longer table is a list of records with two columns, and would not fit a database as one record.
A round number, well under the 1,017 columns that MariaDB allows."""


class Unsure(float):
    """The probability of a label that may be wrong. It also knows how likely the row is to be a record.

    Whether a line is a title or a note matters little. Whether it is a record decides every sum.
    """

    of_record: float


def record_doubt(label: str, confidence: float) -> float:
    """The probability that a row is on the wrong side: a record that is none, or the other way round."""
    if label != "D" and isinstance(confidence, Unsure):
        return confidence.of_record
    return 1 - confidence


@dataclass(frozen=True)
class Placing:
    """A person's corrections to the row tree. Rows are known by `Row.index`."""

    parents: Mapping[int, int | None] = field(default_factory=dict)
    """None puts a row at the top level."""
    joins: Mapping[int, int | None] = field(default_factory=dict)
    """The row that each row continues. None keeps a row apart."""

    def __bool__(self) -> bool:
        return bool(self.parents or self.joins)

    def owner_of(self, index: int) -> int:
        """The row at the end of a chain of joins."""
        while (following := self.joins.get(index)) is not None:
            index = following
        return index


@dataclass(frozen=True)
class Region:
    """One table's worth of a grid."""

    grid: Grid
    """Cropped to the table and, if `kind` is horizontal, transposed: records always run down."""
    kind: str
    labels: str
    """A letter for each of `grid.rows`."""
    confidence: list[float]
    placing: Placing = field(default_factory=Placing)
    kind_confidence: float = field(default=1.0, kw_only=True)
    is_cut: bool = field(default=False, kw_only=True)
    """True if it is one of several tables that were found in one sheet."""
    is_vouched_for: bool = field(default=False, kw_only=True)
    """True if its given labels are a person's, by a correction or its lesson, and no program's."""
    weights: Mapping[str, float] = field(default_factory=dict, kw_only=True)
    """How much each sort of doubt counts, for the model that labelled it. Empty if that has learnt none."""
    continued_in: tuple[int | str, ...] = field(default=(), kw_only=True)
    """The ids of the later grids whose rows were joined to it."""

    @property
    def holds_pairs(self) -> bool:
        """True if each row is a name beside its value, so that the whole table is one record."""
        labels = self.labels.replace("B", "")
        if self.kind != "attribute_value" or len(labels) > _MOST_PAIRS:
            return False
        # Where rows of names and rows of values alternate, each name stands over its value, not beside it.
        alternates = "HD" in labels and "DD" not in labels and "HH" not in labels
        return not (alternates and self.grid.width > 1)


@dataclass(frozen=True)
class Labelling:
    """A whole grid with its kind, its row labels and the tables that it holds."""

    grid: Grid
    kind: str
    kind_confidence: float
    labels: str
    """A letter for each of `grid.rows`, which are in display order."""
    confidence: list[float]
    regions: list[Region]
    """What extraction uses. A plain grid is its own only region."""
    teachers: Mapping[int, str] = field(default_factory=dict)
    """By `Row.index`, the lesson that a row's label is from, if it was given."""
