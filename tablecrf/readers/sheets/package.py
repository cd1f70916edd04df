"""The zip archive and the XML that xlsx and ods files are made of, opened with care."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from itertools import accumulate
from typing import IO, Any, TypeAlias
from urllib.parse import unquote

from lxml import etree

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.readers.sheets.sheet import PASSWORD_PROTECTED

Element: TypeAlias = etree._Element

_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_ENCRYPTED_FLAG = 1
_SHORTEST_CELL = len("<c/>")
_CHUNK_BYTES = 1 << 20


class Package:
    def __init__(self, document: Document, options: Options) -> None:
        self.location = document.location
        self._options = options
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(document.content))
        except NotImplementedError as error:
            raise zipfile.BadZipFile(error) from error
        members = self._archive.infolist()
        # zipfile never gives more than a member's declared size, so the declarations can be trusted.
        options.check_limit("max_unpacked_bytes", sum(m.file_size for m in members), self.location)
        self._members = {member.filename.replace("\\", "/").lstrip("/").lower(): member for member in members}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def open(self, name: str) -> IO[bytes]:
        """A part counts against the limit each time, since many sheets can name the same one."""
        self._unpacked += self._member(name).file_size
        self._options.check_limit("max_unpacked_bytes", self._unpacked, self.location)
        return self._open(name)

    def inner(self, document: Document) -> "Package":
        """A package that is a part of this one, and so shares its limit."""
        inner = Package(document, self._options)
        self._unpacked += sum(member.file_size for member in inner._members.values())
        self._options.check_limit("max_unpacked_bytes", self._unpacked, self.location)
        return inner

    def open_cells(self, name: str, *tags: bytes) -> IO[bytes]:
        """Open a part, unless it has too many of these tags. Counting is far faster than parsing."""
        if self._member(name).file_size > self._options.max_cells * _SHORTEST_CELL:
            for count in accumulate(sum(map(chunk.count, tags)) for chunk in self._chunks(name)):
                self._options.check_limit("max_cells", count, self.location)
        return self.open(name)

    def mentions(self, name: str, word: bytes) -> bool:
        return name in self and word in next(self._chunks(name), b"")

    def parse(self, name: str) -> Element:
        with self.open(name) as stream:
            root = etree.fromstring(stream.read(), etree.XMLParser(**_SAFE))
        _refuse_entities(root)
        return root

    def relations(self, part: str) -> dict[str, tuple[str, str]]:
        """The type and target of each of a part's relationships, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", name + ".rels")
        relations = {}
        for relation in self.parse(listing) if listing in self else ():
            target = relation.get("Target", "")
            if relation.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            relations[relation.get("Id", "")] = (posixpath.basename(relation.get("Type", "")), target)
        return relations

    def _chunks(self, name: str) -> Iterator[bytes]:
        with self._open(name) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise zipfile.BadZipFile(f"{name} is missing")
        return self._members[name.lower()]

    def _open(self, name: str) -> IO[bytes]:
        member = self._member(name)
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise SourceError(self.location, PASSWORD_PROTECTED)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("unknown compression")
        try:
            return self._archive.open(member)
        except NotImplementedError as error:
            raise zipfile.BadZipFile(error) from error


def stream_elements(stream: IO[bytes], *names: str) -> Iterator[Element]:
    """Each element with one of these local names, once it is complete. It is then freed."""
    tags = ["{*}" + name for name in names]
    previous = None
    with stream:
        for _, element in etree.iterparse(stream, tag=tags, **_SAFE):
            if previous is None:
                _refuse_entities(element)
            yield element
            element.clear()
            if previous is not None and (parent := previous.getparent()) is not None:
                parent.remove(previous)
            previous = element


def _refuse_entities(element: Element) -> None:
    """No spreadsheet program writes a DTD, and an entity left unresolved would be lost text."""
    if element.getroottree().docinfo.doctype:  # type: ignore[attr-defined]
        raise ValueError("its XML has a DTD, which is never read")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attributes(element: Element | None) -> dict[str, str]:
    """An element's attributes by their local names."""
    return {} if element is None else {str(k).rpartition("}")[2]: str(v) for k, v in element.items()}
