"""The one renderer: a labelled source beside its typed result, for notebooks, reports and `annotate`.

All that comes from a source is escaped text. None of its markup, links or style is copied.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import islice

from tablecrf.grid import Row, Value, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Region
from tablecrf.messages import counted
from tablecrf.table import Column, Table
from tablecrf.values.conversion import plain_text
from tablecrf.writers.base import totals_name
from tablecrf.writers.cells import Record, one_line

_MOST_COLUMNS = 60
_LONGEST_CELL = 200
_MOST_NOTES = 20


@cache
def stylesheet() -> str:
    return files("tablecrf.writers").joinpath("html.css").read_text("utf-8")


def text(raw: str, longest: int = 2000) -> str:
    """Source text as HTML."""
    return escape(one_line(raw if len(raw) <= longest else raw[:longest] + "…"))


def table_view(table: Table, most_rows: int) -> str:
    facts = f"{text(table.source)} · table {text(str(table.table))} · {text(table.kind)}"
    source = ""
    if region := table._region:
        turned = " (transposed)" if region.grid.is_transposed else ""
        shown = source_view(region, _telling_rows(region, most_rows))
        source = f'<div class="pane"><h3>Source{turned}</h3>{shown}</div>'
    return (
        f'<section class="card"><h2>{text(table.title or table.name)}</h2><p class="facts">{facts}</p>'
        f'<div class="panes">{source}<div class="pane">{result_view(table, most_rows)}</div></div></section>'
    )


def legend() -> str:
    keys = [
        f'<span class="label-{key}"><b class="badge">{key}</b> {name}</span>'
        for key, name in LABEL_NAMES.items()
    ]
    return f'<p class="legend">{"".join(keys)}<span><b class="doubt">?</b> doubtful</span></p>'


def source_view(region: Region, rows: Iterable[int]) -> str:
    """These rows of a region, in rising order, with a line for each run that is left out."""
    lines, expected = [], 0
    width = min(region.grid.width, _MOST_COLUMNS)
    for at in rows:
        lines += [_gap(at - expected, width + 2), _source_row(region, at)]
        expected = at + 1
    lines.append(_gap(len(region.labels) - expected, width + 2))
    grid = region.grid
    ruler = "".join(f"<td>{_place(column, not grid.is_transposed)}</td>" for column in grid.columns[:width])
    head = f'<thead><tr><td colspan="2"></td>{ruler}</tr></thead>'
    return _framed(f'<table class="source">{head}<tbody>{"".join(lines)}</tbody></table>', grid.width)


def result_view(table: Table, most_rows: int) -> str:
    """The records, the totals, the notes and the warnings."""
    parts = [_records(table, table.name, table.rows, "record", most_rows)]
    if table.aggregates:
        parts.append(_records(table, totals_name(table), table.aggregates, "total", most_rows))
    marks = [f"“{mark.text}” was taken off {mark.column} at {mark.cell}" for mark in table.marks]
    parts += [listing("warnings", table.warnings), listing("notes", table.notes), listing("notes", marks, 5)]
    return "".join(parts)


def listing(kind: str, lines: Sequence[str], most: int = _MOST_NOTES) -> str:
    if kind == "notes" and len(lines) > most:
        lines = [*lines[:most], f"and {len(lines) - most:,} more"]
    items = "".join(f"<li>{text(line)}</li>" for line in lines)
    return f'<ul class="{kind}">{items}</ul>' if items else ""


def doubtful_rows(region: Region) -> Iterator[int]:
    return (at for at, confidence in enumerate(region.confidence) if confidence < DOUBTFUL_BELOW)


def _telling_rows(region: Region, most: int) -> list[int]:
    """Both ends of a long table and, between them, the rows that are doubtful or are not records."""
    special = (at for at, label in enumerate(region.labels) if label not in "DB")
    ends = _ends(len(region.labels), most)
    return sorted({*ends, *islice(doubtful_rows(region), most), *islice(special, most)})


def _ends(count: int, most: int) -> list[int]:
    last = most // 3
    return list(range(count)) if count <= most + 1 else [*range(most - last), *range(count - last, count)]


def _source_row(region: Region, at: int) -> str:
    row, label, confidence = region.grid.rows[at], region.labels[at], region.confidence[at]
    is_doubtful = confidence < DOUBTFUL_BELOW
    classes = f"label-{label}" + " doubtful" * is_doubtful + " unseen" * row.hidden
    hint = f"{LABEL_NAMES.get(label, 'unknown')}, {confidence:.0%} sure" + ", hidden" * row.hidden
    place = _place(row.index, region.grid.is_transposed)
    doubt = f' <b class="doubt">? {confidence:.0%}</b>' if is_doubtful else ""
    return (
        f'<tr class="{classes}" data-row="{at}"><td class="place">{place}</td>'
        f'<th scope="row" title="{hint}"><b class="badge">{label}</b>{doubt}</th>{_source_cells(row)}</tr>'
    )


def _place(index: int, is_column: bool) -> str:
    return column_letters(index) if is_column else str(index + 1)


def _source_cells(row: Row) -> str:
    cells, slot = [], 0
    width = min(len(row.texts), _MOST_COLUMNS)
    spans, extras = row.spans or {}, row.extras or {}
    while slot < width:
        end = slot + 1
        while end < width and end in spans and end - 1 in spans and spans[end].across > spans[end - 1].across:
            end += 1
        content = text(row.texts[slot], _LONGEST_CELL)
        if slot in extras and extras[slot].marks:
            content += f"<sup>{text(' '.join(extras[slot].marks))}</sup>"
        if content and row.indent and not any(row.texts[:slot]):
            content = "&nbsp;" * min(round(row.indent), 16) + content
        classes = [row.styles[slot].align, "bold" * row.styles[slot].bold] if row.styles else []
        classes.append("repeat" if slot in spans and spans[slot].down else "")
        attributes = f' class="{" ".join(filter(None, classes))}"' if any(classes) else ""
        attributes += f' colspan="{end - slot}"' if end - slot > 1 else ""
        cells.append(f"<td{attributes}>{content}</td>")
        slot = end
    return "".join(cells)


def _records(table: Table, name: str, rows: Sequence[Record], noun: str, most: int) -> str:
    columns = table.columns[:_MOST_COLUMNS]
    head = "".join(
        _column_head(column, column.name in table.primary_key and rows is table.rows) for column in columns
    )
    lines, expected = [], 0
    for at in _ends(len(rows), most):
        cells = "".join(map(_value_cell, columns, rows[at]))
        lines += [_gap(at - expected, len(columns)), f"<tr>{cells}</tr>"]
        expected = at + 1
    grid = f'<table class="result"><thead><tr>{head}</tr></thead><tbody>{"".join(lines)}</tbody></table>'
    return f"<h3><code>{text(name)}</code> {counted(len(rows), noun)}</h3>{_framed(grid, len(table.columns))}"


def _column_head(column: Column, is_key: bool) -> str:
    facts = " · ".join(filter(None, [column.type, column.unit, "key" * is_key]))
    return (
        f'<th scope="col"{_alignment(column)} title="{text(column.header or "")}">'
        f"{text(column.name).replace('_', '_<wbr>')}<small>{text(facts)}</small></th>"
    )


def _value_cell(column: Column, value: Value) -> str:
    content = '<i class="null">NULL</i>' if value is None else text(plain_text(value), _LONGEST_CELL)
    return f"<td{_alignment(column)}>{content}</td>"


def _alignment(column: Column) -> str:
    return "" if column.type == "text" else ' class="right"'


def _gap(count: int, width: int) -> str:
    return f'<tr class="gap"><td colspan="{width}">⋯ {counted(count, "more row")}</td></tr>' if count else ""


def _framed(grid: str, width: int) -> str:
    more = f'<p class="facts">⋯ {counted(width - _MOST_COLUMNS, "more column")}</p>'
    return f'<div class="frame">{grid}</div>{more if width > _MOST_COLUMNS else ""}'
