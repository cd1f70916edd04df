"""Unpacks gzip and deflate data, for files and HTTP responses alike, never past the limits."""

import io
import zlib
from collections.abc import Iterator
from itertools import accumulate

from tablecrf.errors import SourceError
from tablecrf.options import Options

GZIP_SIGNATURE = b"\x1f\x8b"
# zlib's `wbits` for the three wrappings of deflate data.
GZIP, ZLIB, BARE = 16 + zlib.MAX_WBITS, zlib.MAX_WBITS, -zlib.MAX_WBITS

_HIGHEST_RATIO = 1032  # The most that deflate can shrink anything by, from zlib's technical notes.
_STEP_BYTES = 1 << 13  # So one step unpacks to at most about 8 MB.
_HARMLESS_BYTES = Options().max_bytes
"""What is read as a plain file is read however tightly it was packed: a sparse matrix shrinks 300 times."""


def check_unpacked(size: int, packed_size: int, location: str, options: Options) -> None:
    """Refuse data that unpacks to `size` bytes, if that is too many, or too many for so small a file."""
    options.check_limit("max_unpacked_bytes", size, location)
    if size > _HARMLESS_BYTES:
        options.check_limit("max_compression", size // packed_size, location)


def inflate(
    content: bytes, location: str, options: Options, wrapping: int = GZIP, *, allow_junk: bool = False
) -> bytes:
    """The unpacked content. With `allow_junk`, other bytes may follow the data, as browsers allow."""
    unpacked = io.BytesIO()
    try:
        if len(content) * _HIGHEST_RATIO > min(options.max_unpacked_bytes, _HARMLESS_BYTES):
            # Measured before it is kept, so that a refusal takes no memory.
            for size in accumulate(map(len, _pieces(content, wrapping, allow_junk))):
                check_unpacked(size, len(content), location, options)
        unpacked.writelines(_pieces(content, wrapping, allow_junk))
    except zlib.error:
        raise SourceError(location, "the compressed data is damaged") from None
    except EOFError:
        raise SourceError(location, "the compressed data is cut short (truncated)") from None
    return unpacked.getvalue()


def head(content: bytes, size: int) -> bytes:
    """The first bytes of content that may be gzipped. Empty if the gzip data is damaged."""
    if not content.startswith(GZIP_SIGNATURE):
        return content[:size]
    try:
        return next(_pieces(content[:size], GZIP, allow_junk=True))[:size]
    except zlib.error:
        return b""


def _pieces(content: bytes, wrapping: int, allow_junk: bool) -> Iterator[bytes]:
    inflater = zlib.decompressobj(wrapping)
    at = 0
    while at < len(content):
        if inflater.eof:
            # A gzip file may be several gzip files end to end, and may be padded with zeros.
            if not content.startswith(GZIP_SIGNATURE, at) and (allow_junk or not content[at:].strip(b"\0")):
                return
            inflater = zlib.decompressobj(wrapping)
        step = content[at : at + _STEP_BYTES]
        yield inflater.decompress(step)
        at += len(step) - len(inflater.unused_data)
    if not inflater.eof:
        raise EOFError
