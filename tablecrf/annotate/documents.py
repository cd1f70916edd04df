"""An open document: its grids, the lines that are about them, and what `extract --labels` gives for it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tablecrf.annotate.state import TableState, state_of, without_rows
from tablecrf.annotate.store import Corpus, Snapshot
from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.fingerprints import TableId, TableIndex
from tablecrf.corpus.matching import Matches, match_tables
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.pipeline import extract_grids
from tablecrf.readers import read
from tablecrf.schema.names import Namer
from tablecrf.table import Extraction


class _Extracted(NamedTuple):
    lines: Mapping[TableId, Annotation]
    extraction: Extraction


class OpenDocument:
    """All that it works out is kept for as long as the lines that it came from are unchanged."""

    def __init__(self, snapshot: Snapshot, corpus: Corpus, options: Options, model: Model) -> None:
        self.snapshot = snapshot
        self.grids = {grid.id: grid for grid in read(snapshot.document, options)[0]}
        self._corpus, self._options, self._model = corpus, options, model
        self._lines: list[Annotation] = []
        self._matches = Matches()
        self._revision = -1
        self._states: dict[TableId, tuple[Annotation | None, TableState]] = {}
        self._extracted: dict[tuple[TableId, bool], _Extracted] = {}

    @cached_property
    def index(self) -> TableIndex:
        return TableIndex(list(self.grids.values()))

    @property
    def matches(self) -> Matches:
        if self._revision != self._corpus.revision:
            self._revision = self._corpus.revision
            document, corrections = self.snapshot.original, self._corpus.corrections
            grids = list(self.grids.values())
            self._lines = corrections.about(document)
            self._matches = match_tables(self._lines, document, grids, self._options, corrections.location)
        return self._matches

    def state(self, table: TableId) -> TableState:
        """By the table's line or, if that does not fit, by the model's guess."""
        line = self.matches.lines.get(table)
        if table not in self._states or self._states[table][0] != line:
            self._states[table] = line, self._state_by(table, line)
        return self._states[table][1]

    def _state_by(self, table: TableId, line: Annotation | None) -> TableState:
        grid = self.grids[table]
        if table not in self.matches.misfits:
            try:
                return state_of(grid, line, self._model)
            except SourceError as error:
                self.matches.misfits[table] = error
        return state_of(grid, line and without_rows(line), self._model)

    def line_to_replace(self, name: str, table: TableId) -> Annotation | None:
        """The line for this table of the corpus's file `name`, even one that has lost its table."""
        applied = self.matches.lines.get(table)
        if applied and applied.document == name:
            return applied
        in_use = list(self.matches.lines.values())
        spare = (line for line in reversed(self._lines) if line not in in_use)
        return next((line for line in spare if (line.document, line.table) == (name, table)), None)

    def result(self, table: TableId, *, tidy: bool = False) -> Extraction:
        """What `extract --labels` gives for one grid, but for names that other grids' tables have taken."""
        whole = self._extract(self._families[table], tidy)
        tables = [each for each in whole.tables if each.table == table]
        return Extraction(whole.source, tables, [each for each in whole.skipped if each.table == table])

    def continued_table(self, table: TableId) -> TableId | None:
        """The grid whose table this one's rows were joined to, as a later piece."""
        for found in self._extract(self._families[table], tidy=False).tables:
            if found._region and table in found._region.continued_in:
                return found.table
        return None

    def named_result(self, table: TableId, *, tidy: bool = False) -> Extraction:
        """The same, with the names that the tables have among all those of the document."""
        namer = Namer()
        for each in self.grids:
            result = self.result(each, tidy=tidy)
            result.tables = [replace(found) for found in result.tables]
            for found in result.tables:
                namer.assign(found)
            if each == table:
                break
        return result

    def _extract(self, family: list[Grid], tidy: bool) -> Extraction:
        lines = {}
        for grid in family:
            if line := self.matches.lines.get(grid.id):
                self.state(grid.id)  # Which may find that the line does not fit.
                lines[grid.id] = without_rows(line) if grid.id in self.matches.misfits else line
        key = family[0].id, tidy
        if key not in self._extracted or self._extracted[key].lines != lines:
            options = replace(self._options, tidy=tidy)
            source = self.snapshot.original.location
            found = extract_grids(
                source, family, options, self._model, lines, keep_regions=True, keep_origins=True
            )
            self._extracted[key] = _Extracted(lines, found)
        return self._extracted[key].extraction

    @cached_property
    def _families(self) -> dict[TableId, list[Grid]]:
        """For each grid, the grids to extract with it: those that may be joined or nested go together."""
        related: set[TableId] = set()
        for grid in self.grids.values():
            for other in (grid.parent, grid.follows, grid.gap.previous if grid.gap else None):
                if other is not None:
                    related.update((grid.id, other))
        together = [grid for grid in self.grids.values() if grid.id in related]
        return {grid.id: together if grid.id in related else [grid] for grid in self.grids.values()}
