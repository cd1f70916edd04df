"""The corpus that corrections are saved in: copies of the documents, and `labels.jsonl`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from tablecrf.atomic import reporting, write_atomically
from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.document import Document
from tablecrf.errors import UsageError

Line = dict[str, Any]

_PLAIN_SHEET = re.compile(r"(\w[\w .@-]{0,80}/){0,8}\w[\w .@-]{0,80}\.css")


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


class Corpus:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise UsageError(f"{folder} is a file: name the corpus folder first, and then the sources")
        self.labels_file = self.folder / "labels.jsonl"
        annotations = self._read()
        self.annotations: dict[str, dict[int | str, Annotation]] = {}
        for annotation in annotations:
            self.annotations.setdefault(annotation.document, {})[annotation.table] = annotation
        self._by_digest = {
            str(annotation.other.get("sha256")): annotation.document for annotation in annotations
        }

    def name_of(self, snapshot: Snapshot) -> str:
        """Where the document is in the corpus, or will be once one of its tables is saved."""
        location = snapshot.original.location
        if "://" not in location and Path(location).is_file():
            path, folder = Path(location).resolve(), self.folder.resolve()
            if path.is_relative_to(folder) and path.stat().st_size == len(snapshot.original.content):
                return path.relative_to(folder).as_posix()
        if snapshot.digest in self._by_digest:
            return self._by_digest[snapshot.digest]
        last = PurePosixPath(urlsplit(location).path if "://" in location else Path(location).name).name
        stem, dot, suffix = re.sub(r"[^\w.-]+", "_", last)[-50:].strip("._-").partition(".")
        unique = f"{stem or 'page'}-{snapshot.digest[:8]}"
        return (
            f"docs/{unique}/{stem or 'page'}{dot}{suffix}"
            if snapshot.nearby_sheets()
            else f"docs/{unique}{dot}{suffix}"
        )

    def save(self, name: str, snapshot: Snapshot, labels: Mapping[str, Any]) -> Line | None:
        """Record one table's labels. Returns the line that they replace, for `restore`."""
        old = self._find(name, labels["table"])
        line = {key: value for key, value in (old or {"document": name}).items() if key != "regions"}
        line |= {**labels, "labelled_by": "people"}
        path = self.folder / name
        if path.resolve() != Path(snapshot.original.location).resolve():
            line["sha256"] = snapshot.digest
            if snapshot.original.location != "-":  # Which would match whatever is piped in next.
                line["source"] = snapshot.original.location
            if not path.exists():
                self._copy_in(path, snapshot)
        elif old is None:  # The corpus was opened with no source: the original must still match.
            line |= self._origin(name)
        self.restore(name, labels["table"], line)
        return old

    def restore(self, name: str, table: int | str, line: Line | None) -> None:
        """Make `line` the one about a table, or have none. Every other line stays byte for byte."""
        texts = self._texts()
        places = _places(texts, name, table)
        # Through UTF-8, as a file name that is not UTF-8 must become JSON's own escapes.
        new = (
            [json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace").decode()] if line else []
        )
        at = places[-1] if places else len(texts)
        texts[at : at + 1] = new
        write_atomically(self.labels_file, "".join(f"{text}\n" for text in texts).encode())
        known = self.annotations.setdefault(name, {})
        known.pop(table, None)
        if line:
            known[table] = Annotation.from_json(line)

    def _origin(self, name: str) -> Line:
        others = (annotation.other for annotation in self.annotations.get(name, {}).values())
        return {key: other[key] for other in others for key in ("source", "sha256") if key in other}

    def _find(self, name: str, table: int | str) -> Line | None:
        texts = self._texts()
        places = _places(texts, name, table)
        return json.loads(texts[places[-1]]) if places else None

    def _read(self) -> list[Annotation]:
        return read_annotations(self.labels_file) if self.labels_file.exists() else []

    def _texts(self) -> list[str]:
        """Read afresh, so that edits from elsewhere survive, and a file that they broke is left alone."""
        if not self._read():
            return []
        with reporting(self.labels_file):
            return self.labels_file.read_bytes().decode("utf-8-sig").removesuffix("\n").split("\n")

    def _copy_in(self, path: Path, snapshot: Snapshot) -> None:
        files = {path.parent / name: content for name, content in snapshot.nearby_sheets().items()}
        for target, content in (files | {path: snapshot.original.content}).items():
            with reporting(target):
                target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)


def _places(texts: list[str], name: str, table: int | str) -> list[int]:
    lines = ((at, json.loads(text)) for at, text in enumerate(texts) if text.strip())
    return [at for at, line in lines if (line["document"], line["table"]) == (name, table)]
