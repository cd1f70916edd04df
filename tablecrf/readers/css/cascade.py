"""The CSS cascade, worked out once for each kind of element.

An element's state is its computed style and the selectors that it has begun to match. A child's state follows
from its parent's and its own tag and attributes, so nearly every cell of a long table costs one look-up.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablecrf.readers.css import work
from tablecrf.readers.css.computed import ComputedStyle, Part, compute_style, grid_style, is_red
from tablecrf.readers.css.declarations import (
    Declarations,
    parse_declarations,
)
from tablecrf.readers.css.defaults import STYLE_ATTRIBUTES, SWITCH_ATTRIBUTES, default_declarations
from tablecrf.readers.css.rule_index import RankedRule, RuleIndex, Step
from tablecrf.readers.css.selectors import Test, names_of
from tablecrf.readers.css.siblings import Siblings
from tablecrf.readers.symbols import is_symbol_font

Attributes = dict[str, str | None]
_Items = tuple[tuple[str, str | None], ...]

_KEY_ATTRIBUTES = tuple(STYLE_ATTRIBUTES)
_PARTS_BY_TAG: dict[str, Part] = {
    "table": "table",
    **dict.fromkeys(("thead", "tbody", "tfoot", "tr"), "rows"),
    "td": "cell",
    "th": "header",
}
_PARTS_BY_ROLE: dict[str | None, Part] = {
    **dict.fromkeys(("table", "grid", "treegrid"), "table"),
    **dict.fromkeys(("rowgroup", "row"), "rows"),
    **dict.fromkeys(("cell", "gridcell"), "cell"),
    **dict.fromkeys(("columnheader", "rowheader"), "header"),
}


class State:
    """All that decides how an element and its descendants look. Like elements share one."""

    __slots__ = (
        "above",
        "children",
        "computed",
        "flow",
        "is_plain",
        "matched",
        "may_mean_minus",
        "shows_text",
        "style",
        "undecided",
    )

    def __init__(self, computed: ComputedStyle, matched: frozenset[Step], above: frozenset[Step]) -> None:
        self.computed = computed
        self.matched = matched
        """The unfinished selectors that reach this element."""
        self.above = above
        """Those that reach it or an ancestor."""
        self.style = grid_style(computed)
        self.flow = computed.flow
        is_legible = not computed.tiny and computed.colour != "transparent"
        self.shows_text = is_legible and not computed.invisible and not computed.hides_children
        self.may_mean_minus = computed.may_mean_minus or is_red(computed.colour)
        is_special = computed.preformatted or computed.raised or computed.struck
        self.is_plain = self.shows_text and not is_special and not is_symbol_font(computed.font)
        self.children: dict[Hashable, State] = {}
        self.undecided: dict[Hashable, _Undecided] = {}


@dataclass(slots=True)
class _Undecided:
    """A kind of child whose state also depends on its position, its siblings or other attributes."""

    steps: list[Step]
    tests: list[Test]
    states: dict[tuple[bool, ...], State] = field(default_factory=dict)


class Cascade:
    def __init__(self, index: RuleIndex, spend: Callable[[int], None], *, quirks: bool) -> None:
        self._index = index
        self._ids = index.ids
        self._rare_attributes = STYLE_ATTRIBUTES - {"class", "style", "align"}
        if index.ids:
            self._rare_attributes |= {"id"}
        self._spend = spend
        self._quirks = quirks
        self._siblings = Siblings(spend, quirks=quirks)
        self._states: dict[tuple[ComputedStyle, frozenset[Step], frozenset[Step]], State] = {}
        self._by_node: dict[int, State] = {}
        self._root = State(ComputedStyle(), frozenset(), frozenset())

    def state_of(self, node: LexborNode) -> State:
        """The state of any element, by way of its ancestors."""
        if known := self._by_node.get(node.mem_id):
            return known
        unknown = []
        current: LexborNode | None = node
        while current is not None and current.is_element_node and current.mem_id not in self._by_node:
            unknown.append(current)
            current = current.parent
        state = self._by_node.get(current.mem_id, self._root) if current else self._root
        for element in reversed(unknown):
            state = self.child(state, element, element.tag or "", element.attributes)
            self._by_node[element.mem_id] = state
        return state

    def child(self, parent: State, node: LexborNode, tag: str, attributes: Attributes) -> State:
        """The state of `node`, whose parent's state is known."""
        # The key holds only the attributes that can change the style, and is kept short for the usual ones.
        key: Hashable = tag
        if attributes:
            if not self._rare_attributes.isdisjoint(attributes):
                key = (
                    tag,
                    *map(attributes.get, _KEY_ATTRIBUTES),
                    *map(attributes.__contains__, SWITCH_ATTRIBUTES),
                )
                name = attributes.get("id") or ""
                if (name.lower() if self._quirks else name) in self._ids:
                    key = (key, name)
            elif "class" in attributes or "style" in attributes or "align" in attributes:
                key = (tag, attributes.get("class"), attributes.get("style"), attributes.get("align"))
        return parent.children.get(key) or self._match(parent, node, tag, attributes, key)

    def made_visible(self, state: State) -> State:
        return self._shared(state.computed._replace(invisible=False), state.matched, state.above)

    def release(self) -> None:
        """States refer to each other in cycles, which would otherwise wait for the garbage collector."""
        for state in self._states.values():
            state.children.clear()
            state.undecided.clear()

    def _match(
        self, parent: State, node: LexborNode, tag: str, attributes: Attributes, key: Hashable
    ) -> State:
        undecided = parent.undecided.get(key)
        if undecided is None:
            self._spend(-work.FREE_FOR_EACH_ELEMENT)
            steps = self._steps_by_name(parent, tag, attributes)
            tests = [test for step in steps for test in step.compound.tests]
            if not tests:
                state = parent.children[key] = self._state(parent, tag, attributes, steps)
                return state
            undecided = parent.undecided[key] = _Undecided(steps, list(dict.fromkeys(tests)))
        self._spend(len(undecided.tests) - work.FREE_FOR_EACH_ELEMENT)
        siblings = self._siblings
        results = tuple([test(node, siblings) for test in undecided.tests])
        if results not in undecided.states:
            self._spend(len(undecided.steps))
            passed = {test for test, result in zip(undecided.tests, results) if result}
            steps = [step for step in undecided.steps if passed.issuperset(step.compound.tests)]
            undecided.states[results] = self._state(parent, tag, attributes, steps)
        return undecided.states[results]

    def _steps_by_name(self, parent: State, tag: str, attributes: Attributes) -> list[Step]:
        if self._index.is_empty:
            return []
        names = names_of(tag, attributes, self._quirks)
        candidates = self._index.steps_for(names, parent.above)
        self._spend(work.finding_steps(candidates, names, parent.above))
        return [
            step
            for step in candidates
            if step.compound.names <= names and (not step.is_child or step.previous in parent.matched)
        ]

    def _state(self, parent: State, tag: str, attributes: Attributes, steps: list[Step]) -> State:
        items = tuple([item for item in attributes.items() if item[0] in STYLE_ATTRIBUTES])
        own = _own_style(tag, items)
        declarations, matched, above = own.without_rules, self._root.matched, parent.above
        if steps:
            rules = [rule for step in steps for rule in step.rules]
            of_page = _in_cascade_order(rules, own.inline, own.inline_important)
            declarations = _winners(own.defaults, of_page)
            matched = frozenset(step for step in steps if step.leads_on)
            above = above if matched <= above else above | matched
            self._spend(work.applying_rules(rules, of_page, above))
        computed = compute_style(parent.computed, own.part, declarations, self._quirks)
        return self._shared(computed, matched, above)

    def _shared(self, computed: ComputedStyle, matched: frozenset[Step], above: frozenset[Step]) -> State:
        key = (computed, matched, above)
        state = self._states.get(key)
        if state is None:
            state = self._states[key] = State(*key)
        return state


def _in_cascade_order(
    rules: list[RankedRule], inline: Declarations, inline_important: Declarations
) -> Declarations:
    """The page's declarations for one element, the winners last."""
    rules = sorted(rules)
    normal = chain.from_iterable(rule.normal for rule in rules)
    # `!important` turns the order of the layers round, but not the order within one.
    by_importance = sorted(rules, key=attrgetter("layer"), reverse=True)
    important = chain.from_iterable(rule.important for rule in by_importance)
    return (*normal, *inline, *important, *inline_important)


def _winners(defaults: Declarations, of_page: Declarations) -> Declarations:
    """One declaration for each property."""
    winners = {name: value for name, value in dict(of_page).items() if value != "revert"}
    return tuple((dict(defaults) | winners).items())


class _OwnStyle(NamedTuple):
    """What an element's tag and attributes say."""

    part: Part
    defaults: Declarations
    inline: Declarations
    inline_important: Declarations
    without_rules: Declarations
    """The winners if no rule of a style sheet applies, as for most elements."""


@lru_cache(maxsize=8192)
def _own_style(tag: str, items: _Items) -> _OwnStyle:
    attributes = dict(items)
    by_role = _PARTS_BY_ROLE.get(attributes.get("role"), "")
    part = "header" if tag == "td" and by_role == "header" else _PARTS_BY_TAG.get(tag, by_role)
    defaults = default_declarations(tag, attributes)
    inline, important = parse_declarations(attributes.get("style") or "")
    return _OwnStyle(part, defaults, inline, important, _winners(defaults, inline + important))
