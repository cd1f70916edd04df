"""What several feature families need to know about a grid, worked out once."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tablecrf.features import content
from tablecrf.features.content import broad_types, content_of
from tablecrf.grid import PLAIN, Grid, Row, Style
from tablecrf.values.words import summary_keyword

Tokens = tuple[str, ...]
_Key = TypeVar("_Key", bound=Hashable)
_Item = TypeVar("_Item")
_HEAD_ROWS, _DEEPEST_HEADER = 40, 12
_WHOLE_NUMBER = re.compile(r"\D*(\d{1,4})(?:\.0)?(?![.,]?\d)")


class Outline(NamedTuple):
    """The make-up of a row. The stub is the column where most rows start."""

    form: str
    """One cell: wide, stub or lone. More: figures, mixed, years (a series), words, rule; `-` if no stub."""
    first: int
    filled: int
    numbers: int

    @property
    def has_figures(self) -> bool:
        return self.form.startswith(("figures", "mixed"))


class Profile:
    """Every list but `contents` has an item for each row that is not blank."""

    def __init__(self, grid: Grid, holds_pairs: bool = False) -> None:
        self.grid = grid
        self.holds_pairs = holds_pairs
        shared: dict[bytes, bytes] = {}
        rows = (_contents(row.texts) for row in grid.rows)
        self.contents = [shared.setdefault(sorts, sorts) for sorts in rows]
        self.positions = [at for at, row in enumerate(grid.rows) if not row.blank]
        self.rows = [grid.rows[at] for at in self.positions]

    @cached_property
    def own_contents(self) -> list[bytes]:
        """With a cell that spans columns only in its first slot."""
        return [_own_contents(row, self.contents[at]) for at, row in zip(self.positions, self.rows)]

    @cached_property
    def stub_column(self) -> int:
        return commonest(map(_first_filled, self.own_contents), 0)

    @cached_property
    def outlines(self) -> list[Outline]:
        stub = self.stub_column
        outlines = [_outline(sorts, stub, _is_wide(row)) for row, sorts in zip(self.rows, self.own_contents)]
        for at, outline in enumerate(outlines):
            if outline.form[0] == "y" or (outline.has_figures and (at < _HEAD_ROWS or not outline.numbers)):
                outlines[at] = _refined(outline, self.rows[at].own_texts(), stub)
        return outlines

    @cached_property
    def forms(self) -> list[str]:
        return [outline.form for outline in self.outlines]

    @cached_property
    def stubs(self) -> list[str]:
        """The first text of each row."""
        return [row.texts[outline.first] for row, outline in zip(self.rows, self.outlines)]

    @cached_property
    def stub_styles(self) -> list[Style]:
        return [row.styles[o.first] if row.styles else PLAIN for row, o in zip(self.rows, self.outlines)]

    @cached_property
    def keywords(self) -> list[str]:
        """The strongest summary keyword among each row's first cells, and where it stands."""
        return [
            summary_keyword(row.texts[max(sorts.find(content.TOTAL, 0, o.first + 4), o.first)])
            for row, sorts, o in zip(self.rows, self.own_contents, self.outlines)
        ]

    @cached_property
    def levels(self) -> list[float]:
        """How far each row is set in, by indentation or by starting in a later column."""
        return [outline.first * 100 + row.indent for row, outline in zip(self.rows, self.outlines)]

    @cached_property
    def emphasis(self) -> list[str]:
        """`bold` or `caps` where a row's first text stands out so from most others, else `plain`."""
        looks = [(style.bold, stub.isupper()) for style, stub in zip(self.stub_styles, self.stubs)]
        usually_bold, usually_caps = commonest(looks, (False, False))
        return [
            "bold" if bold > usually_bold else "caps" if caps > usually_caps else "plain"
            for bold, caps in looks
        ]

    @cached_property
    def zones(self) -> list[str]:
        """Where each row lies: `top` before any row of several cells, then against the rows of figures."""
        several = [at for at, outline in enumerate(self.outlines) if outline.filled > 1]
        if not several:
            return ["list"] * len(self.rows)
        body = [at for at in several if self.outlines[at].has_figures]
        if len(body) < 0.4 * len(several) or body[0] > several[0] + _DEEPEST_HEADER:
            body = several[1:] or several
        zones = ["top"] * several[0] + ["head"] * (body[0] - several[0]) + ["body"] * (body[-1] + 1 - body[0])
        zones[body[-1]], zones[body[0]] = "last", "first"
        if several[0] < body[0]:
            zones[several[0]] = "opening"
        return zones + ["foot"] * (len(self.rows) - len(zones))


def commonest(items: Iterable[_Key], default: _Key) -> _Key:
    """Of equals, the first."""
    items = list(items)
    if not items:
        return default
    # Most lists are short and one-sided, and a Counter takes long to set up.
    if items.count(items[-1]) * 2 > len(items):
        return items[-1]
    if len(items) < 12:
        return max(items, key=items.count)
    counts = Counter(items)
    return max(counts, key=counts.__getitem__)


def shifted(items: Sequence[_Item], by: int, edge: _Item) -> list[_Item]:
    """For each item, the one `by` places further on."""
    padding = [edge] * min(abs(by), len(items))
    return [*items[by:], *padding] if by > 0 else [*padding, *items[:by]]


def share_bin(part: float, whole: float) -> str:
    if not part or not whole:
        return "none"
    share = part / whole
    return "all" if share >= 1 else "most" if share > 0.7 else "half" if share > 0.35 else "few"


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
    return (len(sorts) - len(sorts.lstrip(b"\0"))) % len(sorts)


def _is_wide(row: Row) -> bool:
    if not row.spans:
        return False
    middle = row.spans.get(len(row.texts) // 2)  # a cell over most of the row covers its middle
    return middle is not None and middle.width > 0.6 * len(row.texts) and bool(row.texts[len(row.texts) // 2])


@lru_cache(maxsize=1 << 12)
def _outline(sorts: bytes, stub: int, wide: bool) -> Outline:
    first, types = _first_filled(sorts), broad_types(sorts)
    filled = len(types) - types.count(b".")
    has_stub = first <= stub
    start = first + has_stub
    numbers, years = types.count(b"n", start), sorts.count(content.YEAR, start)
    if filled <= 1:
        form = "wide" if wide else "stub" if has_stub and filled else "lone"
        return Outline("figures-" if numbers > years and not wide else form, first, filled, numbers)
    cells = filled - has_stub
    if (years + types.count(b"d", start)) * 2 >= cells and years * 4 >= numbers * 3:
        form = "years"
    elif (numbers + types.count(b"-", start)) * 3 >= cells * 2:
        form = "figures"
    else:
        form = "mixed" if numbers else "words"
    return Outline(form if has_stub else form + "-", first, filled, numbers)


def _refined(outline: Outline, texts: list[str], stub: int) -> Outline:
    """Numbers that name columns count up or repeat; four-digit figures that jump about are no years."""
    has_stub = outline.first <= stub
    cells = [text for text in texts[outline.first + has_stub :] if text]
    numbers = [int(match[1]) for match in map(_WHOLE_NUMBER.match, cells) if match]
    steps = [after - before for before, after in pairwise(numbers)]
    form = outline.form.rstrip("-")
    if has_stub and not "".join(texts).strip("-_=─ "):
        form = "rule"
    elif form == "years":
        orderly = min(steps, default=0) >= 0 or max(steps) <= 0 or len(set(numbers)) < len(numbers)
        form = form if orderly or outline.numbers < 3 else "figures"
    elif len(steps) >= 2 and max(steps.count(1), steps.count(-1)) >= max(2, 0.6 * (len(cells) - 1)):
        form = "years"
    return outline._replace(form=form if has_stub else form + "-")
