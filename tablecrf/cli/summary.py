"""Puts the outcomes of a run into words: a line for each event, and the closing summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tablecrf.errors import SourceError
from tablecrf.labels import LABEL_NAMES
from tablecrf.messages import GENERAL_CAUSE, Caution, counted, placed
from tablecrf.run.results import HeldBack, Merged
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.table import NOT_PICKED, Extraction

_EACH_SHOWN = (GENERAL_CAUSE, "unused --type", "columns differ")
"""One warning of these causes cannot stand for the others: each has its own advice."""


class Event(NamedTuple):
    level: Literal["error", "warning", "note", "detail"]
    """Details go only to the log."""
    text: str


def events(outcome: Outcome[Extraction], *, brief: bool = False) -> Iterator[Event]:
    if isinstance(outcome, SourceError):
        yield Event("error", str(outcome))
    elif not isinstance(outcome, Notice):
        yield from _extraction_events(outcome, brief)
    elif outcome.warning:
        yield Event("warning", placed(outcome.location, outcome.warning))
    else:
        yield Event("detail", f"{outcome.location}: passed over: {outcome.reason}")


def _extraction_events(extraction: Extraction, brief: bool) -> Iterator[Event]:
    for warning in extraction.warnings:
        yield Event("warning", placed(extraction.source, warning))
    for table in extraction.tables:
        size = f"{counted(len(table.rows), 'record')}, {counted(len(table.columns), 'column')}"
        yield Event("detail", f"{table.source}: table {table.table} kept as {table.name}: {size}")
        for warning in table.warnings:
            yield Event("detail" if brief else "warning", placed(f"{table.source}: {table.name}", warning))
    for skipped in extraction.skipped:
        yield Event("detail", f"{skipped.source}: table {skipped.table} skipped: {skipped.reason}")
    if _has_no_table(extraction):
        reasons = Counter(skipped.reason for skipped in extraction.skipped)
        why = f"no data table: skipped {_by_reason(reasons)}" if reasons else "no table found"
        # When one table is picked from a folder, most documents give none.
        yield Event("detail" if brief or NOT_PICKED in reasons else "note", f"{extraction.source}: {why}")


def _has_no_table(extraction: Extraction) -> bool:
    return not extraction.tables and not isinstance(extraction, HeldBack)


class WarningsByCause:
    """Counts the warnings of each cause, and keeps the first as its example."""

    def __init__(self) -> None:
        self._examples: dict[str, Caution] = {}
        self._counts: Counter[str] = Counter()

    def add(self, caution: Caution) -> None:
        likeness = caution.rpartition(": ")[2] if caution.cause in _EACH_SHOWN else caution.cause
        self._examples.setdefault(likeness, caution)
        self._counts[likeness] += 1

    def lines(self) -> Iterator[str]:
        """One for each cause, the most harmful first."""
        for likeness, example in sorted(self._examples.items(), key=lambda pair: pair[1].harm):
            count = self._counts[likeness]
            if count == 1:
                yield f"warning: {example}"
            else:
                yield f"warning: {example} ({count:,} warnings like this)"

    @property
    def hides_some(self) -> bool:
        return self._counts.total() > len(self._examples)


@dataclass
class Summary:
    documents: int = 0
    tables: int = 0
    records: int = 0
    warnings: int = 0
    errors: int = 0
    without_table: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    passed_over: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Outcome[Extraction]) -> None:
        if isinstance(outcome, SourceError):
            self.errors += 1
        elif isinstance(outcome, Notice):
            if outcome.warning:
                self.warnings += 1
            if outcome.reason:
                self.passed_over[outcome.reason] += 1
        else:
            if not isinstance(outcome, Merged):
                self.documents += 1
            self.without_table += _has_no_table(outcome)
            self.tables += len(outcome.tables)
            self.records += sum(len(table.rows) for table in outcome.tables)
            self.warnings += len(outcome.warnings) + sum(len(table.warnings) for table in outcome.tables)
            self.skipped.update(skipped.reason for skipped in outcome.skipped)
            self.labels.update(outcome.label_counts)

    def brief_lines(self) -> Iterator[str]:
        if self.without_table:
            why = f": skipped {_by_reason(self.skipped)}" if self.skipped and not self.tables else ""
            yield f"no data table in {self.without_table:,} of {counted(self.documents, 'file')}{why}"

    def lines(self, noun: str = "document") -> Iterator[str]:
        yield (
            f"{counted(self.documents, noun)} read: {counted(self.tables, 'table')} kept with "
            f"{counted(self.records, 'record')}, {counted(self.warnings, 'warning')}, "
            f"{counted(self.errors, 'error')}"
        )
        rows = ", ".join(f"{self.labels[letter]:,} {name} ({letter})" for letter, name in LABEL_NAMES.items())
        yield f"rows by label: {rows}"
        if self.skipped:
            yield f"tables skipped: {_by_reason(self.skipped)}"
        if self.passed_over:
            yield f"passed over: {_by_reason(self.passed_over)}"


def _by_reason(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
