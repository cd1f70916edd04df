"""Applies lessons: from a grid that has the layout of a corrected one, to an ordinary line of labels for it.

The header is looked for in the raw rows, and not in the model's labels, since it may be what was corrected.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from tablecrf.corpus.annotations import Annotation, ColumnSetting, RegionAnnotation, Taught
from tablecrf.corpus.lessons import (
    Lesson,
    Part,
    agreed,
    headless_key,
    layout_key,
    outline_key,
    stored_lesson,
)
from tablecrf.corpus.outline import Outline, outlines, worded_cells
from tablecrf.corpus.ranges import found_ranges
from tablecrf.corpus.regions import annotated_regions, cells_outside, check_fit, describe
from tablecrf.corpus.taught_rows import (
    ROWS_SEARCHED,
    doubt_about,
    guesses_for,
    header_row,
    taken_on_no_evidence,
    taught_rows,
)
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, UNKNOWN, Placing, Region
from tablecrf.messages import Caution, Harm
from tablecrf.values.words import is_only_sum

Guess = Callable[[Grid], list[Region]]
"""What the model makes of a grid by itself."""

_COLUMNS_SEARCHED = 10
_DATED_LIST = re.compile(r"form (?=\S*d)\S{3}")
"""Rows of three or more cells with a date among them, which is enough to know a list with no header by."""


class Lessons:
    """Indexed by layout, so that a table costs the same however many lessons are about others."""

    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.all = list(lessons)
        self._by_layout: dict[str, list[int]] = defaultdict(list)
        for number, lesson in enumerate(self.all):
            self._by_layout[lesson.layout].append(number)
        self._has_turned = any(layout.startswith("column") for layout in self._by_layout)

    @classmethod
    def from_json(cls, lines: Iterable[object]) -> "Lessons":
        """Raises ValueError."""
        lessons = [stored_lesson(Annotation.from_json(line)) for line in lines]
        if None in lessons:
            raise ValueError("a line has no lesson")
        return cls(filter(None, lessons))

    def to_json(self) -> list[object]:
        return [lesson.line.to_json() | {"lesson": lesson.to_json()} for lesson in self.all]

    def __bool__(self) -> bool:
        return bool(self.all)

    def for_layout_of(self, grid: Grid) -> list[Lesson]:
        """Those that may apply to the grid, in the file's order."""
        keys = layout_keys(grid, turned_too=self._has_turned) if self.all else ()
        return [self.all[at] for at in sorted(at for key in keys for at in self._by_layout.get(key, ()))]


def layout_keys(grid: Grid, *, turned_too: bool = True) -> set[str]:
    """All that the `Lesson.layout` of a grid like this one may be."""
    filled = list(islice((at for at, row in enumerate(grid.rows) if any(row.texts)), ROWS_SEARCHED))
    top = outlines(grid.select(filled))
    keys = {layout_key(row.words) for row in top} | {f"form {row.form}" for row in top}
    if turned_too:
        columns = grid.select(None, range(min(grid.width, _COLUMNS_SEARCHED))).transposed()
        keys |= {layout_key(worded_cells(column).values(), is_turned=True) for column in columns.rows}
    return keys


def teach(
    grid: Grid, lessons: Sequence[Lesson], guess: Guess, earlier: Sequence[Lesson] = ()
) -> Annotation | None:
    """The line that these lessons give the grid, if any of them is of its layout.

    `earlier` are those of an earlier version of this very document, which need less evidence.
    """
    rows = outlines(grid) if lessons or earlier else []
    if not rows:
        return None
    outline = outline_key(rows)
    names = {row.keys[1]: len(row.words) == 1 and is_only_sum(row.words[0]) for row in rows if row.words}
    fitting = [each for each in lessons if each.outline == outline or _is_alike(each, rows, names)]
    fitting = fitting or [each for each in earlier if _is_later_version(each, grid, rows)]
    # The best comes last: a person's, of the same words, and the latest.
    fitting.sort(key=lambda each: (not each.line.is_by_model, each.outline == outline))
    for best in reversed(fitting):
        peers = [each for each in fitting if (each.layout, len(each.parts)) == (best.layout, len(best.parts))]
        if best.outline == outline and _fits(best, grid):
            line = best.line
            if not line.column_settings:
                ranges = [region.grid for region in annotated_regions(grid, line)]
                line = replace(line, column_settings=tuple(_moved_settings(peers, ranges)))
            return _reported(line, [*fitting, best], grid, guess(grid), [])
        if (parts := found_ranges(best, grid) if best.frames else [grid]) is not None:
            return _taught_line(grid, rows, parts, best, peers, guess(grid))
    return None


def _is_alike(lesson: Lesson, rows: list[Outline], names: Mapping[str, bool]) -> bool:
    """The layout's key is the same. The less that says, the more the rows must agree too.

    `names` has the key of each row with words, and whether these only say that it is a total.
    """
    first, kind = lesson.parts[0], lesson.line.kind
    if not lesson.frames and kind != "horizontal" and first.header and not header_row(first, rows):
        return False
    header = [words for part in lesson.parts for words in part.header]
    # A name over a row of dates may be `Three months ended`, which says nothing of the table.
    strength = len({name for words in header for name in words}) - ([] in header)
    if kind in (None, *DATA_KINDS) and strength > 1:
        return True
    labels = {key: part.labels[key] for part in lesson.parts for key in names.keys() & part.labels.keys()}
    known = [key for key, label in labels.items() if label != "H"]
    is_mostly_known = 2 * len(known) > max(len(names), 2)
    if kind not in (None, *DATA_KINDS) or lesson.frames or not first.forms:
        return is_mostly_known or (bool(header) and len(labels) == len(names))
    if 2 * sum(row.form in first.forms or row.form_key in first.labels for row in rows) < len(rows):
        return False
    if header:
        has_own_name = any(not names[key] for key in known) and [] not in header
        return is_mostly_known or (any(header) and (has_own_name or len(labels) == len(names)))
    top = next((row for row in rows if len(row.words) > 1 or row.has_figures), rows[0])
    has_header = top.form not in first.forms and top.keys[1] not in first.labels
    return not has_header and (is_mostly_known or bool(_DATED_LIST.match(lesson.layout)))


def _is_later_version(lesson: Lesson, grid: Grid, rows: list[Outline]) -> bool:
    """The same table of the same file, with most of the header's words: it may have gained a column."""
    if lesson.line.table != grid.id or lesson.line.kind not in (None, *DATA_KINDS):
        return False
    if lesson.parts[0].header:
        return header_row(lesson.parts[0], rows, exactly=False) is not None
    return headless_key(rows) == lesson.layout


def _fits(lesson: Lesson, grid: Grid) -> bool:
    """Equal outlines may still differ in blank rows at the end, or in columns of figures."""
    try:
        check_fit(grid, lesson.line)
    except SourceError:
        return False
    return not lesson.line.regions or len(cells_outside(grid, lesson.line.regions)) == lesson.left_out


def _taught_line(
    grid: Grid,
    rows: list[Outline],
    parts: list[Grid],
    best: Lesson,
    peers: list[Lesson],
    guessed: list[Region],
) -> Annotation:
    settings = tuple(_moved_settings(peers, parts))
    line = replace(best.line, placing=Placing(), rows=None, column_settings=settings)
    warnings: list[Caution] = []
    if not line.regions:
        if best.line.rows and line.kind in (None, *DATA_KINDS) and line.kind != "horizontal":
            labels, placing = taught_rows(grid, rows, _merged(peers, best, 0), guessed, warnings)
            line = replace(line, rows="".join(grid.in_source_order(labels)), placing=placing)
        return _reported(line, [*peers, best], grid, guessed, warnings)
    regions: list[RegionAnnotation] = []
    for number, (given, cells) in enumerate(zip(line.regions, parts)):
        labels, placing = taught_rows(cells, outlines(cells), _merged(peers, best, number), guessed, warnings)
        regions.append(describe(Region(cells, given.kind, labels, [], placing)))
    outside = cells_outside(grid, regions)
    has_grown = len(outside) > best.left_out
    is_cut_short = any(_is_cut_short(grid, *each, outside, has_grown) for each in zip(parts, best.parts))
    if has_grown or is_cut_short:
        names = ", ".join(each.range for each in regions)
        text = f"{len(outside):,} cells are outside {names}, the lesson's ranges"
        if best.left_out and not is_cut_short:
            warnings.append(Caution(Harm.LEFT_OUT, "cells outside the ranges", text))
        else:
            warnings.append(Caution(Harm.LOST, "cells new to the lesson", text))
    return _reported(replace(line, regions=tuple(regions)), [*peers, best], grid, guessed, warnings)


def _is_cut_short(
    grid: Grid, cells: Grid, part: Part, outside: Collection[tuple[int, int]], has_grown: bool
) -> bool:
    """True if a row left out below the range was one of its own, or may be new and is like its records."""
    if cells.is_transposed:
        grid, outside = grid.transposed(), [(column, row) for row, column in outside]
    left_out = {row for row, column in outside if row > cells.rows[-1].index and column in cells.columns}
    if not left_out:
        return False
    below = grid.select(
        [at for at, row in enumerate(grid.rows) if row.index in left_out],
        [at for at, column in enumerate(grid.columns) if column in cells.columns],
    )
    missing = {key for key, label in part.labels.items() if label in "DA"}
    missing -= {row.keys[0] for row in outlines(cells)}
    return any(row.keys[0] in missing or (has_grown and row.form in part.forms) for row in outlines(below))


def _moved_settings(peers: list[Lesson], parts: list[Grid]) -> Iterator[ColumnSetting]:
    """Of the last lesson that has any. A `cell` picks one of several tables, and may now lie in another."""
    line = next((each.line for each in reversed(peers) if each.line.column_settings), peers[-1].line)
    for setting in line.column_settings:
        if setting.cell is None:
            yield setting
            continue
        cell = RegionAnnotation(setting.cell, "vertical", "")
        own = [part for given, part in zip(line.regions or (), parts) if given.overlaps(cell)]
        if own:
            yield replace(setting, cell=own[0].position(0, 0))
        else:  # Only its name says which column is meant.
            yield replace(setting, cell=None, source_column=None)


def _merged(peers: list[Lesson], best: Lesson, number: int) -> Part:
    """What all the corrected tables of a layout agree on. What a person has said overrules a model."""
    if len(peers) == 1:
        return best.parts[number]
    labels: dict[str, str] = {}
    for is_by_model in True, False:
        own = [each.parts[number].labels for each in peers if each.line.is_by_model == is_by_model]
        labels |= agreed(said for each in own for said in each.items())
        labels |= {key: label for each in own for key, label in each.items() if label == UNKNOWN}
    parts = [each.parts[number] for each in peers]
    among_records = {key for part in parts for key in part.labels if key not in part.at_edges}
    at_edges = {
        key: count for part in parts for key, count in part.at_edges.items() if key not in among_records
    }
    forms = list(dict.fromkeys(form for part in parts for form in part.forms))
    return Part(
        best.parts[number].header, labels, at_edges, forms, [each for part in parts for each in part.links]
    )


def _reported(
    line: Annotation, lessons: list[Lesson], grid: Grid, guessed: list[Region], warnings: list[Caution]
) -> Annotation:
    """The line as one about this grid, with the rows that it takes from where the model had put them."""
    given = [(region.grid, region.labels) for region in annotated_regions(grid, line)]
    if line.rows and not given:
        given = [(grid, "".join(grid.in_display_order(line.rows)))]
    moved = {
        row.index + 1: label
        for cells, labels in given
        for row, label, (guess, _) in zip(cells.rows, labels, guesses_for(cells, guessed))
        if label not in (guess, UNKNOWN) and not row.blank
    }
    warnings = warnings + [doubt_about(row) for each in given for row in taken_on_no_evidence(*each, guessed)]
    tables = tuple((each.line.document, each.line.table) for each in lessons)
    taught = Taught(lessons[-1].teacher, tables, moved, tuple(dict.fromkeys(warnings)))
    # What a model's answer has taught is no more to be trusted than that answer.
    other = {"labelled_by": "model"} if lessons[-1].line.is_by_model else {}
    return replace(line, document=grid.source, table=grid.id, other=other, checked_rows=(), taught=taught)
