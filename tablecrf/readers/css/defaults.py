"""What tags and presentational attributes mean in CSS, before any style sheet applies."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tablecrf.readers.css.declarations import Declarations, parse_declarations

COMMENT_TAG = "tablecrf-comment"
"""Holds the markup of a comment once that is parsed."""

STYLE_ATTRIBUTES = frozenset(
    ["class", "style", "role", "hidden", "align", "bgcolor", "color", "face", "size"]
)
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
NEVER_SHOWN = frozenset(
    "script style template head title meta link iframe noembed noframes datalist rp rt audio video "
    f"annotation annotation-xml -comment {COMMENT_TAG}".split()
)

_TAG_RULES = {
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary table tbody td tfoot "
    "th thead tr ul br": "display: block",
    "button sub s strike del": "display: inline-block",
    "b strong th h1 h2 h3 h4 h5 h6": "font-weight: bold",
    "i em cite var dfn address": "font-style: italic",
    "u ins": "text-decoration: underline",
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


def default_declarations(tag: str, attributes: Mapping[str, str | None]) -> Declarations:
    rules = [_tag_rules(tag)]
    if "hidden" in attributes:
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
    return parse_declarations(";".join(rules))[0]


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
