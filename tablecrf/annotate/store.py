"""The corpus that corrections are saved in: copies of the documents, and `labels.jsonl`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from filelock import FileLock, Timeout

from tablecrf.atomic import reporting, write_atomically
from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.corpus.corrections import Corrections
from tablecrf.corpus.lessons import with_lesson
from tablecrf.document import Document
from tablecrf.errors import OutputError, UsageError
from tablecrf.grid import Grid

_PLAIN_SHEET = re.compile(r"(\w[\w .@-]{0,80}/){0,8}\w[\w .@-]{0,80}\.css")
"""A relative path that stays inside its folder, and that every file system takes."""
_LONGEST_FILE_NAME = 50
_LOCK_SECONDS = 60
"""How long to wait for another server's save, which labels its table while it has the lock."""


@dataclass
class Snapshot:
    """A document with the style sheets that it asked for, so that each reading of it is the same."""

    original: Document
    sheets: dict[str, bytes | None] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        return sha256(self.original.content).hexdigest()

    @property
    def document(self) -> Document:
        return replace(self.original, stylesheets=self._sheet) if self.original.stylesheets else self.original

    def nearby_sheets(self) -> dict[str, bytes]:
        """By relative path, those that a copy of the page would find if they were copied beside it."""
        folder = urljoin(self.original.base_url or self.original.location, ".")
        paths = {
            unquote(urlsplit(url.removeprefix(folder)).path): content
            for url, content in self.sheets.items()
            if content and url.startswith(folder)
        }
        return {path: content for path, content in paths.items() if _PLAIN_SHEET.fullmatch(path)}

    def _sheet(self, url: str) -> bytes | None:
        if url not in self.sheets and self.original.stylesheets:
            self.sheets[url] = self.original.stylesheets(url)
        return self.sheets[url]


class Change(NamedTuple):
    """One save, with what is needed to take it back."""

    written: Annotation
    replaced: str | None
    """The text of the line that was taken out."""
    place: int
    """Where that line stood."""


class Corpus:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise UsageError(f"{folder} is a file: name the corpus folder first, and then the sources")
        self.labels_file = self.folder / "labels.jsonl"
        self.lines: list[Annotation] = []
        self.corrections = Corrections([], str(self.labels_file))
        self.revision = 0
        """Goes up whenever the file is found changed."""
        self._content = b""
        self.refresh()

    def refresh(self) -> None:
        """Read the file again, so that edits from elsewhere survive. Raises SourceError if they broke it."""
        with reporting(self.labels_file):
            content = self.labels_file.read_bytes() if self.labels_file.is_file() else b""
        if content != self._content:
            self.lines = read_annotations(self.labels_file) if content else []
            self.corrections = Corrections(
                self.lines, str(self.labels_file), known=self.corrections.lessons.all
            )
            self._content = content
            self.revision += 1

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other servers from saving in this folder, between one's reading the file and writing it."""
        lock = FileLock(self.folder / ".labels.lock", timeout=_LOCK_SECONDS)
        with reporting(self.labels_file):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout as error:
                raise OutputError(
                    f"cannot write {self.labels_file}: another program has it locked"
                ) from error
        try:
            self.refresh()
            yield
        finally:
            lock.release()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Put the file back as it was, if one of several saves fails."""
        before = self._content
        try:
            yield
        except BaseException:
            if self._content != before:
                write_atomically(self.labels_file, before)
                self.refresh()
            raise

    def name_of(self, snapshot: Snapshot) -> str:
        """Where the document is in the corpus, or will be once one of its tables is saved."""
        location = snapshot.original.location
        if "://" not in location and Path(location).is_file():
            path, folder = Path(location).resolve(), self.folder.resolve()
            if path.is_relative_to(folder) and path.stat().st_size == len(snapshot.original.content):
                return path.relative_to(folder).as_posix()
        if copies := [line.document for line in self.lines if line.digest == snapshot.digest]:
            return copies[-1]
        last = PurePosixPath(urlsplit(location).path if "://" in location else Path(location).name).name
        stem, dot, suffix = re.sub(r"[^\w.-]+", "_", last)[-_LONGEST_FILE_NAME:].strip("._-").partition(".")
        stem = stem or "page"
        unique = f"{stem}-{snapshot.digest[:8]}"
        if snapshot.nearby_sheets():
            return f"docs/{unique}/{stem}{dot}{suffix}"
        return f"docs/{unique}{dot}{suffix}"

    def signed(self, line: Annotation, snapshot: Snapshot, grid: Grid, by: str = "people") -> Annotation:
        """The line with the keys that say who made it and for which document, and with its lesson."""
        other = {**line.other, "labelled_by": by, "sha256": snapshot.digest}
        location = snapshot.original.location
        if self._is_the_copy(line.document, snapshot):
            # The line must still apply to the original, which the copy's other lines name.
            for sibling in self.lines:
                if sibling.document == line.document and "source" in sibling.other:
                    other.setdefault("source", sibling.other["source"])
        elif location != "-":  # Which would match whatever is piped in next.
            other["source"] = location
        return with_lesson(replace(line, other=other), grid)

    def save(self, line: Annotation, snapshot: Snapshot, old: Annotation | None, *, in_place: bool) -> Change:
        """Write `line` instead of `old`, where that stood or else last. Other lines stay byte for byte."""
        path = self.folder / line.document
        if not path.exists():
            self._copy_in(path, snapshot)
        texts = self._texts()
        place = self._place_of(old, texts)
        replaced = None if place is None else texts.pop(place)
        if place is None:
            place = len(texts)
        # Through UTF-8, as a file name that is not UTF-8 must become JSON's own escapes.
        text = json.dumps(line.to_json(), ensure_ascii=False).encode(errors="backslashreplace").decode()
        texts.insert(place if in_place else len(texts), text)
        self._write(texts)
        return Change(line, replaced, place)

    def take_back(self, change: Change) -> bool:
        """Undo a save. Returns False, and does nothing, if its line has been changed since."""
        texts = self._texts()
        place = self._place_of(change.written, texts)
        if place is None:
            return False
        del texts[place]
        if change.replaced is not None:
            texts.insert(change.place, change.replaced)
        self._write(texts)
        return True

    def _is_the_copy(self, name: str, snapshot: Snapshot) -> bool:
        return (self.folder / name).resolve() == Path(snapshot.original.location).resolve()

    def _texts(self) -> list[str]:
        return self._content.decode("utf-8-sig").removesuffix("\n").split("\n") if self._content else []

    def _place_of(self, wanted: Annotation | None, texts: list[str]) -> int | None:
        places = [at for at, text in enumerate(texts) if text.strip()]
        return max((at for at, line in zip(places, self.lines) if line == wanted), default=None)

    def _write(self, texts: list[str]) -> None:
        write_atomically(self.labels_file, "".join(f"{text}\n" for text in texts).encode())
        self.refresh()

    def _copy_in(self, path: Path, snapshot: Snapshot) -> None:
        files = {path.parent / name: content for name, content in snapshot.nearby_sheets().items()}
        for target, content in (files | {path: snapshot.original.content}).items():
            with reporting(target):
                target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
