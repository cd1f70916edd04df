"""What each part of the CSS work counts against `--max-css-work`.

A step is about one test of one element. The weights are rough, and only need to grow as the time does.
"""

from collections.abc import Sized

FREE_FOR_EACH_ELEMENT = 24
"""So that a long table with ordinary rules never meets the limit."""
MATCHING_COMPOUND = 2


def reading_sheet(sheet: str) -> int:
    return 2 * sum(map(sheet.count, "{},")) + len(sheet) // 20


def parsing_rule(selector: str, block: str) -> int:
    brackets = selector.count("(") + selector.count("[")
    return 15 + 40 * brackets + (len(selector) + len(block)) // 32


def finding_steps(candidates: Sized, names: Sized, begun: Sized) -> int:
    return (len(candidates) + len(names) * len(begun) // 8) // 4


def applying_rules(rules: Sized, declarations: Sized, begun: Sized) -> int:
    return len(rules) + (len(declarations) + len(begun)) // 8


def listing_siblings(siblings: Sized) -> int:
    return len(siblings) // 2
