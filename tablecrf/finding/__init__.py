"""Finds the wanted table among many, for `--search` and `--joins`.

Finished tables come in, and a few of them go out in order: `search` ranks them by words, and `joins` by how
well they fit a given table. Both work on extracted tables, so what they find is what `extract` gives.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from tablecrf.errors import UsageError
from tablecrf.messages import suggestion
from tablecrf.table import Table

if TYPE_CHECKING:
    from tablecrf.finding.joins import Join

_Table = TypeVar("_Table", bound=Table)
_Kept = TypeVar("_Kept")


@dataclass(frozen=True, kw_only=True)
class Query:
    """What is looked for. With neither field, every table is found."""

    search: str | None = None
    joins: str | None = None

    def __post_init__(self) -> None:
        if self.search is not None and self.joins is not None:
            raise UsageError("give --search or --joins, not both")

    def find(
        self, tables: Iterable[_Table], keep: Callable[[_Table], _Kept]
    ) -> list[tuple[_Kept, Join | None]]:
        """The best first. Of each table only what `keep` gives is held, so that a crawl fits in memory."""
        if self.joins is not None:
            return list(_joined_with(tables, self.joins, keep))
        kept = map(keep, tables) if self.search is None else _best_first(tables, self.search, keep)
        return [(each, None) for each in kept]


def _best_first(tables: Iterable[_Table], words: str, keep: Callable[[_Table], _Kept]) -> list[_Kept]:
    from tablecrf.finding.search import SearchIndex

    kept = []
    with closing(SearchIndex(words)) as index:
        for table in tables:
            index.add(table)
            kept.append(keep(table))
        return [kept[at] for at in index.ranked()]


def _joined_with(
    tables: Iterable[_Table], name: str, keep: Callable[[_Table], _Kept]
) -> list[tuple[_Kept, Join]]:
    """Those with the most values in common come first."""
    from tablecrf.finding.joins import best_join, join_columns

    by_name = {table.name: (keep(table), join_columns(table)) for table in tables}
    if name not in by_name:
        hint = suggestion(name, by_name) or ": `tablecrf list` shows the names"
        raise UsageError(f"--joins: no table is named {name!r}{hint}")
    _, own_columns = by_name.pop(name)
    found = [(kept, join) for kept, columns in by_name.values() if (join := best_join(own_columns, columns))]
    return sorted(found, key=lambda pair: -pair[1].shared)
