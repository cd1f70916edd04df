"""What the page is sent. Markup comes only from the renderer that reports and notebooks use."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from tablecrf.annotate import exports
from tablecrf.annotate.rows import RowNumbers, numbered_regions
from tablecrf.annotate.session import Session, layout
from tablecrf.labels import DATA_KINDS, KINDS, LABEL_NAMES, Region
from tablecrf.table import COLUMN_TYPES, Extraction, Table
from tablecrf.tree import build_tree
from tablecrf.writers.base import totals_name
from tablecrf.writers.html.concerns import Concern, concerns_of, place_name
from tablecrf.writers.html.result import notes_view, records_view
from tablecrf.writers.html.source import Tie, source_view
from tablecrf.writers.html.words import KIND_MEANINGS, LABEL_MEANINGS, explained

# A long table is sent in windows, which the page asks for as it scrolls. The sizes were chosen by eye, so
# that a change is drawn without a wait.
_MOST_ROWS = 300
_FEWEST_ROWS = 90
_MOST_CELLS = 6000
_MOST_HEADER_ROWS = 8


def overview(session: Session) -> dict[str, Any]:
    return {
        "labelsFile": str(session.corpus.labels_file),
        "labels": LABEL_NAMES,
        "labelMeanings": LABEL_MEANINGS,
        "kinds": {kind: kind in DATA_KINDS for kind in KINDS},
        "kindMeanings": KIND_MEANINGS,
        "types": COLUMN_TYPES,
        "tables": [_summary(session, number) for number in range(len(session.entries))],
    }


def mended(session: Session, number: int) -> dict[str, Any]:
    pupils, numbers = session.pupils(number), session.mended_by(number)
    return {"mended": numbers, "tables": [_summary(session, each) for each in pupils]}


def table_page(session: Session, number: int, row: int, tidy: bool = False) -> dict[str, Any]:
    """One table, with a window of its rows round `row`, and the records that come from those."""
    state = session.state(number)
    labelling = state.labelling
    result = session.preview(number, tidy=tidy)
    session.entries[number].judge(result, session.document(number).matches)
    numbers = session.row_numbers(number)
    count = sum(len(region.labels) for region in labelling.regions)
    window = _window(row, count, labelling.grid.width)
    doubts = session.doubts(number)
    tied = ties(session, number)
    warnings = _warnings(session, number, result, numbers)
    marked = [(warning["row"], warning["column"]) for warning in warnings if warning["column"] is not None]
    previews = [_preview(table, at, numbers, window) for at, table in enumerate(result.tables)]
    previews += [f"<h3>Not extracted: {explained(skipped.reason)}</h3>" for skipped in result.skipped]
    return {
        "summary": _summary(session, number),
        "regions": [
            _region(start, region, window, doubts, tied, marked)
            for start, region in numbered_regions(labelling)
        ],
        "layout": layout(labelling),
        "wholeRange": labelling.grid.source_range(),
        "rowCount": count,
        "window": [window.start, window.stop],
        "doubts": doubts,
        "warnings": warnings,
        "hasPupils": bool(session.pupils(number)),
        "pieces": _other_pieces(session, number),
        "preview": "".join(previews) or "<h3>Not extracted alone: it is a part of the table next to it</h3>",
        "columns": [_columns(table) for table in result.tables],
        "hasColumnSettings": bool(state.columns)
        or any(choice.setting for table in result.tables for choice in table._choices),
        "commands": [
            exports.call_for(session, number, at, tidy=tidy).commands(table.name)
            for at, table in enumerate(result.tables)
        ],
    }


def _other_pieces(session: Session, number: int) -> list[dict[str, Any]]:
    """Of a table that goes on after a page break. Each has its own rows to label, and they share a result."""
    tables, own = session.preview(number).tables, session.entries[number].table
    pieces = session.document(number).starts(tables[0]) if tables else {}
    return [{"table": piece, "number": session.number_of(piece, number)} for piece in pieces if piece != own]


def _summary(session: Session, number: int) -> dict[str, Any]:
    entry = session.entries[number]
    return {
        "number": number,
        "id": entry.id,
        "title": entry.title,
        "source": entry.snapshot.original.location,
        "table": entry.table,
        "columns": entry.columns,
        "verdict": entry.verdict,
        "saved": entry.is_saved,
    }


def _window(row: int, count: int, width: int) -> range:
    size = max(_FEWEST_ROWS, min(_MOST_ROWS, _MOST_CELLS // width))
    first = max(0, min(row - size // 2, count - size))
    return range(first, min(first + size, count))


def _region(
    start: int,
    region: Region,
    window: range,
    doubts: list[int],
    ties: dict[int, Tie],
    marked: list[tuple[int, int]],
) -> dict[str, Any]:
    shown = range(max(window.start - start, 0), min(window.stop - start, len(region.labels)))
    # The header that the window's first row stands under comes too, as it stays in view.
    above = region.labels[: shown.start] if shown else ""
    header = range(len(above[: above.rfind("H") + 1].rstrip("H")), above.rfind("H") + 1)
    rows = [*header[-_MOST_HEADER_ROWS:], *shown]
    own_ties = {at: ties[start + at] for at in shown if start + at in ties}
    columns = region.grid.columns
    concerns = [Concern("", row - start, columns.index(at)) for row, at in marked if at in columns]
    own_doubts = {row - start for row in doubts}
    html = source_view(region, rows, own_doubts, most_columns=None, ties=own_ties, concerns=concerns)
    return {"range": region.grid.source_range(), "kind": region.kind, "start": start, "html": html}


def ties(session: Session, number: int) -> dict[int, Tie]:
    """For each of the page's rows that stands under another or continues it, that other."""
    found = {}
    numbers, own = session.row_numbers(number), session.entries[number].table
    for table in session.preview(number).tables:
        region = table._region
        if region is None or region.holds_pairs:
            continue
        grid, starts = region.grid, session.document(number).starts(table)
        tree = build_tree(region, session.options.include_hidden)
        for at, other in (tree.parents | tree.continues).items():
            depth, above = 0, at
            while above in tree.parents:
                depth, above = depth + 1, tree.parents[above]
            row = grid.rows[other]
            piece = [piece for piece, start in starts.items() if start <= row.index][-1]
            place = place_name(grid, replace(row, index=row.index - starts[piece]))
            if (tied := numbers.of_row(grid, at)) is not None:
                place += "" if piece == own else f" of table {piece}"
                found[tied] = Tie(place, numbers.of_row(grid, other), depth, is_join=at in tree.continues)
    return found


def _warnings(session: Session, number: int, result: Extraction, numbers: RowNumbers) -> list[dict[str, Any]]:
    """Each with the page's row, and the one of `Grid.columns`, that it is about."""
    entry, matches = session.entries[number], session.document(number).matches
    texts = [text for table, text in matches.warnings if table in (None, entry.table) and not result.tables]
    for misfit, error in matches.misfits.items():
        text = f"extract refuses this file until table {misfit!r} is saved again, as {error.cause}"
        texts.insert(0, f"{text}. This is the model's guess" if misfit == entry.table else text)
    warnings: list[dict[str, Any]] = [{"text": text, "row": None, "column": None} for text in texts]
    for table in result.tables:
        for concern in concerns_of(table):
            text, row, column = concern.text, None, None
            if table._region and concern.at is not None:
                row = numbers.of_row(table._region.grid, concern.at)
                if row is None and table._region.continued_in:
                    continue  # It is shown with the piece that has the row.
                if row is not None and table.table != entry.table:
                    text += f" (here that is row {row + 1})"
                if row is not None and concern.slot is not None:
                    column = table._region.grid.columns[concern.slot]
            warnings.append({"text": text, "row": row, "column": column})
    return warnings


def _preview(table: Table, at: int, numbers: RowNumbers, window: range) -> str:
    """The records and totals that come from the rows in the window, each marked with its row."""
    origins = [numbers.of_cell(origin.cell) for origin in table._origins]
    records = len(table.rows)
    parts = [("records", table.name, table.rows, origins[:records])]
    if table.aggregates:
        parts.append(("totals", totals_name(table), table.aggregates, origins[records:]))
    views = []
    for part, name, rows, own in parts:
        in_window = [place for place, origin in enumerate(own) if origin is not None and origin in window]
        # Records of no row here are those of the table's other pieces, or of tables that are nested in it.
        near = range(max(0, min(in_window, default=0) - _FEWEST_ROWS), len(rows))
        shown = [place for place in near if own[place] is None or own[place] in window]
        shown = shown[: _FEWEST_ROWS + _MOST_ROWS] or list(range(min(len(rows), 3)))
        view = records_view(table, name, rows, shown, most_columns=None, origins=own)
        views.append(f'<section data-table="{at}" data-part="{part}">{view}</section>')
    return "".join(views) + notes_view(table)


def _columns(table: Table) -> list[dict[str, str | None]]:
    return [
        {"name": column.name, "chosenType": choice.setting.type if choice and choice.setting else None}
        for column, choice in zip_longest(table.columns, table._choices)
    ]
