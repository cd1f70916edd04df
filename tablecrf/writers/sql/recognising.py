"""Which documents of a run are the stored sources. Neither a label nor the working folder can tell.

    1. A source is the document at its place. A path counts both as it was and from the database's file, so
       that the project's folder may move, or the database alone.
    2. A source whose file is gone has moved to a document with the same content.
    3. If several files may be the source, or a gone file has a namesake, the stored rows help to decide.

What is still open then is a doubt, for which the update is refused.
"""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.series.from_source import matched_text
from tablecrf.sources.files import real_path
from tablecrf.table import Table
from tablecrf.writers.sql.earlier import Source
from tablecrf.writers.sql.overlap import kept_share

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")
_DATE = re.compile(r"(?<!\d)(?:\d\d[-_.]\d\d[-_.])?(?:19|20)\d\d(?:[-_./]?[0-3]\d){0,2}(?!\d)")
_MOST_NAMESAKES = 5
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
        self.places = cache(self._places)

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
        self._find_namesakes(gone)

    def is_unchanged(self, source: Source, arrival: Arrival) -> bool:
        if source.receipt:
            return source.receipt.digest == arrival.digest
        has_its_size = any(len(table.rows) == source.records for table in arrival.tables)
        return has_its_size and kept_share(source, arrival.tables) == 1

    def _places(self, source: Source) -> set[str]:
        """The files, or the URL, that the source may be today. Empty if it is gone."""
        old, receipt = source.place, source.receipt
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
        from_here = self._existing([label])
        if self._database and (beside := self._existing([folder / label])):
            return beside | from_here
        if self._database and from_here and folder.is_relative_to(Path.cwd()):
            return from_here
        tail = _tail(label)
        starts = [Path(arrival.place).parents[len(tail.parts) - 1] for arrival in self._ending_in(label)]
        if not starts:
            return from_here
        near = {*starts, *(start.parent for start in starts), *([folder] if self._database else [])}
        rivals = [path for start in near for path in start.glob(f"*/{glob.escape(str(tail))}")]
        return self._existing([label, *(start / tail for start in near), *rivals])

    def _ending_in(self, label: str) -> list[Arrival]:
        ending = f"{os.sep}{_tail(label)}"
        return [arrival for arrival in self._by_name[Path(label).name] if arrival.place.endswith(ending)]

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
            self._was[unchanged[0]] = source.place
        elif is_sure and len(hits) == 1:
            self.found[source] = hits[0]
        elif hits:
            best = max(hits, key=lambda arrival: kept_share(source, arrival.tables))
            # Files of one name in neighbouring folders are often editions, which share most of their rows.
            is_likely = len(places) == 1 or (len(Path(source.label).parts) > 1 and best.label == source.label)
            if (
                is_sure
                or not source.records
                or kept_share(source, best.tables) >= (_MOSTLY if is_likely else 1)
            ):
                self.found[source] = best
            elif rivals := sorted(places - self._by_place.keys()):
                self.doubts[source] = best, f"they may as well be from {rivals[0]}. Give both in one run"
            else:
                self.doubts[source] = best, f"the folder is not known. Give it as {source.label} from there"

    def _is_named(self, source: Source, arrival: Arrival) -> bool:
        """True if the source's label leads to the document from here, or from the database's folder."""
        return arrival.place in self._existing([source.label, Path(self._database).parent / source.label])

    def _find_by_content(self, source: Source) -> None:
        old = source.place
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

    def _find_namesakes(self, gone: list[Source]) -> None:
        """A gone file may have been moved and changed, or been deleted before its namesake was made."""
        known = set(self.found.values())
        moves = {_move(source.place, self.found[source].place) for source in gone if source in self.found}
        lost = _grouped(reversed(gone), lambda source: Path(source.place).name)
        for name, arrivals in self._by_name.items():
            for arrival in arrivals if lost[name] else ():
                names = {column.name for table in arrival.tables for column in table.columns}
                sources = [each for each in lost[name] if each not in self.found and arrival not in known]
                sources.sort(
                    key=lambda each: (each.label != arrival.label, -_shared_ending(each.place, arrival.place))
                )
                for source in sources[:_MOST_NAMESAKES]:
                    if names & source.table.headed_columns and not _are_other_days(
                        source.label, arrival.label
                    ):
                        self._weigh(source, arrival, _move(source.place, arrival.place) in moves)

    def _weigh(self, source: Source, arrival: Arrival, has_folder_moved: bool) -> None:
        """One sign that the document is the source raises a doubt, and two settle it."""
        old, share = source.place, kept_share(source, arrival.tables)
        signs = sum(
            [has_folder_moved, Path(source.label) == Path(arrival.label), share >= _MOSTLY, share == 1]
        )
        if signs > 1 and self._was.setdefault(arrival, old) == old:
            self.found[source] = arrival
        elif arrival in self._was:
            return
        elif signs:
            self.doubts[source] = arrival, f"{old} is gone, and may have been moved and changed"
        else:
            text = f"{arrival.label} is taken for a new file, so the rows of {old}, which is gone, stay"
            self._warn(Caution(Harm.LEFT_OUT, "namesake of a gone file", text))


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
    names = [path.split(os.sep)[::-1] for path in (one, other)]  # noqa: PTH206 (Path is slower)
    return len(os.path.commonprefix(names))  # noqa: RUF071


def _move(old: str, new: str) -> tuple[tuple[str, ...], ...]:
    """The folder that has moved and its new place, if that is how a file came from `old` to `new`."""
    return tuple(Path(path).parts[: -_shared_ending(old, new) or None] for path in (old, new))


def _are_other_days(one: str, other: str) -> bool:
    ours, theirs = ({re.sub(r"\D", "", day) for day in _DATE.findall(label)} for label in (one, other))
    return not (ours <= theirs or theirs <= ours)


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> defaultdict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
