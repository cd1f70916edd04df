"""How likely a table is to have the right records, and which rows to look at if that is too unlikely.

Every doubt adds to one risk, by a weight that the model has learnt from its own mistakes, and the confidence
is `exp(-risk)`. So doubts that are slight one by one can together make a table `check`.
"""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from math import exp, log
from typing import NamedTuple

from tablecrf.grid import Grid, Row, column_letters
from tablecrf.labels import LABEL_NAMES, PROVED, SHAPE_OF_KIND, Region, record_doubt
from tablecrf.messages import Caution, Harm
from tablecrf.schema.checks.signs import SIGNS, Reading, Sign
from tablecrf.tree import Tree
from tablecrf.values.lines import quoted

SURE_FROM = 0.88
"""The confidence that a table needs. By folds, this leaves about one wrong table in fifty sure ones."""
UNLEARNT_WEIGHTS = {"rows": 1.4, "kind": 0.4}
"""For a model that has none. By folds, these make about as many tables sure, and as rightly."""

_LIKELY = 0.5
_MOST_ALIKE = 8
_ROOT = 0.6
"""A slight doubt is borne out far more often than its size says, so the rows' doubts also count by a root."""
_MOST_QUOTED, _MOST_NAMED, _MOST_LISTED = 3, 8, 100
"""Of the doubted rows, those with a line each, those named in one more line, and those in `rows`."""
_LEAST_SHARE = 0.15
"""Of a table's risk. A doubt with a smaller share is not worth a line."""
_READ_AS = {
    "records": "it was read as a list of records",
    "horizontal": "each column was read as a record",
    "pairs": "it was read as one record, with a name and a value in each row",
    "none": "it was taken for layout",
}


class Doubts(NamedTuple):
    warnings: list[str]
    rows: list[int]
    """The source rows, from 1, that the warnings doubt."""
    confidence: float
    measures: dict[str, float]
    """The size of each sort of doubt, before it is weighed."""


def row_doubts(region: Region, tree: Tree | None, include_hidden: bool) -> Doubts:
    """`tree` is None for a table of pairs, which has none."""
    reading, grid = Reading(region, tree, include_hidden), region.grid
    chances = _chances_of_the_wrong_side(reading)
    signs = {sign: rows for sign in SIGNS if (rows := list(sign.rows(reading)))}
    doubts = _of_unlike_rows(reading, chances)
    measures = {
        "table": 1.0,
        "kind": -log(region.kind_confidence),
        "turned": -log(region.kind_confidence) * grid.is_transposed,
        "rows": -sum(log(1 - min(chance, PROVED)) for chance in doubts),
        "slight": log(1 + sum(chance**_ROOT for chance in doubts)),
        **{sign.cause: 1.0 for sign in signs},
    }
    weights = region.weights or UNLEARNT_WEIGHTS
    risks = {name: size * weights.get(name, 0.0) for name, size in measures.items()}
    confidence = exp(-sum(risks.values()))
    if region.kind_confidence < _LIKELY:  # It may be no table of data at all, and is kept to be safe.
        confidence = min(confidence, region.kind_confidence)

    warnings = [_sign_warning(reading, sign, rows) for sign, rows in signs.items()]
    warnings += _join_warning(region, tree)
    if confidence < SURE_FROM:
        least = _LEAST_SHARE * sum(risks.values())
        if risks["kind"] + risks["turned"] >= least or region.kind_confidence < _LIKELY:
            warnings.append(_kind_warning(region))
        if chances and risks["rows"] + risks["slight"] >= least:
            warnings += _row_warnings(reading, chances, named=_rows_of(warnings))
    # The rows of a table that was turned are the source's columns.
    doubted = [] if grid.is_transposed else sorted(_rows_of(warnings))
    if not include_hidden:
        warnings += hidden_warning([row.index for row in grid.rows if row.hidden and not row.blank])
    return Doubts(list(warnings), doubted, confidence, measures)


def _chances_of_the_wrong_side(reading: Reading) -> dict[int, float]:
    """For the rows that the model has labelled. In a table of pairs, a total is a value like any other."""
    confidence = reading.region.confidence
    return {
        at: record_doubt(reading.labels[at], confidence[at])
        for at in reading.labelled("HDTGAN" if reading.tree else "HDTGN")
        if confidence[at] < PROVED
    }


def _of_unlike_rows(reading: Reading, chances: Mapping[int, float]) -> list[float]:
    """Like rows with like labels are right or wrong together, so only the most doubted of each sort count."""
    by_sort: defaultdict[object, list[float]] = defaultdict(list)
    for at, chance in chances.items():
        by_sort[reading.labels[at], *map(bool, reading.rows[at].texts)].append(chance)
    return [chance for alike in by_sort.values() for chance in nlargest(_MOST_ALIKE, alike)]


def _rows_of(warnings: list[Caution]) -> set[int]:
    return {row for warning in warnings for row in warning.rows}


def _kind_warning(region: Region) -> Caution:
    text = f"{_READ_AS[SHAPE_OF_KIND[region.kind]]}, {region.kind_confidence:.0%} sure"
    return Caution(Harm.WRONG, "doubtful orientation" if region.grid.is_transposed else "doubtful kind", text)


def _row_warnings(reading: Reading, chances: Mapping[int, float], named: set[int]) -> list[Caution]:
    """`named` are the source rows that other warnings are about."""
    grid, least = reading.region.grid, _LEAST_SHARE * max(chances.values())
    worst = nlargest(_MOST_LISTED, chances, key=chances.__getitem__)
    worst = [at for at in worst if chances[at] >= least and grid.rows[at].index + 1 not in named]
    warnings = []
    for at in sorted(worst[:_MOST_QUOTED]):
        row, is_record = grid.rows[at], reading.labels[at] == "D"
        text = f"{_read_as(reading, at)}, {min(reading.region.confidence[at], 0.99):.0%} sure: {quoted(row)}"
        harm = Harm.WRONG if is_record else Harm.LOST
        cause = "doubtful records" if is_record else "doubtful rows"
        warnings.append(Caution(harm, cause, text, [row.index + 1]))
    if further := [grid.rows[at] for at in sorted(worst[_MOST_QUOTED:])]:
        names = ", ".join(_line_name(grid, row) for row in further[:_MOST_NAMED])
        text = f"the model has doubts about {names}{' and more' if len(further) > _MOST_NAMED else ''} too"
        warnings.append(Caution(Harm.WRONG, "rows in slight doubt", text, [row.index + 1 for row in further]))
    return warnings


def _sign_warning(reading: Reading, sign: Sign, rows: list[int]) -> Caution:
    others = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
    text = f"{_read_as(reading, rows[0])}, {sign.says}: {quoted(reading.rows[rows[0]])}{others}"
    return Caution(sign.harm, sign.cause, text, [reading.rows[at].index + 1 for at in rows[:_MOST_LISTED]])


def _join_warning(region: Region, tree: Tree | None) -> list[Caution]:
    """About the rows that were joined to others, though no correction says so."""
    grid, continues = region.grid, tree.continues if tree else {}
    joined = [
        at
        for at in sorted(continues)
        if region.labels[at] in "DA" and grid.rows[at].index not in region.placing.joins
    ]
    if not joined:
        return []
    row, owner = grid.rows[joined[0]], grid.rows[continues[joined[0]]]
    others = f" ({len(joined) - 1:,} more rows were joined likewise)" if len(joined) > 1 else ""
    text = f"{_line_name(grid, row)} was read as a part of {_line_name(grid, owner)}: {quoted(row)}{others}"
    return [Caution(Harm.WRONG, "joined rows", text, [grid.rows[at].index + 1 for at in joined])]


def _read_as(reading: Reading, at: int) -> str:
    label = reading.labels[at]
    name = "record" if label == "D" else LABEL_NAMES[label]
    line = _line_name(reading.region.grid, reading.rows[at])
    return f"{line} was read as {'an' if name[0] == 'a' else 'a'} {name}"


def _line_name(grid: Grid, row: Row) -> str:
    return f"column {column_letters(row.index)}" if grid.is_transposed else f"row {row.index + 1}"


def hidden_warning(indexes: list[int]) -> list[Caution]:
    if not indexes:
        return []
    if len(indexes) == 1:
        text = f"hidden row {indexes[0] + 1} is left out; --include-hidden keeps it"
    else:
        rows = f"{len(indexes):,} hidden rows"
        text = f"{rows} are left out, from row {indexes[0] + 1}; --include-hidden keeps them"
    return [Caution(Harm.LEFT_OUT, "hidden rows", text)]
