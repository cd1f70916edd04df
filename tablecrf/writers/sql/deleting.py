"""Takes the rows of some sources out of a stored table, and their entries out of the catalog.

While a table holds one source, the catalog says which. Once it holds several, a column `source` tells their
rows apart, as it does after `--merge`.
"""

from collections.abc import Collection

from tablecrf.writers.base import CATALOG
from tablecrf.writers.sql.appending import CannotAppendError
from tablecrf.writers.sql.earlier import Source, StoredTable


def delete_rows(stored: StoredTable, going: Collection[Source], column: str | None) -> None:
    """`column` holds the sources. If it is new, the rows that stay get theirs."""
    connection, dialect = stored.changes.connection, stored.changes.dialect
    # Those whose rows have nothing in the column, since they came before it.
    unmarked = [each for each in stored.sources if each.label not in stored.marks and stored.marks[None]]
    recorded = sum(receipt.records for source in unmarked for receipt in source.receipts)
    has_strangers = all(source.receipts for source in unmarked) and stored.marks[None].total() > recorded
    unmarked_going = [source for source in unmarked if source in going]
    if unmarked_going and has_strangers:
        raise CannotAppendError(
            f"{stored.name} has rows that tablecrf did not load, with nothing to tell them apart from "
            f"those of {unmarked_going[0].label}. Move them to another table, or use --if-exists replace"
        )
    if unmarked_going and len(unmarked_going) < len(unmarked):
        raise CannotAppendError(
            f"rows of {len(unmarked):,} sources were appended to {stored.name} with nothing to tell them "
            "apart, so those of one cannot be replaced. Update all the sources at once, with --name"
        )
    for relation in map(dialect.quote, stored.relations):
        connection.run(f"DELETE FROM {relation} WHERE {stored.rows_of(going)}")
        if column and len(unmarked) == 1 and not has_strangers:
            name, label = dialect.quote(column), dialect.string(unmarked[0].label)
            connection.run(f"UPDATE {relation} SET {name} = {label} WHERE {name} IS NULL")


def delete_entries(stored: StoredTable, going: Collection[Source], *, is_left_empty: bool = False) -> None:
    """The entries that merged sources share stand under the first, and stay while any of them does."""
    run, dialect = stored.changes.connection.run, stored.changes.dialect
    of_table = f"WHERE table_name = {dialect.string(stored.name)}"
    if is_left_empty:  # The next rows need to know what the table is.
        run(f"DELETE FROM {CATALOG} {of_table} AND entry NOT IN ('stored_in', 'header', 'receipt')")
        return
    labels = {source.label for source in going}
    for source in stored.sources:
        if heirs := source.merged_with - labels:
            shared = f"{of_table} AND source = {dialect.string(source.label)}"
            for label in sorted(source.merged_with & labels):
                is_about_it = f"substr(value, 1, {len(label) + 2}) = {dialect.string(f'{label}: ')}"
                lists_it = f"entry = 'merged_from' AND value = {dialect.string(label)}"
                run(f"DELETE FROM {CATALOG} {shared} AND ({is_about_it} OR {lists_it})")
            if source.label in labels:
                own = "('receipt', 'mark')" if source.receipt else "('receipt')"
                heir = dialect.string(min(heirs))
                run(f"UPDATE {CATALOG} SET source = {heir} {shared} AND entry NOT IN {own}")
    if labels:
        run(f"DELETE FROM {CATALOG} {of_table} AND source IN {dialect.string_list(sorted(labels))}")
