"""What the messages of every stage share: above all, warnings that know their cause."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

GENERAL_CAUSE = "other"
"""That of a warning that states none."""
_ABBREVIATED = range(3, 5)
"""The lengths of names such as `qty` and `desc`."""
_LIKE_SPELLING = 0.8
"""`colour` and `color` reach this ratio, and `imports` and `exports` do not."""


class Harm(IntEnum):
    """What a warning may cost a user who overlooks it, the worst first."""

    LOST = 1
    """Rows or values that a reader of the source sees may be missing."""
    WRONG = 2
    """A value, a record or a sum may be wrong."""
    LEFT_OUT = 3
    """Something was left out, or a setting had no effect, as the user may well have meant."""
    FORM = 4
    """The values are right, but their type or their place may surprise."""
    PROGRESS = 5
    """About the run and not its results. It is of use only if it is shown at once."""


class Finding(NamedTuple):
    """A warning, in parts that a program can act on. docs/verdicts.md lists the codes."""

    code: str
    harm: str
    """`lost`, `wrong`, `left_out` or `form`."""
    text: str
    rows: list[int]
    """The source rows that it is about, from 1."""
    columns: list[str]

    @property
    def needs_check(self) -> bool:
        return self.harm in ("lost", "wrong")


class Caution(str):
    """The text of a warning, with all that makes it a `Finding`.

    `cause` is a few fixed words, such as `hidden rows`, and never a user's text: the code is made from it.
    """

    harm: Harm
    cause: str
    rows: tuple[int, ...]
    """The source rows that it is about, from 1. In a table that was turned, the source columns."""
    columns: tuple[str, ...]
    """The names of the columns that it is about."""
    grids: Collection[int | str] | None
    """For a warning about a document, the ids of the grids that it may concern. None stands for all."""

    def __new__(
        cls,
        harm: Harm,
        cause: str,
        text: str,
        rows: Sequence[int] = (),
        columns: Sequence[str] = (),
        grids: Collection[int | str] | None = None,
    ) -> Caution:
        caution = super().__new__(cls, text)
        caution.harm, caution.cause = harm, cause
        caution.rows, caution.columns, caution.grids = tuple(rows), tuple(columns), grids
        return caution

    def __reduce__(self) -> tuple[type[Caution], tuple[object, ...]]:
        return Caution, (self.harm, self.cause, str(self), self.rows, self.columns, self.grids)

    def finding(self) -> Finding:
        harm = self.harm.name.lower()
        return Finding(code_of(self.cause), harm, str(self), list(self.rows), list(self.columns))


def code_of(cause: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", cause.lower()))


def as_caution(warning: str) -> Caution:
    """A bare string, such as a plugin's, is taken seriously."""
    if isinstance(warning, Caution):
        return warning
    return Caution(Harm.WRONG, GENERAL_CAUSE, warning)


def amended(warning: str, **changes: Any) -> Caution:
    """The same warning with another `text`, or other `rows`, `columns` or `grids`."""
    return Caution(**{**vars(as_caution(warning)), "text": str(warning), **changes})


def placed(place: str, warning: str) -> Caution:
    """`place: warning`, with the same cause. An f-string would drop the cause."""
    return amended(warning, text=f"{place}: {warning}")


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 table`, `1,200 tables`."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def first_few(items: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, items[:most])) + (", …" if len(items) > most else "")


def rename_advice(new: Sequence[str], known: Sequence[str]) -> str:
    """The end of a message about columns that do not fit: the `--rename` that would probably join them.

    `new` has the names that only the new table has, and `known` those that only the earlier one has.
    """
    flags = []
    left = list(known)
    for name in new:
        if related := [other for other in left if _are_related(name, other)]:
            left.remove(related[0])
            flags.append(f"--rename {name}={related[0]}")
    return f". If only the header has changed, add {' '.join(flags)}" if flags else ""


def _are_related(one: str, other: str) -> bool:
    """True for `cases` and `new_cases`, `qty` and `quantity`, or two spellings. Not for two years."""
    from difflib import SequenceMatcher

    short, long = sorted((one, other), key=len)
    if set(short.split("_")) <= set(long.split("_")):
        return True
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    letters = iter(long)
    is_abbreviation = (
        len(short) in _ABBREVIATED and short[0] == long[0] and all(each in letters for each in short)
    )
    return is_abbreviation or SequenceMatcher(None, one, other).ratio() >= _LIKE_SPELLING


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message about a misspelt name."""
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f": did you mean {close[0]!r}?" if close else ""
