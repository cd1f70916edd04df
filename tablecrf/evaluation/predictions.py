"""What a model, and each rule-based baseline, says of a labelled table."""

from collections.abc import Callable
from typing import NamedTuple

from tablecrf.grid import Grid, Row
from tablecrf.model import Model
from tablecrf.regions import label_grid

_WT2SQL_LEAST_SIDE = 3
"""WT2SQL takes a table for data only if it has this many rows and this many columns."""


class Prediction(NamedTuple):
    kind: str
    labels: str
    """A letter for each row, in display order, whatever the kind."""


def predict(grid: Grid, model: Model) -> Prediction:
    labelling = label_grid(grid, model)
    return Prediction(labelling.kind, labelling.labels)


def markup_baseline(grid: Grid) -> Prediction:
    """Every table is data, `th` and `thead` rows are its header, and the other rows are records."""
    return Prediction("vertical", _labels(grid, [row.section == "head" or _all_th(row) for row in grid.rows]))


def wt2sql_baseline(grid: Grid) -> Prediction:
    """The rules of Scheidt's WT2SQL."""
    extras = [extra for row in grid.rows for extra in (row.extras or {}).values()]
    headers = list(map(_all_th, grid.rows))
    has_th = any(style.header for row in grid.rows for style in row.styles or ())
    if any(headers):
        kind = "vertical"
    elif has_th or len(grid.rows) < grid.width:
        kind = "horizontal"
    else:
        kind = "vertical"
        first = next((row for row in grid.rows if not row.blank), None)
        headers = [row is first for row in grid.rows]
    is_small = min(len(grid.rows), grid.width) < _WT2SQL_LEAST_SIDE
    if is_small or any(extra.has_list or extra.control for extra in extras):
        kind = "formatting"
    return Prediction(kind, _labels(grid, headers))


BASELINES: dict[str, Callable[[Grid], Prediction]] = {
    "th and thead": markup_baseline,
    "WT2SQL rules": wt2sql_baseline,
}


def _all_th(row: Row) -> bool:
    headers = [style.header for style, text in zip(row.styles or (), row.texts) if text]
    return bool(headers) and all(headers)


def _labels(grid: Grid, headers: list[bool]) -> str:
    labels = ["H" if header else "D" for header in headers]
    return "".join("B" if row.blank else label for row, label in zip(grid.rows, labels))
