"""Takes documents out of their wrappers, never past the limit on unpacked bytes."""

import gzip
import io
import zlib
from dataclasses import replace

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options

_GZIP = b"\x1f\x8b"
_CHUNK_BYTES = 1 << 22
# A server may compress a .gz file again. There is a bound because a gzip file can hold itself.
_MOST_LAYERS = 3


def gunzip(document: Document, options: Options) -> bytes:
    content = document.content
    for _ in range(_MOST_LAYERS):
        if content.startswith(_GZIP):
            content = _gunzip_once(content, document.location, options)
    return content


def _gunzip_once(content: bytes, location: str, options: Options) -> bytes:
    """A large file is measured before it is kept, so that a refusal takes no memory and less time."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
            first = chunk = stream.read(_CHUNK_BYTES)
            while chunk:
                options.check_limit("max_unpacked_bytes", stream.tell(), location)
                chunk = stream.read(_CHUNK_BYTES)
            if (size := stream.tell()) == len(first):
                return first
            stream.seek(0)
            return stream.read(size)
    except (EOFError, OSError, zlib.error) as error:
        raise SourceError(location, "the gzip file is truncated or damaged") from error


def page_of_mhtml(document: Document) -> Document:
    """The HTML parts of a single-file web page as one page. Excel saves a part for each sheet."""
    from email import message_from_bytes

    pages = [p for p in message_from_bytes(document.content).walk() if p.get_content_type() == "text/html"]
    if not pages:
        raise SourceError(document.location, "the MHTML file holds no web page")
    bodies = [page.get_payload(decode=True) for page in pages]
    content = b"\n".join(body for body in bodies if isinstance(body, bytes))
    return replace(document, content=content, content_type=str(pages[0]["Content-Type"]))
