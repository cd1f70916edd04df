"""Which of a row's ancestors become the values of its group columns."""

from collections.abc import Sequence

from tablecrf.figures.columns import Columns
from tablecrf.grid import cells
from tablecrf.tree.lines import Line, Role, name_slot
from tablecrf.tree.result import Group
from tablecrf.values import split_marks
from tablecrf.values.words import is_only_sum, says_grand

_MOST_LEVELS = 6


def group_paths(lines: Sequence[Line], columns: Columns, chosen: set[Line]) -> dict[int, tuple[Group, ...]]:
    """For each row of figures that is in a group, its groups. A parent that a person has `chosen` is one."""
    top = [line for line in lines if line.parent is None and (line.has_figures or line.children)]
    named_parents = {line.parent for line in lines if _is_named_parent(line)}
    parents = {line.parent for line in lines if line.role is Role.RECORD}
    over_records = {above for parent in parents if parent for above in (parent, *parent.ancestors())}
    over_records.update(line for line in lines if not line.has_figures)
    groups = {
        line: _group(line, columns)
        for line in lines
        if line.children
        and (line in chosen or (line in over_records and _is_group(line, top, named_parents)))
    }
    paths = {}
    known: dict[tuple[Line | None, Line | None], tuple[Group, ...]] = {}
    for line in lines:
        if line.has_figures and (line.parent or line.units):
            if (line.parent, line.units) not in known:
                known[line.parent, line.units] = _path(line, groups, columns)
            paths[line.at] = known[line.parent, line.units]
    return paths


def _is_named_parent(line: Line) -> bool:
    return line.has_figures and bool(line.children) and not _is_plain_total(line)


def _is_plain_total(line: Line) -> bool:
    return is_only_sum(split_marks(line.label)[0]) or (
        line.is_total and line.parent is None and says_grand(line.label)
    )


def _is_group(line: Line, top: list[Line], with_named_parents: set[Line | None]) -> bool:
    """A grand total is no group, since it tells no rows apart. `Total` beside `Men` and `Women` does."""
    if not line.has_figures:
        return True
    if top == [line]:
        return False
    if _is_plain_total(line):
        return line.parent in with_named_parents and not any(child.children for child in line.children)
    return True


def _group(line: Line, columns: Columns) -> Group:
    slot = name_slot(line, columns)
    return Group(line.at, slot, line.row.texts[slot] if line.has_figures else _heading_text(line))


def _heading_text(heading: Line) -> str:
    """Without its cells that are merged down into the records, which have those as values."""
    row, first = heading.row, heading
    if not row.spans or heading.role is not Role.HEADING:
        return heading.label
    while first.children and not first.has_figures:
        first = first.children[0]
    own = cells(row)
    shared = {slot for slot, span in (first.row.spans or {}).items() if span.down and first.has_figures}
    texts = [text for slot, text in own.items() if slot not in shared or first.row.texts[slot] != text]
    return " ".join(texts) if 0 < len(texts) < len(own) else heading.label


def _path(line: Line, groups: dict[Line, Group], columns: Columns) -> tuple[Group, ...]:
    """A line of units comes after the sections, and before the headings and parents."""
    ancestors = [ancestor for ancestor in line.ancestors() if ancestor in groups]
    path = [groups[ancestor] for ancestor in ancestors]
    if line.units and line.units not in ancestors:
        sections = sum(ancestor.role is Role.SECTION for ancestor in ancestors)
        path.insert(sections, _group(line.units, columns))
    return tuple(path[-_MOST_LEVELS:])
