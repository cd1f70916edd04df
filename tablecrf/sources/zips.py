"""Reads a zip archive like a folder, in memory: nothing is ever unpacked to disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from tablecrf.compressed import check_unpacked
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.formats import ZIP_SIGNATURE, format_of_zip
from tablecrf.options import Options
from tablecrf.sources import media
from tablecrf.sources.items import Deferred, Item, Loaded, Notice, StrayDocument, failure_of

# There is a bound because an archive can hold itself.
_MOST_NESTED_ARCHIVES = 3
_ENCRYPTED_FLAG = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def opened(item: Item, options: Options, *, was_found: bool = False) -> Iterator[Item]:
    """The item or, if it is a zip archive, what it holds. `was_found` means that the user did not name it."""
    if isinstance(item, Deferred):
        yield replace(item, load=partial(_load, item, options, was_found))
    else:
        yield from _opened([item], _Unpacker(options), was_found)


def _load(item: Deferred, options: Options, was_found: bool) -> Iterator[Loaded]:
    for each in item.load():
        yield from _opened([each], _Unpacker(options), was_found or each.location != item.location)


def _opened(
    items: Iterable[Loaded], unpacker: "_Unpacker", was_found: bool, depth: int = 0
) -> Iterator[Loaded]:
    for item in items:
        if not isinstance(item, Document):
            yield item
            continue
        if was_found and media.is_incidental(item.content_type, item.location):
            item = StrayDocument(**vars(item))
        archive = _plain_archive(item)
        if archive is None:
            yield item
        elif depth == _MOST_NESTED_ARCHIVES:
            yield failure_of(item, SourceError(item.location, "too many zip archives inside each other"))
        else:
            yield from _opened(unpacker.members(archive, item), unpacker, True, depth + 1)


def _plain_archive(document: Document) -> zipfile.ZipFile | None:
    """None for a workbook or a Word file, and for a damaged archive, which the readers report."""
    if not re.match(ZIP_SIGNATURE, document.content):
        return None
    try:
        try:  # Many programs write names in UTF-8 and do not set the flag that says so.
            archive = zipfile.ZipFile(io.BytesIO(document.content), metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(io.BytesIO(document.content))
    except _DAMAGE:
        return None
    return None if format_of_zip(archive.namelist()).reader else archive


class _Unpacker:
    """Keeps one count of the bytes unpacked from an archive and from the archives inside it."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._unpacked = 0
        self._packed = 0  # The size of the outermost archive.

    def members(self, archive: zipfile.ZipFile, document: Document) -> Iterator[Loaded]:
        files = sorted(
            (each for each in archive.infolist() if not each.is_dir()), key=lambda each: each.filename
        )
        wanted = [each for each in files if not _reason_to_pass_over(each) or each.filename.endswith(".css")]
        # zipfile never gives more than a member's declared size, so the declarations can be trusted.
        self._unpacked += sum(each.file_size for each in wanted)
        self._packed = self._packed or len(document.content)
        try:
            check_unpacked(self._unpacked, self._packed, document.location, self._options)
        except SourceError as error:
            yield failure_of(document, error)
            return
        base = (document.base_url or document.location) + "/"
        sheets = {
            base + quote(each.filename): content
            for each in wanted
            if each.filename.endswith(".css") and isinstance(content := _content(archive, each), bytes)
        }
        for member in files:
            location = f"{document.location}/{member.filename}"
            if reason := _reason_to_pass_over(member):
                yield Notice(location, reason)
            elif isinstance(content := _content(archive, member), bytes):
                # A member called `../a.csv` must not pass for the file beside the archive.
                path = document.path and f"{document.path}/{member.filename.replace('../', '..%2F')}"
                url = base + quote(member.filename)
                yield Document(
                    location, content, base_url=url, stylesheets=sheets.get, path=path, was_packed=True
                )
            else:
                yield failure_of(document, SourceError(location, content))


def _reason_to_pass_over(member: zipfile.ZipInfo) -> str:
    parts = member.filename.split("/")
    if any(media.is_hidden(part) or part == "__MACOSX" for part in parts if part not in (".", "..")):
        return media.HIDDEN
    return media.NOT_A_DOCUMENT if media.has_other_suffix(parts[-1]) else ""


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | str:
    """The member's bytes, or why they cannot be had."""
    if member.flag_bits & _ENCRYPTED_FLAG:
        return "the file is password-protected"
    # zipfile bounds what one step of deflate gives, but not of bzip2 or LZMA.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "the file is compressed by a method other than deflate; unpack the archive first"
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE:
        return "the zip archive is damaged here"
