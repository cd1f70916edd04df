"""The closing summary: warnings by cause, counts, and how many tables are sure."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tablecrf.corpus.annotations import Taught
from tablecrf.labels import LABEL_NAMES
from tablecrf.messages import GENERAL_CAUSE, Caution, counted, first_few
from tablecrf.sources.context import is_url
from tablecrf.table import Table

_EACH_SHOWN = (GENERAL_CAUSE, "unused --type", "columns differ")
"""One warning of these causes cannot stand for the others: each has its own advice."""
_MOST_NAMED = 5
"""Of the tables to check, and of their sources. Chosen by eye."""


@dataclass
class Summary:
    documents: int = 0
    without_table: int = 0
    tables: int = 0
    sure: int = 0
    records: int = 0
    warnings: int = 0
    errors: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    passed_over: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    teachers: Counter[str] = field(default_factory=Counter)
    taught: list[str] = field(default_factory=list)
    """For the first few tables in which a lesson moved rows, which it moved."""
    to_check: list[str] = field(default_factory=list)
    """For the first few tables that are not sure, where to look."""
    _doubted_sources: dict[str, None] = field(default_factory=dict)
    _examples: dict[str, Caution] = field(default_factory=dict)
    _alike: Counter[str] = field(default_factory=Counter)

    def hold(self, caution: Caution) -> None:
        """The first warning of a cause is kept as its example."""
        likeness = caution.rpartition(": ")[2] if caution.cause in _EACH_SHOWN else caution.cause
        self._examples.setdefault(likeness, caution)
        self._alike[likeness] += 1

    def held_warnings(self, *, is_logged: bool) -> Iterator[str]:
        """A line for each cause, the most harmful first. They are given only once."""
        for likeness, example in sorted(self._examples.items(), key=lambda pair: pair[1].harm):
            count = self._alike[likeness]
            yield f"warning: {example}" + (f" ({count:,} warnings like this)" if count > 1 else "")
        if self._alike.total() > len(self._alike) and not is_logged:
            yield "one example of each cause is shown: --log FILE lists them all"
        self._examples, self._alike = {}, Counter()

    def judge(self, table: Table) -> None:
        if table.verdict == "sure":
            self.sure += 1
            return
        doubted = [part for part in table._parts if part.verdict == "check"] or [table]
        self._doubted_sources |= dict.fromkeys(part.source for part in doubted)
        if len(self.to_check) < _MOST_NAMED:
            self.to_check.append(f"check {table.source}: {table.name}: {_where(table)}")

    def add_lesson(self, text: str, taught: Taught) -> None:
        self.teachers[taught.teacher] += 1
        if taught.moved and len(self.taught) < _MOST_NAMED:
            self.taught.append(text)

    def counts(self, noun: str) -> Iterator[str]:
        yield (
            f"{counted(self.documents, noun)} read: {counted(self.tables, 'table')} kept with "
            f"{counted(self.records, 'record')}, {counted(self.warnings, 'warning')}, "
            f"{counted(self.errors, 'error')}"
        )
        rows = ", ".join(f"{self.labels[letter]:,} {name} ({letter})" for letter, name in LABEL_NAMES.items())
        yield f"rows by label: {rows}"
        if self.teachers:
            shares = [f"{count:,} by {name}" for name, count in self.teachers.most_common()]
            yield f"tables taught: {first_few(shares)}"
            yield from self.taught
        if self.skipped:
            yield f"tables skipped: {by_reason(self.skipped)}"
        if self.passed_over:
            yield f"passed over: {by_reason(self.passed_over)}"

    def verdicts(self, corpus: str, given: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
        """With the call of `annotate` that opens the tables to check. `given` are the run's sources."""
        sources = list(self._doubted_sources)
        if len(sources) > _MOST_NAMED or not all(map(os.path.isfile, sources)):
            # A member of an archive is reached through the archive, and a crawled page by its own address.
            pages = list(filter(is_url, sources))[:_MOST_NAMED] if any(map(is_url, given)) else []
            sources = [source for source in given if not is_url(source)] + pages
        command = shlex.join(["tablecrf", "annotate", corpus, *sources, *flags])
        yield from self.to_check
        sure = f"{self.sure:,} of {counted(self.tables, 'table')} sure"
        if self.tables:
            yield f"{sure}; to check the rest: {command}" if self.to_check else sure


def by_reason(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())


def _where(table: Table) -> str:
    findings = [finding for finding in table.findings if finding.needs_check]
    codes = list(dict.fromkeys(finding.code for finding in findings))
    # The rows of a merged table are in several sources.
    rows = [] if table._parts[1:] else sorted({row for finding in findings for row in finding.rows})
    columns = list(dict.fromkeys(column for finding in findings for column in finding.columns))
    places = [f"{noun} {first_few(some)}" for noun, some in (("row", rows), ("column", columns)) if some]
    return "; ".join([first_few(codes), *places]) if places else findings[0].text
