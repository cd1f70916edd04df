"""CSS declarations, cut down to the few longhand properties that change how a table reads."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tablecrf.readers.css.validity import GLOBAL_KEYWORDS, is_valid_value

Declarations = tuple[tuple[str, str], ...]

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(r"""(?:[^;"'(]++|"[^"]*+"?|'[^']*+'?|\([^)]*+\)?)++""")
_IMPORTANT = re.compile(r"! *important$")
_WORD = re.compile(r"(?:[^\s(]++|\([^)]*+\)*)++")
_LENGTH = re.compile(r"([-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+))([a-z%]*)")
_FONT = re.compile(
    r"((?:(?:[a-z-]+|[1-9]00) +){0,4}?)"
    r"([\d.]+(?:[a-z]+|%)|0|(?:x+-)?(?:small|large)|medium)(?: */ *\S+)? +(.+)"
)
# From CSS Values and Units. A number without a unit is in pixels, as in quirks mode.
MEDIUM_FONT = 12.0
_POINTS = {
    "": 0.75,
    "px": 0.75,
    "pt": 1.0,
    "pc": 12.0,
    "in": 72.0,
    "cm": 28.35,
    "mm": 2.835,
    "rem": MEDIUM_FONT,
}
_EMS = {"em": 1.0, "ex": 0.5, "ch": 0.5}
# Nothing is laid out, so a percentage is taken of this width in points, a guess at a wide cell.
_ASSUMED_WIDTH = 300.0
_LONGEST_COLOUR = 60
_LINE_STYLES = frozenset(["solid", "double", "dotted", "dashed", "groove", "ridge", "inset", "outset"])
_KEPT_AS_WRITTEN = frozenset(
    "display visibility opacity float position clip clip-path overflow width height left top color "  # noqa: SIM905
    "font-weight font-style font-size font-family text-align text-indent vertical-align white-space "
    "text-decoration padding-left margin-left max-width max-height content-visibility transform scale "
    "animation".split()
)
_ALIASES = {
    "text-decoration-line": "text-decoration",
    "padding-inline-start": "padding-left",
    "margin-inline-start": "margin-left",
    "background-color": "background",
    "overflow-x": "overflow",
    "overflow-y": "overflow",
    "animation-name": "animation",
    "-webkit-transform": "transform",
}
# Of the variables, only those that can show or hide are kept. Frameworks define hundreds of others.
_SHOWING_VALUE = re.compile(r"none|hidden|collapse|visible|(?:inline|table)[a-z-]*|block|flex|grid|initial")
_RESET_BY_ALL = ("display", "visibility", "position", "opacity", "font-size", "color", "content-visibility")


@lru_cache(maxsize=8192)
def parse_declarations(block: str) -> tuple[Declarations, Declarations]:
    """The normal and the `!important` declarations of a rule or a `style` attribute."""
    normal: list[tuple[str, str]] = []
    important: list[tuple[str, str]] = []
    for declaration in _DECLARATION.findall(_COMMENT.sub(" ", block).lower()):
        longhands, is_important = _parse_declaration(declaration)
        (important if is_important else normal).extend(longhands)
    return tuple(normal), tuple(important)


@lru_cache(maxsize=8192)
def _parse_declaration(declaration: str) -> tuple[Declarations, bool]:
    """Its longhands, and whether it is `!important`. Blocks differ far more often than their parts do."""
    name, _, value = declaration.partition(":")
    value, is_important = _IMPORTANT.subn("", " ".join(value.split()))
    if not value or "\\9" in value:  # A value that ends in \9 is meant for Internet Explorer alone.
        return (), False
    return tuple(_longhands(name.strip(), value.rstrip())), bool(is_important)


def _longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    name = _ALIASES.get(name, name)
    if name in _KEPT_AS_WRITTEN:
        if is_valid_value(name, value) and (name != "color" or _is_colour(value)):
            yield name, value
    elif name.startswith("--"):
        if _SHOWING_VALUE.fullmatch(value):
            yield name, value
    elif name == "all" and value in GLOBAL_KEYWORDS:
        yield from ((reset, value) for reset in _RESET_BY_ALL)
    elif name == "background":
        yield name, next(filter(None, map(parse_colour, _WORD.findall(value))), "transparent")
    elif name in ("padding", "margin"):
        yield f"{name}-left", _sides(value)[3]
    elif name == "font":
        yield from _font(value)
    elif name.startswith("border"):
        yield from _border(name.split("-")[1:], value)


def _is_colour(value: str) -> bool:
    return value in GLOBAL_KEYWORDS or value == "currentcolor" or "(" in value or bool(parse_colour(value))


def _sides(value: str) -> list[str]:
    """Top, right, bottom and left."""
    words = _WORD.findall(value) or [""]
    if len(words) == 3:
        return [*words, words[1]]
    return (words * 4)[:4]


def _font(value: str) -> Iterator[tuple[str, str]]:
    if value == "inherit":
        yield from ((f"font-{part}", value) for part in ("weight", "style", "size", "family"))
    elif match := _FONT.fullmatch(value):
        words = match[1].split()
        yield "font-weight", next((word for word in words if "bold" in word or word.isdigit()), "normal")
        yield "font-style", "italic" if "italic" in words or "oblique" in words else "normal"
        yield "font-size", match[2]
        yield "font-family", match[3]


def _border(parts: list[str], value: str) -> Iterator[tuple[str, str]]:
    """A line shows if it has a style, a width and a colour, so each of these is kept as `on` or `off`."""
    for side, at in (("top", 0), ("bottom", 2)):
        if parts in ([], [side]):
            words = _WORD.findall(value)
            yield f"border-{side}-style", _switch(not _LINE_STYLES.isdisjoint(words))
            yield f"border-{side}-width", _switch(all(points(word, MEDIUM_FONT) != 0 for word in words))
            yield f"border-{side}-color", _switch("transparent" not in words)
        elif parts[-1] in ("style", "width", "color") and parts[:-1] in ([], [side]):
            word = _sides(value)[at]
            shows = word not in ("none", "hidden", "transparent") and points(word, MEDIUM_FONT) != 0
            yield f"border-{side}-{parts[-1]}", _switch(shows)


def _switch(on: bool) -> str:
    return "on" if on else "off"


@lru_cache(maxsize=2048)
def points(length: str, em: float, whole: float = _ASSUMED_WIDTH) -> float | None:
    """A length in points, where the font size is `em` and 100% is `whole`."""
    match = _LENGTH.fullmatch(length)
    if not match:
        return None
    number, unit = float(match[1]), match[2]
    if unit == "%":
        return number * whole / 100
    if unit in _EMS:
        return number * _EMS[unit] * em
    return number * _POINTS[unit] if unit in _POINTS else None


@lru_cache(maxsize=2048)
def parse_colour(value: str) -> str:
    """`#rrggbb`, `transparent`, a variable as written, or nothing if this is not a colour."""
    if value.startswith("var("):
        return value
    if re.fullmatch(r"#?[0-9a-f]{6}", value):
        return "#" + value[-6:]
    if len(value) > _LONGEST_COLOUR:
        return ""
    from tinycss2.color4 import parse_color

    try:
        colour = parse_color(value)
        if colour is None or isinstance(colour, str):
            return ""
        if colour.alpha == 0:
            return "transparent"
        channels = colour.to("srgb").coordinates
        # Shown over white.
        shown = (min(max(channel, 0), 1) * colour.alpha + 1 - colour.alpha for channel in channels)
        return "#" + "".join(f"{round(channel * 255):02x}" for channel in shown)
    except (NotImplementedError, ValueError, ArithmeticError):
        return value
