"""Lays a sparse Sheet out as the rectangle that a reader sees."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, repeat

from tablecrf.grid import LONGEST_GAP, PLAIN, Grid, Row, Span, Style, column_letters
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.sheets.cells import EMPTY, Cell, has_content, with_extra
from tablecrf.readers.sheets.formulas import compute_uncached
from tablecrf.readers.sheets.number_formats import parse_format
from tablecrf.readers.sheets.sheet import Area, CellBudget, Sheet

_COLUMNS_NAMED = 8


def to_grid(sheet: Sheet, source: str, options: Options, budget: CellBudget, *, short_gaps: bool) -> Grid:
    """The sheet from A1 to its last filled cell, perhaps with its long gaps cut short. It is used up."""
    warnings = compute_uncached(sheet)
    filled_rows, filled_columns = _filled(sheet)
    height = filled_rows[-1] + 1 if filled_rows else 0
    width = max(filled_columns, default=-1) + 1
    budget.spend(height * width)

    columns, left_out = _shown_columns(sheet, width, filled_columns, options)
    warnings += _hidden_columns_warning(left_out)
    hidden_rows = _hidden_rows(sheet, height)
    merges = [*sheet.merges, *_centred_runs(sheet)]
    areas = merges + [area for area, _ in sheet.links]
    # Areas can overlap, so the size of the grid does not bound the work.
    covered = sum(len(_within(filled_rows, a.rows)) * len(_within(columns, a.columns)) for a in areas)
    budget.check(covered - height * width)
    _add_links(sheet, filled_rows, columns)
    spans = _spread_merges(sheet, merges, filled_rows, columns, hidden_rows)
    rows = list(_rows(sheet, _with_short_gaps(filled_rows) if short_gaps else range(height), columns))
    for row in rows:
        row.spans, row.hidden = spans.get(row.index), bool(hidden_rows[row.index])
    warnings += _scaling_warning(rows)
    return Grid(source, sheet.name, "sheet", rows, columns, warnings=warnings)


def _filled(sheet: Sheet) -> tuple[list[int], set[int]]:
    """The rows, in order, and the columns that hold anything."""
    rows: list[int] = []
    columns: set[int] = set()
    for index, cells in sheet.cells.items():
        if any(map(has_content, cells.values())):
            rows.append(index)
            if not columns.issuperset(cells):
                columns.update(column for column in cells.keys() - columns if has_content(cells[column]))
    return sorted(rows), columns


def _shown_columns(
    sheet: Sheet, width: int, filled: set[int], options: Options
) -> tuple[Sequence[int], list[int]]:
    """The columns to read, and the filled ones that are left out."""
    if options.include_hidden or not sheet.hidden_columns:
        return range(width), []
    hidden = _mask(sheet.hidden_columns, width)
    left_out = sorted(column for column in filled if hidden[column])
    if len(left_out) == len(filled):
        # A sheet with every column hidden is hidden whole, and those are kept.
        return range(width), []
    return [column for column in range(width) if not hidden[column]], left_out


def _hidden_rows(sheet: Sheet, height: int) -> bytearray:
    """1 for each row that was hidden by hand. A row that a filter hides is still data."""
    hidden = _mask(sheet.hidden_rows, height)
    if not sheet.filtered_rows:
        return hidden
    filtered = _mask(sheet.filtered_rows, height)
    return bytearray(is_hidden and not is_filtered for is_hidden, is_filtered in zip(hidden, filtered))


def _mask(ranges: list[range], size: int) -> bytearray:
    """1 at each position below `size` that is in one of the ranges."""
    mask = bytearray(size)
    done = 0
    for start, stop in sorted((each.start, min(each.stop, size)) for each in ranges):
        start = max(start, done)
        if start < stop:
            mask[start:stop] = b"\1" * (stop - start)
            done = stop
    return mask


def _hidden_columns_warning(columns: list[int]) -> list[str]:
    if not columns:
        return []
    names = ", ".join(map(column_letters, columns[:_COLUMNS_NAMED]))
    if len(columns) > _COLUMNS_NAMED:
        names += f" and {len(columns) - _COLUMNS_NAMED} more"
    which = f"column {names} is" if len(columns) == 1 else f"columns {names} are"
    advice = "--include-hidden keeps " + ("it" if len(columns) == 1 else "them")
    return [Caution(Harm.LEFT_OUT, "hidden columns", f"hidden {which} left out; {advice}")]


def _scaling_warning(rows: list[Row]) -> list[str]:
    styles: set[Style] = set()
    for row in rows:
        styles.update(compress(row.styles or (), row.values or ()))
    for code in sorted({style.number_format for style in styles}):
        if (shift := parse_format(code).meanings[0].shift) < 0:
            text = f"some figures are given as shown: their format divides what is stored by {10**-shift:,}"
            return [Caution(Harm.FORM, "scaled figures", text)]
    return []


def _within(positions: Sequence[int], bounds: range) -> range:
    """The indices of the sorted `positions` that lie in `bounds`."""
    return range(bisect_left(positions, bounds.start), bisect_left(positions, bounds.stop))


def _centred_runs(sheet: Sheet) -> Iterator[Area]:
    """A text centred across the blanks to its right looks just like a merged cell."""
    centred = set(sheet.centred_across)
    for row, column in sheet.centred_across:
        cells = sheet.cells.get(row, {})
        if cells.get(column, EMPTY)[0]:
            end = column + 1
            while (row, end) in centred and not cells.get(end, EMPTY)[0]:
                end += 1
            yield Area.at(row, column, 1, end - column)


def _add_links(sheet: Sheet, filled_rows: list[int], columns: Sequence[int]) -> None:
    for area, target in sheet.links:
        for at in _within(filled_rows, area.rows):
            cells = sheet.cells[filled_rows[at]]
            for slot in _within(columns, area.columns):
                if (cell := cells.get(columns[slot], EMPTY))[0]:
                    cells[columns[slot]] = with_extra(cell, links=(target,))


def _spread_merges(
    sheet: Sheet, merges: list[Area], filled_rows: list[int], columns: Sequence[int], hidden: bytearray
) -> dict[int, dict[int, Span]]:
    """Repeat each merged cell in its slots, and give their spans by row and slot.

    A row with nothing of its own stays blank: records that are two rows tall must not be doubled.
    """
    spans: dict[int, dict[int, Span]] = {}
    for area in merges:
        slots = _within(columns, area.columns)
        # Shown rows come first, so that the cell's own slot is not in a row that gets dropped.
        rows = sorted((filled_rows[at] for at in _within(filled_rows, area.rows)), key=hidden.__getitem__)
        cell = _merged_cell(sheet, area, rows, [columns[slot] for slot in slots])
        for down, row in enumerate(rows):
            cells = sheet.cells[row]
            for across, slot in enumerate(slots):
                cells[columns[slot]] = cell
                if len(rows) > 1 or len(slots) > 1:
                    spans.setdefault(row, {})[slot] = Span(len(rows), len(slots), down, across)
    return spans


def _merged_cell(sheet: Sheet, area: Area, rows: list[int], columns: list[int]) -> Cell:
    """The top left cell or, as some programs write it, the first that has text."""
    first = sheet.cells.get(area.rows.start, {}).get(area.columns.start, EMPTY)
    if has_content(first):
        return first
    cells = (sheet.cells[row].get(column, EMPTY) for row in rows for column in columns)
    return next((cell for cell in cells if cell[0]), first)


def _with_short_gaps(filled_rows: list[int]) -> Iterator[int]:
    """The filled rows, and the first blank ones of each gap."""
    start = 0
    for index in filled_rows:
        yield from range(start, min(index, start + LONGEST_GAP))
        yield index
        start = index + 1


def _rows(sheet: Sheet, indexes: Iterable[int], columns: Sequence[int]) -> Iterator[Row]:
    """Empties the sheet as it goes, so that a large one is not in memory twice."""
    styles, values = (PLAIN,) * len(columns), (None,) * len(columns)
    for index in indexes:
        cells = sheet.cells.pop(index, None)
        yield _row(index, cells, columns) if cells else Row(index, [""] * len(columns), styles, values)


def _row(index: int, cells: dict[int, Cell], columns: Sequence[int]) -> Row:
    texts, values, styles, extras, indents = zip(*map(cells.get, columns, repeat(EMPTY)))
    row = Row(index, list(texts), styles, values)
    if any(extras):
        row.extras = {slot: extra for slot, extra in enumerate(extras) if extra}
    if any(indents):
        row.indent = next((indent for text, indent in zip(texts, indents) if text), 0.0)
    return row
