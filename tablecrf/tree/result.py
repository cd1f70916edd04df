"""What the tree says about one table. Rows are known by their positions in the region's grid."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tablecrf.figures.agreement import Relation
from tablecrf.grid import Row
from tablecrf.tree.frame import Frame


class Group(NamedTuple):
    """One value of a group column."""

    at: int
    slot: int
    text: str


class Parts(NamedTuple):
    """The rows that a total or a parent stands for."""

    rows: list[int]
    relation: Relation
    is_only_reading: bool
    """True if they are all the rows of the total's group or table, and all of one level."""


@dataclass
class Tree:
    frame: Frame
    """The titles, the header and the notes. A heading over nothing is among the notes."""
    rows: list[Row]
    """The region's rows. One that others continue has their texts too."""
    label_slots: range
    records: list[int]
    totals: list[int] = field(default_factory=list)
    parents: dict[int, int] = field(default_factory=dict)
    """A row at the top level has none."""
    continues: dict[int, int] = field(default_factory=dict)
    """For a row that is neither a record nor a total but a piece of one, that one."""
    second_lines: dict[int, int] = field(default_factory=dict)
    """For a record, the row that holds its further columns."""
    second_header: list[Row] = field(default_factory=list)
    groups: dict[int, tuple[Group, ...]] = field(default_factory=dict)
    """For a record or a total, the values of its group columns, outer first."""
    parts: dict[int, Parts] = field(default_factory=dict)
