"""An open document: its grids, the lines that are about them, and what `extract --labels` gives for it."""

from collections.abc import Mapping
from dataclasses import replace

from tablecrf.annotate.rows import RowNumbers
from tablecrf.annotate.state import TableState, state_of, without_rows
from tablecrf.annotate.store import Corpus, Snapshot
from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.matching import Matches, TableId, filled_in
from tablecrf.errors import SourceError
from tablecrf.labels import Region
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.pipeline import add_document_warnings, extract_grids, given_labels
from tablecrf.readers import read
from tablecrf.regions.continued import may_continue
from tablecrf.schema.names import Namer
from tablecrf.table import NOT_PICKED, Extraction, Table

_Lines = Mapping[TableId, Annotation]


class OpenDocument:
    """All that it works out is kept for as long as the lines that it came from are unchanged."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, options: Options, model: Model) -> None:
        self.snapshot = snapshot
        grids, self._warnings = read(snapshot.document, options)
        self.grids = {grid.id: grid for grid in grids}
        self._corpus, self._options, self._model = corpus, options, model
        self._lines: list[Annotation] = []
        self._matches = Matches()
        self._revision = -1
        self._states: dict[TableId, tuple[Annotation | None, TableState]] = {}
        self._extracted: dict[tuple[TableId | None, bool], tuple[_Lines, Extraction]] = {}

    @property
    def matches(self) -> Matches:
        if self._revision != self._corpus.revision:
            self._revision = self._corpus.revision
            document, corrections = self.snapshot.original, self._corpus.corrections
            grids = list(self.grids.values())
            self._lines = corrections.about(document)
            self._matches = given_labels(document, grids, self._model, corrections)
        return self._matches

    def state(self, table: TableId) -> TableState:
        """By the table's line and lessons or, if the line does not fit, by the model's guess."""
        line = self.matches.taught.get(table) or self.matches.lines.get(table)
        if table not in self._states or self._states[table][0] != line:
            self._states[table] = line, self._state_by(table, line)
            if line is None or not (line.rows or line.regions or line.kind):
                self._states[table] = line, self._as_later_piece(self._states[table][1])
        return self._states[table][1]

    def _state_by(self, table: TableId, line: Annotation | None) -> TableState:
        grid = self.grids[table]
        if table not in self.matches.misfits:
            try:
                return state_of(grid, line, self._model)
            except SourceError as error:
                self.matches.misfits[table] = error
        return state_of(grid, line and without_rows(line), self._model)

    def _as_later_piece(self, state: TableState) -> TableState:
        """With its labels below the table that it continues. Alone, it may seem to have a header."""
        grid = state.labelling.grid
        for table in self.result().tables if may_continue(grid) else ():
            if (region := table._region) and grid.id in region.continued_in:
                start = self.starts(table)[grid.id]
                own = [
                    at for at, row in enumerate(region.grid.rows) if 0 <= row.index - start < len(grid.rows)
                ]
                labels = "".join(region.labels[at] for at in own)
                piece = Region(grid, region.kind, labels, [region.confidence[at] for at in own])
                return replace(state.with_regions([piece]), doubted_kind=None)
        return state

    def line_to_replace(self, name: str, table: TableId) -> Annotation | None:
        """The line for this table of the corpus's file `name`, even one that has lost its table."""
        applied = self.matches.lines.get(table)
        if applied and applied.document == name:
            return applied
        # Where the corpus's own file was edited, a line may have followed its table to another place.
        followed = {
            each: lesson.line
            for each, line in self.matches.taught.items()
            for lesson in self.matches.earlier
            if line.taught
            and lesson.line.document == name
            and (name, lesson.line.table) in line.taught.tables
        }
        if table in followed:
            return followed[table]
        in_use = [*self.matches.lines.values(), *followed.values()]
        spare = (line for line in reversed(self._lines) if line not in in_use)
        return next((line for line in spare if (line.document, line.table) == (name, table)), None)

    def result(
        self, table: TableId | None = None, *, tidy: bool = False, trial: Annotation | None = None
    ) -> Extraction:
        """What `extract --labels` gives, with `--table` for one grid. `trial` is an unsaved line."""
        lines = {}
        for each, line in (self.matches.lines | self.matches.taught).items():
            self.state(each)  # Which may find that the line does not fit.
            lines[each] = without_rows(line) if each in self.matches.misfits else line
        if trial is not None and table is not None:
            # A line that only sets columns leaves the rows to the lesson.
            taught = self.matches.taught.get(table)
            lines[table] = (taught and filled_in(trial, taught)) or trial
        key = table, tidy
        if key not in self._extracted or self._extracted[key][0] != lines:
            options = replace(self._options, tidy=tidy, table=() if table is None else table)
            source, grids = self.snapshot.original.location, list(self.grids.values())
            found = extract_grids(
                source, grids, options, self._model, lines, keep_regions=True, keep_origins=True
            )
            add_document_warnings(found, self._warnings, self.matches, grids)
            found.skipped = [skipped for skipped in found.skipped if skipped.reason != NOT_PICKED]
            namer = Namer()
            for extracted in found.tables:
                namer.assign(extracted)
            self._extracted[key] = lines, found
        return self._extracted[key][1]

    def starts(self, table: Table) -> dict[TableId, int]:
        """For each piece of a table that goes on after a page break, what is added to its rows' indexes."""
        starts = {}
        if region := table._region:
            start = max(row.index for row in region.grid.rows) + 1
            for piece in reversed(region.continued_in):
                start = starts[piece] = start - len(self.grids[piece].rows)
        return {table.table: 0} | dict(reversed(starts.items()))

    def row_numbers(self, table: TableId, result: Extraction) -> RowNumbers:
        """`result` may be of the table that this grid continues, or that it is the header of."""
        start = self.starts(result.tables[0]).get(table) if result.tables else 0
        return RowNumbers(self.state(table).labelling, start)
