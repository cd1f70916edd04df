"""Media queries, answered for a desktop screen of 1440 by 900 pixels."""

import operator
import re

from tablecrf.readers.css.declarations import MEDIUM_FONT, points

_SIZES = {"width": points("1440px", MEDIUM_FONT), "height": points("900px", MEDIUM_FONT)}
_FEATURES = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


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
        return name in ("all", "screen", "color", "hover") or _range_applies(name)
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
