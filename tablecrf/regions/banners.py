"""Titles, headings and notes of a horizontal table. Once it is transposed they would pass for columns."""

from tablecrf.grid import Grid


def banner_slots(grid: Grid) -> list[int]:
    """The slots of a transposed grid that hold one line of text, not a value for each record."""
    if len(grid.rows) < 2:
        return []
    columns = list(zip(*[row.texts for row in grid.rows]))
    filled = [
        slot
        for slot, texts in enumerate(columns)
        if len(texts) - texts.count("") > 1 and not _is_merged(grid, slot)
    ]
    if not filled:
        return []
    return [
        slot
        for slot, texts in enumerate(columns)
        if any(texts)
        and (
            _is_merged(grid, slot)
            or slot < filled[0]
            or (slot > filled[-1] and _ends_table(slot, filled[-1], columns))
        )
    ]


def _is_merged(grid: Grid, slot: int) -> bool:
    spans = grid.rows[0].spans or {}
    return slot in spans and spans[slot].height >= len(grid.rows)


def _ends_table(slot: int, last: int, columns: list[tuple[str, ...]]) -> bool:
    """A last line is a note, and not a field with no values, if it is set apart or reads as a sentence."""
    text = next(filter(None, columns[slot]))
    return not any(columns[last + 1]) or len(text) > 40 or ": " in text or text.endswith(".")


def without_banners(grid: Grid) -> Grid:
    banners = set(banner_slots(grid))
    return grid.select(columns=[slot for slot in range(grid.width) if slot not in banners])


def banner_texts(grid: Grid) -> tuple[list[str], list[str]]:
    """The banners above the first field, and the others."""
    banners = banner_slots(grid)
    texts = {slot: next(filter(None, (row.texts[slot] for row in grid.rows))) for slot in banners}
    first = next(
        (
            slot
            for slot in range(grid.width)
            if slot not in texts and any(row.texts[slot] for row in grid.rows)
        ),
        0,
    )
    return [text for slot, text in texts.items() if slot < first], [
        text for slot, text in texts.items() if slot > first
    ]
