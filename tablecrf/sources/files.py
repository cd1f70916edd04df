"""The local sources: a file, a folder and standard input. They never use the network."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import unquote, urlsplit

from tablecrf.document import Document
from tablecrf.errors import SourceError, UsageError
from tablecrf.formats import suffix_of
from tablecrf.options import Options
from tablecrf.sources import media, zips
from tablecrf.sources.context import Context
from tablecrf.sources.items import Deferred, Item, Loaded, Notice, as_source_error, loaded

_SHOWN_CHARACTERS = 20
_MAX_STYLESHEET_BYTES = 10_000_000
_CHUNK_BYTES = 1 << 20
_OPEN_FILES = ("/dev/fd/", "/dev/stdin", "/proc/self/")


def file(location: str, context: Context) -> Iterator[Item]:
    """One file, which the worker that extracts it will read."""
    is_markup = location.lstrip().startswith("<") and not os.path.lexists(location)
    if is_markup or "\0" in location:
        raise SourceError(
            f"{location[:_SHOWN_CHARACTERS]}...", "not a path or a URL: give a document's content as bytes"
        )
    path = path_of(location) if location.startswith("file://") else Path(location)
    status = path.stat()
    if stat.S_ISREG(status.st_mode) and not str(path).startswith(_OPEN_FILES):
        size = None if suffix_of(path.name) in (".warc", ".zip") else status.st_size
        yield Deferred(location, partial(load, location, path.absolute(), context.options), size)
    else:  # A pipe or a file descriptor is open only in this process.
        yield from load(location, path.absolute(), context.options)


def folder(location: str, context: Context) -> Iterator[Item]:
    """Every document in and below a folder, in sorted order. Links to folders are not followed."""
    with os.scandir(location) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        try:
            if media.is_hidden(entry.name):
                yield Notice(entry.path, media.HIDDEN)
            elif entry.is_dir(follow_symlinks=False):
                yield from folder(entry.path, context)
            elif entry.is_file() and not media.has_other_suffix(entry.name):
                yield from file(entry.path, context)
            else:
                yield Notice(entry.path, media.NOT_A_DOCUMENT)
        except OSError as error:
            yield as_source_error(entry.path, error)


def stdin(location: str, context: Context) -> Iterator[Loaded]:
    return read_stream(location, sys.stdin.buffer, context.options)


def read_file(path: str | os.PathLike[str], options: Options) -> Document:
    """One local document. Raises SourceError."""
    location = os.fspath(path)
    try:
        with Path(path).open("rb") as stream:
            document = Document(location, _read_all(location, stream, b"", options))
    except OSError as error:
        raise as_source_error(location, error) from error
    return _located_at(document, Path(path), options)


def read_object(source: object, options: Options) -> Iterator[Loaded]:
    """The documents in bytes or in an open file."""
    name = getattr(source, "name", None)
    location = name if isinstance(name, str) and name else "<stream>"
    if isinstance(source, bytes | bytearray | memoryview):
        location, source = "<bytes>", io.BytesIO(source)
    elif not hasattr(source, "read"):
        raise UsageError(f"a source is a path, a URL, bytes or a file object, not {type(source).__name__}")
    load = partial(_load_object, location, cast(IO[Any], source), options)
    for item in zips.opened(Deferred(location, load, None), options):
        yield from loaded(item)


def _load_object(location: str, stream: IO[Any], options: Options) -> Iterator[Loaded]:
    if isinstance(stream.read(0), str):
        # The byte order mark overrules any charset that the text declares.
        text = stream.read(options.max_bytes + 1).removeprefix("\ufeff")
        stream = io.BytesIO(text.encode("utf-8-sig", errors="replace"))
    return read_stream(location, stream, options)


def read_stream(location: str, stream: IO[bytes], options: Options) -> Iterator[Loaded]:
    """The document in a stream or, if it is a web archive, each document in that."""
    head = stream.read(media.HEAD_BYTES)
    if media.is_warc(head):
        from tablecrf.sources.archive import read_archive  # Late, as warcio is slow to load.

        yield from read_archive(location, _chunks(stream, head), options)
    else:
        yield Document(location, _read_all(location, stream, head, options))


def load(location: str, path: Path, options: Options) -> Iterator[Loaded]:
    """The documents in the file at `path`, which messages call `location`."""
    with path.open("rb") as stream:
        for item in read_stream(location, stream, options):
            # A page from an archive has a base already. It is remote, and must not read local files.
            if isinstance(item, Document) and not item.base_url:
                item = _located_at(item, path, options)
            yield item


def _chunks(stream: IO[bytes], head: bytes) -> Iterator[bytes]:
    yield head
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def _read_all(location: str, stream: IO[bytes], head: bytes, options: Options) -> bytes:
    if isinstance(stream, io.BufferedReader) and isinstance(stream.raw, io.FileIO):
        options.check_limit("max_bytes", os.fstat(stream.fileno()).st_size, location)
    content = io.BytesIO()
    for chunk in _chunks(stream, head):
        content.write(chunk)
        options.check_limit("max_bytes", content.tell(), location)
    return content.getvalue()


def _located_at(document: Document, path: Path, options: Options) -> Document:
    """The document, with its links resolved against `path`."""
    path = path.absolute()
    return replace(
        document,
        base_url=path.as_uri(),
        stylesheets=_LocalStylesheets(path.parent),
        path=str(real_path(path, options)) if path.is_file() else None,
    )


def real_path(path: Path, options: Options) -> Path:
    """With links resolved. But where names are data, `tuesday.csv` is a day even if it links to Monday."""
    if options.from_source:
        return Path(os.path.realpath(path.parent), path.name)
    return Path(os.path.realpath(path))


def path_of(url: str) -> Path:
    parts = urlsplit(url)
    if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
        raise SourceError(url, "not a local file")
    path = unquote(parts.path, errors="surrogateescape")
    return Path(path.lstrip("/") if os.name == "nt" else path)


@dataclass(frozen=True)
class _LocalStylesheets:
    """Gives a page the style sheets that lie beside or below it once links are resolved."""

    folder: Path

    def __call__(self, url: str) -> bytes | None:
        try:
            path = path_of(url).resolve()
            if not path.is_relative_to(self.folder.resolve()) or not path.is_file():
                return None
            return path.read_bytes() if path.stat().st_size <= _MAX_STYLESHEET_BYTES else None
        except (SourceError, OSError, ValueError, RuntimeError):  # RuntimeError is a loop of links.
            return None
