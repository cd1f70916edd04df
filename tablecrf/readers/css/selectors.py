"""CSS selectors, compiled for matching from the root down.

lexbor's own matching walks the page once for each selector, and is quadratic for `:nth-child` and `~`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborNode
from tinycss2.nth import parse_nth

from tablecrf.readers.css import work
from tablecrf.readers.css.siblings import Siblings

Test = Callable[[LexborNode, Siblings], bool]
Token = Any

# What each part of a selector adds to its specificity: three counts packed into one number.
_ID, _CLASS, _TAG = 1 << 20, 1 << 10, 1
_MAX_LENGTH = 1000
_MAX_BRACKETS = 30
# `:has()` looks at no more elements than this, which is enough for a cell or a row.
_MOST_LOOKED_AHEAD = 200
# The commonest of the attributes whose values, by the HTML standard, ignore case.
_CASELESS_ATTRIBUTES = frozenset(
    ["align", "bgcolor", "color", "dir", "lang", "rel", "scope", "type", "valign"]
)
_PSEUDO_ELEMENTS = ("before", "after", "first-line", "first-letter")
_ATTRIBUTE_OPERATORS: dict[str, Callable[[str, str], bool]] = {
    "=": str.__eq__,
    "~=": lambda value, wanted: wanted in value.split(),
    "|=": lambda value, wanted: f"{value}-".startswith(f"{wanted}-"),
    "^=": lambda value, wanted: bool(wanted) and value.startswith(wanted),
    "$=": lambda value, wanted: bool(wanted) and value.endswith(wanted),
    "*=": lambda value, wanted: bool(wanted) and wanted in value,
}


class Compound(NamedTuple):
    """What one element must be. Sibling combinators are among its tests."""

    names: frozenset[str]
    """Such as `td`, `.total` and `#prices`."""
    tests: tuple[Test, ...]
    """What the names cannot tell."""

    def matches(self, node: LexborNode, siblings: Siblings) -> bool:
        siblings.spend(work.MATCHING_COMPOUND)
        names, tag = self.names, node.tag or ""
        asks_more_than_tag = len(names) > (1 if tag in names else 0)
        if asks_more_than_tag and not names <= names_of(tag, node.attributes, siblings.quirks):
            return False
        return not self.tests or all(test(node, siblings) for test in self.tests)


class Selector(NamedTuple):
    path: tuple[tuple[bool, Compound], ...]
    """From the outermost element in, each with whether it must be a child of the one before."""
    specificity: int


class _UnsupportedError(Exception):
    """The selector is invalid or selects a pseudo-element."""


def names_of(tag: str, attributes: dict[str, str | None], quirks: bool) -> set[str]:
    names = {"." + name for name in (attributes.get("class") or "").split()}
    names.add(tag)
    if name := attributes.get("id"):
        names.add("#" + name)
    return {name.lower() for name in names} if quirks else names


@lru_cache(maxsize=4096)
def parse_selector(text: str) -> Selector | None:
    """One selector, not a list. None if it can match no element."""
    if len(text) > _MAX_LENGTH or sum(map(text.count, "([+~")) > _MAX_BRACKETS:
        return None
    try:
        return _selector(tinycss2.parse_component_value_list(text))
    except _UnsupportedError:
        return None


def _selector(tokens: Sequence[Token]) -> Selector:
    path: list[tuple[bool, Compound]] = []
    specificity = 0
    for combinator, simple_selectors in _split_at_combinators(tokens):
        compound, weight = _compound(simple_selectors)
        specificity += weight
        is_child = combinator == ">"
        if combinator in ("+", "~"):
            is_child, earlier = path.pop()
            test = _just_after(earlier) if combinator == "+" else _somewhere_after(earlier)
            compound = compound._replace(tests=(*compound.tests, test))
        path.append((is_child, compound))
    return Selector(tuple(path), specificity)


def _split_at_combinators(tokens: Sequence[Token]) -> list[tuple[str, list[Token]]]:
    groups: list[tuple[str, list[Token]]] = []
    combinator = " "
    for token in tokens:
        if token.type == "whitespace":
            combinator = combinator or " "
        elif token.type == "literal" and token.value in (">", "+", "~"):
            if combinator.strip() or not groups:
                raise _UnsupportedError
            combinator = token.value
        else:
            if combinator:
                groups.append((combinator, []))
            groups[-1][1].append(token)
            combinator = ""
    if combinator.strip() or not groups:
        raise _UnsupportedError
    return groups


def _compound(tokens: list[Token]) -> tuple[Compound, int]:
    names: list[str] = []
    tests: list[Test] = []
    specificity = 0
    rest = iter(tokens)
    for token in rest:
        if token.type == "ident":
            names.append(token.lower_value)
            specificity += _TAG
        elif token.type == "hash":
            names.append("#" + token.value)
            specificity += _ID
        elif token.type == "[] block":
            tests.append(_attribute_test(token.content))
            specificity += _CLASS
        elif token == "." and (name := next(rest, token)).type == "ident":
            names.append("." + name.value)
            specificity += _CLASS
        elif token == ":":
            test, weight = _pseudo_class(next(rest, token))
            tests.append(test)
            specificity += weight
        elif token != "*":
            raise _UnsupportedError
    return Compound(frozenset(names), tuple(tests)), specificity


def _attribute_test(tokens: list[Token]) -> Test:
    words = [str(getattr(token, "value", "")) for token in tokens if token.type != "whitespace"]
    if len(words) == 1:
        return _has_attribute(words[0].lower())
    # A name, an operator, a value and perhaps a flag, as in `[lang = "de" i]`.
    if len(words) not in (3, 4) or words[1] not in _ATTRIBUTE_OPERATORS:
        raise _UnsupportedError
    name, compare = words[0].lower(), _ATTRIBUTE_OPERATORS[words[1]]
    fold = str.lower if words[3:] in (["i"], ["I"]) or name in _CASELESS_ATTRIBUTES else str
    wanted = fold(words[2])
    return lambda node, _: name in node.attrs and compare(fold(node.attrs[name] or ""), wanted)


def _has_attribute(name: str) -> Test:
    return lambda node, _: name in node.attrs


def _pseudo_class(token: Token) -> tuple[Test, int]:
    if token.type == "ident" and token.lower_value not in _PSEUDO_ELEMENTS:
        return _plain_pseudo_class(token.lower_value), _CLASS
    if token.type != "function":
        raise _UnsupportedError
    name = token.lower_name
    if name in ("not", "is", "where"):
        test, specificity = _any_of(token.arguments, wanted=name != "not")
        return test, 0 if name == "where" else specificity
    if name == "has":
        return _has(token.arguments)
    if name == "lang":
        return _in_language(tinycss2.serialize(token.arguments).strip(" \"'").lower()), _CLASS
    if re.fullmatch("nth-(last-)?(child|of-type)", name):
        return _nth(*_step_and_offset(token.arguments), "last" in name, "type" in name), _CLASS
    raise _UnsupportedError


def _step_and_offset(tokens: list[Token]) -> tuple[int, int]:
    try:
        step, offset = parse_nth(tokens)
    except (TypeError, AttributeError, StopIteration):
        # tinycss2 gives None for most bad arguments, and trips over those that end early.
        raise _UnsupportedError from None
    return step, offset


@lru_cache(maxsize=256)
def _plain_pseudo_class(name: str) -> Test:
    if match := re.fullmatch("(first|last|only)-(child|of-type)", name):
        first, last = (_nth(0, 1, from_end, match[2] == "of-type") for from_end in (False, True))
        if match[1] == "only":
            return lambda node, siblings: first(node, siblings) and last(node, siblings)
        return first if match[1] == "first" else last
    if name in ("link", "any-link", "checked", "disabled", "open"):
        return _has_attribute("href" if name.endswith("link") else name)
    if name == "defined":  # Without scripts, no custom element is.
        return lambda node, _: "-" not in (node.tag or "")
    if name in ("root", "scope"):
        return lambda node, _: node.tag == "html"
    if name == "empty":
        return lambda node, _: all(child.is_comment_node for child in node.iter(include_text=True))
    # Nothing is hovered over, focused or visited.
    return lambda node, _: False


def _split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def _in_language(wanted: str) -> Test:
    def test(node: LexborNode, siblings: Siblings) -> bool:
        element: LexborNode | None = node
        while element is not None and element.is_element_node:
            siblings.spend(1)
            if "lang" in element.attrs:
                return f"{element.attrs['lang']}-".lower().startswith(f"{wanted}-")
            element = element.parent
        return False

    return test


def _has(tokens: list[Token]) -> tuple[Test, int]:
    """Each argument is one compound, such as `.flag`, `> img` or `+ td`."""
    wanted: list[tuple[str, Compound]] = []
    specificity = 0
    for group in _split_at_commas(tokens):
        while group and group[0].type == "whitespace":
            group = group[1:]
        has_combinator = bool(group) and group[0].type == "literal" and group[0].value in (">", "+", "~")
        selector = _selector(group[1:] if has_combinator else group)
        if len(selector.path) > 1:
            raise _UnsupportedError
        wanted.append((group[0].value if has_combinator else " ", selector.path[0][1]))
        specificity = max(specificity, selector.specificity)

    def test(node: LexborNode, siblings: Siblings) -> bool:
        return any(
            other.is_element_node and compound.matches(other, siblings)
            for combinator, compound in wanted
            for other in islice(_reached_by(combinator, node, siblings), _MOST_LOOKED_AHEAD)
        )

    return test, specificity


def _reached_by(combinator: str, node: LexborNode, siblings: Siblings) -> Iterable[LexborNode]:
    if combinator == ">":
        return node.iter()
    if combinator == " ":
        return islice(node.traverse(), 1, None)
    family, at = siblings.place(node)
    return family.members[at + 1 : at + 1 + (1 if combinator == "+" else _MOST_LOOKED_AHEAD)]


def _any_of(tokens: list[Token], *, wanted: bool) -> tuple[Test, int]:
    """`:is` and `:where` if `wanted`, else `:not`."""
    selectors = [_selector(group) for group in _split_at_commas(tokens)]

    def test(node: LexborNode, siblings: Siblings) -> bool:
        return any(_path_matches(selector.path, node, siblings) for selector in selectors) == wanted

    return test, max(selector.specificity for selector in selectors)


def _path_matches(path: tuple[tuple[bool, Compound], ...], node: LexborNode, siblings: Siblings) -> bool:
    is_child, compound = path[-1]
    if not compound.matches(node, siblings):
        return False
    if len(path) == 1:
        return True
    ancestor = node.parent
    while ancestor is not None and ancestor.is_element_node:
        if _path_matches(path[:-1], ancestor, siblings):
            return True
        ancestor = None if is_child else ancestor.parent
    return False


@lru_cache(maxsize=256)
def _nth(step: int, offset: int, from_end: bool, of_type: bool) -> Test:
    def test(node: LexborNode, siblings: Siblings) -> bool:
        family, at = siblings.place(node)
        if of_type:
            family = family.of_type(node.tag)
            at = family.places[node.mem_id]
        distance = (len(family.members) - at if from_end else at + 1) - offset
        return distance == 0 or (distance * step > 0 and distance % step == 0)

    return test


def _just_after(earlier: Compound) -> Test:
    def test(node: LexborNode, siblings: Siblings) -> bool:
        family, at = siblings.place(node)
        return at > 0 and earlier.matches(family.members[at - 1], siblings)

    return test


def _somewhere_after(earlier: Compound) -> Test:
    def test(node: LexborNode, siblings: Siblings) -> bool:
        family, place = siblings.place(node)
        if earlier not in family.first_matches:
            matches = (at for at, member in enumerate(family.members) if earlier.matches(member, siblings))
            family.first_matches[earlier] = next(matches, len(family.members))
        return family.first_matches[earlier] < place

    return test
