"""Banners: the titles, headings and notes of a horizontal table.

Once the table is transposed they would pass for columns, so they are kept from the model and the records.
"""

from tablecrf.grid import Grid

_LONGEST_FIELD_NAME = 40
"""In characters. A longer last line is taken for a note. Chosen by eye on the corpus."""


def banner_slots(grid: Grid) -> list[int]:
    """The slots of a transposed grid that hold one line of text, not a value for each record."""
    if len(grid.rows) < 2:
        return []
    columns = list(zip(*[row.texts for row in grid.rows]))
    fields = [
        slot
        for slot, texts in enumerate(columns)
        if len(texts) - texts.count("") > 1 and not _is_merged(grid, slot)
    ]
    if not fields:
        return []
    banners = []
    for slot, texts in enumerate(columns):
        if not any(texts):
            continue
        is_title = slot < fields[0]
        is_note = slot > fields[-1] and _is_note(slot, fields[-1], columns)
        if is_title or is_note or _is_merged(grid, slot):
            banners.append(slot)
    return banners


def _is_merged(grid: Grid, slot: int) -> bool:
    spans = grid.rows[0].spans or {}
    return slot in spans and spans[slot].height >= len(grid.rows)


def _is_note(slot: int, last_field: int, columns: list[tuple[str, ...]]) -> bool:
    """A last line is a note, and not a field with no values, if it is set apart or reads as a sentence."""
    text = next(filter(None, columns[slot]))
    is_set_apart = not any(columns[last_field + 1])
    return is_set_apart or len(text) > _LONGEST_FIELD_NAME or ": " in text or text.endswith(".")


def without_banners(grid: Grid) -> Grid:
    banners = set(banner_slots(grid))
    return grid.select(columns=[slot for slot in range(grid.width) if slot not in banners])


def banner_texts(grid: Grid) -> tuple[list[str], list[str]]:
    """The banners above the first field, and the others."""
    banners = banner_slots(grid)
    texts = {slot: next(filter(None, (row.texts[slot] for row in grid.rows))) for slot in banners}
    filled = (slot for slot in range(grid.width) if any(row.texts[slot] for row in grid.rows))
    first_field = next((slot for slot in filled if slot not in texts), 0)
    above = [text for slot, text in texts.items() if slot < first_field]
    others = [text for slot, text in texts.items() if slot > first_field]
    return above, others
