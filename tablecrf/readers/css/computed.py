"""How an element looks, from its parent's computed style and its own declarations."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecrf.grid import Style
from tablecrf.readers.css.declarations import MEDIUM_FONT, Declarations, parse_colour, points
from tablecrf.readers.css.defaults import CLOSED_DETAILS, DRAWS_MINUS, SUMMARY
from tablecrf.readers.css.hiding import clips_contents, is_faded, is_unseen

Part = Literal["", "table", "rows", "cell", "header"]
"""What an element is to its table. `rows` is a row or a group of them."""
Flow = Literal["inline", "apart", "block", "unseen", "faded", "none"]
"""`apart` is a box of its own within a line. `unseen` is there for screen readers alone. `faded` is a
transparent block, which a script may fade in."""
Align = Literal["", "left", "center", "right"]

# Lengths are in points. These thresholds were chosen by eye on the corpus.
_SPACE_WIDTH = 3.0
_SMALLEST_LEGIBLE = 0.5
_LARGEST_FONT = 1000.0
# Type is a superscript if it is lifted this far and is at most this share of the size around it.
_LEAST_LIFT = 2.0
_LIFTED_SIZE_SHARE = 0.9
_TOP_ALIGNED_SIZE_SHARE = 0.8
_NAMED_SIZES = {
    "xx-small": 7.0,
    "x-small": 7.5,
    "small": 10.0,
    "medium": MEDIUM_FONT,
    "initial": MEDIUM_FONT,
    "large": 13.5,
    "x-large": 18.0,
    "xx-large": 24.0,
    "xxx-large": 36.0,
}
_RELATIVE_SIZES = {"smaller": "83%", "larger": "120%"}
_ALIGNS: dict[str, Align] = {
    "left": "left",
    "start": "left",
    "justify": "left",
    "center": "center",
    "middle": "center",
    "-webkit-center": "center",
    "right": "right",
    "end": "right",
}
# No channel above 0x33: body text is often a very dark grey.
_BLACK = re.compile(r"#(?:[0-2].|3[0-3]){3}")
_VARIABLE = re.compile(r"var\( ?(--[-\w]+) ?(?:, ?(.*?))? ?\)")
# A colour is red if its first channel has at least this value, and this many times each of the others.
_LEAST_RED, _RED_RATIO = 0x80, 2
_PLACES_OF_GROUPS = {"table-header-group": -1, "table-footer-group": 1}
# A Style is hashed by identity, so equal ones must be one object.
_shared_style = lru_cache(maxsize=4096)(Style)


class ComputedStyle(NamedTuple):
    """Within a table, backgrounds, borders and indents pass down too, as text is seen against them all."""

    flow: Flow = "inline"
    invisible: bool = False
    tiny: bool = False
    raised: bool = False
    preformatted: bool = False
    lays_out_children: bool = False
    hides_children: bool = False
    """As a closed `details` does, but for its `summary`."""
    variables: Declarations = ()
    group_place: int = 0
    """Of a group of rows: -1 if it asks to be drawn first, and 1 if last."""
    may_mean_minus: bool = False
    """A class, or an arrow that a style sheet draws, says that the figure has fallen."""
    indent: float = 0.0
    header: bool = False
    align: Align = ""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    struck: bool = False
    colour: str = ""
    background: str = ""
    font: str = ""
    size: float = 0.0
    border_top: bool = False
    border_bottom: bool = False


@lru_cache(maxsize=8192)
def compute_style(
    parent: ComputedStyle, part: Part, declarations: Declarations, quirks: bool
) -> ComputedStyle:
    """`declarations` are in the order of the cascade, the winners last."""
    own = {name: value for name, value in dict(declarations).items() if value not in ("inherit", "unset")}
    variables = _apply_variables(own, parent.variables)
    if part == "table":
        parent = _inherited_by_table(parent, quirks)
    size = _font_size(own.get("font-size", ""), parent)
    em = size or parent.size or MEDIUM_FONT
    flow = _flow(own, parent, part, em)
    colour = _colour(own, parent)
    return ComputedStyle(
        flow=flow,
        invisible=part != "table" and _is_invisible(own, parent),
        tiny=parent.tiny if size is None else size < _SMALLEST_LEGIBLE,
        raised=not part and (parent.raised or _is_raised(own, size, parent)),
        preformatted=own["white-space"].startswith("pre") if "white-space" in own else parent.preformatted,
        lays_out_children=own.get("display", "").endswith(("flex", "grid")),
        hides_children=_hides_children(own, part, flow),
        variables=variables,
        group_place=_PLACES_OF_GROUPS.get(own.get("display", ""), 0),
        may_mean_minus=part != "table" and (parent.may_mean_minus or DRAWS_MINUS in declarations),
        indent=0.0 if part in ("table", "rows") else parent.indent + _indent(own, em),
        header=part == "header" or parent.header,
        align=_align(own, parent, part, flow),
        bold=_is_bold(own["font-weight"]) if "font-weight" in own else parent.bold,
        italic=own["font-style"].startswith(("italic", "oblique")) if "font-style" in own else parent.italic,
        underline=parent.underline or "underline" in own.get("text-decoration", ""),
        struck=parent.struck or "line-through" in own.get("text-decoration", ""),
        colour=colour,
        background=own.get("background", "transparent").replace("transparent", "") or parent.background,
        font=own.get("font-family", parent.font).partition(",")[0].strip("'\" "),
        size=round(min(size, _LARGEST_FONT), 1) if size else parent.size,
        border_top=part != "table" and (parent.border_top or _has_border(own, "top")),
        border_bottom=part != "table" and (parent.border_bottom or _has_border(own, "bottom")),
    )


@lru_cache(maxsize=8192)
def grid_style(computed: ComputedStyle) -> Style:
    """The part of a computed style that a grid keeps. Black on white counts as unset."""
    colour = "" if _BLACK.fullmatch(computed.colour) else computed.colour
    background = "" if computed.background == "#ffffff" else computed.background
    return _shared_style(
        header=computed.header,
        align=computed.align,
        bold=computed.bold,
        italic=computed.italic,
        underline=computed.underline,
        colour=colour,
        background=background,
        font=computed.font,
        size=computed.size,
        border_top=computed.border_top,
        border_bottom=computed.border_bottom,
    )


def _inherited_by_table(outer: ComputedStyle, quirks: bool) -> ComputedStyle:
    if quirks:
        return ComputedStyle(colour=outer.colour, font=outer.font)
    return ComputedStyle(
        bold=outer.bold, italic=outer.italic, colour=outer.colour, font=outer.font, size=outer.size
    )


@lru_cache(maxsize=1024)
def is_red(colour: str) -> bool:
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        return False
    red, green, blue = bytes.fromhex(colour[1:])
    return red >= _LEAST_RED and red >= _RED_RATIO * max(green, blue)


def _apply_variables(own: dict[str, str], inherited: Declarations) -> Declarations:
    """Put their values in place of variables in `own`, and return the variables that its children get."""
    defined = {name: value for name, value in own.items() if name.startswith("--")}
    variables = tuple((dict(inherited) | defined).items()) if defined else inherited
    for name in ("display", "visibility"):
        if use := _VARIABLE.fullmatch(own.get(name, "")):
            value = dict(variables).get(use[1], "initial")
            if value != "initial":
                own[name] = value
            elif use[2]:
                own[name] = use[2]
            else:
                del own[name]
    return variables


def _colour(own: Mapping[str, str], parent: ComputedStyle) -> str:
    if own.get("color") == "initial":
        return ""
    return parse_colour(own.get("color", "")) or parent.colour


def _flow(own: Mapping[str, str], parent: ComputedStyle, part: Part, em: float) -> Flow:
    display = own.get("display", "inline")
    if display == "none" or (parent.hides_children and SUMMARY[0] not in own):
        return "none"
    if part:
        return "block"
    if display.startswith("table-column"):
        return "none"
    flow = _flow_if_shown(own, parent)
    if display == "contents":  # It has no box to move, clip or fade.
        return flow
    if is_unseen(own, em, is_box=flow != "inline"):
        return "unseen"
    if is_faded(own):
        return "faded" if flow == "block" else "unseen"
    return "unseen" if flow != "inline" and clips_contents(own, em) else flow


def _flow_if_shown(own: Mapping[str, str], parent: ComputedStyle) -> Flow:
    display = own.get("display", "inline")
    if parent.lays_out_children or not display.startswith(("inline", "contents", "initial", "ruby")):
        return "block"
    is_box = display.startswith(("inline-", "inline ")) and display != "inline flow"
    is_lifted_out = own.get("float", "none") != "none" or own.get("position") in ("absolute", "fixed")
    return "apart" if is_box or is_lifted_out else "inline"


def _hides_children(own: Mapping[str, str], part: Part, flow: Flow) -> bool:
    if CLOSED_DETAILS[0] in own:
        return True
    has_own_box = not part and flow != "inline" and own.get("display") != "contents"
    return has_own_box and own.get("content-visibility") == "hidden"


def _is_invisible(own: Mapping[str, str], parent: ComputedStyle) -> bool:
    return own["visibility"] in ("hidden", "collapse") if "visibility" in own else parent.invisible


def _is_raised(own: Mapping[str, str], size: float | None, parent: ComputedStyle) -> bool:
    lift = own.get("vertical-align", "")
    if lift == "super":
        return True
    if size is None or own.get("display", "inline") != "inline":
        return False
    # Word processors shift small type up in place of `sup`.
    shift = -(points(own.get("top", ""), size) or 0) if own.get("position") == "relative" else 0
    if max(shift, points(lift, size, size) or 0) >= _LEAST_LIFT:
        return size < _LIFTED_SIZE_SHARE * max(parent.size, MEDIUM_FONT)
    return lift in ("top", "text-top") and size < _TOP_ALIGNED_SIZE_SHARE * parent.size


def _font_size(value: str, parent: ComputedStyle) -> float | None:
    """In points. None if the element sets no size, or one that cannot be worked out."""
    if value in _NAMED_SIZES:
        return _NAMED_SIZES[value]
    inherited = 0.0 if parent.tiny else parent.size or MEDIUM_FONT
    size = points(_RELATIVE_SIZES.get(value, value), inherited, inherited)
    return None if size is None or size < 0 else size


def _indent(own: Mapping[str, str], em: float) -> float:
    lengths = (
        points(own[name], em) for name in ("padding-left", "margin-left", "text-indent") if name in own
    )
    return round(sum(filter(None, lengths)) / _SPACE_WIDTH, 1)


def _align(own: Mapping[str, str], parent: ComputedStyle, part: Part, flow: Flow) -> Align:
    if flow == "inline":
        return parent.align
    return _ALIGNS.get(own.get("text-align", "")) or parent.align or ("center" if part == "header" else "")


def _is_bold(weight: str) -> bool:
    return weight.startswith("bold") or (len(weight) == 3 and weight.isdigit() and weight >= "600")


def _has_border(own: Mapping[str, str], side: str) -> bool:
    if own.get(f"border-{side}-style") != "on":
        return False
    return "off" not in (own.get(f"border-{side}-width"), own.get(f"border-{side}-color"))
