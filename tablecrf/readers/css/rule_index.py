"""The rules that can matter to a page's tables, as steps that are looked up by an element's names."""

import re
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from tablecrf.readers.css import work
from tablecrf.readers.css.declarations import Declarations, parse_declarations
from tablecrf.readers.css.defaults import DRAWS_MINUS
from tablecrf.readers.css.layers import Rank
from tablecrf.readers.css.selectors import Compound, Selector, parse_selector
from tablecrf.readers.css.stylesheets import Rule
from tablecrf.readers.css.validity import is_valid_selector_list
from tablecrf.values.signs import DOWN_ARROWS, MINUS_SIGNS

_BRACKETS = r"\((?:[^()]++|\([^()]*+\))*+\)|\[[^\[\]]*+\]"
_SELECTOR = re.compile(rf"(?:[^,(\[\\]++|\\.|{_BRACKETS}|[(\[])++")
_BRACKETED = re.compile(_BRACKETS)
_NAME = re.compile(r"[.#](?:[-\w]|\\[^0-9a-fA-F])++(?!\\)")
_NEVER_AT_REST = re.compile(r"::|:(?:hover|focus|active|visited|before|after)")
_DRAWN_CONTENT = re.compile(r"::?(?:before|after)$")
# A minus, an opening bracket, or an arrow or triangle that points down, as a character or as its escape.
_MINUSES = MINUS_SIGNS + DOWN_ARROWS + "("
_ESCAPED_MINUSES = "|".join(f"{ord(character):x}" for character in _MINUSES)
_MINUS_CONTENT = re.compile(
    rf"""content\s*:\s*["']\s*(?:[{_MINUSES}]|\\0*(?:{_ESCAPED_MINUSES}))(?:[\s$£€]|\\0*a0)*["']""",
    re.IGNORECASE,
)
_BRACKETS_OR_NAME = re.compile(r"(\[[^\[\]]*+\])|[.#][-\w]++")


class RankedRule(NamedTuple):
    """A rule's declarations, which sort in the order of the cascade."""

    layer: Rank
    specificity: int
    order: int
    normal: Declarations
    important: Declarations


@dataclass(eq=False, slots=True)
class Step:
    """One compound of a selector. Selectors that start alike share their first steps."""

    previous: "Step | None"
    is_child: bool
    compound: Compound
    leads_on: bool = False
    rules: list[RankedRule] = field(default_factory=list)


class RuleIndex:
    def __init__(
        self, rules: Iterable[Rule], present: Set[str], spend: Callable[[int], None], *, quirks: bool
    ) -> None:
        """`present` has every class and id of the elements that will be matched, as `.name` and `#name`."""
        self.ids: set[str] = set()
        self._steps: dict[tuple[Step | None, bool, Compound], Step] = {}
        self._by_name: dict[str, dict[Step | None, list[Step]]] = {}
        """The steps by a name that they ask for, and then by the step before."""
        if quirks:
            # In quirks mode, classes and ids ignore case.
            present = {name.lower() for name in present}
            rules = (rule._replace(selectors=_with_lower_case_names(rule.selectors)) for rule in rules)
        possible = [(text, rule) for rule in rules for text in _possible_selectors(rule, present)]
        spend(sum(work.parsing_rule(text, rule.block) for text, rule in possible))
        for order, (text, rule) in enumerate(possible):
            element, draws_content = _DRAWN_CONTENT.subn("", text)
            normal, important = ((DRAWS_MINUS,), ()) if draws_content else parse_declarations(rule.block)
            if _is_needed(text, normal + important) and (selector := parse_selector(element)):
                ranked = RankedRule(rule.layer, selector.specificity, order, normal, important)
                self._last_step(selector).rules.append(ranked)
        self.is_empty = not self._steps

    def steps_for(self, names: Set[str], begun: Set[Step]) -> list[Step]:
        """The steps that ask for one of these names, or none, and start a selector or go on with one."""
        found: list[Step] = []
        for name in ("", *names):
            if steps := self._by_name.get(name):
                found += steps.get(None, ())
                for previous in begun if len(begun) < len(steps) else steps:
                    if previous in begun:
                        found += steps.get(previous, ())
        return found

    def _last_step(self, selector: Selector) -> Step:
        step = self._step(None, *selector.path[0])
        for is_child, compound in selector.path[1:]:
            step.leads_on = True
            step = self._step(step, is_child, compound)
        return step

    def _step(self, previous: Step | None, is_child: bool, compound: Compound) -> Step:
        key = (previous, is_child, compound)
        if key not in self._steps:
            self._steps[key] = Step(*key)
            # `#` and `.` sort before letters, so this is the most telling name.
            steps = self._by_name.setdefault(min(compound.names, default=""), {})
            steps.setdefault(previous, []).append(self._steps[key])
            self.ids.update(name[1:] for name in compound.names if name[0] == "#")
        return self._steps[key]


def _with_lower_case_names(selectors: str) -> str:
    if "[" not in selectors:
        return selectors.lower()
    return _BRACKETS_OR_NAME.sub(lambda match: match[1] or match[0].lower(), selectors)


def _is_needed(selector: str, declarations: Declarations) -> bool:
    if ":has(" in selector:
        # It is costly to match, so it is matched only where text may depend on it.
        return any(name in ("display", "visibility") for name, _ in declarations)
    return bool(declarations)


def _possible_selectors(rule: Rule, present: Set[str]) -> Iterator[str]:
    """The rule's selectors that name only classes and ids in use, and need no pointer or focus."""
    selectors = rule.selectors
    is_plain = "(" not in selectors and "[" not in selectors and "\\" not in selectors
    is_valid = False
    for text in selectors.split(",") if is_plain else _SELECTOR.findall(selectors):
        bare = text if is_plain else _BRACKETED.sub("()", text)
        for name in _NAME.findall(bare):
            if name.replace("\\", "") not in present:
                break
        else:
            if _NEVER_AT_REST.search(bare) and not _draws_minus(text.strip(), rule.block):
                continue
            is_valid = is_valid or is_valid_selector_list(selectors)
            if not is_valid:
                return
            yield text.strip()


def _draws_minus(selector: str, block: str) -> bool:
    return bool(_DRAWN_CONTENT.search(selector) and _MINUS_CONTENT.search(block))
