"""The ways to hide text from the eye that leave it in the page, for screen readers or for a script to show.

Nothing is laid out, so each is known by its declarations alone. Lengths are in points.
"""

import re
from collections.abc import Mapping

from tablecrf.readers.css.declarations import MEDIUM_FONT, points

# Chosen by eye on the corpus: pages move text by thousands of pixels to hide it, and by tens to indent it.
_FAR_OFF = -500.0
_EMPTY_RECTANGLE = re.compile(r"rect\( ?(?:[01](?:px)?[ ,]*){4}\)")
_EMPTY_PATH = re.compile(r"inset\( ?(?:50|100)% ?\)|circle\( ?0(?:px|%)? ?\)|polygon\((?:0(?:px)?[ ,]*)+\)")
_SCALED_TO_NOTHING = re.compile(r"\bscale[xy]?\( ?0 ?[,)]")


def is_unseen(own: Mapping[str, str], em: float, *, is_box: bool) -> bool:
    """Whether an element is moved off the page, cut away or shrunk to nothing. Some of these need a box."""
    position = own.get("position", "static")
    moves = [] if position == "static" else ["left", "top", "margin-left"]
    if is_box:
        moves.append("text-indent")
    if any((points(own[name], em) or 0) < _FAR_OFF for name in moves if name in own):
        return True
    if position in ("absolute", "fixed") and _EMPTY_RECTANGLE.match(own.get("clip", "")):
        return True
    if _EMPTY_PATH.match(own.get("clip-path", "")):
        return True
    return is_box and (own.get("scale") == "0" or bool(_SCALED_TO_NOTHING.search(own.get("transform", ""))))


def clips_contents(own: Mapping[str, str], em: float) -> bool:
    """Whether a box has no room, and shows nothing that overflows it."""
    if own.get("overflow", "visible") in ("visible", "initial"):
        return False
    sizes = (points(own.get(name, ""), em) for name in ("width", "height", "max-width", "max-height"))
    return any(size is not None and size < 1 for size in sizes)


def is_faded(own: Mapping[str, str]) -> bool:
    """Whether an element is transparent. One that has an animation is taken to fade in."""
    return points(own.get("opacity", ""), MEDIUM_FONT) == 0 and own.get("animation", "none") == "none"
