"""One document under review: which of its tables need an answer, and saving the answers."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tablecrf.annotate.store import Corpus, Snapshot
from tablecrf.corpus.corrections import Corrections
from tablecrf.corpus.matching import TableId, match_tables
from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.labels import KINDS, Region
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.readers import read
from tablecrf.regions.labelling import regions_of_grid
from tablecrf.review.lines import line_for
from tablecrf.review.question import Question, make_question
from tablecrf.table import Table


class Review:
    def __init__(self, document: Document, corpus: Corpus, options: Options, model: Model) -> None:
        self._snapshot, self._corpus, self._options, self._model = Snapshot(document), corpus, options, model
        self._grids = {grid.id: grid for grid in read(self._snapshot.document, options)[0]}
        self._readings: dict[TableId, list[Region]] = {}

    def tables(self) -> dict[TableId, list[Table]]:
        """What `extract --labels` now gives, by source table."""
        found: dict[TableId, list[Table]] = {}
        document, corrections = self._snapshot.document, self._corrections()
        result = extract_document(document, self._options, self._model, corrections, keep_regions=True)
        for table in result.tables:
            found.setdefault(table.table, []).append(table)
        return found

    def labelled(self) -> Collection[TableId]:
        """Those that a person has labelled, or that a program has labelled in this very document."""
        matches = match_tables(self._snapshot.original, list(self._grids.values()), self._corrections())
        return {*matches.lines, *(lesson.line.table for lesson in matches.earlier)}

    def question(self, parts: list[Table]) -> Question | None:
        """None if any saved labels would hide a doubt that they cannot settle, or drop a margin's notes."""
        grid, *later = self._pieces(parts)
        regions = self._readings[grid.id] = regions_of_grid(grid, self._model, None, KINDS)
        codes = {finding.code for part in parts for finding in part.findings}
        if "tables_side_by_side" in codes or any(each.grid.notes != grid.notes for each in regions):
            return None
        for piece in later:  # A continued table is asked about whole, with its rows numbered on.
            rows = [replace(row, index=len(grid.rows) + row.index) for row in piece.rows]
            grid = replace(grid, rows=grid.rows + rows)
        return make_question(grid, [part._region for part in parts if part._region] if later else regions)

    def save(self, parts: list[Table], answer: Mapping[int, str]) -> None:
        """Whatever has been labelled in the meantime stays as it is."""
        corpus, start = self._corpus, 0
        with corpus.locked(), corpus.all_or_nothing():
            name, labelled = corpus.name_of(self._snapshot), self.labelled()
            for grid in self._pieces(parts):
                labels = {row.index: answer[start + row.index] for row in grid.rows}
                start += len(grid.rows)
                if grid.id not in labelled:
                    line = line_for(name, grid, self._readings.get(grid.id, []), labels)
                    line = corpus.signed(line, self._snapshot, grid)
                    line = replace(line, other={**line.other, "labelled_by": "model"})
                    if sibling := next((each for each in corpus.lines if each.document == name), None):
                        line = replace(line, group=sibling.group, split=sibling.split)
                    corpus.save(line, self._snapshot, None, in_place=False)

    def _corrections(self) -> Corrections:
        """Without a program's answers for an earlier version of the document, which are asked for anew."""
        corrections = self._corpus.corrections
        outdated = [
            line
            for line in corrections.about(self._snapshot.original)
            if line.is_by_model and line.digest not in (None, self._snapshot.digest)
        ]
        if not outdated:
            return corrections
        lines = [line for line in self._corpus.lines if line not in outdated]
        return Corrections(lines, corrections.location, known=corrections.lessons.all)

    def _pieces(self, parts: list[Table]) -> list[Grid]:
        later = parts[-1]._region.continued_in if parts[-1]._region else ()
        return [self._grids[each] for each in (parts[-1].table, *later)]
