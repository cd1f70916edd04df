"""What is printed on a page. Lengths are in points, and grow rightwards and down the upright page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, TypeVar

_Box = TypeVar("_Box", bound="Box")

TOUCHING = 2.5
"""Rules that are this near each other meet, or are one rule. pdfplumber's default for the same is 3."""
WHITE = "ffffff"
_BAND = 16  # In points. It only affects speed.


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        """Halfway across."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def within(self, other: "Box") -> "Box":
        """The part of this box that is inside the other."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def holds(self, other: "Box") -> bool:
        """Whether the other box's midpoint is inside this one."""
        return self.contains(other.centre, other.middle)

    def select(self, boxes: Iterable[_Box]) -> list[_Box]:
        """Those that it holds."""
        top, bottom = 2 * self.top, 2 * self.bottom
        return [box for box in boxes if top <= box.top + box.bottom <= bottom and self.holds(box)]

    def shared_width(self, other: "Box") -> float:
        """How far the two overlap from side to side. Negative if there is a gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def meets(self, other: "Box") -> bool:
        return self.shared_width(other) >= 0 and self.shared_height(other) >= 0


_EDGES = attrgetter("left", "top", "right", "bottom")


def edges_around(boxes: Iterable[Box]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(*map(_EDGES, boxes))
    return min(lefts), min(tops), max(rights), max(bottoms)


def box_around(boxes: Iterable[Box]) -> Box:
    return Box(*edges_around(boxes))


class Font(NamedTuple):
    size: float
    bold: bool
    italic: bool
    colour: str


@dataclass(slots=True, eq=False)
class Word(Box):
    """Characters of one font with no space between them."""

    text: str
    baseline: float
    font: Font
    order: int = 0
    """Its place in the order in which the page is painted. Most programs paint a table cell by cell."""
    is_mirrored: bool = False
    """The page is read from right to left, and so its positions are mirrored."""
    is_turned: bool = False
    """It runs up or down the page."""
    follows_space: bool = False
    """The file has a space character before it. Many files have none, and only leave a gap."""
    tracking: float = 0.0
    """The usual gap between its letters, in ems. Negative where they are placed for a narrower font."""
    is_placed_apart: bool = False
    """The file places it by itself, after a gap but no space character. So it begins a cell."""
    is_raised: bool = False
    """It is a superscript. Its `baseline` is then that of the line that it belongs to."""


@dataclass(slots=True, eq=False)
class Fill(Box):
    colour: str
    """Empty for an image."""
    order: int
    """Its place among the page's objects."""


class Shading:
    """Finds what is painted at a point without looking at every fill."""

    def __init__(self, fills: list[Fill]) -> None:
        self._fills = fills
        self._by_band: dict[float, list[Fill]] = {}

    def across(self, y: float) -> list[Fill]:
        """The fills at that height, the uppermost first."""
        band = y // _BAND * _BAND
        if band not in self._by_band:
            self._by_band[band] = [
                f for f in reversed(self._fills) if f.top <= band + _BAND and f.bottom >= band
            ]
        return [fill for fill in self._by_band[band] if fill.top <= y <= fill.bottom]

    def colour_at(self, x: float, y: float) -> str:
        """Empty for white."""
        colour = next((fill.colour for fill in self.across(y) if fill.left <= x <= fill.right), WHITE)
        return "" if colour == WHITE else colour


class Rule(NamedTuple):
    """A horizontal line at the height `at`, or a vertical one at that distance from the left."""

    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - TOUCHING <= position <= self.end + TOUCHING


@dataclass
class Page:
    number: int
    """From 1."""
    box: Box
    words: list[Word] = field(default_factory=list)
    horizontals: list[Rule] = field(default_factory=list)
    verticals: list[Rule] = field(default_factory=list)
    drawn_verticals: list[Rule] = field(default_factory=list)
    """Those that are lines, and not only the edge of some shading."""
    fills: list[Fill] = field(default_factory=list)
    """Shaded rectangles, in the order in which they are painted."""
    drawings: list[Box] = field(default_factory=list)
    """Shapes with curves or slanted lines, as charts have."""
    pictures: list[Fill] = field(default_factory=list)
    """Whatever else may hide text or lie behind it: images, gradients and the drawings that are filled."""
    leaders: list[float] = field(default_factory=list)
    """The heights of the rows of dots that lead from a label to its figure."""
    is_recognised: bool = False
    """The text is invisible, as it is when OCR has laid it over a scan."""

    @property
    def is_picture(self) -> bool:
        """Whether images cover most of the page, as on a scan."""
        covered = sum(each.width * each.height for each in self.pictures if not each.colour)
        return 2 * covered > self.box.width * self.box.height


def joined_rules(rules: Iterable[Rule]) -> list[Rule]:
    """The rules in order, with pieces and double lines made one. Nearby rules get the same `at`."""
    in_line: list[list[Rule]] = []
    for rule in sorted(rules):
        if in_line and rule.at - in_line[-1][0].at <= TOUCHING:
            in_line[-1].append(rule)
        else:
            in_line.append([rule])
    joined: list[Rule] = []
    for pieces in in_line:
        at = (pieces[0].at + pieces[-1].at) / 2
        for piece in sorted(pieces, key=lambda rule: rule.start):
            if joined and joined[-1].at == at and piece.start <= joined[-1].end + TOUCHING:
                joined[-1] = Rule(at, joined[-1].start, max(joined[-1].end, piece.end))
            else:
                joined.append(Rule(at, piece.start, piece.end))
    return [rule for rule in joined if rule.end - rule.start > 2 * TOUCHING]
