"""What the search for sums finds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tablecrf.figures.agreement import Agreement

Kind = Literal["sum", "difference", "copy", "near", "cross", "mean"]
"""A `copy` has one part, a `near` sum is a little off, and a `cross` sum counts another's parts again."""


class Sum(NamedTuple):
    row: int
    parts: Sequence[int]
    """In the table's order."""
    kind: Kind
    agreement: Agreement
    """Less the bits that the choice among runs and signs gives by chance."""
    reach: int
    """The part that is furthest away. Where the row is broken down again, as by sex and then by age, the last
    part of the last such breakdown."""

    @classmethod
    def of(cls, row: int, parts: Sequence[int], kind: Kind, agreement: Agreement) -> "Sum":
        return cls(row, parts, kind, agreement, parts[0] if parts[0] < row else parts[-1])

    @property
    def closes(self) -> bool:
        """True if the parts stand above the row."""
        return self.parts[0] < self.row
