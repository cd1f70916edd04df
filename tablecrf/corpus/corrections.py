"""`--labels FILE`: corrected labels, found by the document that they are about, and their lessons."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.corpus.lessons import Lesson, lesson_of, stored_lesson
from tablecrf.corpus.load import locate
from tablecrf.corpus.regions import check_fit
from tablecrf.corpus.teaching import Lessons
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers import read
from tablecrf.sources.files import read_file

_MOST_NAMED = 3
"""How many documents a warning names before it counts the rest."""


class Corrections:
    """The lines of a labels file. Plain data, so that it reaches workers."""

    def __init__(
        self,
        annotations: Iterable[Annotation],
        location: str = "labels",
        options: Options | None = None,
        known: Iterable[Lesson] = (),
    ) -> None:
        """Where a lesson is neither stored nor `known`, its document is read with `options`."""
        self.location = location
        self._lines = list(annotations)
        self.lessons = Lessons(_lessons(self._lines, Path(location), options or Options(), known))
        self._by_digest: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        for number, line in enumerate(self._lines):
            if line.digest:
                self._by_digest.setdefault(line.digest, []).append(number)
            for name in self._names(line):
                self._by_name.setdefault(name, []).append(number)

    def _names(self, line: Annotation) -> set[str]:
        """Where the document may be: as written, beside the labels file, or where it was copied from."""
        names = [line.document, line.other.get("source")]
        if not _is_url(line.document):
            names.append(str(Path(self.location).parent / line.document))
        return {_canonical(name) for name in names if isinstance(name, str)}

    def about(self, document: Document) -> list[Annotation]:
        """The lines about this document or an earlier version of it, in the file's order."""
        numbers = set(self._by_name.get(_canonical(document.location), ()))
        if self._by_digest:
            numbers.update(self._by_digest.get(sha256(document.content).hexdigest(), ()))
        return [self._lines[number] for number in sorted(numbers)]

    def unused(self, used: Collection[str]) -> list[str]:
        """A warning of the lines that no `Extraction.corrected_by` of a run names, if there are any.

        Once some line is of use, the lessons of other layouts are not missed.
        """
        spare = {lesson.line.document for lesson in self.lessons.all} if used else set()
        names = [
            name
            for name in dict.fromkeys(line.document for line in self._lines)
            if name not in used and name not in spare
        ]
        if not names:
            return []
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        return [f"{self.location}: no source matches the labels for {', '.join(names[:_MOST_NAMED])}{more}"]


def load_corrections(path: str | os.PathLike[str], options: Options | None = None) -> Corrections:
    """Read a labels file, or the `labels.jsonl` of a corpus folder. Raises SourceError."""
    file = Path(path) / "labels.jsonl" if Path(path).is_dir() else Path(path)
    return Corrections(read_annotations(file), str(file), options)


def _lessons(
    lines: list[Annotation], labels_file: Path, options: Options, known: Iterable[Lesson]
) -> Iterator[Lesson]:
    """In the file's order. Of two lines about one table, a person's counts, and else the later."""
    ranked = sorted(lines, key=lambda line: not line.is_by_model)
    counting = {(line.document, line.digest, line.table): line for line in ranked}
    made = {(each.line.document, each.line.digest, each.line.table): each for each in known}
    by_document: dict[tuple[str, str | None], list[Annotation]] = {}
    for key, line in counting.items():
        if key in made and made[key].line == line:
            made[key] = replace(made[key], line=line)
        elif stored := stored_lesson(line):
            made[key] = stored
        else:
            made.pop(key, None)
            by_document.setdefault(key[:2], []).append(line)
    for name, own in by_document.items():
        grids = _grids(own[0], labels_file, options)
        for line in own:
            # A line that does not fit is an error only for its own document.
            with suppress(SourceError):
                if grid := grids.get(line.table):
                    check_fit(grid, line)
                    if lesson := lesson_of(line, grid):
                        made[*name, line.table] = lesson
    for line in lines:
        lesson = made.get((line.document, line.digest, line.table))
        if lesson and lesson.line is line:
            yield lesson


def _grids(line: Annotation, labels_file: Path, options: Options) -> dict[int | str, Grid]:
    """Of the document as it was labelled: the corpus's copy, else the original. None if both are gone."""
    for name in line.document, line.other.get("source"):
        if isinstance(name, str) and not _is_url(name) and "\0" not in name:
            path = locate(name, labels_file)
            with suppress(SourceError, OSError):
                document = read_file(path, options) if path.is_file() else None
                if document and line.digest in (None, sha256(document.content).hexdigest()):
                    return {grid.id: grid for grid in read(document, options)[0]}
    return {}


def _is_url(location: str) -> bool:
    return "://" in location


def _canonical(location: str) -> str:
    if _is_url(location):
        return location.partition("#")[0].removesuffix("/")
    return location if "\0" in location else os.path.realpath(location)
