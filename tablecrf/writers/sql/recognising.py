"""Which documents of a run are the stored sources. Neither a label nor the working folder can tell.

    1. A source is the document at its place. A path counts both as it was and from the database's file, so
       that the project's folder may move, or the database alone.
    2. A source whose file is gone has moved to a document with the same content, and its folder with it.
    3. If several files may be the source, or a gone file has a namesake, the stored rows decide.

What is still open then is a doubt, for which the update is refused.
"""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.series.from_source import matched_text
from tablecrf.schema.series.origins import source_column
from tablecrf.schema.types.retyping import retyped
from tablecrf.sources.files import real_path
from tablecrf.table import Table
from tablecrf.writers.sql.appending import types_to_read
from tablecrf.writers.sql.earlier import Source

_Key = TypeVar("_Key")
_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d[-_./]?[01]\d(?:[-_./]?[0-3]\d)?|\d\d[-_.]\d\d[-_.]20\d\d)(?!\d)")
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


class Recognition:
    def __init__(
        self, arrivals: Collection[Arrival], database: str, options: Options, warn: Callable[[str], None]
    ) -> None:
        """`database` is the absolute path of the database's file, or empty."""
        self.found: dict[Source, Arrival] = {}
        self.doubts: dict[Source, tuple[Arrival, str]] = {}
        """For a source that may be a document of the run, that document and why it cannot be told."""
        self._database = database
        self._options = options
        self._warn = warn
        self._by_place = {arrival.place: arrival for arrival in arrivals}
        self._by_name = _grouped(arrivals, lambda arrival: Path(arrival.place).name)
        self._by_digest = _grouped(arrivals, lambda arrival: arrival.digest)
        self._by_size = _grouped(arrivals, lambda arrival: tuple(len(each.rows) for each in arrival.tables))
        self._was: dict[Arrival, str] = {}
        """Where each document's content was before. One document is never two moved files."""
        self.kept_share = cache(_kept_share)

    def recognise(self, sources: Collection[Source]) -> None:
        places = {source: self.places(source) for source in sources}
        certain = {
            (source.table, *each) for source, each in places.items() if source.receipt and len(each) == 1
        }
        for source, possible in places.items():
            if possible:
                unclaimed = {place for place in possible if (source.table, place) not in certain}
                self._find_among(source, unclaimed or possible)
        gone = [source for source in sources if not places[source] and source.records]
        for source in gone:
            self._find_by_content(source)
        self._find_in_moved_folders(gone)
        known = set(self.found.values())
        for source in gone:
            for arrival in self._by_name[Path(_old_place(source)).name]:
                if source not in self.found and arrival not in known:
                    self._weigh_namesake(source, arrival)

    def is_unchanged(self, source: Source, arrival: Arrival) -> bool:
        if source.receipt:
            return source.receipt.digest == arrival.digest
        has_its_size = any(len(table.rows) == source.records for table in arrival.tables)
        return has_its_size and self.kept_share(source, arrival) == 1

    def places(self, source: Source) -> set[str]:
        """The files, or the URL, that the source may be today. Empty if it is gone."""
        old, receipt = _old_place(source), source.receipt
        if "://" in old or not old:
            return {old}
        if not Path(old).is_absolute():
            return self._places_of_label(old)
        if receipt and receipt.database and self._database and receipt.database != self._database:
            with_project = self._existing([_moved_along(old, receipt.database, self._database)])
            is_copy = os.path.lexists(receipt.database)
            return with_project if with_project and is_copy else with_project | self._existing([old])
        return self._existing([old])

    def _places_of_label(self, label: str) -> set[str]:
        """Without a receipt, a relative path is all there is, and the folder that it started from is lost."""
        folder = Path(self._database).parent
        if self._database and (beside := self._existing([folder / label])):
            return beside | self._existing([label])
        tail = _tail(label)
        starts = [Path(arrival.place).parents[len(tail.parts) - 1] for arrival in self._ending_in(label)]
        if not starts:
            return self._existing([label])
        near = {*starts, *(start.parent for start in starts), *([folder] if self._database else [])}
        rivals = [path for start in near for path in start.glob(f"*/{glob.escape(str(tail))}")]
        return self._existing([label, *(start / tail for start in near), *rivals])

    def _ending_in(self, label: str) -> list[Arrival]:
        tail = _tail(label).parts
        namesakes = self._by_name[Path(label).name]
        return [arrival for arrival in namesakes if Path(arrival.place).parts[-len(tail) :] == tail]

    def _existing(self, paths: Iterable[str | Path]) -> set[str]:
        real = (real_path(Path(path), self._options) for path in paths)
        return {str(path) for path in real if str(path) in self._by_place or self._is_there(path)}

    def _is_there(self, path: Path) -> bool:
        """A member of a zip archive is taken to be, unless this run has read the archive without it."""
        if os.path.exists(path):  # noqa: PTH110 (Path raises on a long name)
            return True
        archive = next(filter(os.path.isfile, path.parents), None)
        return archive is not None and archive not in self._folders_read

    @cached_property
    def _folders_read(self) -> set[Path]:
        return {folder for place in self._by_place for folder in Path(place).parents}

    def _find_among(self, source: Source, places: set[str]) -> None:
        hits = [self._by_place[place] for place in sorted(places) if place in self._by_place]
        is_located = source.receipt is not None or "://" in source.label or Path(source.label).is_absolute()
        others = [] if is_located else [each for each in self._ending_in(source.label) if each not in hits]
        if not hits and not others:
            return
        # If the run has every file that the source may be, it does not matter which one it is.
        is_sure = len(hits) == len(places) and (
            is_located or len(hits) > 1 or self._is_named(source, hits[0])
        )
        unchanged = [each for each in (hits if is_sure else hits + others) if self.is_unchanged(source, each)]
        if unchanged:
            self.found[source] = unchanged[0]
            self._was[unchanged[0]] = _old_place(source)
        elif hits:
            best = (
                max(hits, key=lambda arrival: self.kept_share(source, arrival)) if len(hits) > 1 else hits[0]
            )
            needed = _MOSTLY if len(places) == 1 else 1
            if is_sure or not source.records or self.kept_share(source, best) >= needed:
                self.found[source] = best
            elif rivals := sorted(places - self._by_place.keys()):
                self.doubts[source] = best, f"they may as well be from {rivals[0]}. Give both in one run"
            else:
                self.doubts[source] = best, f"the folder is not known. Give it as {source.label} from there"

    def _is_named(self, source: Source, arrival: Arrival) -> bool:
        """True if the source's label leads to the document from here, or from the database's folder."""
        return arrival.place in self._existing([source.label, Path(self._database).parent / source.label])

    def _find_by_content(self, source: Source) -> None:
        old = _old_place(source)
        if source.receipt:
            candidates = self._by_digest[source.receipt.digest]
        else:
            candidates = [
                each for size, some in self._by_size.items() if source.records in size for each in some
            ]
        for arrival in sorted(candidates, key=lambda arrival: -_shared_ending(old, arrival.place)):
            is_free = self._was.get(arrival, old) == old
            if is_free and self._has_same_name_data(source, arrival) and self.is_unchanged(source, arrival):
                self.found[source] = arrival
                self._was[arrival] = old
                return

    def _has_same_name_data(self, source: Source, arrival: Arrival) -> bool:
        """In a dated series, a day on which nothing changed is still a day."""
        return not _are_other_days(source.label, arrival.label) and all(
            matched_text(pattern, [source.label]) == matched_text(pattern, [arrival.label])
            for pattern in self._options.from_source.values()
        )

    def _find_in_moved_folders(self, gone: list[Source]) -> None:
        """A file that has changed as well is found through the unchanged ones that moved with it."""
        moves = set()
        for source in gone:
            old = Path(_old_place(source))
            if source in self.found and (steps := _shared_ending(str(old), self.found[source].place)):
                moves.add((old.parents[steps - 1], Path(self.found[source].place).parents[steps - 1]))
        for source in gone:
            old = Path(_old_place(source))
            for before, after in sorted(moves):
                if source not in self.found and old.is_relative_to(before):
                    arrival = self._by_place.get(str(after / old.relative_to(before)))
                    if arrival and arrival not in self._was and not self._is_there(before):
                        self.found[source] = arrival

    def _weigh_namesake(self, source: Source, arrival: Arrival) -> None:
        """The source may have been moved and changed, or been deleted before this file was made."""
        if _are_other_days(source.label, arrival.label) or not any(
            column.name in source.table.headed_columns for table in arrival.tables for column in table.columns
        ):
            return
        share = self.kept_share(source, arrival)
        is_typed_alike = Path(source.label) == Path(arrival.label)
        if share >= (_MOSTLY if is_typed_alike else 1):
            self.found[source] = arrival
        elif share >= _MOSTLY or is_typed_alike:
            self.doubts[source] = (
                arrival,
                f"{_old_place(source)} is gone, and may have been moved and changed",
            )
        else:
            text = (
                f"{arrival.label} is taken for a new file, so the rows of {_old_place(source)}, which is "
                f"gone, stay in {source.table.name}"
            )
            self._warn(Caution(Harm.LEFT_OUT, "namesake of a gone file", text))


def _old_place(source: Source) -> str:
    return source.receipt.place if source.receipt else source.label


def _moved_along(path: str, old_database: str, database: str) -> Path:
    try:
        return Path(database).parent / os.path.relpath(path, Path(old_database).parent)
    except ValueError:  # They were on different drives.
        return Path(path)


def _tail(label: str) -> Path:
    """What the end of a relative path is, from whichever folder it started."""
    return Path(*(part for part in Path(os.path.normpath(label)).parts if part != ".."))


def _shared_ending(one: str, other: str) -> int:
    """How many of their last names two paths have in common."""
    return len(os.path.commonprefix([Path(one).parts[::-1], Path(other).parts[::-1]]))  # noqa: RUF071


def _are_other_days(one: str, other: str) -> bool:
    ours, theirs = ({re.sub(r"\D", "", day) for day in _DATE.findall(label)} for label in (one, other))
    return not (ours <= theirs or theirs <= ours)


def _grouped(arrivals: Iterable[Arrival], key: Callable[[Arrival], _Key]) -> defaultdict[_Key, list[Arrival]]:
    groups = defaultdict(list)
    for arrival in arrivals:
        groups[key(arrival)].append(arrival)
    return groups


def _kept_share(source: Source, arrival: Arrival) -> float:
    """The share of the source's stored records that one of the document's tables has too."""
    stored, quote = source.table, source.table.changes.dialect.quote
    declared = stored.declared[stored.name]
    names = [name for name in declared if name not in (stored.source_column, "source_title")]
    query = f"SELECT {', '.join(map(quote, names))} FROM {quote(stored.name)} WHERE {source.where}"
    old = Counter(_comparable(names, row) for row in stored.changes.query(query))
    shares = [0.0]
    for table in arrival.tables if old else ():
        read = retyped(table, types_to_read(table, declared))
        own = [column.name if column.name in names else "" for column in read.columns]
        if (at := source_column(read)) is not None:
            own[at] = ""
        shares.append((old & Counter(_comparable(own, row) for row in read.rows)).total() / old.total())
    return max(shares)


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
