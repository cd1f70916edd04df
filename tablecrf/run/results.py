"""The steps that need to see the tables of every document: repeats, merging, names and `--strict`."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from tablecrf.corpus.corrections import Corrections
from tablecrf.errors import SourceError
from tablecrf.messages import Caution, Harm, as_caution
from tablecrf.options import Options
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.table import Extraction, Skipped, Table


class HeldBack(Extraction):
    """A document whose tables come later, merged."""


class Merged(Extraction):
    """The tables of a run that merges. It stands for no document."""


def with_unused_settings(
    outcomes: Iterable[Outcome[Extraction]], typed_columns: Collection[str], corrections: Corrections | None
) -> Iterator[Outcome[Extraction]]:
    """Warn at the end of each `--type` and `--labels` entry that met nothing: it is probably misspelt."""
    unmet = {" ".join(name.split()).casefold(): name for name in typed_columns}
    corrected: set[str] = set()
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            corrected.update(outcome.corrected_by)
            for table in outcome.tables:
                for column in table.columns:
                    unmet.pop(column.name.casefold(), None)
                    unmet.pop((column.header or "").casefold(), None)
        yield outcome
    for name in unmet.values():
        yield Notice("--type", "", Caution(Harm.LEFT_OUT, "unused --type", f"no table has a column {name!r}"))
    if corrections:
        for warning in corrections.unused(corrected):
            yield Notice("--labels", "", Caution(Harm.LEFT_OUT, "unused labels", warning))


def drop_repeats(outcomes: Iterable[Outcome[Extraction]]) -> Iterator[Outcome[Extraction]]:
    """Skip each table that an earlier document had, with the same title, notes, columns and values."""
    seen: set[bytes] = set()
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            tables = [(table, _digest(table)) for table in outcome.tables]
            outcome.tables = [table for table, digest in tables if digest not in seen]
            outcome.skipped += [
                Skipped(table.source, table.table, "repeated") for table, digest in tables if digest in seen
            ]
            seen.update(digest for _, digest in tables)
        yield outcome


def _digest(table: Table) -> bytes:
    content = repr((table.title, table.notes, table.columns, table.rows, table.aggregates))
    return hashlib.blake2b(content.encode(), digest_size=16).digest()


def merged(outcomes: Iterable[Outcome[Extraction]], options: Options) -> Iterator[Outcome[Extraction]]:
    """Hold every table back, and give them merged at the end."""
    from tablecrf.schema.merge import merge_tables
    from tablecrf.schema.series.one_table import as_one_table

    tables: list[Table] = []
    seen = set()
    for outcome in outcomes:
        if not isinstance(outcome, Extraction) or not outcome.tables:
            yield outcome
        elif outcome.identity in seen:  # Through a link, or named beside its folder.
            yield Notice(outcome.source, "read already")
        else:
            if outcome.identity and outcome.identity.place:
                seen.add(outcome.identity)
            tables += outcome.tables
            yield replace(HeldBack(**vars(outcome)), tables=[])
    if not tables:
        return
    if options.name is None:
        yield Merged("merged tables", merge_tables(tables))
    else:
        tables[0]._names_before = []  # The name is the user's.
        yield Merged(tables[0].source, [as_one_table(tables, options.name, always_with_source=options.merge)])


def each_table(
    outcomes: Iterable[Outcome[Extraction]], change: Callable[[Table], Table]
) -> Iterator[Outcome[Extraction]]:
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            outcome.tables = list(map(change, outcome.tables))
        yield outcome


def doubts_in(outcome: Outcome[Extraction]) -> Iterator[str]:
    """The reasons for `--strict` to stop. What may be wrong in a document counts through its tables."""
    if isinstance(outcome, SourceError):
        yield str(outcome)
    elif not isinstance(outcome, Notice):
        yield from (
            f"{each.source}: {each.findings[0].text}" for each in outcome.tables if each.verdict == "check"
        )
        lost = (each for each in map(as_caution, outcome.warnings) if each.harm is Harm.LOST)
        yield from (f"{outcome.source}: {each}" for each in lost)
    elif outcome.warning and as_caution(outcome.warning).harm <= Harm.WRONG:
        yield f"{outcome.location}: {outcome.warning}"


def named(outcomes: Iterable[Outcome[Extraction]], prefix: str) -> Iterator[Outcome[Extraction]]:
    """Give each table its prefix, and a name that no other in the run has."""
    from tablecrf.schema.names import Namer

    namer = Namer(prefix)
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            for table in outcome.tables:
                namer.assign(table)
        yield outcome
