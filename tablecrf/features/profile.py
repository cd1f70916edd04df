"""What several feature families need to know about a grid, worked out once."""

import re
from collections.abc import Callable, Sequence, Sized
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import mode
from typing import Any, NamedTuple, TypeVar, cast

from tablecrf.features import content
from tablecrf.features.content import broad_types, content_of
from tablecrf.features.frozen_words import summary_keyword
from tablecrf.features.long.abridged import AbridgedGrid
from tablecrf.grid import PLAIN, Grid, Row, Style

Tokens = tuple[str, ...]
Groups = tuple[Tokens, ...]
"""A row's tokens, in the groups that they were made in. A group comes again far more often than a row."""
_Item = TypeVar("_Item")

LONG_TABLE = 2000
"""In rows."""
SAMPLE_ROWS = 1000
_HEAD_ROWS = 40
"""So far down, a row of numbers is looked at again, since it may name the columns."""
_DEEPEST_HEADER = 12
_LEAST_FIGURE_ROWS = 0.4
"""With a smaller share of rows of figures, a table is one of words, whose body starts in its second row."""
_LEVELS_A_COLUMN = 100
"""Starting a column later sets a row further in than any indentation does."""
_WIDE_SHARE = 0.6
_COUNTING_SHARE = 0.6
_MOST, _ABOUT_HALF = 0.7, 0.35
_WHOLE_NUMBER = re.compile(r"\D*(\d{1,4})(?:\.0)?(?![.,]?\d)")


class Makeup(NamedTuple):
    """The make-up of a row. The stub is the column where most rows start."""

    form: str
    """One cell: wide, stub or lone. More: figures, mixed, years (a series), words, rule; `-` if no stub."""
    first: int
    """The slot of the first cell that holds something."""
    filled: int
    numbers: int
    """Of the cells after the stub."""

    @property
    def names_years(self) -> bool:
        return self.form[0] == "y"

    @property
    def has_figures(self) -> bool:
        return self.form.startswith(("figures", "mixed"))


class Profile:
    """Every list but `contents` and `described` has an item for each row that is not blank."""

    def __init__(self, grid: Grid, holds_pairs: bool = False) -> None:
        self.grid = grid
        self.holds_pairs = holds_pairs
        shared: dict[bytes, bytes] = {}
        rows = (_contents(row.texts) for row in grid.rows)
        self.contents = [shared.setdefault(sorts, sorts) for sorts in rows]
        self.positions = [at for at, row in enumerate(grid.rows) if not row.blank]
        self.rows = [grid.rows[at] for at in self.positions]
        self.described: Sequence[int] = range(len(self.rows))
        """The rows that each family of cues gives tokens for, in order. The others are only their context."""
        self.height = grid.height if isinstance(grid, AbridgedGrid) else len(self.rows)
        """How many rows there were, before a long grid was abridged."""
        self.sample = grid.sample if isinstance(grid, AbridgedGrid) else even_sample(self.height)
        self.fold_sizes = grid.fold_sizes if isinstance(grid, AbridgedGrid) else {}
        self._shared: dict[object, Any] = {}

    def is_long(self, rows: Sized) -> bool:
        """True if these rows are too many to examine thoroughly, or were before the grid was abridged."""
        return len(rows) > LONG_TABLE or isinstance(self.grid, AbridgedGrid)

    def touches_row_above(self, at: int) -> bool:
        """True if no blank row lies between this row and the one before it."""
        return self.positions[at] == self.positions[at - 1] + 1

    def shared(self, work_out: "Callable[[Profile], _Item]") -> _Item:
        """The result of a function that several families need, worked out for the first of them."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        return cast("_Item", self._shared[work_out])

    @cached_property
    def own_contents(self) -> list[bytes]:
        """With a cell that spans columns only in its first slot."""
        return [_own_contents(row, self.contents[at]) for at, row in zip(self.positions, self.rows)]

    @cached_property
    def stub_column(self) -> int:
        return mode(map(_first_filled, self.own_contents)) if self.rows else 0

    @cached_property
    def makeups(self) -> list[Makeup]:
        stub = self.stub_column
        makeups = [_makeup(sorts, stub, _is_wide(row)) for row, sorts in zip(self.rows, self.own_contents)]
        for at, makeup in enumerate(makeups):
            if makeup.names_years or (makeup.has_figures and (at < _HEAD_ROWS or not makeup.numbers)):
                makeups[at] = _refined(makeup, self.rows[at].own_texts(), stub)
        return makeups

    @cached_property
    def forms(self) -> list[str]:
        return [makeup.form for makeup in self.makeups]

    @cached_property
    def stubs(self) -> list[str]:
        """The first text of each row."""
        return [row.texts[makeup.first] for row, makeup in zip(self.rows, self.makeups)]

    @cached_property
    def stub_styles(self) -> list[Style]:
        return [row.styles[o.first] if row.styles else PLAIN for row, o in zip(self.rows, self.makeups)]

    @cached_property
    def keywords(self) -> list[str]:
        """The strongest summary keyword among each row's first cells, and where it stands."""
        return [
            summary_keyword(row.texts[max(sorts.find(content.TOTAL, 0, o.first + 4), o.first)])
            for row, sorts, o in zip(self.rows, self.own_contents, self.makeups)
        ]

    @cached_property
    def levels(self) -> list[float]:
        """How far each row is set in, by indentation or by starting in a later column."""
        return [makeup.first * _LEVELS_A_COLUMN + row.indent for row, makeup in zip(self.rows, self.makeups)]

    @cached_property
    def emphasis(self) -> list[str]:
        """`bold` or `caps` where a row's first text stands out so from most others, else `plain`."""
        looks = [(style.bold, stub.isupper()) for style, stub in zip(self.stub_styles, self.stubs)]
        usually_bold, usually_caps = mode(looks or [(False, False)])
        emphasis = []
        for bold, caps in looks:
            if bold and not usually_bold:
                emphasis.append("bold")
            elif caps and not usually_caps:
                emphasis.append("caps")
            else:
                emphasis.append("plain")
        return emphasis

    @cached_property
    def zones(self) -> list[str]:
        """Where each row lies, as a first guess from the rows of figures.

        In order: `top` (before any row of several cells), `opening` (the first such row), `head`, `first`,
        `body`, `last` (the rows of figures) and `foot`. With one cell in every row, all are `list`.
        """
        several = [at for at, makeup in enumerate(self.makeups) if makeup.filled > 1]
        if not several:
            return ["list"] * len(self.rows)
        body = [at for at in several if self.makeups[at].has_figures]
        if len(body) < _LEAST_FIGURE_ROWS * len(several) or body[0] > several[0] + _DEEPEST_HEADER:
            body = several[1:] or several
        zones = ["top"] * several[0] + ["head"] * (body[0] - several[0]) + ["body"] * (body[-1] + 1 - body[0])
        zones[body[-1]], zones[body[0]] = "last", "first"
        if several[0] < body[0]:
            zones[several[0]] = "opening"
        return zones + ["foot"] * (len(self.rows) - len(zones))


def even_sample(height: int) -> range:
    """Rows from all over a table, but not its first."""
    return range(1, height, height // SAMPLE_ROWS + 1)


def shifted(items: Sequence[_Item], by: int, edge: _Item) -> list[_Item]:
    """For each item, the one `by` places further on."""
    padding = [edge] * min(abs(by), len(items))
    return [*items[by:], *padding] if by > 0 else [*padding, *items[:by]]


def share_bin(part: float, whole: float) -> str:
    if not part or not whole:
        return "none"
    share = part / whole
    if share >= 1:
        return "all"
    if share > _MOST:
        return "most"
    return "half" if share > _ABOUT_HALF else "few"


def size_bin(count: int) -> int:
    """Exact up to 3, then one bin for each doubling up to 64."""
    return count if count < 4 else min(1 << (count.bit_length() - 1), 64)


def _contents(texts: list[str]) -> bytes:
    sorts = bytes(map(content_of, texts))
    # One colon parts a name from its value. A row of them stands for figures that are not available.
    if content.SIGN in sorts and texts.count(":") > 2:
        return bytes(content.MISSING if text == ":" else sort for text, sort in zip(texts, sorts))
    return sorts


def _own_contents(row: Row, sorts: bytes) -> bytes:
    if not row.spans:
        return sorts
    own = bytearray(sorts)
    for slot, span in row.spans.items():
        if span.across and slot:
            own[slot] = content.EMPTY
    return bytes(own)


def _first_filled(sorts: bytes) -> int:
    """The slot of the first cell with content, or 0 if there is none."""
    return (len(sorts) - len(sorts.lstrip(b"\0"))) % len(sorts)


def _is_wide(row: Row) -> bool:
    if not row.spans:
        return False
    middle = row.spans.get(len(row.texts) // 2)  # a cell over most of the row covers its middle
    return (
        middle is not None
        and middle.width > _WIDE_SHARE * len(row.texts)
        and bool(row.texts[len(row.texts) // 2])
    )


@lru_cache(maxsize=1 << 12)
def _makeup(sorts: bytes, stub: int, wide: bool) -> Makeup:
    first, types = _first_filled(sorts), broad_types(sorts)
    filled = len(types) - types.count(b".")
    has_stub = first <= stub
    start = first + has_stub
    numbers, years = types.count(b"n", start), sorts.count(content.YEAR, start)
    if filled <= 1:
        if wide:
            form = "wide"
        elif numbers > years:
            form = "figures-"
        else:
            form = "stub" if has_stub and filled else "lone"
        return Makeup(form, first, filled, numbers)
    cells = filled - has_stub
    periods, values = years + types.count(b"d", start), numbers + types.count(b"-", start)
    if periods >= cells / 2 and years >= numbers * 3 / 4:
        form = "years"
    elif values >= cells * 2 / 3:
        form = "figures"
    else:
        form = "mixed" if numbers else "words"
    return Makeup(form if has_stub else form + "-", first, filled, numbers)


def _refined(makeup: Makeup, texts: list[str], stub: int) -> Makeup:
    """Numbers that name columns count up or repeat; four-digit figures that jump about are no years."""
    has_stub = makeup.first <= stub
    cells = [text for text in texts[makeup.first + has_stub :] if text]
    numbers = [int(match[1]) for match in map(_WHOLE_NUMBER.match, cells) if match]
    steps = [after - before for before, after in pairwise(numbers)]
    form = makeup.form.rstrip("-")
    if has_stub and not "".join(texts).strip("-_=─ "):
        form = "rule"
    elif form == "years":
        orderly = min(steps, default=0) >= 0 or max(steps) <= 0 or len(set(numbers)) < len(numbers)
        form = form if orderly or makeup.numbers < 3 else "figures"
    elif len(steps) >= 2 and max(steps.count(1), steps.count(-1)) >= max(
        2, _COUNTING_SHARE * (len(cells) - 1)
    ):
        form = "years"
    return makeup._replace(form=form if has_stub else form + "-")
