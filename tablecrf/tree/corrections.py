"""Applies what a person has said of a row's parent, or of the row that it continues."""

from collections.abc import Iterator, Mapping, Sequence

from tablecrf.grid import cells
from tablecrf.labels import Placing
from tablecrf.tree.continuations import Entry, Joins
from tablecrf.tree.lines import Line, Role
from tablecrf.values.shapes import is_figure


def corrected_joins(found: Joins, entries: Sequence[Entry], placing: Placing) -> Joins:
    """A row that is given a parent, or is one, is a row of its own too."""
    if not placing:
        return found
    by_index = {entry.row.index: entry for entry in entries}
    named = {*placing.joins, *placing.parents, *placing.joins.values(), *placing.parents.values()}
    settled = {by_index[index].at for index in named if index in by_index}
    texts = {at: owner for at, owner in found.texts.items() if at not in settled}
    second_lines = {at: owner for at, owner in found.second_lines.items() if at not in settled}
    for piece, owner in _pieces_and_owners(by_index, placing):
        # What continued this row now goes to the row that it continues.
        texts |= {at: owner.at for at, other in texts.items() if other == piece.at}
        second_lines = {at: other for at, other in second_lines.items() if other != piece.at}
        if _needs_own_columns(piece, owner) and owner.at not in second_lines.values():
            second_lines[piece.at] = owner.at
        else:
            texts[piece.at] = owner.at
    return Joins(texts, second_lines, found.has_second_header and bool(second_lines))


def _pieces_and_owners(by_index: Mapping[int, Entry], placing: Placing) -> Iterator[tuple[Entry, Entry]]:
    """A heading that a record is joined to becomes a part of the record, or its figures would be lost."""
    pieces_of: dict[int, list[Entry]] = {}
    for index in sorted(placing.joins):
        end = placing.owner_of(index)
        if index in by_index and end != index and end in by_index:
            pieces_of.setdefault(end, [by_index[end]]).append(by_index[index])
    for pieces in pieces_of.values():
        owner = next((piece for piece in pieces if piece.label in "DA"), pieces[0])
        yield from ((piece, owner) for piece in pieces if piece is not owner)


def _needs_own_columns(piece: Entry, owner: Entry) -> bool:
    """True if joining the texts would put words beside a figure, or two figures in one cell."""
    if owner.label not in "DA":
        return False
    for slot, text in cells(piece.row).items():
        other = owner.row.texts[slot]
        if other and (is_figure(text) or is_figure(other)):
            return True
    return False


def move_corrected_rows(lines: Sequence[Line], placing: Placing) -> set[Line]:
    """Put each corrected row under its parent, with its own children. Returns those parents."""
    by_index = {line.row.index: line for line in lines} if placing.parents else {}
    moves = [
        (by_index[index], None if parent is None else by_index[parent])
        for index, parent in placing.parents.items()
        if index in by_index and (parent is None or parent in by_index)
    ]
    for line, _ in moves:
        _move(line, None)
    for line, parent in moves:
        if parent is None:
            line.units = None
        elif parent.role is Role.UNITS:
            line.units = parent
        else:
            # A row that was found to be under this one cannot stay so, if it is now above it.
            for below in [parent, *parent.ancestors()]:
                if below.parent is line:
                    _move(below, None)
            _move(line, parent)
    return {parent for _, parent in moves if parent}


def _move(line: Line, parent: Line | None) -> None:
    """What the old parent and its totals were found to add up no longer holds."""
    if line.parent:
        line.parent.children.remove(line)
        line.parent.parts = []
    line.parent = parent
    if parent:
        parent.children.append(line)
        parent.parts = []
