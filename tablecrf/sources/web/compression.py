"""Undoes an HTTP Content-Encoding within `max_unpacked_bytes`, which httpx and warcio do not bound."""

from tablecrf.compressed import BARE, GZIP, GZIP_SIGNATURE, ZLIB, inflate
from tablecrf.errors import SourceError
from tablecrf.options import Options

ACCEPTED = "gzip, deflate"


def unpack(location: str, content: bytes, content_encoding: str, options: Options) -> bytes:
    """The body as it was before the server compressed it. Codings are listed in the order applied."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if coding in ("gzip", "x-gzip") and content.startswith(GZIP_SIGNATURE):
            content = inflate(content, location, options, GZIP, allow_junk=True)
        elif coding == "deflate" and content:
            wrapping = ZLIB if _has_zlib_header(content) else BARE
            content = inflate(content, location, options, wrapping, allow_junk=True)
        elif coding in ("br", "zstd", "compress"):
            raise SourceError(location, f"compressed with {coding}, which tablecrf does not read")
    return content


def _has_zlib_header(content: bytes) -> bool:
    """Some servers leave it out. By RFC 1950 it names method 8, and its two bytes are a multiple of 31."""
    return content[0] & 0x0F == 8 and int.from_bytes(content[:2]) % 31 == 0
