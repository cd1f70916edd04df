"""What a model, and each rule-based baseline, says of a labelled table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.examples import Example
from tablecrf.corpus.teaching import teach
from tablecrf.evaluation.placing import Misplaced, misplaced_rows
from tablecrf.grid import Grid, Row
from tablecrf.labels import DATA_KINDS, SHAPE_OF_KIND
from tablecrf.messages import counted
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.regions import guessed_regions, label_grid
from tablecrf.regions.labelling import regions_of_grid
from tablecrf.schema.build import build_tables
from tablecrf.table import Table

_WT2SQL_LEAST_SIDE = 3
"""WT2SQL takes a table for data only if it has this many rows and this many columns."""


class Prediction(NamedTuple):
    kind: str
    labels: str
    """A letter for each row, in display order, whatever the kind."""
    misplaced: Sequence[Misplaced] | None = None
    """None for a baseline, which gives no tables."""
    is_sure: bool = False


def predict(example: Example, model: Model) -> Prediction:
    labelling = label_grid(example.grid, model, _taught(example.grid, model))
    tables = [each for each in build_tables(labelling.regions, Options()) if isinstance(each, Table)]
    is_sure = bool(tables) and all(table.verdict == "sure" for table in tables)
    return Prediction(labelling.kind, labelling.labels, misplaced_rows(example, labelling.regions), is_sure)


def _taught(grid: Grid, model: Model) -> Annotation | None:
    return teach(grid, model.lessons.for_layout_of(grid), partial(guessed_regions, model))


def effect_of_teaching(
    before: Model, after: Model, own: Sequence[Example], bundled: Sequence[Example]
) -> str:
    """In words, what `train --base` has done to the user's tables, and to the bundled ones."""
    tables = {each.fingerprint: each for each in own if not each.is_region}
    right = [0, 0]
    for each in tables.values():
        for at, model in enumerate((before, after)):
            right[at] += _reading(each.grid, model) == _reading(each.grid, model, each.line)
    others = [each.grid for each in bundled if not each.is_region and each.fingerprint not in tables]
    changed = sum(_reading(grid, before) != _reading(grid, after) for grid in others if _taught(grid, after))
    return (
        f"your {counted(len(tables), 'table')}: {right[0]:,} right before, {right[1]:,} after; "
        f"{counted(len(others), 'bundled table')}: {changed:,} changed"
    )


def _reading(grid: Grid, model: Model, line: Annotation | None = None) -> set[tuple[str, int, int, str]]:
    """Each row that has a place in a table: the table's shape and first column, the row, and its label."""
    return {
        (SHAPE_OF_KIND[region.kind], region.grid.columns[0], row.index, label)
        for region in regions_of_grid(grid, model, line or _taught(grid, model), DATA_KINDS)
        for row, label in zip(region.grid.rows, region.labels)
        if region.kind in DATA_KINDS and label in "HDGA" and not row.blank
    }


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
