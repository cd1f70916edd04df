"""`--labels FILE`: corrected labels, found by the document that they are about."""

import os
from collections.abc import Collection, Iterable
from hashlib import sha256
from pathlib import Path

from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.document import Document

_MOST_NAMED = 3
"""How many documents a warning names before it counts the rest."""


class Corrections:
    """The lines of a labels file. Plain data, so that it reaches workers."""

    def __init__(self, annotations: Iterable[Annotation], location: str = "labels") -> None:
        self.location = location
        self._lines = list(annotations)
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
        """A warning of the lines that no `Extraction.corrected_by` of a run names, if there are any."""
        names = list(dict.fromkeys(line.document for line in self._lines if line.document not in used))
        if not names:
            return []
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        return [f"{self.location}: no source matches the labels for {', '.join(names[:_MOST_NAMED])}{more}"]


def load_corrections(path: str | os.PathLike[str]) -> Corrections:
    """Read a labels file, or the `labels.jsonl` of a corpus folder. Raises SourceError."""
    file = Path(path) / "labels.jsonl" if Path(path).is_dir() else Path(path)
    return Corrections(read_annotations(file), str(file))


def _is_url(location: str) -> bool:
    return "://" in location


def _canonical(location: str) -> str:
    if _is_url(location):
        return location.partition("#")[0].removesuffix("/")
    return location if "\0" in location else os.path.realpath(location)
