"""What is collected from one cell, and the text, style and extras that this comes to."""

import re
from typing import NamedTuple

from tablecrf.grid import Extra, Minus, Style
from tablecrf.readers.css.cascade import State
from tablecrf.readers.css.computed import grid_style
from tablecrf.readers.superscripts import join_runs
from tablecrf.readers.text import clean_text, leading_indent
from tablecrf.values import currencies
from tablecrf.values.signs import is_unsigned_figure, says_fall, says_rise

# The HTML parser lets no NUL through, so these cannot clash with a page's text.
BREAK = "\0\n"
GAP = "\0 "
RAISE = "\0^"

_GAP_IN_FIGURES = re.compile(rf"(?<=\d)(?:\0 )+(?=[-+−{currencies.SIGNS}]?\d)")
_COLLAPSIBLE = re.compile(r"[ \t\n\r\f]+")
_MAX_INDENT = 400


class CellReading(NamedTuple):
    text: str
    style: Style
    indent: float
    extra: Extra | None


class Content:
    """What the walk through a cell has met so far."""

    image = has_icon = has_rule = control = has_list = heading = may_mean_minus = links_within_page = False
    struck: tuple[int, ...] = ()
    """Which of the pieces are struck out."""
    unseen = ""
    """Text for screen readers, which says what a picture or an icon means."""

    def __init__(self) -> None:
        self.links: list[str] = []
        self.nested: list[int | str] = []
        self.stand_ins: list[str] = []
        """Alt texts and the values of controls: the text, if there is no other."""
        self.pieces: list[str] = []
        """Raw text, `BREAK`, `GAP` at the edge of a box, and `RAISE` on both sides of a superscript."""
        self.weights: dict[State, int] = {}
        """How much text has each state, in order of appearance."""

    def finish(self, cell: State) -> CellReading:
        raw = "".join(self.pieces)
        parts: tuple[str, ...] = ()
        marks: tuple[str, ...] = ()
        if "\0" in raw:
            text, parts, marks, raw = _read_lines(raw)
            if self.links_within_page:  # To their footnotes, so they are plain marks.
                marks = tuple(map(str, marks))
        else:
            text = clean_text(raw)
        first = next(iter(self.weights), cell)
        main = first if len(self.weights) < 2 else self._commonest_style()
        style = main.style
        if self.has_rule:  # An `hr` in a cell is drawn like a bottom border.
            style = grid_style(main.computed._replace(border_bottom=True))
        indent = text_indent(raw, first) if text else 0.0
        extra = self._extra(text, parts, marks, self._minus(text, main))
        return CellReading(text or self._stand_in(), style, indent, extra)

    def _minus(self, text: str, main: State) -> Minus:
        """What, other than its text, says that the cell's figure may be negative."""
        by_style = self.may_mean_minus or main.may_mean_minus
        if not (by_style or self.stand_ins or self.unseen) or not is_unsigned_figure(text):
            return ""
        labels = list(map(clean_text, [*self.stand_ins, self.unseen]))
        if any(map(says_fall, labels)):
            return "picture"
        return "style" if by_style and not any(map(says_rise, labels)) else ""

    def _commonest_style(self) -> State:
        totals: dict[Style, int] = {}
        for state, weight in self.weights.items():
            totals[state.style] = totals.get(state.style, 0) + weight
        return max(self.weights, key=lambda state: totals[state.style])

    def _stand_in(self) -> str:
        if not (self.stand_ins or self.has_icon):
            return ""
        text = clean_text(" ".join(dict.fromkeys(self.stand_ins))) or clean_text(self.unseen)
        return text or ("image" if self.image else "")

    def _extra(self, text: str, parts: tuple[str, ...], marks: tuple[str, ...], minus: Minus) -> Extra | None:
        flags = (self.image, self.control, self.has_list, self.heading)
        if not (self.links or parts or marks or self.nested or self.struck or minus or True in flags):
            return None
        extra = Extra(tuple(dict.fromkeys(self.links)), marks, parts, *flags, tuple(self.nested), minus=minus)
        if text and self.image and not self.control:
            extra.alt = clean_text(" ".join(dict.fromkeys(self.stand_ins)))
        if self.struck:
            struck = set(self.struck)
            extra.struck = _read_lines(" ".join(self.pieces[at] for at in self.struck))[0]
            rest = (piece for at, piece in enumerate(self.pieces) if at not in struck)
            extra.unstruck = _read_lines("".join(rest))[0]
        return extra


def text_indent(raw: str, state: State) -> float:
    """How far the text starts from the edge of its cell, in spaces."""
    indent = state.computed.indent
    if not raw.isascii() and raw[0].isspace():
        # Only blanks such as `&nbsp;` take room at the start of a line.
        indent += leading_indent(_COLLAPSIBLE.sub(" ", raw[:_MAX_INDENT]).lstrip(" ") + ".")
    return indent if indent > 0 else 0.0


def _read_lines(raw: str) -> tuple[str, tuple[str, ...], tuple[str, ...], str]:
    """The text, its lines if there are several, its marks, and the first line as written."""
    if GAP in raw:
        raw = _GAP_IN_FIGURES.sub(" ", raw).replace(GAP, "")
    lines: list[str] = []
    marks: list[str] = []
    first = ""
    for line in raw.split(BREAK):
        if not line or line.isspace():
            continue
        if RAISE in line:
            text, found = join_runs([(run, at % 2 == 1) for at, run in enumerate(line.split(RAISE))])
            marks += found
        else:
            text = clean_text(line)
        if text:
            lines.append(text)
            first = first or line
    return " ".join(lines), tuple(lines) if len(lines) > 1 else (), tuple(marks), first
