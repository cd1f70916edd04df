"""A remark that is merged across the columns of figures, such as `Did not qualify`, is no figure of any."""

from dataclasses import replace

from tablecrf.figures.columns import Columns
from tablecrf.grid import Extra, Row, cells
from tablecrf.tree.continuations import Entry
from tablecrf.values import Shape, classify


def without_remarks(entries: list[Entry], columns: Columns) -> tuple[list[Entry], list[Entry]]:
    """The entries with their figures' slots cleared of remarks, and a note for each remark that left its row.

    One that begins in a column of words stays there.
    """
    kept, notes = [], []
    for entry in entries:
        row = entry.row
        for slot, slots in _remarks(row, columns) if row.spans and entry.label in "DA" else ():
            stays = slot not in columns.figures and slot < columns.figures[0]
            if not stays and len(cells(row)) == 1:
                break  # It is all that the record has.
            if not stays:
                labels = [text for at, text in cells(row).items() if at in columns.labels]
                note = " ".join(labels) + ": " + row.texts[slot] if labels else row.texts[slot]
                notes.append(Entry(entry.at, "N", Row(row.index, [note], extras=_extras_at(row, slot))))
            row = _cleared(row, [at for at in slots if not stays or at >= columns.figures[0]])
        kept.append(entry if row is entry.row else entry._replace(row=row))
    return kept, notes


def _remarks(row: Row, columns: Columns) -> list[tuple[int, range]]:
    """Each remark's first slot, and all its slots."""
    found = []
    for slot, span in (row.spans or {}).items():
        if span.width > 1 and not span.across and classify(row.texts[slot]) is Shape.TEXT:
            slots = range(slot, min(slot + span.width, len(row.texts)))
            if sum(at in slots for at in columns.figures) > 1:
                found.append((slot, slots))
    return found


def _extras_at(row: Row, slot: int) -> dict[int, Extra] | None:
    return {0: row.extras[slot]} if row.extras and slot in row.extras else None


def _cleared(row: Row, slots: list[int]) -> Row:
    return replace(
        row,
        texts=["" if slot in slots else text for slot, text in enumerate(row.texts)],
        extras={slot: extra for slot, extra in (row.extras or {}).items() if slot not in slots} or None,
    )
