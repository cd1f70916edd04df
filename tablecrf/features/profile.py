"""What several feature families need to know about a grid, worked out once."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import mode
from typing import NamedTuple, TypeVar

from tablecrf.figures import Figures
from tablecrf.grid import PLAIN, Grid, Row, Style
from tablecrf.values import content
from tablecrf.values.content import broad_types, content_of

Tokens = tuple[str, ...]
_Item = TypeVar("_Item")

_SURROUNDINGS, _SAMPLE_ROWS = 3, 100
_HEAD_ROWS = 40
"""So far down, a row of numbers is looked at again, since it may name the columns."""
_DEEPEST_HEADER = 12
_LEAST_FIGURE_ROWS = 0.4
"""With a smaller share of rows of figures, a table is one of words, whose body starts in its second row."""
_YEARS_APART = 30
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

    def __init__(self, grid: Grid, figures: Figures, wanted: Sequence[int], *, holds_pairs: bool) -> None:
        """Of a long table, only the `wanted` rows are read, with their surroundings and a sample."""
        self.figures, self.holds_pairs = figures, holds_pairs
        self.places = _excerpt(wanted, len(figures.rows)) if figures.is_long else range(len(figures.rows))
        """Where each row stands among those of the figures."""
        self.is_excerpt = len(self.places) < len(figures.rows)
        self.grid = grid = _with_filled_rows(grid, self.places) if self.is_excerpt else grid
        self.contents = [_contents(row.texts) for row in grid.rows]
        self.positions = [at for at, row in enumerate(grid.rows) if not row.blank]
        self.rows = [grid.rows[at] for at in self.positions]
        self.looks = [figures.looks[place] for place in self.places]
        self.keywords = [look.keyword for look in self.looks]
        self.levels = [look.level for look in self.looks]
        self.emphasis = [look.emphasis for look in self.looks]
        self.described = [bisect_left(self.places, place) for place in wanted]
        """The rows that each family of cues gives tokens for, in order. The others are only their context."""

    def touches_row_above(self, at: int) -> bool:
        """True if no blank row lies between this row and the one before it."""
        return self.positions[at] == self.positions[at - 1] + 1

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
        for at in range(1, len(makeups)):
            if makeups[at].form == "years" and self._are_amounts(at, makeups[at], makeups[at - 1]):
                makeups[at] = makeups[at]._replace(form=makeups[at - 1].form)
        return makeups

    def _are_amounts(self, at: int, makeup: Makeup, above: Makeup) -> bool:
        """In a column of amounts, one that happens to be 1,984 does not make its row a header of years."""
        texts, contents = self.rows[at].texts, self.own_contents
        years = [
            int(t[:4]) for t, sort in zip(texts, contents[at]) if sort == content.YEAR and t[:4].isdecimal()
        ]
        # Several years that name columns lie close together.
        if makeup.numbers > 1 and not (
            makeup.numbers == len(years) == 2 and abs(years[0] - years[1]) > _YEARS_APART
        ):
            return False
        slot = contents[at].rfind(content.YEAR)
        is_among_amounts = content.INTEGER in (sorts[slot] for sorts in contents[max(at - 2, 0) : at])
        return (
            self.touches_row_above(at)
            and is_among_amounts
            and above.has_figures
            and above.filled == makeup.filled
        )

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
        start = self._below_deep_header(body[0])
        body = [at for at in body if at >= start] or body
        zones = ["top"] * several[0] + ["head"] * (body[0] - several[0]) + ["body"] * (body[-1] + 1 - body[0])
        zones[body[-1]], zones[body[0]] = "last", "first"
        if several[0] < body[0]:
            zones[several[0]] = "opening"
        return zones + ["foot"] * (len(self.rows) - len(zones))

    def _below_deep_header(self, first: int) -> int:
        """A header may hold figures, if the records open with dates or numbers and a row of words ends it."""
        stubs = broad_types(bytes(map(content_of, self.stubs[first : first + 5 * _DEEPEST_HEADER])))
        usual = mode(stubs)
        unlike = stubs.index(usual) if usual in b"nd" else 0
        for at in reversed(range(first + 1, first + min(unlike, _DEEPEST_HEADER))):
            if (
                self.forms[at].startswith("words")
                and 2 * self.makeups[at].filled > self.makeups[first + unlike].filled
            ):
                return at + 1
        return first


def _excerpt(wanted: Sequence[int], height: int) -> Sequence[int]:
    places = {near for at in wanted for near in range(at - _SURROUNDINGS, at + _SURROUNDINGS + 1)}
    places.update(
        range(_HEAD_ROWS), range(0, height, height // _SAMPLE_ROWS), range(height - _HEAD_ROWS, height)
    )
    return sorted(place for place in places if 0 <= place < height)


def _with_filled_rows(grid: Grid, places: Sequence[int]) -> Grid:
    """Those of the grid's filled rows, each with the blank rows above it."""
    positions = [-1, *(at for at, row in enumerate(grid.rows) if not row.blank)]
    return grid.select(
        [at for place in places for at in range(positions[place] + 1, positions[place + 1] + 1)]
    )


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
        return _without_copies(row.texts, sorts)
    own = bytearray(sorts)
    for slot, span in row.spans.items():
        if span.across and slot:
            own[slot] = content.EMPTY
    return bytes(own)


def _without_copies(texts: list[str], sorts: bytes) -> bytes:
    """A program that saves a sheet as CSV may copy a merged title into each cell that it covered."""
    first = _first_filled(sorts)
    copies = texts.count(texts[first])
    is_one_text = copies > 1 and copies + texts.count("") == len(texts) and sorts[first] in content.TEXTS
    if not is_one_text or any(texts[first + copies :]):
        return sorts
    return sorts[: first + 1].ljust(len(sorts), b"\0")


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
    if not "".join(texts).strip("-_=─ ") and (has_stub or len("".join(texts)) > 2 * len(cells)):
        form = "rule"
    elif form == "years":
        orderly = min(steps, default=0) >= 0 or max(steps) <= 0 or len(set(numbers)) < len(numbers)
        form = form if orderly or makeup.numbers < 3 else "figures"
    elif len(steps) >= 2 and max(steps.count(1), steps.count(-1)) >= max(
        2, _COUNTING_SHARE * (len(cells) - 1)
    ):
        form = "years"
    return makeup._replace(form=form if has_stub else form + "-")
