"""Takes a document out of its wrappers, and tells its format.

The content decides the format. The name and the Content-Type only settle text that could be HTML or CSV.
"""

import re
from dataclasses import replace
from typing import Literal

from tablecrf.compressed import GZIP_SIGNATURE, inflate
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.readers.encoding import decode

Container = Literal["html", "mhtml", "csv", "zip", "xls", "spreadsheetml", "fods"]

_HEAD_BYTES = 16_384
# A server may compress a .gz file again. There is a bound because a gzip file can hold itself.
_MOST_GZIP_LAYERS = 3
# Text may have a few stray control characters, and may be padded with zeros. The shares were chosen by eye.
_STRAY_CONTROLS = 2
_MOST_CONTROL_SHARE = 0.01
_MOST_ZERO_SHARE = 0.6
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


def gunzip(document: Document, options: Options) -> bytes:
    """The document's content, unpacked if it is gzipped."""
    content = document.content
    for _ in range(_MOST_GZIP_LAYERS):
        if content.startswith(GZIP_SIGNATURE):
            content = inflate(content, document.location, options)
    return content


def detect_format(document: Document, encoding: str | None = None) -> Container:
    """Which reader the document needs. Raises SourceError, saying what the file is, if no reader takes it."""
    head = document.content[:_HEAD_BYTES]
    for signature, format in _WORKBOOKS:
        if re.match(signature, head):
            return format
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, head, re.DOTALL):
            raise _unreadable(document, what)
    text, _ = decode(head, encoding=encoding)
    if not text.strip() and len(document.content) <= _HEAD_BYTES:
        raise SourceError(document.location, "the file is empty")
    if _is_binary(text):
        raise _unreadable(document, "binary data")
    return _text_format(document, text.lstrip())


def _is_binary(text: str) -> bool:
    if len(_CONTROL.findall(text)) > _STRAY_CONTROLS + len(text) * _MOST_CONTROL_SHARE:
        return True
    return text.count("\0") > len(text) * _MOST_ZERO_SHARE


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
    # A server's warning may stand before the page.
    if _LINE_OF_PAGE.search(text) and not _is_called(document, "[ct]sv"):
        return "html"
    return "csv"


def _is_called(document: Document, ending: str) -> bool:
    """Whether the file name or the Content-Type ends in this pattern."""
    names = (document.location, document.content_type or "")
    return any(re.search(rf"[./]x?{ending}(\.gz)?($|[;?+])", name, re.IGNORECASE) for name in names)


def _unreadable(document: Document, what: str) -> SourceError:
    return SourceError(document.location, f"not a web page, workbook or CSV file: it is {what}")


def page_of_mhtml(document: Document) -> Document:
    """The HTML parts of a single-file web page as one page. Excel saves a part for each sheet."""
    from email import message_from_bytes

    pages = [p for p in message_from_bytes(document.content).walk() if p.get_content_type() == "text/html"]
    if not pages:
        raise SourceError(document.location, "the MHTML file holds no web page")
    bodies = [page.get_payload(decode=True) for page in pages]
    content = b"\n".join(body for body in bodies if isinstance(body, bytes))
    return replace(document, content=content, content_type=str(pages[0]["Content-Type"]))
