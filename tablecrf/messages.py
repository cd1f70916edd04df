"""What the messages of every stage share: above all, warnings that know their cause."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from enum import IntEnum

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


class Caution(str):
    """The text of a warning, with its cause. To all but the command line's summary it is just a string.

    `cause` is a few fixed words, such as `hidden rows`. Warnings that share them are printed as one line.
    """

    harm: Harm
    cause: str
    rows: tuple[int, ...]
    """The source rows that it is about, from 1."""
    columns: tuple[str, ...]
    """The names of the columns that it is about."""

    def __new__(
        cls, harm: Harm, cause: str, text: str, rows: Sequence[int] = (), columns: Sequence[str] = ()
    ) -> Caution:
        caution = super().__new__(cls, text)
        caution.harm, caution.cause = harm, cause
        caution.rows, caution.columns = tuple(rows), tuple(columns)
        return caution

    def __reduce__(self) -> tuple[type[Caution], tuple[object, ...]]:
        return Caution, (self.harm, self.cause, str(self), self.rows, self.columns)


def as_caution(warning: str) -> Caution:
    """A bare string, such as a plugin's, is a cause of its own, and is taken seriously."""
    if isinstance(warning, Caution):
        return warning
    return Caution(Harm.WRONG, warning, warning)


def placed(place: str, warning: str) -> Caution:
    """`place: warning`, with the same cause. An f-string would drop the cause."""
    caution = as_caution(warning)
    return Caution(caution.harm, caution.cause, f"{place}: {warning}", caution.rows, caution.columns)


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 table`, `1,200 tables`."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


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
