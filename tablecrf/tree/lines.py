"""A Line is one row of a table's body, with what the steps of the tree have found out about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from tablecrf.figures import Figures, Sum
from tablecrf.figures.agreement import Agreement, Relation, relation, sum_agreement
from tablecrf.figures.columns import Columns
from tablecrf.grid import PLAIN, Row, first_slot
from tablecrf.values import Shape, classify
from tablecrf.values.lines import line_text
from tablecrf.values.words import says_of_which

_BULLETS = re.compile(r"(?:[-–—•·◦▪‣・└├↳] ?)+(?=[^\W\d].*(?<!-)$)|(?:[-–—•·◦▪‣・└├↳] )+(?=\d)")
_ONE_LEVEL = 2
"""How far a bullet, or the words `of which`, set a line in. It is in spaces, like `Row.indent`."""
_LONGEST_ACRONYM = 5


class Role(Enum):
    RECORD = auto()
    TOTAL = auto()
    HEADING = auto()
    SECTION = auto()
    """A header that comes again under another name. It stands over every heading."""
    UNITS = auto()
    """A line over the figures alone, such as `percent`. It holds up to the next such line."""


@dataclass(slots=True, eq=False)
class Line:
    at: int
    """The position of its row in the region."""
    row: Row
    role: Role
    label: str
    """A heading's text, or the label of a row of figures, which may have none."""
    slot: int
    """Where the label stands."""
    indent: float
    emphasis: int
    """Higher for a label that stands out more: 2 for bold, and 1 for capitals."""
    number: int = 0
    """Its position among the lines."""
    place: int = 0
    """Its position among the rows of the table's `Figures`."""
    end: int = 0
    """For a row of figures that has children, the number of the first line after them."""
    evidence: str = ""
    """What showed that it has children, such as `indentation` or `sum`."""
    closes: bool = False
    """True for a total of rows above it."""
    parent: "Line | None" = None
    units: "Line | None" = None
    children: list["Line"] = field(default_factory=list)
    parts: list["Line"] = field(default_factory=list)
    """The rows that it adds up, or would add up if it were a total."""
    has_figures: bool = field(init=False)
    is_total: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_total = self.role is Role.TOTAL
        self.has_figures = self.is_total or self.role is Role.RECORD

    def ancestors(self) -> list["Line"]:
        """From the outermost in."""
        found = []
        line = self.parent
        while line:
            found.append(line)
            line = line.parent
        return found[::-1]


class Lines(list[Line]):
    """The lines of a body but for those of units, with what their figures say."""

    def __init__(self, lines: Sequence[Line], figures: Figures) -> None:
        super().__init__(lines)
        self._figures = figures
        self._by_place = {line.place: line for line in lines}

    def at_place(self, place: int) -> Line | None:
        return self._by_place.get(place)

    def figures_of(self, line: Line) -> list[float]:
        return self._figures.numbers.of(line.place)

    def sum_of(self, total: Line) -> Sum | None:
        return self._figures.sums.get(total.place)

    def agreement(self, whole: Line, parts: Sequence[Line]) -> Agreement:
        return sum_agreement(self._figures.numbers, whole.place, [part.place for part in parts])

    def relation(self, whole: Line, parts: Sequence[Line]) -> Relation:
        return relation(self._figures.numbers, whole.place, [part.place for part in parts])


def read_line(at: int, row: Row, role: Role, columns: Columns, *, has_operators: bool) -> Line:
    """In a table that `has_operators`, a dash before a label is a minus and no bullet."""
    slot = first_slot(row)
    if role is Role.RECORD or role is Role.TOTAL:
        label = row.texts[slot] if slot in columns.labels else ""
    elif role is Role.SECTION:
        label = row.texts[slot]
    else:
        label = line_text(row)
    style = row.styles[slot] if row.styles else PLAIN
    in_capitals = label.isupper() and sum(map(str.isalpha, label)) > _LONGEST_ACRONYM
    emphasis = 2 * style.bold + in_capitals
    # The padding of a centred text says nothing about its level.
    indent = 0.0 if style.align == "center" else row.indent
    if (bullets := _BULLETS.match(label)) and not has_operators:
        indent += _ONE_LEVEL * len(bullets[0].replace(" ", ""))
    elif says_of_which(label, alone=role is Role.HEADING):
        indent += _ONE_LEVEL
    return Line(at, row, role, label, slot, indent, emphasis)


def is_below_merged_label(line: Line, head: Line, first: Line) -> bool:
    """True if `head` and the `first` line under it share a merged label, and `line` is below that."""
    span = (head.row.spans or {}).get(head.slot)
    return span is not None and first.row.index < head.row.index - span.down + span.height <= line.row.index


def name_slot(line: Line, columns: Columns) -> int:
    """The slot that names a parent: its words and not its code, and not a label that its children repeat."""
    if not line.has_figures or not line.children:
        return line.slot
    texts, child = line.row.texts, line.children[0].row.texts
    own = [slot for slot in columns.labels if texts[slot] and texts[slot] != child[slot]]
    for slot in own:
        if classify(texts[slot]) is Shape.TEXT and not _is_code(texts[slot]):
            return slot
    return own[0] if own else line.slot


def _is_code(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))
