"""Which table of a document each line of a labels file is about, and whether its labels still fit.

A line names its table by position. That is enough while the document is as it was labelled, and is all that
a line without `sha256` has. In a document that has changed since, the table is looked for by its
fingerprint: the one in the line, else one taken of the copy in the corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import combinations
from pathlib import Path

from tablecrf.corpus.annotations import Annotation, RegionAnnotation
from tablecrf.corpus.fingerprints import (
    Fingerprint,
    Recognised,
    TableId,
    TableIndex,
    count_cells_outside,
    is_known_by_position,
)
from tablecrf.corpus.regions import annotated_regions, labels_do_not_fit
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers import read
from tablecrf.sources.files import read_file


@dataclass
class Matches:
    """All is by the id that a table has now, which may not be the one in its line."""

    lines: dict[TableId, Annotation] = field(default_factory=dict)
    misfits: dict[TableId, SourceError] = field(default_factory=dict)
    """Why a table's line cannot be applied to it."""
    warnings: list[tuple[TableId | None, str]] = field(default_factory=list)
    """Each with its table, or None if that is gone."""

    @property
    def fitting(self) -> dict[TableId, Annotation]:
        return {table: line for table, line in self.lines.items() if table not in self.misfits}


def match_tables(
    lines: Sequence[Annotation], document: Document, grids: Sequence[Grid], options: Options, labels_file: str
) -> Matches:
    """A line for the document as it is comes before one for an earlier version, and else the later counts."""
    digest = sha256(document.content).hexdigest()
    by_id = {grid.id: grid for grid in grids}
    matches = Matches()
    current = {line.table: line for line in lines if line.digest in (None, digest)}
    for table, line in current.items():
        if table in by_id:
            _add(matches, by_id[table], line)
            matches.warnings += [(table, warning) for warning in _range_warnings(by_id[table], line)]
        else:
            text = f"labels are given for table {table!r}, but there is no such table"
            matches.warnings.append((None, Caution(Harm.LEFT_OUT, "unused labels", text)))
    if earlier := [line for line in lines if line.digest not in (None, digest)]:
        _add_earlier(matches, earlier, by_id, _Copies(Path(labels_file).parent, options), lines[-1].digest)
    return matches


class _Copies:
    """The documents in the corpus, as they were when they were labelled."""

    def __init__(self, folder: Path, options: Options) -> None:
        self._folder, self._options = folder, options
        self._read: dict[tuple[str, str | None], list[Grid]] = {}
        self._indexes: dict[tuple[str, str | None], TableIndex] = {}

    def fingerprint(self, line: Annotation) -> Fingerprint | None:
        if isinstance(own := line.other.get("made_for"), dict):
            return own
        key = line.document, line.digest
        if key not in self._read:
            self._read[key] = self._grids(line)
            self._indexes[key] = TableIndex(self._read[key])
        if not any(grid.id == line.table and grid.rows and grid.width for grid in self._read[key]):
            return None
        return self._indexes[key].fingerprint(line.table, line.regions)

    def _grids(self, line: Annotation) -> list[Grid]:
        try:
            copy = read_file(self._folder / line.document, self._options)
            return read(copy, self._options)[0] if sha256(copy.content).hexdigest() == line.digest else []
        except SourceError:  # The labels file was moved without its documents.
            return []


def _add_earlier(
    matches: Matches, lines: list[Annotation], grids: dict[TableId, Grid], copies: _Copies, newest: str | None
) -> None:
    """Add the lines for earlier versions of the document, to the tables that have none yet."""
    index = TableIndex(list(grids.values()))
    recognised: list[tuple[Recognised, Annotation, Fingerprint]] = []
    unverifiable = []
    for line in reversed(lines):
        fingerprint = copies.fingerprint(line)
        if fingerprint is None:
            unverifiable.append(line)
        elif found := index.recognise(fingerprint, line.table):
            recognised.append((found, line, fingerprint))
        elif line.digest == newest:  # Whoever labelled a later version has seen that the table is gone.
            matches.warnings.append((None, _not_applied(line, "that table is no longer there")))
    # The latest version comes first, and of its lines the one that is surest of its table.
    age = {digest: at for at, digest in enumerate(dict.fromkeys(line.digest for line in reversed(lines)))}
    recognised.sort(key=lambda each: (age[each[1].digest], each[0].looseness))
    for found, line, fingerprint in recognised:
        if found.table not in matches.lines:
            _add_recognised(matches, grids[found.table], line, fingerprint, found.has_same_words)
    for line in unverifiable:
        if line.table not in matches.lines:
            _add_unverifiable(matches, grids.get(line.table), line)


def _add_recognised(
    matches: Matches, grid: Grid, line: Annotation, fingerprint: Fingerprint, has_same_words: bool
) -> None:
    _add(matches, grid, line)
    if line.regions:
        size, outside = grid.source_range(), count_cells_outside(grid, line.regions)
        if size != fingerprint.get("size"):
            cause = f"is now {size}, but was {fingerprint.get('size')} when it was labelled"
            matches.misfits[grid.id] = labels_do_not_fit(grid, cause)
        elif outside != fingerprint.get("outside") and outside:
            matches.misfits[grid.id] = _has_cells_outside(grid, line.regions)
    if not has_same_words and grid.id not in matches.misfits:
        matches.warnings.append((grid.id, _applied_by_position(grid)))


def _add_unverifiable(matches: Matches, grid: Grid | None, line: Annotation) -> None:
    """With nothing to know the table by, a line applies by position, but never so as to drop cells."""
    if grid is None:
        matches.warnings.append((None, _not_applied(line, "there is no such table")))
        return
    if is_known_by_position(grid) and line.kind not in (None, *DATA_KINDS):
        matches.warnings.append((grid.id, _not_applied(line, "another table may stand in its place")))
        return
    _add(matches, grid, line)
    if line.regions and count_cells_outside(grid, line.regions):
        matches.misfits[grid.id] = _has_cells_outside(grid, line.regions)
    if grid.id not in matches.misfits:
        matches.warnings.append((grid.id, _applied_by_position(grid)))


def _add(matches: Matches, grid: Grid, line: Annotation) -> None:
    matches.lines[grid.id] = line
    try:
        _check_fit(grid, line)
    except SourceError as error:
        matches.misfits[grid.id] = error


def _check_fit(grid: Grid, line: Annotation) -> None:
    """Raises SourceError unless the line has a label for each row."""
    if line.rows and len(line.rows) != len(grid.rows):
        raise labels_do_not_fit(grid, f"has {len(grid.rows)} rows, but {len(line.rows)} labels are given")
    annotated_regions(grid, line)


def _range_warnings(grid: Grid, line: Annotation) -> list[str]:
    regions = line.regions or ()
    warnings: list[str] = []
    for one, other in combinations(regions, 2):
        if one.overlaps(other):
            text = f"{one.range} and {other.range} overlap in table {grid.id!r}, so records may come twice"
            warnings.append(Caution(Harm.WRONG, "ranges overlap", text))
    # Without a digest, nothing says whether these cells were left out on purpose or have been added since.
    if regions and line.digest is None and count_cells_outside(grid, regions):
        text = f"table {grid.id!r} has cells outside {_ranges(regions)}, which the labels leave out"
        warnings.append(Caution(Harm.LEFT_OUT, "cells outside the ranges", text))
    return warnings


def _has_cells_outside(grid: Grid, regions: Sequence[RegionAnnotation]) -> SourceError:
    return labels_do_not_fit(
        grid, f"has changed since it was labelled, and has cells outside {_ranges(regions)}"
    )


def _ranges(regions: Sequence[RegionAnnotation]) -> str:
    return ", ".join(region.range for region in regions)


def _not_applied(line: Annotation, cause: str) -> str:
    text = f"the labels for table {line.table!r} are not applied: the document has changed, and {cause}"
    return Caution(Harm.WRONG, "labels not applied", text)


def _applied_by_position(grid: Grid) -> str:
    text = f"table {grid.id!r} may have changed since it was labelled: its labels are applied as they were"
    return Caution(Harm.WRONG, "labels for a changed table", text)
