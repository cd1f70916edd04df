"""Warnings about rows that may be in the wrong place: records that are none, and others that are records."""

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from tablecrf.figures.agreement import ADDS_UP, Relation
from tablecrf.grid import Grid, Row, cells, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Region, record_doubt
from tablecrf.messages import Caution, Harm
from tablecrf.tree import Tree
from tablecrf.tree.frame import start_of_body
from tablecrf.tree.headers import Header, LaterHeader
from tablecrf.values import Shape, classify
from tablecrf.values.lines import holds_amounts, quoted
from tablecrf.values.shapes import is_year_or_date
from tablecrf.values.words import mentions_total, says_rate

_MOST_QUOTED = 5
_GUESSING_BELOW = 0.5
"""A label that is less likely than not is doubted, even if the row is surely no record."""
_SLIGHT_DOUBT = 0.05
"""The model is too sure of itself: by folds, one in five of the rows that it doubts by 5% to 20% is wrong."""
_MOST_SLIGHT_DOUBTS = 8
_COUNTS_TWICE = ADDS_UP | {Relation.WHOLE}


class Doubts(NamedTuple):
    warnings: list[str]
    rows: list[int]
    """The source rows, from 1, that the warnings doubt."""


class _Doubt(NamedTuple):
    at: int
    warning: str


def row_doubts(region: Region, tree: Tree | None, include_hidden: bool) -> Doubts:
    """`tree` is None for a table of pairs, which has none."""
    grid = region.grid
    doubts = list(_label_doubts(region, tree, include_hidden))
    warnings = [doubt.warning for doubt in doubts]
    if len(warnings) > _MOST_QUOTED + 1:
        more = f"{len(warnings) - _MOST_QUOTED} more rows are in doubt: see `tablecrf label`"
        warnings[_MOST_QUOTED:] = [Caution(Harm.LOST, "doubtful rows", more)]
    doubted = [doubt.at for doubt in doubts]
    if doubted and (further := _next_likeliest(region, doubted, include_hidden)):
        names = ", ".join(_line_name(grid, grid.rows[at]) for at in further)
        warnings.append(
            Caution(Harm.WRONG, "rows in slight doubt", f"the model has a slight doubt about {names} too")
        )
        doubted += further
    if tree:
        joined = [at for at in sorted(tree.continues) if _is_guessed_join(at, region)]
        warnings += _join_warning(grid, tree, joined) + _counted_twice_warning(grid, tree)
        doubted += joined
    if not include_hidden:
        warnings += hidden_warning([row.index for row in grid.rows if row.hidden and not row.blank])
    # The rows of a table that was turned are the source's columns.
    return Doubts(warnings, [] if grid.is_transposed else sorted({grid.rows[at].index + 1 for at in doubted}))


def _label_doubts(region: Region, tree: Tree | None, include_hidden: bool) -> Iterator[_Doubt]:
    grid, labels = region.grid, region.labels.replace("?", "D")
    first = start_of_body(labels)
    header = Header([grid.rows[at] for at in range(first) if labels[at] == "H"])
    for at, (label, confidence) in enumerate(zip(labels, region.confidence)):
        if label == "D" and confidence >= DOUBTFUL_BELOW:
            continue
        row = grid.rows[at]
        if (row.hidden and not include_hidden) or not cells(row) or (label == "A" and tree is None):
            continue
        if label == "H" and at > first and header.role_of(row) is LaterHeader.REPEAT:
            continue
        read_as = _read_as(grid, row, label)
        has_place = label in "DA" or (at < first and (label == "H" or "H" in labels[at:first]))
        if not has_place and holds_amounts(row):
            cause, why = "figures outside the records", "but holds figures like a record's"
        elif record_doubt(label, confidence) > 1 - DOUBTFUL_BELOW or confidence < _GUESSING_BELOW:
            cause, why = "doubtful records" if label == "D" else "doubtful rows", f"{confidence:.0%} sure"
        elif label == "A" and tree and _is_unexplained_total(at, tree):
            cause, why = "unnamed totals", "though no word says so"
        else:
            continue
        harm = Harm.WRONG if label == "D" else Harm.LOST
        yield _Doubt(at, Caution(harm, cause, f"{read_as}, {why}: {quoted(row)}"))


def _next_likeliest(region: Region, doubted: list[int], include_hidden: bool) -> list[int]:
    """The rows that are not worth a warning alone, but are worth a look once the table has to be checked."""
    known, rows = set(doubted), region.grid.rows
    chances = {
        at: chance
        for at, chance in enumerate(map(record_doubt, region.labels, region.confidence))
        if chance > _SLIGHT_DOUBT and at not in known and (include_hidden or not rows[at].hidden)
    }
    return sorted(nlargest(_MOST_SLIGHT_DOUBTS, chances, key=chances.__getitem__))


def _is_unexplained_total(at: int, tree: Tree) -> bool:
    """True if it is described as fully as a record, and neither a word nor the layout marks it as a total."""
    row = tree.rows[at]
    words = [
        text for text in cells(row).values() if classify(text) is Shape.TEXT and any(map(str.isalpha, text))
    ]
    is_described = len(words) > 1 or (not words and is_year_or_date(row.texts[0]))
    is_marked = any(style.bold for style in row.styles or ()) or at in tree.parents.values()
    return (
        is_described and not is_marked and not any(mentions_total(text) or says_rate(text) for text in words)
    )


def _is_guessed_join(at: int, region: Region) -> bool:
    return region.labels[at] in "DA" and region.grid.rows[at].index not in region.placing.joins


def _join_warning(grid: Grid, tree: Tree, joined: list[int]) -> list[str]:
    if not joined:
        return []
    row, owner = grid.rows[joined[0]], grid.rows[tree.continues[joined[0]]]
    others = f" ({len(joined) - 1:,} more rows were joined likewise)" if len(joined) > 1 else ""
    text = f"{_line_name(grid, row)} was read as a part of {_line_name(grid, owner)}: {quoted(row)}{others}"
    return [Caution(Harm.WRONG, "joined rows", text)]


def _counted_twice_warning(grid: Grid, tree: Tree) -> list[str]:
    totals = set(tree.totals)
    parents = [
        at
        for at, parts in sorted(tree.parts.items())
        if at not in totals and parts.relation in _COUNTS_TWICE and not totals.issuperset(parts.rows)
    ]
    # `% of total` under each country is another measure, and no part of it.
    parents = [
        at for at in parents if not all(says_rate(quoted(tree.rows[row])) for row in tree.parts[at].rows)
    ]
    if not parents:
        return []
    row = tree.rows[parents[0]]
    others = f" ({len(parents) - 1:,} more records do too)" if len(parents) > 1 else ""
    text = (
        f"SUM would count some figures twice: {_line_name(grid, row)} is a record and includes the records "
        f"under it: {quoted(row)}{others}"
    )
    return [Caution(Harm.WRONG, "records that include others", text)]


def _read_as(grid: Grid, row: Row, label: str) -> str:
    name = "record" if label == "D" else LABEL_NAMES["N" if label == "B" else label]
    return f"{_line_name(grid, row)} was read as {'an' if name[0] == 'a' else 'a'} {name}"


def _line_name(grid: Grid, row: Row) -> str:
    return f"column {column_letters(row.index)}" if grid.is_transposed else f"row {row.index + 1}"


def hidden_warning(indexes: list[int]) -> list[str]:
    if not indexes:
        return []
    if len(indexes) == 1:
        text = f"hidden row {indexes[0] + 1} is left out; --include-hidden keeps it"
    else:
        rows = f"{len(indexes):,} hidden rows"
        text = f"{rows} are left out, from row {indexes[0] + 1}; --include-hidden keeps them"
    return [Caution(Harm.LEFT_OUT, "hidden rows", text)]
