"""`@media` and `@supports`, answered as Chromium does on a screen of 1440 by 900 pixels, without scripts."""

import operator
import re
from functools import lru_cache

from tablecrf.readers.css.declarations import MEDIUM_FONT, points
from tablecrf.readers.css.validity import is_valid_value

_SIZES = {"width": points("1440px", MEDIUM_FONT), "height": points("900px", MEDIUM_FONT)}
_FEATURES = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "scripting": "none",
    "forced-colors": "none",
    "prefers-contrast": "no-preference",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_INNERMOST = re.compile(r"([a-z-]*)\(([^()]*)\)")
_OTHER_BROWSERS = re.compile(r"-(?:moz|ms|o|apple)-|-webkit-touch-callout")
_DEEPEST_CONDITION = 10


@lru_cache(maxsize=256)
def media_applies(queries: str) -> bool:
    return not queries.strip() or any(map(_query_applies, re.split(r",|\bor\b", queries.lower())))


def _query_applies(query: str) -> bool:
    query = query.strip().removeprefix("only").lstrip()
    terms = re.split(r"\band\b", query.removeprefix("not"))
    holds = all(_term_applies("".join(term.split()).strip("()")) for term in terms)
    return not holds if query.startswith("not") else holds


def _term_applies(term: str) -> bool:
    name, colon, value = term.replace("device-", "").partition(":")
    if not colon:
        return name in ("all", "screen", "color", "hover", "pointer", "width", "height") or _range_applies(
            name
        )
    if name[:4] in ("min-", "max-"):
        return _range_applies(name[4:] + (">=" if name.startswith("min-") else "<=") + value)
    return _FEATURES.get(name) == value


def _range_applies(term: str) -> bool:
    """Such as `600px<=width<900px`."""
    parts = re.split(r"([<>]=?|=)", term)
    sizes = [_SIZES.get(part) or points(part, MEDIUM_FONT) for part in parts[::2]]
    return len(sizes) > 1 and all(
        left is not None and right is not None and _COMPARISONS[sign](left, right)
        for left, sign, right in zip(sizes, parts[1::2], sizes[1:])
    )


def supports_applies(condition: str) -> bool:
    """A property whose values are not checked is taken to be supported."""
    condition = condition.lower()
    for _ in range(_DEEPEST_CONDITION):
        condition = _INNERMOST.sub(_answer_bracket, condition)
    return _holds(condition)


def _answer_bracket(bracket: re.Match[str]) -> str:
    """`yes` or `no` for a test in brackets. A function in a value becomes a word that is always valid."""
    function, inside = bracket.groups()
    if function == "selector":
        return " yes "
    if function not in ("", "not", "and", "or"):
        return "inherit"
    name, colon, value = (part.strip() for part in inside.partition(":"))
    is_supported = is_valid_value(name, value) and not _OTHER_BROWSERS.search(inside)
    holds = is_supported if colon else _holds(inside)
    return f"{function} {'yes' if holds else 'no'} "


def _holds(answers: str) -> bool:
    """Such as `not yes` or `yes and no`."""
    words = answers.split()
    if "not" in words:
        return "no" in words
    return "yes" in words and ("or" in words or "no" not in words)
