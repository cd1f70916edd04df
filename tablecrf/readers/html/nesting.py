"""How deep a page nests, estimated before parsing: the parser's time is quadratic in the depth."""

import re
from collections import defaultdict
from itertools import islice

VOID = frozenset("area base br col embed hr img input link meta param source track wbr frame".split())  # noqa: SIM905
_NAME_END = r"(?![^\s/>])"
_TAG = re.compile(
    # The end of a cell or a row, and a line break, are common and change nothing here.
    r"<(?!/t[dhr]>|br>)(?:(/[a-z][^\s/<>]*+)"
    rf"|(script|style|textarea){_NAME_END}.*?(?:</\2|\Z)"
    # An element that holds only text is matched whole.
    r"|([a-z][^\s/<>]*+)([^<>]*+)(>[^<]*+</\3>)?"
    r"|!--.*?(?:-->|\Z))",
    re.DOTALL,
)
# Which group of `_TAG` is the last to match.
_END_TAG, _START_TAG, _WHOLE_ELEMENT = 1, 4, 5
# Any `<` but that of an end tag, or of a common tag that never nests.
_MAY_DEEPEN = re.compile("<(?!/|t[dhr][ >]|a |br[ />]|img |option |input )")
_TABLE_TAG = re.compile("<table", re.IGNORECASE)
_TABLE_PARTS = frozenset(["td", "th", "tr", "tbody", "thead", "tfoot", "caption", "colgroup"])
_CLOSED_BY_TWIN = frozenset(["p", "li", "dd", "dt", "option", "a", "nobr", "button", "form"])
_LISTS = frozenset(["ul", "ol", "dl", "table"])
_BLOCKS = _LISTS | frozenset(
    "div section article aside nav header footer main blockquote center form fieldset figure details pre "  # noqa: SIM905
    "address li dd dt p h1 h2 h3 h4 h5 h6 object button select svg math".split()
)
_FORMATTING = frozenset(["b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"])
# This many reopened formatting elements count as one level of depth.
_REOPENED_PER_LEVEL = 400
_FOREIGN = ("svg", "math")
_LEVELS_IN_TABLE = 3  # tbody, tr and td, which are not counted one by one.


def estimate_nesting(text: str, limit: int) -> int:
    """A depth past `limit` if the page reaches one, else 0."""
    if not _has_enough_tags(text, limit):
        return 0
    stack = _OpenElements()
    for match in _TAG.finditer(text.lower()):
        if match.lastindex == _END_TAG:
            stack.close(match[1][1:])
        elif match.lastindex == _START_TAG and match[3] not in VOID:
            depth = stack.open(name=match[3], attributes=match[4])
            if depth > limit:
                return limit + 1
        elif match.lastindex == _WHOLE_ELEMENT and match[3] in _BLOCKS:
            # It leaves the depth as it was, but unclosed formatting is opened again inside it.
            if stack.open(name=match[3], attributes=match[4]) > limit:
                return limit + 1
            stack.close(match[3])
    return 0


def _has_enough_tags(text: str, limit: int) -> bool:
    """False if the page has too few tags to pass the limit in any order, as most pages do."""
    tags = len(list(islice(_MAY_DEEPEN.finditer(text), limit + 1)))
    if tags > limit:
        return True
    if tags * (1 + _LEVELS_IN_TABLE) <= limit:  # Even if every one of them is a table.
        return False
    return tags + len(_TABLE_TAG.findall(text)) * _LEVELS_IN_TABLE > limit


class _OpenElements:
    """The parser's stack, with just the rules that keep sloppy pages from seeming deep."""

    def __init__(self) -> None:
        self._open: list[tuple[str, str]] = []
        self._places: defaultdict[str, list[int]] = defaultdict(lambda: [-1])
        self._blocks = [-1]
        self._tables = self._places["table"]
        # The parser opens these again in each later block, which takes as much memory as depth takes time.
        self._unclosed_formats: set[tuple[str, str]] = set()
        self._reopened = 0

    def open(self, name: str, attributes: str) -> int:
        """Take a start tag, and return the new depth, or 0 if the tag cannot deepen the page."""
        if name in _TABLE_PARTS:
            if self._tables[-1] >= 0 and (self._unclosed_formats or self._open[-1][0] != "table"):
                self._cut(self._tables[-1] + 1, ends_cell=True)
            return 0
        if attributes.endswith("/") and any(self._places[root][-1] >= 0 for root in _FOREIGN):
            return 0
        if name in _CLOSED_BY_TWIN:
            for twin in ("dd", "dt") if name in ("dd", "dt") else (name,):
                self._close_twin(twin)
        if name in _BLOCKS:
            self._close_twin("p")
            self._blocks.append(len(self._open))
            self._reopened += len(self._unclosed_formats)
        self._places[name].append(len(self._open))
        self._open.append((name, attributes))
        depth = len(self._open) + (len(self._tables) - 1) * _LEVELS_IN_TABLE
        return max(depth, self._reopened // _REOPENED_PER_LEVEL)

    def close(self, name: str) -> None:
        place = self._places[name][-1]
        if place < 0 or place < self._tables[-1]:
            return
        self._places[name].pop()
        if place == len(self._open) - 1 and name not in _BLOCKS:
            self._open.pop()
            return
        self._places[""].append(place)
        self._open[place] = ("", "")
        # In `<b><p></b>` the block stays open.
        if name in _BLOCKS or place > self._blocks[-1]:
            self._cut(place, ends_cell=name == "table")

    def _close_twin(self, name: str) -> None:
        place = self._places[name][-1]
        if place >= 0 and place >= self._blocks[-1]:
            self._cut(place, ends_cell=False)

    def _cut(self, depth: int, *, ends_cell: bool) -> None:
        """Close every element from `depth` inward."""
        while len(self._open) > depth:
            element = self._open.pop()
            self._places[element[0]].pop()
            if not ends_cell and element[0] in _FORMATTING:
                self._unclosed_formats.add(element)
        if ends_cell:
            self._unclosed_formats.clear()
        while self._blocks[-1] >= depth:
            self._blocks.pop()
