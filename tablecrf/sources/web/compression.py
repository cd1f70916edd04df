"""Undoes an HTTP Content-Encoding within `max_unpacked_bytes`, which httpx and warcio do not bound."""

import io
import zlib

from tablecrf.errors import SourceError
from tablecrf.options import Options

ACCEPTED = "gzip, deflate"
_STEP = 1 << 16


def unpack(location: str, content: bytes, content_encoding: str, options: Options) -> bytes:
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if coding in ("gzip", "x-gzip") and content.startswith(b"\x1f\x8b"):
            content = _inflate(location, content, 31, options)
        elif coding == "deflate" and content:
            # Some servers leave the zlib header out.
            has_header = content[0] & 0x0F == 8 and int.from_bytes(content[:2]) % 31 == 0
            content = _inflate(location, content, 15 if has_header else -15, options)
        elif coding in ("br", "zstd", "compress"):
            raise SourceError(location, f"compressed with {coding}, which tablecrf does not read")
    return content


def _inflate(location: str, content: bytes, window_bits: int, options: Options) -> bytes:
    unpacked = io.BytesIO()
    inflater = zlib.decompressobj(window_bits)
    at = 0
    while at < len(content):
        if inflater.eof:
            if not content.startswith(b"\x1f\x8b", at):
                break
            inflater = zlib.decompressobj(window_bits)
        step = content[at : at + _STEP]  # Deflate makes at most about a thousand times as much of it.
        try:
            unpacked.write(inflater.decompress(step))
        except zlib.error:
            raise SourceError(location, "the compressed response is damaged") from None
        options.check_limit("max_unpacked_bytes", unpacked.tell(), location)
        at += len(step) - len(inflater.unused_data)
    if not inflater.eof:
        raise SourceError(location, "the compressed response is cut short")
    return unpacked.getvalue()
