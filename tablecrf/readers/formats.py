"""Tells a document's format by its content. The name and Content-Type only settle doubtful text."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import replace
from typing import Literal

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options

Container = Literal["html", "mhtml", "csv", "zip", "xls", "spreadsheetml", "fods"]

_HEAD_BYTES = 16_384
_WORKBOOKS: list[tuple[bytes, Container]] = [
    (rb"PK(\x03\x04|\x05\x06)", "zip"),
    (rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00", "xls"),
]
_OTHER_FILES = {
    rb"%PDF-": "a PDF file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "a picture",
    rb"SQLite format 3\x00": "a SQLite database",
    rb"PAR1\x15": "a Parquet file",
    rb"\{\\rtf": "an RTF file",
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \x00]": "an archive",
}
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_JSON = re.compile(
    r'\{\s*("[^"\n]*"\s*:|\}\s*$)|\[\s*+([\[{]\s*["\[{\d-]|"[^"\n]*"\s*[,\]]|[\d\s,.-]*\]\s*$)'
)
_PAGE_TAG = r"<(!doctype\s+html|html|head|body|table|meta)[\s>/]"
_ANY_TAG = re.compile(
    rf"{_PAGE_TAG}|<!--|<(a|b|br|center|div|font|form|h[1-6]|img|link|p|script|span|style|t[dhr]|title|ul)[\s>/]",
    re.IGNORECASE,
)
_LINE_OF_PAGE = re.compile(rf"^[ \t]*{_PAGE_TAG}", re.IGNORECASE | re.MULTILINE)
_MHTML = re.compile(r"[\w-]+:.*?^Content-Type:\s*multipart/related", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def detect_format(document: Document, encoding: str | None = None) -> Container:
    """Raises SourceError, saying what the file is, if no reader takes it."""
    head = document.content[:_HEAD_BYTES]
    for signature, format in _WORKBOOKS:
        if re.match(signature, head):
            return format
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, head, re.DOTALL):
            raise _unreadable(document, what)
    text = _rough_text(head, encoding)
    if not text.strip() and len(document.content) <= _HEAD_BYTES:
        raise SourceError(document.location, "the file is empty")
    if len(_CONTROL.findall(text)) > 2 + len(text) / 100 or text.count("\0") > len(text) * 0.6:
        raise _unreadable(document, "binary data")
    return _text_format(document, text.lstrip())


def _rough_text(head: bytes, encoding: str | None) -> str:
    """Good enough to see markup in: the readers decode with care."""
    for mark, codec in _BOMS.items():
        if head.startswith(mark):
            return head.decode(codec, "replace")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > 4 * min(even, odd) + len(head) / 16 or re.match(r"(?i)utf.?16", encoding or ""):
        return head.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    return head.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _text_format(document: Document, text: str) -> Container:
    if text.startswith("<"):
        if "urn:schemas-microsoft-com:office:spreadsheet" in text and re.search(r"<(\w+:)?Workbook\s", text):
            return "spreadsheetml"
        if "<office:document" in text and "opendocument.spreadsheet" in text:
            return "fods"
        if text.startswith("<?xml") and not re.search(_PAGE_TAG, text, re.IGNORECASE):
            raise _unreadable(document, "XML of another kind")
        if _ANY_TAG.search(text):
            return "html"
    if _MHTML.match(text):
        return "mhtml"
    if _JSON.match(text):
        raise _unreadable(document, "JSON")
    if _is_called(document, "html?") and (not text or re.search(r"<[a-zA-Z!]", text)):
        return "html"
    return "html" if _LINE_OF_PAGE.search(text) and not _is_called(document, "[ct]sv") else "csv"


def _is_called(document: Document, ending: str) -> bool:
    names = (document.location, document.content_type or "")
    return any(re.search(rf"[./]x?{ending}(\.gz)?($|[;?+])", name, re.IGNORECASE) for name in names)


def _unreadable(document: Document, what: str) -> SourceError:
    return SourceError(document.location, f"not a web page, workbook or CSV file: it is {what}")


# Takes documents out of their wrappers, never past the limit on unpacked bytes.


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
