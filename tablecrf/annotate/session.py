"""The tables that are being corrected: their order, and the history to undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablecrf.annotate.documents import OpenDocument
from tablecrf.annotate.rows import RowNumbers, numbered_regions
from tablecrf.annotate.state import TableState, line_of
from tablecrf.annotate.store import Change, Corpus, Snapshot
from tablecrf.corpus.annotations import Annotation
from tablecrf.document import Document
from tablecrf.errors import UsageError
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, Labelling
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.schema.titles import page_title
from tablecrf.table import Extraction
from tablecrf.writers.html.concerns import doubted_rows, unsure_rows

_LONGEST_TITLE = 120


@dataclass
class Entry:
    """One grid. Its cells are read again when it is opened, so that a large corpus fits in memory."""

    snapshot: Snapshot
    name: str
    """The document's path in the corpus."""
    table: int | str
    title: str
    kind: str
    certainty: float
    is_saved: bool

    @property
    def id(self) -> str:
        """Unlike the entry's number, this is the same in every run."""
        return f"{self.snapshot.digest[:12]}-{self.table}"


class Step(NamedTuple):
    """A change that can be undone."""

    number: int
    rows: tuple[int, int]
    """The first and the last row that it was made at."""
    change: Change


class Session:
    def __init__(
        self,
        corpus: Corpus,
        options: Options,
        model: Model,
        warn: Callable[[str], None],
        flags: Sequence[str] = (),
    ) -> None:
        """`flags` are those of the command line that `extract` needs too, to give the same result."""
        self.corpus = corpus
        self.model = model
        self.options = options
        self.flags = flags
        self.entries: list[Entry] = []
        self._warn = warn
        self._names: set[str] = set()
        self._history: list[Step] = []
        self._open: OpenDocument | None = None

    def add(self, document: Document, name: str | None = None) -> None:
        """Queue each table of a document. `name` is its path in the corpus, if that is known."""
        snapshot = Snapshot(document)
        opened = self._document(snapshot)
        name = name or self.corpus.name_of(snapshot)
        if name in self._names:
            return
        self._names.add(name)
        for grid in opened.grids.values():
            if not all(row.blank for row in grid.rows):
                labelling = opened.state(grid.id).labelling
                is_saved = grid.id in opened.matches.fitting
                entry = Entry(
                    snapshot, name, grid.id, _title(grid), labelling.kind, _certainty(labelling), is_saved
                )
                self.entries.append(entry)
        for error in opened.matches.misfits.values():
            self._warn(f"{error}; the page shows the model's guess")

    def sort(self) -> None:
        """Least certain first, with the tables that `extract` would skip after the others."""
        self.entries.sort(key=lambda entry: (entry.kind not in DATA_KINDS, entry.is_saved, entry.certainty))

    def document(self, number: int) -> OpenDocument:
        return self._document(self.entries[number].snapshot)

    def state(self, number: int) -> TableState:
        """The table as `labels.jsonl` now has it, even if another program has just written that."""
        entry, document = self.entries[number], self.document(number)
        self.corpus.refresh()
        state = document.state(entry.table)
        entry.kind, entry.certainty = state.labelling.kind, _certainty(state.labelling)
        entry.is_saved = entry.table in document.matches.fitting
        return state

    def preview(self, number: int, *, tidy: bool = False) -> Extraction:
        """What `extract --labels` now gives for this grid."""
        return self.document(number).named_result(self.entries[number].table, tidy=tidy)

    def doubts(self, number: int) -> list[int]:
        """The rows that the model is unsure of or that a warning doubts, but for those checked already."""
        state = self.state(number)
        rows = _unsure_rows(state.labelling)
        numbers = RowNumbers(state.labelling)
        for table in self.document(number).result(self.entries[number].table).tables:
            if region := table._region:
                found = (numbers.of_row(region.grid, at) for at in doubted_rows(table))
                rows.update(row for row in found if row is not None)
        return sorted(rows - state.checked_rows())

    def edit(
        self, number: int, change: Callable[[TableState], TableState], rows: tuple[int, int] = (0, 0)
    ) -> None:
        """Change a table and save it. The lock keeps a second server from saving in between."""
        entry, document = self.entries[number], self.document(number)
        with self.corpus.locked():
            before = self.state(number)
            after = change(before)
            doubts = _unsure_rows(after.labelling)
            if layout(after.labelling) == layout(before.labelling):
                doubts.update(self.doubts(number))
            applied = document.matches.lines.get(entry.table)
            replaced = document.line_to_replace(entry.name, entry.table)
            line = line_of(after, doubts, applied or Annotation(entry.name, entry.table), self.model)
            fingerprint = document.index.fingerprint(entry.table, line.regions)
            line = self.corpus.signed(replace(line, document=entry.name), entry.snapshot, fingerprint)
            if line != applied:
                saved = self.corpus.save(line, entry.snapshot, replaced, in_place=replaced == applied)
                self._history.append(Step(number, rows, saved))

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> Step:
        """Take back the last change, on disk too."""
        if not self._history:
            raise UsageError("there is nothing to undo")
        with self.corpus.locked():
            is_undone = self.corpus.take_back(self._history[-1].change)
        step = self._history.pop()
        if not is_undone:
            raise UsageError("that change was not undone: another program has changed its table since")
        return step

    def _document(self, snapshot: Snapshot) -> OpenDocument:
        if not self._open or self._open.snapshot is not snapshot:
            self._open = OpenDocument(snapshot, self.corpus, self.options, self.model)
        return self._open


def layout(labelling: Labelling) -> str:
    """While this stays the same, so does the row that each of the page's numbers stands for."""
    grids = (region.grid for region in labelling.regions)
    return ", ".join(grid.source_range() + (" transposed" if grid.is_transposed else "") for grid in grids)


def _unsure_rows(labelling: Labelling) -> set[int]:
    regions = (each for each in numbered_regions(labelling) if each[1].kind in DATA_KINDS)
    return {start + at for start, region in regions for at in unsure_rows(region)}


def _title(grid: Grid) -> str:
    """A first row of several texts is a header, which names the table only if the page does not."""
    first = next((row for row in grid.rows if any(row.texts)), grid.rows[0])
    texts = list(filter(None, first.own_texts()))
    above = page_title(grid) if len(texts) > 1 else ""
    return (grid.caption or above or " · ".join(texts))[:_LONGEST_TITLE]


def _certainty(labelling: Labelling) -> float:
    if labelling.kind not in DATA_KINDS:
        return labelling.kind_confidence
    return min(labelling.kind_confidence, *(min(region.confidence) for region in labelling.regions))
