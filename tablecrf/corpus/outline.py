"""A row as a lesson sees it: its words and its form, without the figures and dates that change each month."""

import re
from collections import Counter
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from tablecrf.grid import Grid, Row, cells
from tablecrf.values.locales import month_names, name_key, weekday_names
from tablecrf.values.shapes import Shape, classify

_WORD = re.compile(r"[^\W\d_]+")
_PART_OF_A_FIGURE = re.compile(r"(?<=\d)(?:[a-z]{1,2}(?![a-z])|[年月日년월일])|(?<![a-z])[a-z]{1,2}(?=\d)")
"""As in `Q1`, `31st` and `FY24`."""
_CODE = re.compile(r"[A-Z]{1,3}")
"""Such as `CR` or `EUR`, which may differ between two closing balances."""
_LAST_FIGURES = re.compile(r"(?<=w)[.nd]+(?= |$)")
_RUN_OF_FIGURES = re.compile(r"([nd])\1+")


class Outline(NamedTuple):
    """Of one row that is not blank."""

    at: int
    """Its position in the grid's rows."""
    words: tuple[str, ...]
    """Those of each cell that has any."""
    slots: tuple[int, ...]
    """Of those cells."""
    form: str
    """For each slot `w` (words), `d` (a date), `n` (another value) or `.`; then how the row is set."""
    has_figures: bool
    is_nil: bool
    """True if it has only signs such as `-` in place of figures."""
    keys: tuple[str, str]
    """Digests that are equal for rows with the same words.

    The first also tells a nil row from one with figures, and the second leaves out codes and constants.
    """

    @property
    def form_key(self) -> str:
        """A digest of the form, without its indent and the gaps among its last figures, which vary."""
        return digest(_LAST_FIGURES.sub("n", self.form.partition(" indent")[0]) + " of words")

    @property
    def mark(self) -> str:
        """How the row begins, which with its place at the table's edge is enough to know it again."""
        start = len(self.form) - len(self.form.lstrip("."))
        first_word = self.words[0].partition(" ")[0] if self.words else ""
        return f"{self.form[: start + 1]} {first_word} {'nil' if self.is_nil else self.has_figures}"


def outlines(grid: Grid) -> list[Outline]:
    worded = {at: worded_cells(row) for at, row in enumerate(grid.rows) if any(row.texts)}
    counts = Counter(cell for row in worded.values() for cell in row.items())
    # Such as an account's name, which is the same all down one file and another in the next.
    constants = {cell for cell, count in counts.items() if count > max(len(worded) / 2, 2)}
    margin = min((grid.rows[at].indent for at in worded), default=0)
    return [_outline(at, grid.rows[at], words, constants, margin) for at, words in worded.items()]


def _outline(
    at: int, row: Row, worded: dict[int, str], constants: set[tuple[int, str]], margin: float
) -> Outline:
    filled = cells(row)
    letters = ["."] * (max(filled, default=0) + 1)
    for slot, text in filled.items():
        letters[slot] = "w" if slot in worded else "d" if classify(text) is Shape.DATE else "n"
    marks = {
        "bold": row.styles and row.styles[min(filled, default=0)].bold,
        "formula": any(extra.formula for extra in (row.extras or {}).values()),
        f"indent{round(row.indent - margin)}": round(row.indent - margin),
    }
    form = " ".join([_RUN_OF_FIGURES.sub(r"\1", "".join(letters)), *filter(marks.get, marks)])
    words, has_figures = tuple(worded.values()), len(filled) > len(worded)
    values = (text for slot, text in filled.items() if slot not in worded)
    is_nil = has_figures and all(classify(text) is Shape.MISSING for text in values)
    if not words:
        return Outline(at, words, (), form, has_figures, is_nil, (digest(form),) * 2)
    # `Cash` alone is a heading and `Cash, 12` a record. `Total, 45` is a total and `3 May, Total, 45` a shop.
    place = f"{min(worded) == min(filled)} {len(filled) > 1} "
    own = [
        text
        for slot, text in worded.items()
        if (slot, text) not in constants and not _CODE.fullmatch(filled[slot])
    ]
    keys = digest("nil " * is_nil + place + "\t".join(words)), digest(place + "\t".join(own or words))
    return Outline(at, words, tuple(worded), form, has_figures, is_nil, keys)


def worded_cells(row: Row) -> dict[int, str]:
    """By slot, the words of each cell that has any."""
    return {slot: words for slot, text in cells(row).items() if (words := words_of(text))}


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> str:
    """`total for` from `Total for 31st March:`."""
    if classify(text) is not Shape.TEXT:
        return ""
    dropped = _calendar_words(any(map(str.isdigit, text)))
    words = _WORD.findall(_PART_OF_A_FIGURE.sub(" ", name_key(text)))
    return " ".join(word for word in words if word not in dropped)


@cache
def _calendar_words(beside_digits: bool) -> frozenset[str]:
    """Short names, such as `sub`, `min` and `out`, are as often plain words, unless beside digits."""
    months = month_names()
    if beside_digits:
        return frozenset(name for name in (*months, *weekday_names()) if len(name) > 2)
    return frozenset(name for name in months if len(name) > 3 or {"en", "de", "fr", "es"} & set(months[name]))


def digest(text: str) -> str:
    """Lessons keep digests of words, so that they stay small and name no payee or patient."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=5).hexdigest()
