"""What sets a row apart, beside its figures. If a = b + c then c = a - b, so only that tells a total."""

from collections.abc import Iterable, Sequence
from statistics import mode
from typing import NamedTuple

from tablecrf.grid import Row, first_slot
from tablecrf.values.content import TEXTS, TOTAL, content_of
from tablecrf.values.keywords import summary_keyword

_LEVELS_A_COLUMN = 100
"""Starting a column later sets a row further in than any indentation does."""
_SAMPLE_ROWS = 200
_NAMING_SLOTS = 4
"""From a row's first text on, a word for a total is looked for in so many slots."""


class Look(NamedTuple):
    level: float
    """How far the row is set in, by indentation or by starting in a later column."""
    emphasis: str
    """`bold` or `caps` where its first text stands out so from most others, else `plain`."""
    keyword: str
    """The summary that its label names, such as `total_first`, or `none`."""

    @property
    def word(self) -> str:
        return self.keyword.partition("_")[0]

    @property
    def is_marked(self) -> bool:
        return self.keyword != "none" or self.emphasis != "plain"


def looks_of(rows: Sequence[Row], wanted: Iterable[int]) -> list[Look]:
    """A look for each row. Those that are not `wanted` get that of a usual record."""
    sample = [(row, first_slot(row)) for row in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
    usually_bold, usually_capitals = mode([_emphases(*pair) for pair in sample] or [(False, False)])
    looks = [Look(mode([_level(*pair) for pair in sample] or [0]), "plain", "none")] * len(rows)
    for at in wanted:
        row, first = rows[at], first_slot(rows[at])
        is_bold, in_capitals = _emphases(row, first)
        if is_bold and not usually_bold:
            emphasis = "bold"
        elif in_capitals and not usually_capitals:
            emphasis = "caps"
        else:
            emphasis = "plain"
        repeats_label = at > 0 and rows[at - 1].texts[first] == row.texts[first]
        looks[at] = Look(_level(row, first), emphasis, _keyword(row, first, repeats_label=repeats_label))
    return looks


def _level(row: Row, first: int) -> float:
    return first * _LEVELS_A_COLUMN + row.indent


def _emphases(row: Row, first: int) -> tuple[bool, bool]:
    return row.styles is not None and row.styles[first].bold, row.texts[first].isupper()


def _keyword(row: Row, first: int, *, repeats_label: bool) -> str:
    label, *others = row.texts[first:]
    contents = bytes(map(content_of, others))
    if TOTAL in contents and content_of(label) != TOTAL:
        # In a script that runs from the right, the labels may stand at the right edge.
        slot = contents.index(TOTAL)
        if slot < _NAMING_SLOTS - 1 or sum(map(contents.count, TEXTS)) <= 2:
            return summary_keyword(others[slot])
    keyword = summary_keyword(label)
    if keyword != "none":
        return keyword
    # A first cell that is a code, a note in the margin or the same as above does not name the row.
    name = next((text for text in others if text and text != label), "")
    if content_of(name) not in TEXTS:
        return keyword
    is_code = len(label) < 6 and not any(map(str.isalpha, label))
    if is_code or not any(others[:_NAMING_SLOTS]):
        return summary_keyword(name)
    return summary_keyword(name) if repeats_label and summary_keyword(name).endswith("only") else keyword


def lead(own: Look, other: Look, *, is_above: bool) -> int:
    """By how many marks a row stands out more than one that may be its part."""
    marks = (own.keyword != "none") - (other.keyword != "none")
    marks += (own.word == "total") - (other.word == "total")
    marks += (own.emphasis != "plain") - (other.emphasis != "plain")
    if not is_above:
        return marks + (own.level != other.level)  # Below its parts, a total may be set in or out.
    return marks + (own.level < other.level) - (own.level > other.level and own.keyword == "none")


def ends_in_a_result(first: Look, others: Sequence[Look], is_last_a_sum: bool) -> bool:
    """Where the first row equals the sum of the others: true if the last is what is left of the first."""
    *middle, last = others
    if all(look.level == last.level > first.level for look in middle):
        return False  # They are all its children.
    if last.word == "net":
        is_alone = any(look.word != "net" or look.level != last.level for look in middle)
        return is_alone or first.word == "net" or last.emphasis != middle[-1].emphasis
    if is_last_a_sum or first.word in ("total", "all"):
        return False
    return all(lead(last, look, is_above=False) > 0 for look in (first, *middle))
