"""A `--match`, `--table` or `--columns` that finds nothing in the run is an error that says what there is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from textwrap import shorten

from tablecrf.document import Document
from tablecrf.errors import UsageError
from tablecrf.messages import first_few
from tablecrf.options import Options
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.table import NOT_PICKED, Extraction, Skipped, Table

# Chosen by eye, to keep the message to a few lines of a terminal.
_MOST_LISTED = 20
_LONGEST_TITLE = 60


def if_picked(
    extract: Callable[[Document], Extraction], table_ids: Sequence[str], document: Document
) -> Extraction | Notice:
    """Ids such as `all.zip/a.csv#0` rule out the other documents, unread. No sheet's name has a slash."""
    locations = [wanted for wanted in table_ids if "/" in wanted.rpartition("#")[0]]
    is_named = any(wanted.startswith(f"{document.location}#") for wanted in locations)
    if locations and len(locations) == len(table_ids) and not is_named:
        return Notice(document.location, NOT_PICKED)
    return extract(document)


def require_picks(outcomes: Iterable[Outcome[Extraction]], options: Options) -> Iterator[Outcome[Extraction]]:
    """The same outcomes. Raises UsageError after the last, before any output is committed."""
    unmet = dict.fromkeys(options.table_ids)
    documents = tables = 0
    passed_over: list[Skipped] = []
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            documents += 1
            tables += len(outcome.tables)
            for found in outcome.found_ids:
                unmet.pop(found, None)
            if len(passed_over) <= _MOST_LISTED:
                passed_over += _worth_listing(outcome, options)
        elif isinstance(outcome, Notice) and outcome.reason == NOT_PICKED:
            documents += 1
        yield outcome
    if documents and (unmet or not tables):
        there_is = _listed(passed_over, with_sources=documents > 1)
        raise UsageError(f"{_what_is_missing(list(unmet), options)}. {there_is}")


def with_declared_columns(
    outcomes: Iterable[Outcome[Extraction]], options: Options
) -> Iterator[Outcome[Extraction]]:
    """Skip the tables that lack one of `--columns`, and leave the others only those."""
    from tablecrf.schema.names import slug
    from tablecrf.schema.series.declared import places_of, with_only

    added_later = set(map(slug, [*options.from_source, *options.from_text]))
    if options.merge or options.name is not None:
        added_later |= {"source", "source_title"}
    if options.provenance:
        added_later |= {"source_row", "source_page"}
    nearest: tuple[Table, list[str]] | None = None
    is_found = False
    for outcome in outcomes:
        if isinstance(outcome, Extraction):
            tables, outcome.tables = outcome.tables, []
            for table in tables:
                present = [name for name in options.declared_columns if places_of(table, name)]
                absent = [name for name in options.declared_columns if name not in present]
                lacking = [name for name in absent if slug(name) not in added_later]
                if present and not lacking:
                    outcome.tables.append(with_only(table, present))
                    is_found = True
                    continue
                outcome.skipped.append(Skipped(table.source, table.table, "without one of --columns"))
                if nearest is None or len(lacking) < len(nearest[1]):
                    nearest = table, lacking
        yield outcome
    if nearest and not is_found:
        table, _ = nearest
        has = first_few([column.name for column in table.columns], _MOST_LISTED)
        raise UsageError(
            f"no table has all of --columns {','.join(options.declared_columns)}. "
            f"The nearest is table {table.table!r} of {table.source}, which has: {has}"
        )


def _worth_listing(extraction: Extraction, options: Options) -> list[Skipped]:
    """Every table, and what `--table` named but is no data table, with the reason in place of its title."""
    source = extraction.source
    listed = [Skipped(source, table.table, NOT_PICKED, table.title or "") for table in extraction.tables]
    for skipped in extraction.skipped:
        if skipped.reason == NOT_PICKED:
            listed.append(skipped)
        elif options.table_ids:
            listed.insert(0, Skipped(source, skipped.table, skipped.reason, f"skipped: {skipped.reason}"))
    return listed


def _what_is_missing(unmet: list[str], options: Options) -> str:
    if unmet:
        return f"there is no table {', '.join(map(repr, unmet))}"
    flags = [f"--table {wanted}" for wanted in options.table_ids]
    if options.match is not None:
        flags.append(f"--match {getattr(options.match, 'pattern', options.match)!r}")
    return f"no data table fits {' '.join(flags)}"


def _listed(tables: list[Skipped], *, with_sources: bool) -> str:
    if not tables:
        return "There is no other table"
    entries = []
    for table in tables[:_MOST_LISTED]:
        entry = f"{table.source} {table.table!r}" if with_sources else repr(table.table)
        if table.title:
            entry += f" ({shorten(table.title, _LONGEST_TITLE, placeholder='…')})"
        entries.append(entry)
    more = ", and more that `tablecrf list` shows" if len(tables) > _MOST_LISTED else ""
    return f"The tables are: {', '.join(entries)}{more}"
