"""The source of a table: its cells as they were printed, with each row's place and label."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from tablecrf.grid import Row, column_letters, continues
from tablecrf.labels import LABEL_NAMES, Region
from tablecrf.writers.html.concerns import Concern, place_name
from tablecrf.writers.html.markup import (
    LONGEST_CELL,
    MOST_COLUMNS,
    class_attribute,
    framed,
    text,
    with_gaps,
    wrapping,
)
from tablecrf.writers.html.words import LABEL_MEANINGS

_DEEPEST_INDENT = 16
_OWN_COLUMNS = 2
"""The row's place and its label, which stand before its cells."""


class Tie(NamedTuple):
    """What the row tree says of a row."""

    to: str
    """The place of its parent, or of the row that it continues."""
    number: int | None
    """The labelling page's number for that row, if the page shows it."""
    depth: int
    is_join: bool


def source_view(
    region: Region,
    rows: Iterable[int],
    doubts: Collection[int],
    *,
    most_columns: int | None = MOST_COLUMNS,
    ties: Mapping[int, Tie] | None = None,
    concerns: Collection[Concern] = (),
    anchor: str = "",
) -> str:
    """These rows of a region, with the cells of the `concerns` marked. An `anchor` gives them ids."""
    grid = region.grid
    marked: dict[int | None, dict[int, str]] = {}
    for concern in concerns:
        if concern.slot is not None:
            marked.setdefault(concern.at, {})[concern.slot] = anchor and target(concern, anchor)
            most_columns = most_columns and max(most_columns, concern.slot + 1)
    columns = grid.columns[:most_columns]
    lines = {}
    for at in rows:
        opening = _row_opening(region, at, at in doubts, anchor)
        label = _label_cell(region, at, at in doubts, ties.get(at) if ties else None)
        place = f'<td class="place">{place_name(grid, grid.rows[at])}</td>'
        lines[at] = f"{opening}{place}{label}{_cells(grid.rows[at], len(columns), marked.get(at, {}))}</tr>"
    names = [str(column + 1) if grid.is_transposed else column_letters(column) for column in columns]
    ruler = "".join(f"<td>{name}</td>" for name in names)
    head = f'<thead><tr><td colspan="{_OWN_COLUMNS}"></td>{ruler}</tr></thead>'
    body = with_gaps(lines, len(region.labels), len(columns) + _OWN_COLUMNS)
    return framed(f'<table class="source">{head}{body}</table>', grid.width - len(columns))


def target(concern: Concern, anchor: str) -> str:
    """The id of the concern's cell or row or, if it has neither, of its card."""
    if concern.at is None:
        return anchor
    return f"{anchor}-row-{concern.at}" + ("" if concern.slot is None else f"-cell-{concern.slot}")


def legend() -> str:
    keys = [
        f'<span class="label-{letter}"><b class="badge">{letter}</b> '
        f"<b>{name}</b> {LABEL_MEANINGS[letter]}</span>"
        for letter, name in LABEL_NAMES.items()
    ]
    doubt = '<span><b class="doubt">? 60%</b> a row in doubt, and how sure the model is of its label</span>'
    return f'<p class="legend">{"".join(keys)}{doubt}</p>'


def _row_opening(region: Region, at: int, is_doubtful: bool, anchor: str) -> str:
    classes = [f"label-{region.labels[at]}"]
    if is_doubtful:
        classes.append("doubtful")
    if region.grid.rows[at].hidden:
        classes.append("unseen")
    own_id = f' id="{target(Concern("", at), anchor)}"' if anchor else ""
    return f'<tr{class_attribute(*classes)} data-row="{at}"{own_id}>'


def _label_cell(region: Region, at: int, is_doubtful: bool, tie: Tie | None) -> str:
    label, confidence = region.labels[at], region.confidence[at]
    hint = f"{LABEL_NAMES.get(label, 'unknown')}, {confidence:.0%} sure"
    if region.grid.rows[at].hidden:
        hint += ", hidden"
    content = f'<b class="badge">{label}</b>'
    if is_doubtful:
        chance = f" {confidence:.0%}".replace(" 100%", "")  # A check may doubt what the model is sure of.
        content += f' <b class="doubt">?{chance}</b>'
    if tie:
        content += _tie_view(tie)
    return f'<th scope="row" title="{hint}">{content}</th>'


def _tie_view(tie: Tie) -> str:
    if tie.is_join:
        return f'<span class="tie join">part of {text(tie.to)}</span>'
    return f'<span class="tie">{"<i></i>" * tie.depth}under {text(tie.to)}</span>'


def _cells(row: Row, width: int, marked: Mapping[int, str]) -> str:
    """A merged cell is drawn once. `marked` has the id, if any, of each cell to mark."""
    starts = [slot for slot in range(width) if not continues(row, slot)]
    return "".join(
        _cell(row, slot, end - slot, marked.get(slot)) for slot, end in zip(starts, [*starts[1:], width])
    )


def _cell(row: Row, slot: int, span: int, mark: str | None) -> str:
    raw = row.texts[slot]
    content = text(raw, LONGEST_CELL)
    extra = (row.extras or {}).get(slot)
    if extra and extra.marks:
        content += f"<sup>{text(' '.join(extra.marks))}</sup>"
    if content and row.indent and not any(row.texts[:slot]):
        content = "&nbsp;" * min(round(row.indent), _DEEPEST_INDENT) + content
    classes = [wrapping(raw), "" if mark is None else "marked"]
    if row.styles:
        classes += [row.styles[slot].align, "bold" if row.styles[slot].bold else ""]
    if row.spans and slot in row.spans and row.spans[slot].down:
        classes.append("repeat")
    colspan = f' colspan="{span}"' if span > 1 else ""
    own_id = f' id="{mark}"' if mark else ""
    return f"<td{class_attribute(*classes)}{colspan}{own_id}>{content}</td>"
