"""The tables that are being corrected: their order, and the history to undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablecrf.annotate.documents import OpenDocument
from tablecrf.annotate.edits import with_sources_of_columns
from tablecrf.annotate.rows import RowNumbers
from tablecrf.annotate.state import TableState, line_of
from tablecrf.annotate.store import Change, Corpus, Snapshot
from tablecrf.corpus.annotations import Annotation, Taught
from tablecrf.corpus.matching import Matches
from tablecrf.corpus.teaching import layout_keys
from tablecrf.document import Document
from tablecrf.errors import UsageError
from tablecrf.grid import Grid
from tablecrf.labels import Labelling
from tablecrf.model import Model
from tablecrf.options import Options
from tablecrf.table import Extraction
from tablecrf.writers.html.concerns import doubted_rows

_MOST_PUPILS = 50
"""So many other tables are read again after a correction. The rest are when they are opened."""
_LONGEST_TITLE = 120
_LONGEST_HEADER = 1000
_VERDICTS_IN_ORDER = ("check", "sure", "skipped")


@dataclass
class Entry:
    """One grid. Its cells are read again when it is opened, so that a large corpus fits in memory."""

    snapshot: Snapshot
    name: str
    """The document's path in the corpus."""
    given: str
    """The source that it was found in, as the command line has it."""
    table: int | str
    title: str
    columns: str = ""
    """The texts of its header, to search."""
    verdict: str = "skipped"
    confidence: float = 1.0
    """Of its tables or, if it is skipped, of its kind."""
    is_saved: bool = False
    layouts: set[str] = field(default_factory=set)
    """Those of the lessons that could apply to it."""
    taught: Taught | None = None

    def judge(self, result: Extraction, matches: Matches) -> None:
        regions = ((table, table._region) for table in result.tables if table._region)
        own = [table for table, region in regions if self.table in (table.table, *region.continued_in)]
        kinds = (each._region for each in result.skipped if each._region and each.table == self.table)
        headers = (column.header or "" for table in own for column in table.columns)
        self.title = next((table.title for table in own if table.title), self.title)[:_LONGEST_TITLE]
        self.columns = " ".join(headers)[:_LONGEST_HEADER]
        self.confidence = min(
            [each.confidence for each in own] or [each.kind_confidence for each in kinds] or [1]
        )
        self.verdict = "sure" if own else "skipped"
        if self.table in matches.misfits or any(table.verdict == "check" for table in own):
            self.verdict = "check"
        self.is_saved = self.table in matches.lines and self.table not in matches.misfits
        line = matches.taught.get(self.table)
        self.taught = line.taught if line else None

    def has_learnt_from(self, other: "Entry") -> bool:
        return self.taught is not None and (other.name, other.table) in self.taught.tables

    @property
    def id(self) -> str:
        """Unlike the entry's number, this is the same in every run."""
        return f"{self.snapshot.digest[:12]}-{self.table}"


class Edit(NamedTuple):
    """What a person has asked for."""

    number: int
    rows: tuple[int, int]
    """The first and the last row that it was made at."""
    tab: str
    """Each of a browser's tabs undoes only its own edits."""
    change: Callable[[TableState], TableState]
    check: Callable[[Annotation], None] | None = None
    """Is given the line before it is saved, and raises UsageError to refuse it."""
    is_of_columns: bool = False


class Step(NamedTuple):
    edit: Edit
    saved: Change


class Session:
    def __init__(self, corpus: Corpus, options: Options, model: Model, flags: Sequence[str] = ()) -> None:
        """`flags` are those of the command line that `extract` needs too, to give the same result."""
        self.corpus = corpus
        self.model = model
        self.options = options
        self.flags = flags
        self.entries: list[Entry] = []
        self._names: set[str] = set()
        self._history: list[Step] = []
        self._open: OpenDocument | None = None

    def add(self, document: Document, name: str | None = None, given: str | None = None) -> list[str]:
        """Queue each table of a document, and give warnings. `name` is its path in the corpus, if known."""
        snapshot = Snapshot(document)
        opened = self._document(snapshot)
        name = name or self.corpus.name_of(snapshot)
        if name in self._names:
            return []
        self._names.add(name)
        result = opened.result()
        for grid in opened.grids.values():
            if not all(row.blank for row in grid.rows):
                self.entries.append(Entry(snapshot, name, given or document.location, grid.id, _title(grid)))
                self.entries[-1].layouts = layout_keys(grid)
                self.entries[-1].judge(result, opened.matches)
        return [f"{error}; the page shows the model's guess" for error in opened.matches.misfits.values()]

    def sort(self) -> None:
        self.entries.sort(
            key=lambda each: (_VERDICTS_IN_ORDER.index(each.verdict), each.is_saved, each.confidence)
        )

    def document(self, number: int) -> OpenDocument:
        return self._document(self.entries[number].snapshot)

    def state(self, number: int) -> TableState:
        """The table as `labels.jsonl` now has it, even if another program has just written that."""
        self.corpus.refresh()
        return self.document(number).state(self.entries[number].table)

    def preview(self, number: int, *, tidy: bool = False, trial: Annotation | None = None) -> Extraction:
        """What `extract --labels --table` now gives for this grid, or would with the line `trial`."""
        return self.document(number).result(self.entries[number].table, tidy=tidy, trial=trial)

    def row_numbers(self, number: int) -> RowNumbers:
        return self.document(number).row_numbers(self.entries[number].table, self.preview(number))

    def number_of(self, table: int | str, beside: int) -> int:
        """That of another grid of the same document."""
        wanted = self.entries[beside].name, table
        return next(at for at, entry in enumerate(self.entries) if (entry.name, entry.table) == wanted)

    def doubts(self, number: int) -> list[int]:
        """The rows that a finding doubts, but for those checked already."""
        numbers = self.row_numbers(number)
        rows = {
            numbers.of_row(table._region.grid, at)
            for table in self.preview(number).tables
            if table._region
            for at in doubted_rows(table)
        }
        return sorted(row for row in rows - self.state(number).checked_rows() if row is not None)

    def edit(self, edit: Edit) -> None:
        """Change a table and save it. The lock keeps a second server from saving in between."""
        with self.corpus.locked():
            self._history += self._save(edit)

    def _save(self, edit: Edit) -> list[Step]:
        """The step to undo, unless nothing has changed."""
        entry, document = self.entries[edit.number], self.document(edit.number)
        before = self.state(edit.number)
        after = edit.change(before)
        if any(setting.source_column is None for setting in after.columns):
            after = with_sources_of_columns(after, self.preview(edit.number).tables)
        applied = document.matches.lines.get(entry.table)
        line = applied or Annotation(entry.name, entry.table)
        author = "people"
        if edit.is_of_columns and entry.table not in document.matches.misfits:
            # Whoever names a column has said nothing of the rows or the kind.
            if not after.columns and not applied:
                return []
            line = replace(line, table=entry.table, column_settings=after.columns)
            author = "model" if line.is_by_model else author
        else:
            doubts = self.doubts(edit.number) if layout(after.labelling) == layout(before.labelling) else []
            line = line_of(after, set(doubts), line, self.model)
        line = replace(line, document=entry.name)
        line = self.corpus.signed(line, entry.snapshot, document.grids[entry.table], author)
        if edit.check:
            edit.check(line)
        if line == applied:
            return []
        replaced = document.line_to_replace(entry.name, entry.table)
        return [Step(edit, self.corpus.save(line, entry.snapshot, replaced, in_place=replaced == applied))]

    def pupils(self, number: int) -> list[int]:
        """The other tables that this one's lesson may apply to, or has applied to."""
        own, lessons = self.entries[number], self.corpus.corrections.lessons.all
        layouts = {
            each.layout for each in lessons if (each.line.document, each.line.table) == (own.name, own.table)
        }
        others = ((at, entry) for at, entry in enumerate(self.entries) if at != number)
        return [at for at, entry in others if layouts & entry.layouts or entry.has_learnt_from(own)][
            :_MOST_PUPILS
        ]

    def mended_by(self, number: int) -> list[int]:
        """Judge its pupils anew, and give those in which its lesson moves a row."""
        mended, opened, own = [], self.document(number), self.entries[number]
        for at in self.pupils(number):
            entry = self.entries[at]
            if entry.snapshot is not opened.snapshot:
                opened = OpenDocument(entry.snapshot, self.corpus, self.options, self.model)
            entry.judge(opened.result(entry.table), opened.matches)
            if entry.taught and entry.taught.moved and entry.has_learnt_from(own):
                mended.append(at)
        return mended

    def can_undo(self, tab: str) -> bool:
        return any(step.edit.tab == tab for step in self._history)

    def undo(self, tab: str) -> Edit:
        """Take back a tab's last change, on disk too. What other tabs have done since is kept."""
        if not self.can_undo(tab):
            raise UsageError("there is nothing to undo")
        at = max(at for at, step in enumerate(self._history) if step.edit.tab == tab)
        own = self._history.pop(at)
        later = [step for step in self._history[at:] if step.edit.number == own.edit.number]
        with self.corpus.locked(), self.corpus.all_or_nothing():
            if not all(self.corpus.take_back(step.saved) for step in reversed([own, *later])):
                raise UsageError("that change was not undone: another program has changed its table since")
            try:
                again = [new for step in later for new in self._save(step.edit)]
            except UsageError:
                raise UsageError("that change was not undone: one in another tab depends on it") from None
        self._history = [step for step in self._history if step not in later] + again
        return own.edit

    def _document(self, snapshot: Snapshot) -> OpenDocument:
        if not self._open or self._open.snapshot is not snapshot:
            self._open = OpenDocument(snapshot, self.corpus, self.options, self.model)
        return self._open


def layout(labelling: Labelling) -> str:
    """While this stays the same, so does the row that each of the page's numbers stands for."""
    grids = (region.grid for region in labelling.regions)
    return ", ".join(grid.source_range() + (" transposed" if grid.is_transposed else "") for grid in grids)


def _title(grid: Grid) -> str:
    """For a table that has none of its own."""
    first = next((row for row in grid.rows if any(row.texts)), grid.rows[0])
    return grid.caption or " · ".join(filter(None, first.own_texts()))
