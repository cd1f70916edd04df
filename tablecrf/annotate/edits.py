"""What a person can do to a table. Each edit gives a new state, or raises UsageError and changes nothing.

Rows are known by the page's numbers, which `rows` explains.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tablecrf.annotate.ranges import parse_ranges
from tablecrf.annotate.rows import locate, numbered_regions
from tablecrf.annotate.state import Link, TableState, simplest
from tablecrf.corpus.annotations import Annotation, ColumnSetting, RegionAnnotation
from tablecrf.errors import UsageError
from tablecrf.labels import DATA_KINDS, KINDS, LABEL_NAMES, SHAPE_OF_KIND, Region
from tablecrf.model import Model
from tablecrf.regions.labelling import regions_of_grid
from tablecrf.regions.stacked import split_stacked
from tablecrf.schema.column_settings import valid_name
from tablecrf.table import COLUMN_TYPES, Table

_IN_THE_TREE = "DAG"
_MAY_BE_JOINED = "DAGN"
_CLAIM_TO_OWN = {"N": 0, "G": 1, "D": 2, "A": 2}
"""Of two joined rows, the one with the greater claim says what both are."""


def with_label(state: TableState, first: int, last: int, label: str) -> TableState:
    if label not in LABEL_NAMES:
        raise UsageError(f"unknown label {label!r}")
    regions = []
    for start, region in numbered_regions(state.labelling):
        low, high = max(first - start, 0), min(last + 1 - start, len(region.labels))
        if low < high:
            # Whoever labels the rows of a skipped table wants it extracted.
            kind = region.kind if region.kind in DATA_KINDS else "vertical"
            labels = region.labels[:low] + label * (high - low) + region.labels[high:]
            region = replace(region, kind=kind, labels=labels)
            state = state.with_checked(region, range(low, high))
        regions.append(region)
    return state.with_regions(regions)


def accepted(state: TableState, owners: Mapping[int, int]) -> TableState:
    """Every label and every join becomes the person's own, and so is doubted no longer."""
    for piece, owner in owners.items():
        with suppress(UsageError):  # No link can say it, so it stays the tree's guess.
            state = _with_link(state, "joins", piece, owner)
    for region in state.labelling.regions:
        if region.kind in DATA_KINDS:
            state = state.with_checked(region, range(len(region.labels)))
    return replace(state, doubted_kind=None)


def with_kind(state: TableState, at: int, kind: str, model: Model) -> TableState:
    """Where the rows now mean something else, the model guesses afresh those that nobody has checked."""
    regions = list(state.labelling.regions)
    if kind not in KINDS or at not in range(len(regions)):
        raise UsageError(f"region {at} cannot be of the kind {kind!r}")
    if SHAPE_OF_KIND[kind] == SHAPE_OF_KIND[regions[at].kind]:
        regions[at] = replace(regions[at], kind=kind)
    else:
        regions[at : at + 1] = _guessed(state, regions[at].grid.source_range(), kind, model)
    return _with_new_regions(replace(state, doubted_kind=None), regions, model)


def with_ranges(state: TableState, typed: str, model: Model) -> TableState:
    """A table for each range, such as `A1:C9, E1:G9`. With none, the whole grid."""
    labelling = state.labelling
    current = {region.grid.source_range(): region for region in labelling.regions}
    regions = []
    for range_ in parse_ranges(typed, labelling.grid):
        if range_ in current:
            regions.append(current[range_])
        else:
            regions += _guessed(state, range_, _kind_within(range_, current), model)
    return _with_new_regions(state, regions, model)


def _kind_within(range_: str, current: dict[str, Region]) -> str:
    """A new range has the kind of the table that it is cut from."""
    new = RegionAnnotation(range_, "", "")
    kinds = (region.kind for old, region in current.items() if new.overlaps(RegionAnnotation(old, "", "")))
    return next((kind for kind in kinds if kind in DATA_KINDS), "vertical")


def _guessed(state: TableState, range_: str, kind: str, model: Model) -> list[Region]:
    grid = state.labelling.grid
    given = RegionAnnotation(range_, kind, state.checked_labels(range_, kind == "horizontal"))
    return regions_of_grid(grid, model, Annotation(grid.source, grid.id, regions=(given,)), KINDS)


def _with_new_regions(state: TableState, regions: list[Region], model: Model) -> TableState:
    return replace(state, labelling=simplest(state.with_regions(regions).labelling, model))


def with_parent(state: TableState, rows: range, parent: int | None, owners: Mapping[int, int]) -> TableState:
    """The data, aggregate and group rows among `rows` go under `parent`, or to the top level for None.

    `owners` has the row that each joined row is a part of, and which it stands for here.
    """
    whole_rows = dict.fromkeys(owners.get(number, number) for number in rows)
    moved = [number for number in whole_rows if _label(state, number) in _IN_THE_TREE]
    parent = None if parent is None else owners.get(parent, parent)
    if not moved or (parent is not None and _label(state, parent) not in _IN_THE_TREE):
        raise UsageError("only data, aggregate and group rows stand under one another: label the row first")
    if parent in moved:
        raise UsageError("a row cannot stand under itself")
    for number in moved:
        state = _with_link(state, "parents", number, parent)
    return state


def with_join(state: TableState, number: int, step: int, owners: Mapping[int, int]) -> TableState:
    """The row continues its neighbour above (a `step` of -1) or below (1), or is a row of its own (0)."""
    region, at = locate(state.labelling, number)
    rows = region.grid.rows
    if step == 0:
        if number not in owners:
            raise UsageError("this row is no part of another")
        # A record that was joined to a heading is shown as the heading's owner.
        turned = ("joins", rows[at + owners[number] - number].index, rows[at].index)
        if any(link[:3] == turned for link in state.links):
            state = _with_link(state, "joins", owners[number], None)
        return _with_link(state, "joins", number, None)
    onwards = range(at + 1, len(rows)) if step > 0 else range(at - 1, -1, -1)
    other = next((each for each in onwards if not rows[each].blank and not rows[each].hidden), None)
    if other is None or not {region.labels[at], region.labels[other]} <= set(_MAY_BE_JOINED):
        raise UsageError("only rows between the header and the end of the table can be joined")
    pair = [owners.get(each, each) for each in (number, number + other - at)]
    if pair[0] == pair[1]:
        raise UsageError("these two rows are joined already")
    if all(_label(state, each) == "N" for each in pair):
        raise UsageError("both rows are notes, and only a part of a record, a total or a group is joined")
    piece, owner = sorted(pair, key=lambda each: _CLAIM_TO_OWN[_label(state, each)])
    # A note, or a heading over nothing, is outside the body of the table until it has the other's label.
    is_past_the_end = not set(region.labels[at + piece - number :]) & set("DA")
    if _label(state, piece) == "N" or (_label(state, piece) == "G" and is_past_the_end):
        state = with_label(state, piece, piece, _label(state, owner))
    return _with_link(state, "joins", piece, owner)


def _label(state: TableState, number: int) -> str:
    region, at = locate(state.labelling, number)
    return region.labels[at]


def _with_link(state: TableState, key: str, number: int, to: int | None) -> TableState:
    region, at = locate(state.labelling, number)
    if region.kind not in DATA_KINDS or region.holds_pairs:
        raise UsageError("rows can be moved and joined only in a table of several records")
    grid = region.grid
    new = Link(key, grid.rows[at].index, None, grid.is_transposed, grid.columns[0])
    if to is not None:
        other_region, other = locate(state.labelling, to)
        new = new._replace(to=other_region.grid.rows[other].index)
        if other_region is not region or not any(new.is_in(part.grid) for part in split_stacked(region)):
            raise UsageError("the two rows are in different tables")
    return replace(state, links=(*state.links, new))


def with_column(
    state: TableState, tables: Sequence[Table], at: int, shown: str, name: str, type: str | None
) -> TableState:
    """Set the column now called `shown` in the table `at` of the result. An empty name undoes a rename."""
    table = tables[at]
    names = [column.name for column in table.columns]
    if shown not in names or type not in (None, *COLUMN_TYPES):
        raise UsageError(f"the column {shown} cannot be given the type {type}")
    if name.strip() and not any(map(str.isalnum, name)):
        raise UsageError("a column's name needs a letter or a digit")
    if names.index(shown) >= len(table._choices):
        raise UsageError(f"{shown} is no column of the source: in a terminal, --rename changes its name")
    source_column, own_name, old = table._choices[names.index(shown)]
    wanted = valid_name(name) if name.strip() else None
    if wanted == shown:  # The name was left as it is shown, which may be one that Tidy has found.
        wanted = old.name if old else None
    elif wanted in names:
        raise UsageError(f"another column is called {wanted} already")
    cell = next((each.cell for each in table._origins if each.cell), None) if len(tables) > 1 else None
    new = ColumnSetting(own_name, wanted, type, cell, source_column)
    kept = tuple(setting for setting in state.columns if setting != old)
    return replace(state, columns=(*kept, new) if new.name or new.type else kept)


def with_sources_of_columns(state: TableState, tables: Sequence[Table]) -> TableState:
    """Give each setting that was saved by name alone its source column, before an edit changes that name."""
    sources = {choice.setting: choice.source_column for table in tables for choice in table._choices}
    columns = (replace(each, source_column=each.source_column or sources.get(each)) for each in state.columns)
    return replace(state, columns=tuple(columns))
