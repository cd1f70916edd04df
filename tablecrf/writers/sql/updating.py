"""`--if-exists update`: which table takes each document's rows, and which stored rows make way for them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tablecrf.errors import UsageError
from tablecrf.messages import Caution, Harm, counted
from tablecrf.options import Options
from tablecrf.schema.names import UniqueNames, table_name
from tablecrf.schema.series.one_table import as_one_table
from tablecrf.schema.series.origins import by_source, grouped, parts_of
from tablecrf.table import LONGEST_NAME, NOT_PICKED, TOTALS_SUFFIX, Extraction, Table
from tablecrf.writers.base import Settings
from tablecrf.writers.sql.appending import CannotAppendError
from tablecrf.writers.sql.earlier import Source, StoredTable, without_dates
from tablecrf.writers.sql.recognising import Arrival, Recognition

_NUMBERED = re.compile(r"(.+)_([2-9]|[1-9]\d+)")
_PICKING = (
    *("name", "prefix", "match", "table_ids", "pages", "columns"),
    *("kinds", "min_rows", "min_columns", "include_hidden", "comments"),
)
_DEFAULTS = Options()


def picks_of(options: Options) -> dict[str, Any]:
    """The options that decide which tables a document gives, and their names, as JSON can hold them."""
    picks = {
        name: getattr(options, name)
        for name in _PICKING
        if getattr(options, name) != getattr(_DEFAULTS, name)
    }
    for name, value in picks.items():
        if isinstance(value, re.Pattern):
            picks[name] = value.pattern
        elif not isinstance(value, str | int):
            picks[name] = sorted(map(str, value))
    return picks


class Update:
    """The plan for a whole run. Making it gives each table the name under which it is to be stored."""

    def __init__(
        self,
        extractions: Sequence[Extraction],
        stored: Mapping[str, StoredTable],
        database: str,
        settings: Settings,
        taken: Collection[str],
    ) -> None:
        """`database` is the absolute path of its file, and `taken` has the names of all its tables."""
        options = self._options = settings.options
        self._warn = settings.warn
        self._picks = picks_of(options)
        # A file may be reached twice: through a link, or named beside its folder.
        extractions = [
            first for first, *_ in grouped(extractions, lambda each: each.identity or id(each)).values()
        ]
        self._tables = [table for extraction in extractions for table in extraction.tables]
        self._arrivals = _arrivals(extractions)
        names = {*stored, *(table.name for table in self._tables)}
        self._plain = {name: name if options.name else _unnumbered(name, names) for name in names}
        """Each name without the number that a run gives to the second table of that name."""
        if options.name is not None:  # The others are of other commands, even if from the same files.
            stored = {name: table for name, table in stored.items() if name == self._name_from(options.name)}
        sources = [source for table in stored.values() for source in table.sources]
        self._recognition = Recognition(sources, self._arrivals.values(), database, settings)
        self._found = grouped(self._recognition.found, self._recognition.found.__getitem__)
        """The stored sources that each document is."""
        self._names: defaultdict[Arrival, set[str]] = defaultdict(set)
        """The tables that take each document's rows."""
        self._name_tables(taken)

    def tables(self) -> list[Table]:
        """Those to load. Documents that earlier runs have put into one table are merged."""
        by_name = grouped(self._tables, lambda table: table.name)
        return [
            replace(as_one_table(tables, name, always_with_source=False), name=name)
            if tables[1:]
            else tables[0]
            for name, tables in by_name.items()
        ]

    def _name_tables(self, taken: Collection[str]) -> None:
        """A source's rows stay in their table, however the run has numbered its tables this time."""
        homes: dict[int, str] = {}
        claims: set[tuple[str, str]] = set()
        for *_, home, at in sorted(self._possible_homes()) if self._options.name is None else ():
            claim = home, "" if self._options.merge else self._tables[at].source
            if at not in homes and claim not in claims:
                homes[at] = home
                claims.add(claim)
        claimed = set(homes.values())
        free = UniqueNames(LONGEST_NAME - len(TOTALS_SUFFIX), ("", TOTALS_SUFFIX))
        homeless = (table.name for at, table in enumerate(self._tables) if at not in homes)
        for name in sorted({*taken, *homeless}):
            free.claim(name)
        for at, table in enumerate(self._tables):
            if at in homes:
                table.name = homes[at]
            elif table.name in claimed:
                plain = self._plain[table.name]
                table.name = free.claim(plain)
                self._plain[table.name] = plain
            for label in parts_of(table):
                self._names[self._arrivals[label]].add(table.name)

    def outdated(self) -> dict[str, set[Source]]:
        """By table, the sources to take out. Raises CannotAppendError if it cannot be told which they are."""
        for source, (arrival, reason) in self._recognition.doubts.items():
            if source not in self._recognition.found and self._is_in_the_way(source, arrival):
                raise _cannot_tell(source, arrival, reason)
        outdated = defaultdict(set)
        for source, arrival in self._recognition.found.items():
            if self._is_in_the_way(source, arrival) and not self._is_another_part(source, arrival):
                outdated[source.table.name].add(source)
                self._tell_of_removal(source, arrival)
        return outdated

    def _name_from(self, text: str) -> str:
        return table_name(f"{self._options.prefix} {table_name(text)}")

    def _has_same_picks(self, source: Source) -> bool:
        """True if this run gives all of the source that the run which stored it did."""
        if source.receipt:
            return source.receipt.picks == self._picks
        # Without a receipt, only a name that the source itself gave shows that no --name was given.
        texts = [*source.table.facts("title"), *source.grids, Path(source.label).stem]
        names = set(map(self._name_from, texts))
        return self._picks.keys() <= {"prefix"} and self._plain[source.table.name] in names

    def _possible_homes(self) -> Iterator[tuple[bool, bool, int, str, int]]:
        """Each ends in a stored name, and the index of a table that may go there. The best sort first."""
        for at, table in enumerate(self._tables):
            headed = {column.name for column in table.columns if column.header is not None}
            for label, parts in parts_of(table).items():
                arrival = self._arrivals[label]
                for source in self._found[arrival]:
                    stored, has_same_picks = source.table, self._has_same_picks(source)
                    has_same_columns = stored.headed_columns == headed
                    is_same_grid = str(parts[0].table) in _grids(source)
                    is_series = self._options.merge or (len(stored.sources) > 1 and has_same_picks)
                    is_alike = is_series and has_same_columns and (is_same_grid or bool(headed))
                    if is_alike or self._plain[stored.name] == self._plain[table.name]:
                        # The order of a page's tables outlasts their ids, which any new layout table shifts.
                        goes_by_order = has_same_picks and not self._options.merge
                        is_elsewhere = not is_same_grid and not goes_by_order
                        yield not has_same_columns, is_elsewhere, len(stored.name), stored.name, at

    def _is_in_the_way(self, source: Source, arrival: Arrival) -> bool:
        name = source.table.name
        if name in self._names[arrival] or self._options.name is not None:
            return True
        if not self._has_same_picks(source):
            return False
        # `Loans on 1 May` is not outdated by `Loans on 2 May`, though the page has kept its address.
        others = {*self._names[arrival], *(each.table.name for each in self._found[arrival])}
        editions = (self._plain[other] for other in others if self._plain[other] != self._plain[name])
        if without_dates(name) in map(without_dates, editions) and not arrival.is_unchanged(source):
            text = f"{arrival.label} no longer gives {name}, which keeps its earlier rows"
            self._warn(Caution(Harm.LEFT_OUT, "earlier edition kept", text))
            return False
        return True

    def _is_another_part(self, source: Source, arrival: Arrival) -> bool:
        """True for the rows of `--table Jan` when `--table Feb` is loaded, and likewise for `--pages`."""
        if source.receipt and source.receipt.picks == self._picks:
            return False
        stored = _grids(source)
        if not source.receipt:  # With other picks or the same, only a sheet keeps its id.
            stored = {grid for grid in stored if not grid.isdigit() and not source.merged_with}
        picked = {str(table.table) for table in arrival.tables}
        left_out = stored & arrival.unpicked
        if source.receipt and self._options.pages is not None:
            pages = Options(pages=source.receipt.picks.get("pages")).chosen_pages(self._options.max_pdf_pages)
            now = set(map(str, self._options.chosen_pages(self._options.max_pdf_pages)))
            if not now.issuperset(map(str, pages)):
                stored, picked = set(map(str, pages)), now
                left_out = stored - picked
        if not left_out:
            return False
        if left_out == stored and stored.isdisjoint(picked):
            return True
        if arrival.share_of(source) == 1:
            return False
        raise _cannot_tell(source, arrival, "this run picks only a part of them. Pick them all")

    def _tell_of_removal(self, source: Source, arrival: Arrival) -> None:
        """Rows that go without others of the same label in their place."""
        rows = f"the {counted(source.records, 'record')} of {source.label} in {source.table.name}"
        if not source.records:
            return
        if source.table.name not in self._names[arrival] and not arrival.is_unchanged(source):
            text = f"{arrival.label} no longer has this table: {rows} are deleted"
            self._warn(Caution(Harm.LEFT_OUT, "emptied source", text))
        elif source in self._recognition.gone:
            text = f"{source.label} has moved to {arrival.label}, which replaces {rows}"
            self._warn(Caution(Harm.FORM, "moved source", text))


def _arrivals(extractions: Sequence[Extraction]) -> dict[str, Arrival]:
    arrivals: dict[str, Arrival] = {}
    for extraction in extractions:
        if extraction.identity:
            arrival = arrivals.setdefault(extraction.source, Arrival(extraction.source, *extraction.identity))
            arrival.unpicked |= {str(each.table) for each in extraction.skipped if each.reason == NOT_PICKED}
        for table in extraction.tables:
            for label, share in by_source(table).items():
                place, digest = share._identity or ("", "")
                if not place:
                    raise UsageError(
                        f"--if-exists update tells rows by their source, and {label} is standard input or a "
                        "pipe, which has no name: save it as a file, or use append"
                    )
                arrivals.setdefault(label, Arrival(label, place, digest)).tables.append(share)
    return {label: arrival for label, arrival in arrivals.items() if arrival.place}


def _unnumbered(name: str, names: Collection[str]) -> str:
    """`sales` for `sales_2`, but not for `sales_2024`."""
    found = _NUMBERED.fullmatch(name)
    if found and found[1] in names and int(found[2]) <= len(names):
        return found[1]
    return name


def _grids(source: Source) -> set[str]:
    return set(source.receipt.grids) if source.receipt else source.grids


def _cannot_tell(source: Source, arrival: Arrival, reason: str) -> CannotAppendError:
    stored = source.table
    advice = "load all the sources with --if-exists replace"
    if source.label in stored.marks or len(stored.sources) == 1:
        statements = "; ".join(
            f"DELETE FROM {name} WHERE {stored.rows_of([source])}" for name in stored.relations
        )
        advice = f"delete them first ({statements})"
    return CannotAppendError(
        f"it cannot be told whether {arrival.label} replaces the rows of {source.label}: {reason}. "
        f"If it does, {advice}; if not, use --if-exists append"
    )
