"""Which documents of a run are the stored sources.

    1. A source is the document at its place.
    2. A source whose file is gone has moved to a document with the same content.
    3. Else there are only signs, such as the rows that the two share. Two signs settle it.

One sign is a doubt, for which the update is refused.
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from tablecrf.document import veiled
from tablecrf.messages import Caution, Harm
from tablecrf.schema.series.from_source import matched_text
from tablecrf.schema.series.origins import grouped, source_column
from tablecrf.schema.types.retyping import retyped
from tablecrf.table import Table
from tablecrf.writers.base import Settings
from tablecrf.writers.sql.appending import types_to_read
from tablecrf.writers.sql.earlier import Source, is_calendar_word
from tablecrf.writers.sql.places import Places

_DATE = re.compile(r"(?<!\d)(?:\d\d[-_.]\d\d[-_.])?(?:19|20)\d\d(?:[-_./]?[0-3]\d){0,2}(?!\d)")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_MOST_COMPARED = 5
"""A new file is compared with this many gone ones, since each costs a reading of the table."""
_MOSTLY = 0.5
"""The share of a source's records that an edited copy of it is taken to keep."""


@dataclass(eq=False)
class Arrival:
    """A document of this run."""

    label: str
    place: str
    digest: str
    tables: list[Table] = field(default_factory=list)
    """Its share of each table of the run."""
    unpicked: set[str] = field(default_factory=set)
    """The ids of its grids that hold a table which was not picked."""

    @cached_property
    def veiled(self) -> str:
        return veiled(self.place)

    def is_unchanged(self, source: Source) -> bool:
        if source.receipt:
            return source.receipt.digest == self.digest
        return any(len(table.rows) == source.records for table in self.tables) and self.share_of(source) == 1

    def share_of(self, source: Source) -> float:
        """How many of the source's stored records it has too, from 0 to 1, in its table that has most."""
        stored = source.table
        declared = stored.declared[stored.name]
        names = [name if name not in (stored.source_column, "source_title") else "" for name in declared]
        old = Counter(_comparable(names, row) for row in source.rows)
        shares = [0.0]
        for table in self.tables if old else ():
            read = retyped(table, types_to_read(table, declared))
            own = [column.name if column.name in names else "" for column in read.columns]
            if (at := source_column(read)) is not None:
                own[at] = ""
            shares.append((old & Counter(_comparable(own, row) for row in read.rows)).total() / old.total())
        return max(shares)


class Recognition:
    def __init__(
        self, sources: Collection[Source], arrivals: Collection[Arrival], database: str, settings: Settings
    ) -> None:
        """`database` is the absolute path of the database's file, or empty."""
        self.found: dict[Source, Arrival] = {}
        self.doubts: dict[Source, tuple[Arrival, str]] = {}
        """For a source that may be a document of the run, that document and why it cannot be told."""
        self._arrivals = {arrival.place: arrival for arrival in arrivals}
        self._settings = settings
        self._was: dict[Arrival, str] = {}
        """Where each document's content was before. One document is never two moved files."""
        finder = Places(self._arrivals, database, settings.options)
        places = {source: finder.of(source) for source in sources}
        certain = {(each.table, *places[each]) for each in sources if each.receipt and len(places[each]) == 1}
        for source, possible in places.items():
            unclaimed = {place for place in possible if (source.table, place) not in certain}
            self._find_among(source, unclaimed or possible)
        self.gone = dict.fromkeys(source for source in sources if not places[source] and source.records)
        self._find_unchanged()
        self._find_changed()

    def _find_among(self, source: Source, places: set[str]) -> None:
        for place in sorted(places & self._arrivals.keys()):
            arrival = self._arrivals[place]
            if arrival.is_unchanged(source):
                self.found[source], self._was[arrival] = arrival, source.place
                return
            # Files of one name in neighbouring folders are often editions, which share most of their rows.
            enough = _MOSTLY if arrival.label == source.label != Path(source.label).name else 1
            # If the run has every file that the source may be, it does not matter which one it is.
            rivals = places - self._arrivals.keys()
            if not rivals or not source.records or arrival.share_of(source) >= enough:
                self.found[source] = arrival
            else:
                self.doubts[source] = arrival, f"they may as well be from {min(rivals)}. Give both in one run"

    def _find_unchanged(self) -> None:
        by_digest = grouped(self._arrivals.values(), lambda arrival: arrival.digest)
        for source in self.gone:
            alike = by_digest[source.receipt.digest] if source.receipt else self._arrivals.values()
            for arrival in sorted(alike, key=lambda arrival: -_shared_ending(source, arrival)):
                is_free = self._was.get(arrival, source.place) == source.place
                if is_free and not self._is_another_day(source, arrival) and arrival.is_unchanged(source):
                    self.found[source], self._was[arrival] = arrival, source.place
                    break

    def _find_changed(self) -> None:
        """A gone file may have been moved and changed, or been deleted before a like one was made."""
        known = set(self.found.values())
        moves = {_move(source, self.found[source]) for source in self.gone if source in self.found}
        lost = [source for source in reversed(self.gone) if source not in self.found]
        by_stem = grouped(lost, lambda source: _stem(source.label))
        latest = list(_of_first_files(lost))
        for arrival in [each for each in self._arrivals.values() if each not in known] if lost else ():
            namesakes = sorted(by_stem[_stem(arrival.label)], key=lambda each: -_shared_ending(each, arrival))
            names = {column.name for table in arrival.tables for column in table.columns}
            for source in dict.fromkeys([*_of_first_files(namesakes), *latest]):
                if source not in self.found and names & source.table.headed_columns:
                    self._weigh(source, arrival, _move(source, arrival) in moves)

    def _weigh(self, source: Source, arrival: Arrival, has_folder_moved: bool) -> None:
        is_namesake = _stem(source.label) == _stem(arrival.label)
        if self._is_another_day(source, arrival) or _differ(_counts(source.label), _counts(arrival.label)):
            if source.receipt and arrival.is_unchanged(source):
                self._warn_of_new_file(source, arrival)
            return
        share, label = arrival.share_of(source), Path(source.label)
        tail = tuple(name for name in label.parts if name != os.pardir)
        signs = sum([has_folder_moved, label == Path(arrival.label), share >= _MOSTLY, share == 1])
        if not is_namesake:  # Two branches may well have the same figures.
            signs = share == 1
        if signs > 1 and self._was.setdefault(arrival, source.place) == source.place:
            self.found[source] = arrival
        elif arrival in self._was:
            return
        elif not source.receipt and Path(arrival.place).parts[-len(tail) :] == tail:
            self.doubts[source] = arrival, "the folder that they were loaded from is not known"
        elif signs:
            self.doubts[source] = arrival, "that file is gone, and may have been moved and changed"
        elif is_namesake or share >= _MOSTLY:
            self._warn_of_new_file(source, arrival)

    def _warn_of_new_file(self, source: Source, arrival: Arrival) -> None:
        text = f"{arrival.label} is taken for a new file, so the rows of {source.label}, which is gone, stay"
        self._settings.warn(Caution(Harm.LEFT_OUT, "like a gone file", text))

    def _is_another_day(self, source: Source, arrival: Arrival) -> bool:
        """In a dated series, a day on which nothing changed is still a day."""
        return _differ(_days(source.label), _days(arrival.label)) or any(
            matched_text(pattern, [source.label]) != matched_text(pattern, [arrival.label])
            for pattern in self._settings.options.from_source.values()
        )


def _of_first_files(sources: list[Source]) -> Iterator[Source]:
    """A file is a source in each table that it gave."""
    for of_one_file in list(grouped(sources, lambda source: source.place).values())[:_MOST_COMPARED]:
        yield from of_one_file


def _stem(label: str) -> str:
    return Path(label).name.partition(".")[0]


def _shared_ending(source: Source, arrival: Arrival) -> int:
    """How many of their last names the two paths have in common."""
    names = [path.split(os.sep)[::-1] for path in (source.place, arrival.veiled)]  # noqa: PTH206 (Path is slower)
    return len(os.path.commonprefix(names))  # noqa: RUF071


def _move(source: Source, arrival: Arrival) -> tuple[tuple[str, ...], ...]:
    """The folder that has moved and its new place, if that is how the source became the document."""
    end = -_shared_ending(source, arrival) or None
    return Path(source.place).parts[:end], Path(arrival.place).parts[:end]


def _days(label: str) -> set[str]:
    return {re.sub(r"\D", "", day) for day in _DATE.findall(label)}


def _counts(label: str) -> set[str]:
    """What tells the files of a series apart, as in `export_12.csv` and `march.csv`."""
    return {word for word in _WORD.findall(Path(label).name) if word.isdigit() or is_calendar_word(word)}


def _differ(ours: set[str], theirs: set[str]) -> bool:
    """A name that only gains a date or a number is still the same."""
    return not (ours <= theirs or theirs <= ours)


def _comparable(names: list[str], row: tuple[object, ...]) -> frozenset[tuple[str, object]]:
    """A record's values by name, the same whether they come from a table or through any driver."""
    values: list[tuple[str, object]] = []
    for name, value in zip(names, row):
        if isinstance(value, timedelta):
            value = (datetime.min + value).time()
        if isinstance(value, date | time):
            value = value.isoformat()
        if name and value is not None:
            values.append((name, Decimal(repr(value)) if isinstance(value, float) else value))
    return frozenset(values)
