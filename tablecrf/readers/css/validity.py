"""What Chromium accepts. It drops a declaration with a value that it does not know, so that an earlier one
holds, and it drops a whole rule if one selector in its list is not valid.
"""

import re

GLOBAL_KEYWORDS = frozenset(["inherit", "initial", "unset", "revert"])

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"
_FUNCTION = r"[a-z-]+\(.*"
_UNIT = r"(?:%|px|pt|pc|in|cm|mm|q|r?(?:em|ex|ch|lh|cap|ic)|(?:[dsl]?v|cq)(?:[whib]|min|max))"
# A number without a unit is valid only in quirks mode, but the pages that have one are nearly all in it.
_LENGTH = rf"{_NUMBER}{_UNIT}?|{_FUNCTION}"
_SIZE = rf"(?!-\.?\d)(?:{_LENGTH}|auto|(?:min|max|fit)-content|stretch|-webkit-.*)"
_DISPLAY_WORD = r"(?:block|inline|flow|flow-root|table|flex|grid|ruby|math|list-item)"
_OVERFLOW = r"(?:visible|hidden|clip|scroll|auto|overlay)"
_VALUES = {
    "display": rf"none|contents|{_DISPLAY_WORD}(?: {_DISPLAY_WORD}){{0,2}}|inline-(?:block|table|flex|grid)"
    r"|table-(?:cell|caption|(?:row|column)(?:-group)?|(?:header|footer)-group)|ruby-text"
    r"|-webkit-(?:inline-)?(?:box|flex)",
    "visibility": "visible|hidden|collapse",
    "content-visibility": "visible|hidden|auto",
    "position": "static|relative|absolute|fixed|sticky",
    "float": "none|left|right|inline-start|inline-end",
    "overflow": rf"{_OVERFLOW}(?: {_OVERFLOW})?",
    "opacity": rf"{_NUMBER}%?|{_FUNCTION}",
    "clip": r"auto|rect\(.*",
    "font-size": rf"(?!-\.?\d)(?:{_LENGTH})|(?:x+-)?(?:small|large)|medium|smaller|larger|math",
    "font-weight": rf"normal|bold|bolder|lighter|[1-9]\d*|{_FUNCTION}",
    "font-style": "normal|italic|oblique.*",
    "text-indent": rf"(?:{_LENGTH})(?: hanging| each-line)*",
    **dict.fromkeys(["left", "top", "margin-left"], rf"{_LENGTH}|auto"),
    **dict.fromkeys(["width", "height"], _SIZE),
    **dict.fromkeys(["max-width", "max-height"], rf"none|{_SIZE}"),
}
_VALID = {name: re.compile(pattern) for name, pattern in _VALUES.items()}

_PSEUDO_CLASSES = """active any-link autofill checked default defined dir disabled empty enabled first-child
    first-of-type focus focus-visible focus-within fullscreen has host host-context hover in-range
    indeterminate invalid is lang last-child last-of-type link modal not nth-child nth-last-child
    nth-last-of-type nth-of-type only-child only-of-type open optional out-of-range picture-in-picture
    placeholder-shown popover-open read-only read-write required root scope state target user-invalid
    user-valid valid visited where before after first-line first-letter -webkit-any -webkit-any-link
    -webkit-autofill -webkit-full-screen"""
_KNOWN_PSEUDO_CLASSES = frozenset(_PSEUDO_CLASSES.split())
_PSEUDO_CLASS = re.compile(r"(?<!:):([-\w]+)")
# Escapes, attribute tests, and the two lists that forgive a selector which is not valid.
_UNCHECKED = re.compile(r"\\.|\[[^\[\]]*+\]|:(?:is|where)\((?:[^()]++|\([^()]*+\))*+\)")
# Another browser's pseudo-element, a name that starts with a digit, or an empty place in the list.
_BAD_SELECTOR = re.compile(r"::-(?!webkit-)|[.#]-?\d|(?:^|[,>+~])\s*+(?:,|$)")


def is_valid_value(name: str, value: str) -> bool:
    """True also for a property whose values are not checked."""
    # Passing over `revert-layer` leaves the value of an earlier rule, which is nearly what it asks for.
    if value == "revert-layer":
        return False
    if name not in _VALID or value in GLOBAL_KEYWORDS or "var(" in value:
        return True
    return _VALID[name].fullmatch(value) is not None


def is_valid_selector_list(selectors: str) -> bool:
    checked = _UNCHECKED.sub("x", selectors.lower())
    if _BAD_SELECTOR.search(checked):
        return False
    return _KNOWN_PSEUDO_CLASSES.issuperset(_PSEUDO_CLASS.findall(checked))
