"""The tables that are being corrected: their order, their state, and the history to undo."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tablecrf.annotate import edits
from tablecrf.annotate.store import Corpus, Line, Snapshot
from tablecrf.document import Document
from tablecrf.errors import SourceError, UsageError
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, Labelling
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.pipeline import extract_grids
from tablecrf.readers import read
from tablecrf.regions import label_grid
from tablecrf.table import Extraction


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
    labelling: Labelling | None = None
    """Kept once it has been edited."""


class Session:
    def __init__(self, corpus: Corpus, options: Options, model: Model, warn: Callable[[str], None]) -> None:
        self.corpus = corpus
        self.model = model
        self.entries: list[Entry] = []
        self._options = options
        self._warn = warn
        self._names: set[str] = set()
        self._history: list[tuple[int, Entry, Line | None]] = []
        self._last_read: tuple[Snapshot, dict[int | str, Grid]] | None = None

    def add(self, document: Document, name: str | None = None) -> None:
        """Queue each table of a document. `name` is its path in the corpus, if that is known."""
        snapshot = Snapshot(document)
        grids = self._grids(snapshot)
        name = name or self.corpus.name_of(snapshot)
        if name in self._names:
            return
        self._names.add(name)
        for grid in grids.values():
            if not all(row.blank for row in grid.rows):
                labelling = self._label(name, grid, self._warn)
                entry = Entry(snapshot, name, grid.id, _title(grid), labelling.kind, _certainty(labelling))
                self.entries.append(entry)

    def sort(self) -> None:
        """Least certain first, with the tables that `extract` would skip after the others."""
        self.entries.sort(
            key=lambda entry: (entry.kind not in DATA_KINDS, self.is_saved(entry), entry.certainty)
        )

    def is_saved(self, entry: Entry) -> bool:
        return entry.table in self.corpus.annotations.get(entry.name, {})

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def labelling(self, entry: Entry) -> Labelling:
        if entry.labelling:
            return entry.labelling
        return self._label(entry.name, self._grids(entry.snapshot)[entry.table], lambda _: None)

    def save(self, number: int, labelling: Labelling) -> None:
        entry = self.entries[number]
        old_line = self.corpus.save(entry.name, entry.snapshot, edits.to_line(labelling))
        self._history.append((number, entry, old_line))
        self.entries[number] = replace(entry, kind=labelling.kind, labelling=labelling)

    def undo(self) -> int:
        """Take back the last change, on disk too. Returns the number of its table."""
        if not self._history:
            raise UsageError("there is nothing to undo")
        number, entry, line = self._history[-1]
        self.corpus.restore(entry.name, entry.table, line)
        self.entries[number] = entry
        self._history.pop()
        return number

    def preview(self, entry: Entry) -> Extraction:
        """What `extract --labels` now gives for this grid."""
        grids = self._grids(entry.snapshot)
        own = grids[entry.table]
        related = [
            grid for grid in grids.values() if grid.id in (own.id, own.follows) or grid.parent == own.id
        ]
        given = self.corpus.annotations.get(entry.name, {})
        found = extract_grids(own.source, related, self._options, self.model, given)
        tables = [table for table in found.tables if table.table == own.id]
        return Extraction(
            own.source, tables, [skipped for skipped in found.skipped if skipped.table == own.id]
        )

    def _grids(self, snapshot: Snapshot) -> dict[int | str, Grid]:
        if not self._last_read or self._last_read[0] is not snapshot:
            self._last_read = snapshot, {grid.id: grid for grid in read(snapshot.document, self._options)[0]}
        return self._last_read[1]

    def _label(self, name: str, grid: Grid, warn: Callable[[str], None]) -> Labelling:
        try:
            labelling = label_grid(grid, self.model, self.corpus.annotations.get(name, {}).get(grid.id))
        except SourceError as error:
            warn(f"{error}; the page shows the model's guess")
            del self.corpus.annotations[name][grid.id]
            labelling = label_grid(grid, self.model)
        return edits.simplest(labelling, self.model)


def _title(grid: Grid) -> str:
    first = next((row for row in grid.rows if any(row.texts)), grid.rows[0])
    return (grid.caption or " · ".join(filter(None, first.own_texts())))[:120]


def _certainty(labelling: Labelling) -> float:
    if labelling.kind not in DATA_KINDS:
        return labelling.kind_confidence
    return min(labelling.kind_confidence, *(min(region.confidence) for region in labelling.regions))
