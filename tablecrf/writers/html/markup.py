"""Escaping, and the parts that all views share."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from tablecrf.messages import counted
from tablecrf.writers.cells import one_line

# These were chosen by eye, to keep a report small and readable.
MOST_COLUMNS = 60
LONGEST_CELL = 200
_LONGEST_LINE = 2000
_LONGEST_UNBROKEN = 24
"""A text with a digit stays on one line up to this length, as `1 200 000` or `3 May 2020` should."""
_LONGEST_NARROW = 30
"""A longer text gets a wider column, so that it does not stand one word to a line."""

_NUMBER = re.compile(r"[-−+$€£]?\d+(?:[-.,:/]\d+| \d{3}\b)+%?|[-−]\d+")
"""One that a browser could break over two lines."""


@cache
def stylesheet() -> str:
    return files("tablecrf.writers.html").joinpath("tables.css").read_text("utf-8")


def text(raw: str, longest: int = _LONGEST_LINE) -> str:
    """Source text as HTML."""
    return escape(one_line(raw if len(raw) <= longest else raw[:longest] + "…"))


def prose(raw: str) -> str:
    """A sentence as HTML, in which each number stays on one line."""

    def unbroken(number: re.Match[str]) -> str:
        return (
            f'<span class="unbroken">{number[0]}</span>' if len(number[0]) <= _LONGEST_UNBROKEN else number[0]
        )

    return _NUMBER.sub(unbroken, text(raw))


def wrapping(raw: str) -> str:
    """The class that says how a cell with this text may wrap, if it needs one."""
    if len(raw) > _LONGEST_NARROW:
        return "long"
    return "unbroken" if len(raw) <= _LONGEST_UNBROKEN and any(map(str.isdigit, raw)) else ""


def class_attribute(*names: str) -> str:
    """Leaves out the empty names."""
    return f' class="{" ".join(filter(None, names))}"' if any(names) else ""


def listing(kind: str, items: Sequence[str], most: int | None = None) -> str:
    """A list of items that are HTML already."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"and {len(items) - most:,} more"]
    return f'<ul class="{kind}">{"".join(f"<li>{item}</li>" for item in items)}</ul>' if items else ""


def both_ends(count: int, most: int) -> list[int]:
    """About `most` of so many positions: two thirds from the start, and a third from the end."""
    if count <= most + 1:
        return list(range(count))
    last = most // 3
    return [*range(most - last), *range(count - last, count)]


def with_gaps(rows: dict[int, str], count: int, width: int) -> str:
    """The body of a table from some of its `count` rows, with a line for each run that is left out."""
    lines, expected = [], 0
    for at, row in [*sorted(rows.items()), (count, "")]:
        if at > expected:
            more = counted(at - expected, "more row")
            opening = f'<tr class="gap" data-from="{expected}" data-count="{at - expected}">'
            lines.append(f'{opening}<td colspan="{width}"><span>⋯ {more}</span></td></tr>')
        lines.append(row)
        expected = at + 1
    return f"<tbody>{''.join(lines)}</tbody>"


def framed(table: str, columns_left_out: int) -> str:
    """A table in a box that scrolls sideways by itself, so that the page need not."""
    more = f'<p class="facts">⋯ {counted(columns_left_out, "more column")}</p>' if columns_left_out else ""
    return f'<div class="frame">{table}</div>{more}'
