"""What tags and presentational attributes mean in CSS, before any style sheet applies."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tablecrf.readers.css.declarations import Declarations, parse_declarations

COMMENT_TAG = "tablecrf-comment"
"""Holds the markup of a comment once that is parsed."""

STYLE_ATTRIBUTES = frozenset(
    ["class", "style", "role", "hidden", "align", "bgcolor", "color", "face", "size", "open", "popover"]
)
SWITCH_ATTRIBUTES = ("hidden", "open", "popover")
"""Those of them that count even with no value."""
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
NEVER_SHOWN = frozenset(
    "script style template head title meta link iframe noembed noframes datalist area param rp rt "
    f"audio video annotation annotation-xml -comment {COMMENT_TAG}".split()
)

# What the cascade carries beside CSS's own properties. No style sheet can write these names.
CLOSED_DETAILS = ("closed details", "yes")
SUMMARY = ("summary", "yes")
DRAWS_MINUS = ("draws minus", "yes")
"""The element's class, or what a style sheet draws beside it, may stand for a minus sign."""

_TAG_RULES = {
    "address article aside blockquote caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section "
    "summary table tbody td th tr ul br": "display: block",
    "thead": "display: table-header-group",
    "tfoot": "display: table-footer-group",
    "button sub s strike del": "display: inline-block",
    "b strong th h1 h2 h3 h4 h5 h6": "font-weight: bold",
    "i em cite var dfn address": "font-style: italic",
    "u ins": "text-decoration: underline",
    "s strike del": "text-decoration: line-through",
    "center caption": "text-align: center",
    "code tt kbd samp pre": "font-family: monospace",
    "pre": "white-space: pre",
    "blockquote dd": "margin-left: 40px",
    "sup": "vertical-align: super",
    "small": "font-size: smaller",
    "big": "font-size: larger",
    "mark": "background: #ffff00",
    "h1": "font-size: 2em",
    "h2": "font-size: 1.5em",
    "h3": "font-size: 1.17em",
}
_FONT_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large")
_NORMAL_FONT_LEVEL = 3
# Saved pages seldom come with their style sheets, and these names mean one thing everywhere.
_UNSEEN_CLASS = re.compile(
    r"(?:^|\s)(?:sr-only|(?:[a-z]+-)?visually-?hidden|screen-reader-(?:text|only)|show-for-sr|sortkey)(?!\S)"
)
# Such as `down`, `is-negative`, `trendDown` and `fa-caret-down`, but not `dropdown` or `drop-down`.
_FALL_CLASS = re.compile(
    r"(?<![Dd]rop[-_])(?<![Dd]rop)(?<![Cc]ount[-_])(?<![Cc]ount)"
    r"(?:(?<![A-Za-z])(?:down|neg|negative|minus|decrease|loss)|Down|Negative|Minus|Decrease)(?![a-z])"
)


def default_declarations(tag: str, attributes: Mapping[str, str | None]) -> Declarations:
    rules = [_tag_rules(tag)]
    if (attributes.get("hidden") or "").lower() == "until-found":
        rules.append("content-visibility: hidden")
    elif "hidden" in attributes:
        rules.append("display: none")
    is_open_dialog = tag == "dialog" and "open" in attributes
    if (tag == "dialog" or "popover" in attributes) and not is_open_dialog:
        rules.append("display: none")
    if _UNSEEN_CLASS.search(attributes.get("class") or ""):
        rules.append("position: absolute; clip: rect(0 0 0 0)")
    if (align := attributes.get("align")) and tag != "table":
        rules.append(f"text-align: {align}")
    if background := attributes.get("bgcolor"):
        rules.append(f"background: {background}")
    if tag == "font":
        rules.append(f"color: {attributes.get('color') or ''}")
        rules.append(f"font-size: {_font_size(attributes.get('size') or '')}")
        rules.append(f"font-family: {attributes.get('face') or ''}")
    declarations = parse_declarations(";".join(rules))[0]
    if tag == "details" and "open" not in attributes:
        declarations += (CLOSED_DETAILS,)
    if tag == "summary":
        declarations += (SUMMARY,)
    if _FALL_CLASS.search(attributes.get("class") or ""):
        declarations += (DRAWS_MINUS,)
    return declarations


@lru_cache(maxsize=256)
def _tag_rules(tag: str) -> str:
    return ";".join(rule for tags, rule in _TAG_RULES.items() if tag in tags.split())


def _font_size(size: str) -> str:
    """The CSS size for `<font size>`, which is 1 to 7, or a step from 3 such as `+1`."""
    match = re.match(r"\s*([-+]?)([0-9]{1,3})", size)
    if not match:
        return ""
    level = int(match[1] + match[2]) + (_NORMAL_FONT_LEVEL if match[1] else 0)
    return _FONT_SIZES[min(max(level, 1), len(_FONT_SIZES)) - 1]
