"""How deep a page nests, estimated before parsing: the parser's time is quadratic in the depth."""

import re
from collections import defaultdict

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr|frame|html|head|body"
_NEVER_NESTED = ("</", "<td>", "<td ", "<tr>", "<tr ", "<a ", "<th>", "<th ", "<br>", "<br/", "<img ", "<p>")
_NAME_END = r"(?![^\s/>])"
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    rf"|(script|style|textarea){_NAME_END}.*?(?:</\1|\Z)"
    # An element that holds only text leaves the depth as it was.
    r"|([a-z][^\s/<>]*+)[^<>]*+>[^<]*+</\2>"
    rf"|(?!(?:{_VOID}){_NAME_END})(/?[a-z][^\s/<>]*+)(?:[^<>]*(/)>)?)",
    re.IGNORECASE | re.DOTALL,
)
_TABLE_PARTS = frozenset(["td", "th", "tr", "tbody", "thead", "tfoot", "caption", "colgroup"])
_CLOSED_BY_TWIN = frozenset(["p", "li", "dd", "dt", "option", "a", "nobr", "button", "form"])
_LISTS = frozenset(["ul", "ol", "dl", "table"])
_BLOCKS = _LISTS | frozenset(
    "div section article aside nav header footer main blockquote center form fieldset figure details pre "  # noqa: SIM905
    "address li dd dt p h1 h2 h3 h4 h5 h6 object button select svg math".split()
)
_FOREIGN = ("svg", "math")
_LEVELS_IN_TABLE = 3


def nesting_depth(text: str, limit: int) -> int:
    """The first depth past `limit` that the page reaches, or 0 if there is none."""
    # Most pages have too few tags to go that deep.
    candidates = text.count("<")
    for harmless in _NEVER_NESTED:
        if candidates * 2 <= limit:
            return 0
        candidates -= text.count(harmless)
    if candidates + text.count("<table") * _LEVELS_IN_TABLE <= limit:
        return 0
    stack = _OpenElements()
    for match in _TAG.finditer(text):
        if name := match[3]:
            if name[0] == "/":
                stack.close(name[1:].lower())
            elif stack.open(name.lower(), self_closing=bool(match[4])) > limit:
                return limit + 1
    return 0


class _OpenElements:
    """The parser's stack, with just the rules that keep sloppy pages from seeming deep."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._places: defaultdict[str, list[int]] = defaultdict(lambda: [-1])
        self._blocks = [-1]
        self._tables = self._places["table"]

    def open(self, name: str, *, self_closing: bool) -> int:
        """Gives the new depth."""
        if name in _TABLE_PARTS:
            if self._tables[-1] >= 0:
                self._cut(self._tables[-1] + 1)
        elif not (self_closing and any(self._places[root][-1] >= 0 for root in _FOREIGN)):
            if name in _BLOCKS:
                self._close_twin("p")
            if name in _CLOSED_BY_TWIN:
                for twin in ("dd", "dt") if name in ("dd", "dt") else (name,):
                    self._close_twin(twin)
            self._places[name].append(len(self._names))
            if name in _BLOCKS:
                self._blocks.append(len(self._names))
            self._names.append(name)
        return len(self._names) + (len(self._tables) - 1) * _LEVELS_IN_TABLE

    def close(self, name: str) -> None:
        place = self._places[name][-1]
        barrier = self._tables[-1] if name in _BLOCKS else self._blocks[-1]
        if place >= max(barrier, 0):
            self._cut(place)
        elif place > self._tables[-1]:
            # As in `<b><p></b>`: the element ends, and the block in it stays open.
            self._places[name].pop()
            self._names[place] = ""
            self._places[""].append(place)

    def _close_twin(self, name: str) -> None:
        place = self._places[name][-1]
        if place >= max(self._blocks[-1], 0):
            self._cut(place)

    def _cut(self, depth: int) -> None:
        while len(self._names) > depth:
            self._places[self._names.pop()].pop()
        while self._blocks[-1] >= depth:
            self._blocks.pop()
