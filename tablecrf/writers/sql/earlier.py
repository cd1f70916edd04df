"""What a database holds of earlier loads: its tables, their sources, and whether new rows seem to fit."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from pathlib import Path

from tablecrf.document import veiled
from tablecrf.messages import Caution, Harm
from tablecrf.schema.series.origins import parts_of, without_part_number
from tablecrf.table import TOTALS_SUFFIX, Table
from tablecrf.values.locales import month_names, name_key, weekday_names
from tablecrf.writers.base import CATALOG
from tablecrf.writers.cells import encodable
from tablecrf.writers.sql.catalog import FORMAT_VERSION, Receipt
from tablecrf.writers.sql.changes import Changes

_SOURCE_COLUMN = re.compile(r"source(?:_\d+)?")
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]+")
"""Not the `rd` of `3rd`."""
_ENTRIES = "'table', 'stored_in', 'merged_from', 'receipt', 'title', 'header', 'unit', 'scale'"


@dataclass(eq=False)
class Source:
    """The rows that one source has in one stored table."""

    table: StoredTable
    label: str
    """As the catalog and the column `source` have it: mostly the path or URL that the user typed."""
    receipts: list[Receipt] = field(default_factory=list)
    """One for each time that it was appended."""
    grids: set[str] = field(default_factory=set)
    merged_with: set[str] = field(default_factory=set)
    """The labels of all the sources that its catalog entries are about, if they are about several."""

    @property
    def receipt(self) -> Receipt | None:
        return self.receipts[-1] if self.receipts else None

    @cached_property
    def place(self) -> str:
        """Where it was, veiled. Without a receipt, that may be a path from an unknown folder."""
        return self.receipt.place if self.receipt else veiled(self.label)

    @property
    def records(self) -> int:
        """Those with no source may be others' too."""
        marks = self.table.marks
        return marks.get(self.label, marks[None]).total()

    @cached_property
    def rows(self) -> list[tuple[object, ...]]:
        """Its records, with the columns in the order of `declared`."""
        table = self.table
        return table.select(table.name, table.declared[table.name], table.rows_of([self]))


class StoredTable:
    """A table of an earlier load. Its rows are read only when asked about, and before any is changed."""

    def __init__(self, name: str, changes: Changes) -> None:
        self.name = name
        self.changes = changes
        self.relations = [name]
        """The SQL tables that hold its records and its totals."""
        self.catalogued: dict[str, Source] = {}
        self._facts: defaultdict[str, defaultdict[str | None, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )

    def add_entry(self, label: str, entry: str, column: str | None, value: str) -> None:
        source = self._source(label)
        if entry == "receipt":
            source.receipts.append(Receipt.parse(value))
        elif entry == "merged_from":
            source.merged_with.add(self._source(value).label)
        elif entry == "table":
            source.grids.add(value)
        else:
            self._facts[entry][column].add(value)

    def _source(self, label: str) -> Source:
        return self.catalogued.get(label) or self.catalogued.setdefault(label, Source(self, label))

    def facts(self, entry: str, column: str | None = None) -> list[str]:
        return sorted(self._facts[entry].get(column, ()))

    @property
    def headed_columns(self) -> frozenset[str | None]:
        return frozenset(self._facts["header"])

    @property
    def is_own(self) -> bool:
        """True if tablecrf created it, as far as the catalog tells."""
        receipts = [source.receipt for source in self.catalogued.values()]
        return bool(receipts) and all(receipt.own_table for receipt in receipts if receipt)

    @cached_property
    def declared(self) -> dict[str, dict[str, str]]:
        """For each of `relations`, the SQL type of each column."""
        return {name: self.changes.connection.column_types(name) for name in self.relations}

    def adopt(self, relation: str) -> None:
        """Count in a table of totals that the catalog no longer names."""
        self.declared[relation] = self.changes.connection.column_types(relation)
        self.relations.append(relation)

    def select(self, relation: str, columns: Iterable[str], where: str) -> list[tuple[object, ...]]:
        quote = self.changes.dialect.quote
        return self.changes.query(
            f"SELECT {', '.join(map(quote, columns))} FROM {quote(relation)} WHERE {where}"
        )

    def rows_of(self, sources: Collection[Source]) -> str:
        """The SQL condition that their rows meet."""
        dialect = self.changes.dialect
        if not sources or not self.source_column:
            return "1 = 1" if sources else "1 = 0"
        column, conditions = dialect.quote(self.source_column), []
        if marks := [mark for source in sources for mark in self.marks.get(source.label, ())]:
            conditions.append(f"{column} IN {dialect.string_list(marks)}")
        if any(source.label not in self.marks for source in sources):
            conditions.append(f"{column} IS NULL")
        return " OR ".join(conditions)

    def is_totals(self, relation: str) -> bool:
        return relation.startswith(self.name + TOTALS_SUFFIX)

    @cached_property
    def source_column(self) -> str | None:
        """The column that `--merge` or an update added. A table's own `Source` has a header."""
        names = [name for name in self.declared[self.name] if _SOURCE_COLUMN.fullmatch(name)]
        unheaded = [name for name in names if not self.facts("header", name)]
        return unheaded[-1] if unheaded and self.catalogued else None

    @cached_property
    def marks(self) -> dict[str | None, Counter[str]]:
        """For each label, its values in the column `source`, with counts of records. None has the rest."""
        quote = self.changes.dialect.quote
        marks: dict[str | None, Counter[str]] = {None: Counter()}
        for name, declared in self.declared.items():
            query = f"SELECT NULL, count(*) FROM {quote(name)}"
            if self.source_column and self.source_column in declared:
                query = f"SELECT {quote(self.source_column)}, count(*) FROM {quote(name)} GROUP BY 1"
            for mark, rows in self.changes.query(query):
                label = mark if mark is None or mark in self.catalogued else without_part_number(str(mark))
                if rows:
                    marks.setdefault(label, Counter())[mark] += rows if name == self.name else 0
        return marks

    @cached_property
    def sources(self) -> list[Source]:
        """The first release named only the first source of a merged table in the catalog."""
        sources = list(self.catalogued.values())
        unlisted = [label for label in self.marks if label is not None and label not in self.catalogued]
        if first := next((source for source in sources if not source.receipts), None):
            first.merged_with.update(unlisted)
        return [*sources, *(Source(self, label) for label in unlisted)]

    def misfits(self, table: Table, staying: Collection[Source]) -> Iterator[Caution]:
        """A warning for each sign that the new rows count something else than the stored ones."""
        titles = self.facts("title")
        if table.title and titles and without_dates(table.title) not in map(without_dates, titles):
            text = (
                f"its title is {table.title!r}, and that of earlier rows {titles[0]!r}. If this is another "
                "table, give it its own --name, or pick the right one with --match"
            )
            yield Caution(Harm.WRONG, "appended under another title", text)
        for column in table.columns:
            for unit in self.facts("unit", column.name):
                if column.unit not in (None, unit):
                    text = f"column {column.name} is in {column.unit}, and earlier rows in {unit}"
                    yield Caution(Harm.WRONG, "appended in another unit", text)
            scales = self.facts("scale", column.name)
            if not scales and self.facts("header", column.name) and any(each.receipt for each in staying):
                scales = ["none"]  # The first release, which wrote no receipts, knew no scales.
            if scales and (scale := str(column.scale or "none")) not in scales:
                text = f"column {column.name} has the scale {scale}, and earlier rows {scales[0]}"
                yield Caution(Harm.WRONG, "appended in another scale", text)
        parts = [part for parts in parts_of(table).values() for part in parts]
        proven = dict(pair for part in parts for pair in part._conventions.proven)
        for source in staying:
            for question, answer in source.receipt.assumed if source.receipt else ():
                if proven.get(question, answer) != answer:
                    text = (
                        f"it shows that the {question} is {proven[question]!r}, but {source.label} was "
                        f"loaded with {answer!r}: update that source again"
                    )
                    yield Caution(Harm.WRONG, "earlier guess refuted", text)


def stored_tables(changes: Changes, existing: Collection[str]) -> dict[str, StoredTable]:
    """Those of the catalog, even if the user has dropped them."""
    tables: dict[str, StoredTable] = {}
    for version, name, *entry in changes.query(
        f"SELECT format_version, table_name, source, entry, column_name, value FROM {CATALOG} "
        f"WHERE entry IN ({_ENTRIES}) OR format_version > {FORMAT_VERSION}"
    ):
        if version > FORMAT_VERSION:
            raise changes.database.failure(f"its {CATALOG} has format {version}: upgrade tablecrf")
        if name not in tables:
            tables[name] = StoredTable(name, changes)
        tables[name].add_entry(*entry)
    for table in tables.values():
        table.relations = sorted(name for name in {table.name, *table.facts("stored_in")} if name in existing)
    return tables


def labels_for(table: Table, staying: Collection[Source], *, appends: bool) -> dict[str, str]:
    """For each source of the table, a label that no other has: what the user typed, if that is free."""
    held = {source.label: source.place for source in staying}
    parts = parts_of(table)
    labels = {}
    for typed, (part, *_) in parts.items():
        place = part._identity.place if part._identity else ""
        is_same_file = typed in held and veiled(place) in held.values()
        names = () if is_same_file or "://" in place else Path(place).parts
        with_folders = (str(Path(*names[-length:])) for length in range(2, len(names)))
        for spelling in chain([typed], with_folders, (f"{typed} ({number})" for number in count(2))):
            label = encodable(spelling)  # As a name that is not UTF-8 is stored.
            is_free = label not in held and (label == typed or label not in parts)
            if is_free or (appends and held.get(label) == veiled(place)):
                labels[typed], held[label] = label, veiled(place)
                break
    return labels


def without_dates(title: str) -> list[str]:
    """The words of a title that stay the same from day to day."""
    return [name_key(word) for word in _WORD.findall(title) if not is_calendar_word(word)]


def is_calendar_word(word: str) -> bool:
    return name_key(word) in month_names() or name_key(word) in weekday_names()
