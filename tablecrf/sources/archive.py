"""Reads the documents in a web archive (WARC) as a stream, wherever its bytes come from."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.messages import Harm
from tablecrf.options import Options
from tablecrf.sources import media
from tablecrf.sources.context import is_url
from tablecrf.sources.items import Loaded, Notice, warning_about
from tablecrf.sources.web import compression

_STEP = 1 << 16
_MAX_HEADER_BYTES = 4_000_000
_RECORD_ENDS = (b"\r\n\r\n", b"\n\n")
_BYTES_KEPT = 16
"""Of the start and of the end: enough for the line `WARC/1.0` and for the end of a record."""
_HTTP_HEADERS = StatusAndHeadersParser([], verify=False)


def read_archive(location: str, chunks: Iterator[bytes], options: Options) -> Iterator[Loaded]:
    """Each document in turn. An archive that breaks off gives the records before the break, and a warning."""
    stream = _Unpacked(chunks)
    whole_records = 0
    try:
        for record in WARCIterator(stream, no_record_parse=True):
            item = _read_whole(record, stream, options)
            whole_records += 1
            if item is not None:
                yield item
            if isinstance(item, Document) and record.rec_headers.get_header("WARC-Truncated"):
                yield warning_about(
                    item.location,
                    Harm.LOST,
                    "page cut short",
                    "the archive holds only its start, so rows may be missing",
                )
        is_whole = not stream.is_damaged and stream.tail.endswith(_RECORD_ENDS)
    except (_Damaged, ArchiveLoadFailed):
        is_whole = False
    if is_whole:
        return
    if not whole_records and not media.is_warc(stream.head):
        raise SourceError(location, "not a WARC archive")
    yield warning_about(
        location,
        Harm.LOST,
        "damaged archive",
        f"the archive is truncated or damaged after record {whole_records:,}",
    )


def _read_whole(record: Any, stream: "_Unpacked", options: Options) -> Loaded | None:
    """What the record holds, once all of the length that it declares has been read."""
    if record.length is None:
        raise _Damaged
    stream.allowance = record.length + _MAX_HEADER_BYTES
    item = _item(record, options)
    while record.raw_stream.read(_STEP):
        pass
    if record.raw_stream.limit:  # The bytes that are still due.
        raise _Damaged
    stream.allowance = _MAX_HEADER_BYTES
    return item


def _item(record: Any, options: Options) -> Loaded | None:
    url = record.rec_headers.get_header("WARC-Target-URI") or ""
    if record.rec_type not in ("response", "resource") or not is_url(url) or not record.length:
        return None
    headers = record.rec_headers
    if record.rec_type == "response":
        try:
            headers = _HTTP_HEADERS.parse(record.raw_stream)
        except EOFError:
            raise _Damaged from None
        if headers.get_statuscode() not in ("200", "203"):
            return Notice(url, "error or redirect")
    content_type = headers.get_header("Content-Type")
    name = media.file_name(url)
    is_named = media.may_hold_tables(content_type, name)
    is_small = record.raw_stream.limit <= options.max_bytes
    if not is_named and not (is_small and media.says_nothing(content_type, name)):
        return Notice(url, media.NOT_A_DOCUMENT)
    try:
        options.check_limit("max_bytes", record.raw_stream.limit, url)
        content = record.raw_stream.read()
        if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
            content = ChunkedDataReader(io.BytesIO(content)).read()
        content = compression.unpack(url, content, headers.get_header("Content-Encoding", ""), options)
    except SourceError as error:
        return error
    if not is_named and not media.looks_like_tables(content):
        return Notice(url, media.NOT_A_DOCUMENT)
    if not content or media.lacks_tables(content):
        return Notice(url, media.NO_TABLE)
    return Document(url, content, content_type=content_type, base_url=url)


class _Damaged(Exception):
    """The archive cannot be read past this point."""


class _Chunks(io.RawIOBase):
    """Chunks of bytes as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._left = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._left:
            self._left = memoryview(next(filter(None, self._chunks), b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


class _Unpacked:
    """The archive's plain bytes. warcio can gunzip too, but says nothing when the end is missing."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        raw = io.BufferedReader(_Chunks(chunks), _STEP)
        self._file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f") else raw
        self.is_damaged = False
        self.head = self.tail = b""
        self.allowance = _MAX_HEADER_BYTES
        """How much more may be read, so that a header without an end cannot fill the memory."""

    def read(self, size: int = _STEP) -> bytes:
        if self.is_damaged:
            return b""
        try:
            data = self._file.read1(size)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.is_damaged = True
            return b""
        self.allowance -= len(data)
        self.is_damaged |= self.allowance < 0
        self.head += data[: _BYTES_KEPT - len(self.head)]
        self.tail = (self.tail + data[-_BYTES_KEPT:])[-_BYTES_KEPT:]
        return data
