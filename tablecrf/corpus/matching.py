"""What decides each table of a document: a line about that very table, else a lesson.

A line names its table by position, which is enough while the document is as it was labelled, and is all that
a line without `sha256` has. Once the document has changed, the line is a lesson like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import combinations

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.corpus.lessons import Lesson
from tablecrf.corpus.regions import cells_outside, check_fit, labels_do_not_fit
from tablecrf.corpus.teaching import Guess, Lessons, teach
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, UNKNOWN
from tablecrf.messages import Caution, Harm

TableId = int | str


@dataclass
class Matches:
    lines: dict[TableId, Annotation] = field(default_factory=dict)
    """Those of the labels file that are about the very table."""
    taught: dict[TableId, Annotation] = field(default_factory=dict)
    """Made from lessons, with all that the table's own line says."""
    earlier: list[Lesson] = field(default_factory=list)
    """Those of earlier versions of this document."""
    misfits: dict[TableId, SourceError] = field(default_factory=dict)
    """Why a table's line cannot be applied to it."""
    warnings: list[tuple[TableId | None, str]] = field(default_factory=list)
    """Each with its table, or None if that is gone."""

    @property
    def fitting(self) -> dict[TableId, Annotation]:
        lines = self.lines | self.taught
        return {table: line for table, line in lines.items() if table not in self.misfits}

    def teachers(self, grid: Grid) -> dict[int, str]:
        """The name of the grid's lesson, if it has one, for each row that its own line leaves open."""
        own, line = self.lines.get(grid.id), self.taught.get(grid.id)
        if line is None or line.taught is None:
            return {}
        given = (own and not own.is_by_model and own.rows) or UNKNOWN * len(grid.rows)
        return {index: line.taught.teacher for index, label in enumerate(given) if label == UNKNOWN}


def match_tables(document: Document, grids: Sequence[Grid], corrections: Corrections) -> Matches:
    """Each table's own line. A person's goes before a model's, and else the later counts."""
    lines = sorted(corrections.about(document), key=lambda line: not line.is_by_model)
    digest = sha256(document.content).hexdigest() if lines else None
    by_id = {grid.id: grid for grid in grids}
    matches = Matches()
    for table, line in {line.table: line for line in lines if line.digest in (None, digest)}.items():
        if table in by_id:
            _add(matches, by_id[table], line)
            matches.warnings += [(table, warning) for warning in _range_warnings(by_id[table], line)]
        else:
            text = f"labels are given for table {table!r}, but there is no such table"
            matches.warnings.append((None, Caution(Harm.LEFT_OUT, "unused labels", text)))
    earlier = [line for line in lines if line.digest not in (None, digest)]
    matches.earlier = (
        [lesson for lesson in corrections.lessons.all if lesson.line in earlier] if earlier else []
    )
    for line in reversed(earlier):
        if line.table not in matches.lines and not any(each.line == line for each in matches.earlier):
            _add_by_position(matches, by_id.get(line.table), line)
    return matches


def add_lessons(matches: Matches, grids: Sequence[Grid], sources: Sequence[Lessons], guess: Guess) -> None:
    """Teach each table what its own line leaves open, from the first of the `sources` that has its layout.

    A model's line leaves all open to a person's lesson.
    """
    for grid in grids:
        own = matches.lines.get(grid.id)
        is_whole = own and not own.is_by_model and (own.regions or (own.rows and UNKNOWN not in own.rows))
        if grid.id in matches.misfits or is_whole:
            continue
        line = None
        for lessons in sources:
            others = _that_may_add_to(own, lessons.for_layout_of(grid))
            line = line or teach(grid, others, guess, _that_may_add_to(own, matches.earlier))
        if line and own:
            line = _over_answer(line, own) if own.is_by_model else filled_in(own, line)
        if line and line.taught:
            matches.taught[grid.id] = line
            matches.warnings += [(grid.id, warning) for warning in line.taught.warnings]
    used = {table for line in matches.taught.values() if line.taught for table in line.taught.tables}
    # Whoever labelled a later version has seen which tables are gone.
    for lesson in matches.earlier:
        is_latest = lesson.line.digest == matches.earlier[-1].line.digest
        if is_latest and not matches.lines and (lesson.line.document, lesson.line.table) not in used:
            matches.warnings.append((None, _not_applied(lesson.line, "that table is no longer there")))


def _that_may_add_to(own: Annotation | None, lessons: list[Lesson]) -> list[Lesson]:
    if own and own.is_by_model:
        return [lesson for lesson in lessons if not lesson.line.is_by_model]
    return [lesson for lesson in lessons if lesson.line is not own]


def _over_answer(taught: Annotation, answer: Annotation) -> Annotation:
    """What a person has taught, with a model's answer wherever that says nothing."""
    if not (taught.rows or taught.regions or taught.kind or taught.placing):
        settings = taught.column_settings or answer.column_settings
        return replace(answer, column_settings=settings, taught=taught.taught)
    if taught.regions or answer.regions or not answer.rows:
        return taught
    return replace(taught, rows=_completed(taught.rows or answer.rows, answer.rows))


def _completed(labels: str, others: str) -> str:
    """The labels, with one of the others for each that is open."""
    return "".join(other if label == UNKNOWN else label for label, other in zip(labels, others))


def filled_in(own: Annotation, taught: Annotation) -> Annotation | None:
    """A table's own line with what a lesson adds to it. None if that is nothing."""
    if not (own.rows or own.regions or own.kind or own.placing):
        return replace(taught, column_settings=own.column_settings or taught.column_settings)
    if own.regions or not (taught.rows and taught.taught) or own.kind not in (None, taught.kind):
        return None
    given = own.rows or UNKNOWN * len(taught.rows)
    rows = _completed(given, taught.rows)
    moved = {row: label for row, label in taught.taught.moved.items() if given[row - 1] == UNKNOWN}
    warnings = tuple(each for each in taught.taught.warnings if set(each.rows) <= set(moved))
    report = taught.taught._replace(moved=moved, warnings=warnings)
    return replace(own, rows=rows, taught=report) if rows != given else None


def _add_by_position(matches: Matches, grid: Grid | None, line: Annotation) -> None:
    """With neither a lesson nor its document, a line applies as it is, but never so as to drop cells."""
    if grid is None:
        matches.warnings.append((None, _not_applied(line, "there is no such table")))
    elif grid.format not in ("sheet", "csv") and line.kind not in (None, *DATA_KINDS):
        matches.warnings.append((grid.id, _not_applied(line, "another table may stand in its place")))
    else:
        _add(matches, grid, line)
        if line.regions and cells_outside(grid, line.regions):
            cause = f"has changed since it was labelled, and has cells outside {_ranges(line)}"
            matches.misfits[grid.id] = labels_do_not_fit(grid, cause)
        text = (
            f"table {grid.id!r} may have changed since it was labelled: its labels are applied as they were"
        )
        if grid.id not in matches.misfits:
            matches.warnings.append((grid.id, Caution(Harm.WRONG, "labels for a changed table", text)))


def _add(matches: Matches, grid: Grid, line: Annotation) -> None:
    matches.lines[grid.id] = line
    try:
        check_fit(grid, line)
    except SourceError as error:
        matches.misfits[grid.id] = error


def _range_warnings(grid: Grid, line: Annotation) -> list[str]:
    regions = line.regions or ()
    warnings: list[str] = []
    for one, other in combinations(regions, 2):
        if one.overlaps(other):
            text = f"{one.range} and {other.range} overlap in table {grid.id!r}, so records may come twice"
            warnings.append(Caution(Harm.WRONG, "ranges overlap", text))
    # Without a digest, nothing says whether these cells were left out on purpose or have been added since.
    if regions and line.digest is None and cells_outside(grid, regions):
        text = f"table {grid.id!r} has cells outside {_ranges(line)}, which the labels leave out"
        warnings.append(Caution(Harm.LEFT_OUT, "cells outside the ranges", text))
    return warnings


def _ranges(line: Annotation) -> str:
    return ", ".join(region.range for region in line.regions or ())


def _not_applied(line: Annotation, cause: str) -> str:
    text = f"the labels for table {line.table!r} are not applied: the document has changed, and {cause}"
    return Caution(Harm.WRONG, "labels not applied", text)
