"""How a whole document writes its numbers and dates, for a table that does not show it.

The cells are read as they stand in the grids, so the answer is the same whichever tables are picked.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from tablecrf.grid import Grid
from tablecrf.schema.scale_context import scales_from_context
from tablecrf.values.characters import fold_all, pattern_of
from tablecrf.values.numbers import read_numeral
from tablecrf.values.scales import Rule

_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|(?<=/)\d\d)(?: \d.*)?")
"""With dots or dashes and a short year, it may be a version, or begin with its year."""
_MONTHS, _DAYS = range(1, 13), range(13, 32)
_ROWS_READ = 500
"""Of each grid, to bound the time."""
_CONVINCING = 3
"""So many values such as `12.5` convince, as one `1,204.5` does. Fewer may be the numbers of sections."""
_TO_A_SLIP = 20
"""One value that says otherwise among so many is a slip, and no second convention."""


class DocumentEvidence:
    """Most tables settle their own questions, so the cells are read only when one asks."""

    def __init__(self, grids: Sequence[Grid] = ()) -> None:
        self._grids = grids

    def forget_grids(self) -> None:
        """Keep only the answers so far, as a table may outlive its document."""
        self._grids = ()
        vars(self).pop("_texts", None)

    @cached_property
    def point(self) -> str | None:
        """The decimal mark, if the values that read only one way agree."""
        votes: Counter[str] = Counter()
        for text in self._texts:
            numeral = read_numeral(pattern_of(text))
            if numeral and len(numeral.points) == 1:
                is_grouped = numeral.separators != numeral.points
                votes[numeral.points] += _CONVINCING if is_grouped else 1
        return _agreed(votes) if votes.total() >= _CONVINCING else None

    def order(self, separator: str) -> str | None:
        """The order of day and month, if the dates with this separator that read only one way agree."""
        return _agreed(self._orders.get(separator, Counter()))

    @cached_property
    def scales(self) -> dict[int | str, Rule]:
        return scales_from_context(self._grids)

    @cached_property
    def _orders(self) -> dict[str, Counter[str]]:
        votes: dict[str, Counter[str]] = {}
        for found in filter(None, map(_DATE.fullmatch, self._texts)):
            first, second = int(found[1]), int(found[3])
            if first in _DAYS and second in _MONTHS:
                votes.setdefault(found[2], Counter())["dmy"] += 1
            elif first in _MONTHS and second in _DAYS:
                votes.setdefault(found[2], Counter())["mdy"] += 1
        return votes

    @cached_property
    def _texts(self) -> list[str]:
        texts = {text for grid in self._grids for text in _typed_by_hand(grid)}
        return fold_all([text for text in texts if text[:1] and not text[:2].isalpha()])


def _typed_by_hand(grid: Grid) -> Iterable[str]:
    """A workbook's stored values are shown in our own notation, and so prove nothing."""
    for row in grid.rows[:_ROWS_READ]:
        if row.values:
            yield from (text for text, value in zip(row.texts, row.values) if value is None)
        else:
            yield from row.texts


def _agreed(votes: Counter[str]) -> str | None:
    for answer, count in votes.most_common(1):
        if (votes.total() - count) * _TO_A_SLIP <= count:
            return answer
    return None
