"""A labelled Region comes in, and its Tree goes out: what each row belongs to.

A label says what a row is. It does not say that `Men` stands under `Norway`, which rows a total adds up, or
that a row is only the second half of a label. That is decided here and nowhere else. Group columns, the check
of totals, `--unpivot` and the labelling page all read the result. The tree never changes a label.

The features use `arrange` too, on guessed labels, so that the model knows of parents when it labels the rows.
"""

from collections.abc import Sequence
from itertools import groupby

from tablecrf.figures import Figures
from tablecrf.figures.agreement import Relation
from tablecrf.figures.columns import Columns, find_columns
from tablecrf.grid import Row, cells
from tablecrf.labels import Region
from tablecrf.tree.children import find_children, layout_evidence
from tablecrf.tree.continuations import Entry, Joins, find_joins, joined
from tablecrf.tree.corrections import corrected_joins, move_corrected_rows
from tablecrf.tree.frame import SECTION, UNITS, frame_of, visible_entries
from tablecrf.tree.groups import group_paths
from tablecrf.tree.lines import Line, Lines, Role, is_below_merged_label, read_line
from tablecrf.tree.nesting import nest
from tablecrf.tree.remarks import without_remarks
from tablecrf.tree.result import Parts, Tree
from tablecrf.tree.totals import find_closing_totals, find_summed_children

__all__ = ["Tree", "arrange", "build_tree"]

_ROLES = {"D": Role.RECORD, "A": Role.TOTAL, "G": Role.HEADING, UNITS: Role.UNITS, SECTION: Role.SECTION}
_PROBE_ROWS = 300
"""A longer run of records, in which so many rows show no structure, is a flat list."""
_END_ROWS = 1000


def build_tree(region: Region, include_hidden: bool = False) -> Tree:
    if tree := _long_flat_list(region, include_hidden):
        return tree
    frame = frame_of(visible_entries(region, include_hidden))
    columns = find_columns([entry.row for entry in frame.body if entry.label in "DA"])
    if not region.placing and _is_flat_list(frame.body, frame.header, columns):
        return Tree(frame, region.grid.rows, columns.labels, [entry.at for entry in frame.body])

    joins = corrected_joins(find_joins(frame.body, frame.header, columns), frame.body, region.placing)
    entries, remarks = without_remarks(with_joins(frame.body, joins), columns)
    lines, with_figures = _arrange_labelled(entries, columns)
    chosen_parents = move_corrected_rows(lines, region.placing)

    rows = region.grid.rows.copy()
    for entry in entries:
        rows[entry.at] = entry.row
    records = [line.at for line in lines if line.role is Role.RECORD]
    tree = Tree(
        frame,
        rows,
        columns.labels,
        records,
        totals=[line.at for line in lines if line.is_total],
        parents={line.at: parent.at for line in lines if (parent := line.parent or line.units)},
        continues=joins.texts | joins.second_lines,
        second_lines={record: at for at, record in joins.second_lines.items()},
        second_header=[frame.header.pop()] if joins.has_second_header else [],
        groups=group_paths(lines, columns, chosen_parents),
        parts={line.at: _parts(line, len(records), with_figures) for line in lines if line.parts},
    )
    used = {group.at for path in set(tree.groups.values()) for group in path}
    frame.notes += remarks
    frame.notes += [entry for entry in entries if entry.label not in "DA" and entry.at not in used]
    frame.notes.sort(key=lambda entry: entry.at)
    return tree


def _arrange_labelled(entries: Sequence[Entry], columns: Columns) -> tuple[list[Line], Lines]:
    totals = [place for place, entry in enumerate(entries) if entry.label == "A"]
    figures = Figures([entry.row for entry in entries], columns, totals)
    return arrange(entries, range(len(entries)), figures, columns)


def arrange(
    entries: Sequence[Entry], places: Sequence[int], figures: Figures, columns: Columns
) -> tuple[list[Line], Lines]:
    """The body's lines, each with its parent, its children and its parts: all, and those that are no units.

    `places` says where each entry stands among the rows of `figures`.
    """
    has_operators = any(entry.row.texts[0].startswith(("+ ", "= ")) for entry in entries)
    every_line = []
    for entry, place in zip(entries, places):
        every_line.append(
            read_line(entry.at, entry.row, _role(entry, columns), columns, has_operators=has_operators)
        )
        every_line[-1].place = place
    lines = Lines(_under_units(every_line, columns), figures)
    layout = list(layout_evidence(lines, columns))
    find_children(lines, layout)
    if any(line.is_total for line in lines):
        find_closing_totals(lines)
        # Again, now that a total of the rows above is known to have no children.
        find_children(lines, layout)
        find_summed_children(lines)
    nest(lines)
    return every_line, lines


def with_joins(entries: Sequence[Entry], joins: Joins) -> list[Entry]:
    """The entries without those that continue another. Their texts are in that other's row."""
    pieces: dict[int, list[Row]] = {owner: [] for owner in joins.texts.values()}
    for entry in entries:
        owner = joins.texts.get(entry.at, entry.at)
        if owner in pieces:
            pieces[owner].append(entry.row)
    return [
        entry._replace(row=joined(pieces[entry.at], entry.row)) if entry.at in pieces else entry
        for entry in entries
        if entry.at not in joins.texts and entry.at not in joins.second_lines
    ]


def _role(entry: Entry, columns: Columns) -> Role:
    """A heading that stands over the figures, and not among the labels, says what they are in."""
    if entry.label == "G" and columns.figures and min(cells(entry.row), default=0) >= columns.figures[0]:
        return Role.UNITS
    return _ROLES[entry.label]


def _under_units(every_line: list[Line], columns: Columns) -> list[Line]:
    """The other lines, numbered, and each with the last line of units above it.

    Units are kept apart from the other groups because they cut across them: `percent` may hold for several
    headings, or change under one. Of several such lines in a row, the upper ones are sections.
    """
    for is_units, run in groupby(every_line, lambda line: line.role is Role.UNITS):
        for line in list(run)[:-1] if is_units else ():
            line.role = Role.SECTION
    lines: list[Line] = []
    units, first, is_among_labels = None, 0, False
    for line in every_line:
        if line.role is Role.UNITS:
            units, first = line, len(lines)
            # There it is more of a heading, and ends as one does.
            is_among_labels = min(cells(line.row), default=0) in columns.labels
        else:
            may_end = is_among_labels and first < len(lines)
            if units and may_end and is_below_merged_label(line, units, lines[first]):
                units = None
            line.units, line.number = units, len(lines)
            lines.append(line)
    return lines


def _long_flat_list(region: Region, include_hidden: bool) -> Tree | None:
    """The tree of a long list of records and at most a total below them, made from its two ends alone."""
    rows, labels = region.grid.rows, region.labels
    middle = range(labels.find("D") + _END_ROWS, labels.rfind("D") - _END_ROWS)
    if not middle or region.placing or labels.count("D", middle.start, middle.stop) < len(middle):
        return None
    if any(
        row.hidden or row.spans or row.indent or not any(row.texts)
        for row in rows[middle.start : middle.stop]
    ):
        return None
    frame = frame_of(visible_entries(region, include_hidden, without=middle))
    totals = [entry.at for entry in frame.body[-1:] if entry.label == "A"]
    ends = frame.body[: len(frame.body) - len(totals)]
    records = sorted([*(entry.at for entry in ends), *middle])
    columns = find_columns([rows[at] for at in records + totals])
    if not _is_flat_list(ends, frame.header, columns):
        return None
    # A record without its label or its figures may be a piece of another, and so no part of the total.
    if totals and not all(rows[at].texts[slot] for slot in (0, *columns.figures[:1]) for at in records):
        return None
    parts = {at: Parts(records, Relation.UNKNOWN, is_only_reading=True) for at in totals}
    return Tree(frame, rows, columns.labels, records, totals, parts=parts)


def _is_flat_list(body: list[Entry], header: list[Row], columns: Columns) -> bool:
    """True for a long body of nothing but records, whose first rows have no parents and continue nothing."""
    if len(body) <= 2 * _PROBE_ROWS or any(
        entry.label != "D" or entry.row.indent or entry.row.spans for entry in body
    ):
        return False
    probe = body[:_PROBE_ROWS]
    joins = find_joins(probe, header, columns)
    return (
        not joins.texts
        and not joins.second_lines
        and not any(line.end for line in _arrange_labelled(probe, columns)[0])
    )


def _parts(line: Line, records: int, lines: Lines) -> Parts:
    if line.parent and line.closes:
        records = sum(child.role is Role.RECORD for child in line.parent.children)
    is_whole_group = records == len(line.parts) and not any(part.is_total for part in line.parts)
    is_one_level = len({part.indent for part in line.parts}) == 1
    rows = sorted(part.at for part in line.parts)
    return Parts(rows, lines.relation(line, line.parts), is_whole_group and is_one_level)
