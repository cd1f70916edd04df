"""Takes a document out of its wrappers, and tells its format.

The formats are the table in `tablecrf.formats`. The content decides among them. The name and the Content-Type
only settle text that could be of two.
"""

import io
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from tablecrf.compressed import GZIP_SIGNATURE, inflate
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.formats import BY_NAME, FORMATS, ZIP_SIGNATURE, Format, format_named_by, format_of_zip
from tablecrf.options import Options

HEAD_LENGTH = 16_384
"""Enough to tell a format by."""
# A server may compress a .gz file again. There is a bound because a gzip file can hold itself.
_MOST_GZIP_LAYERS = 3
_LINE_WEIGHT = 200  # With `Format.weight`, this keeps the default limit within 3 GB and a minute.
# Text may have a few stray control characters, and may be padded with zeros. The shares were chosen by eye.
_STRAY_CONTROLS = 2
_MOST_CONTROL_SHARE = 0.01
_MOST_ZERO_SHARE = 0.6
_OTHER_FILES = {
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
# A saved page often begins with a comment that says where it came from.
_PAGE_START = re.compile(r"\s*+(?:<!--[^<>]*+>\s*+)?<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_PAGE_TAG = r"<(!doctype\s+html|html|head|body|table|meta)[\s>/]"
_ANY_TAG = re.compile(
    rf"{_PAGE_TAG}|<!--|<(a|b|br|center|div|font|form|h[1-6]|img|link|p|script|span|style|t[dhr]|title|ul)[\s>/]",
    re.IGNORECASE,
)
_TAG_OR_ENTITY = re.compile(r"<[^<>]*>?|&#?\w+;")
_DELIMITER = re.compile(r"[,;\t|]")
_TABLE_MARKUP = re.compile(rb"<table|role ?=", re.IGNORECASE)
_LINE_OF_PAGE = re.compile(rf"^[ \t]*{_PAGE_TAG}", re.IGNORECASE | re.MULTILINE)
_MHTML = re.compile(r"[\w-]+:.*?^Content-Type:\s*multipart/related", re.IGNORECASE | re.MULTILINE | re.DOTALL)
# The line of dashes that makes a Markdown table of the line above it. It may follow a long stretch of prose.
_DASHES = re.compile(r"[\s>]*+\|?\s*+:?-++:?\s*+(?:\|\s*+:?-++:?\s*+)*+\|?\s*+")
_QUOTED_CELL = re.compile(r'[,;\t]"|^"', re.MULTILINE)
_DASHES_AFTER_BAR = re.compile(r"\|[ \t\xa0]*:?-")
_PIPE = re.compile(r"(?<!\\)\|")
_MARKDOWN_LENGTH = 1 << 18


def gunzip(document: Document, options: Options) -> bytes:
    """The document's content, unpacked if it is gzipped."""
    content = document.content
    for _ in range(_MOST_GZIP_LAYERS):
        if content.startswith(GZIP_SIGNATURE):
            content = inflate(content, document.location, options)
    return content


def check_unpacked_text(document: Document, size: int, format: Format, options: Options) -> None:
    """Keeps a small gzip file or archive from taking gigabytes. `size` is what its text takes in memory."""
    room = options.max_unpacked_bytes - size * format.weight
    if room < _LINE_WEIGHT * size and room < _LINE_WEIGHT * document.content.count(b"\n"):
        raise SourceError(
            document.location,
            "once unpacked, its text would take too much memory; raise --max-unpacked-bytes to read it",
        )


def function_named(name: str) -> Callable[..., Any]:
    """A reader or a test, as the table of formats names it."""
    module, _, function = name.partition(":")
    found: Callable[..., Any] = getattr(import_module(f"tablecrf.readers.{module}"), function)
    return found


def binary_format(document: Document) -> Format | None:
    """None for text. Raises SourceError, saying what the file is, if no reader fits it."""
    head = document.content[:HEAD_LENGTH]
    if re.match(ZIP_SIGNATURE, head):
        return _zipped_format(document)
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, head, re.DOTALL):
            raise _unreadable(document, what)
    return next((each for each in FORMATS if each.signature and re.match(each.signature, head)), None)


def _zipped_format(document: Document) -> Format:
    from zipfile import BadZipFile, ZipFile

    try:
        format = format_of_zip(ZipFile(io.BytesIO(document.content)).namelist())
    except (BadZipFile, NotImplementedError, ValueError, OSError):
        # The reader of the format that the name suggests will say what is wrong.
        format = format_named_by(document.location) or BY_NAME["xlsx"]
        if not format.reader:
            raise SourceError(document.location, "the zip archive is truncated or damaged") from None
        return format if format.parts else BY_NAME["xlsx"]
    if not format.reader:  # The sources open archives, but not inside gzip or for a corpus.
        raise SourceError(document.location, "this zip archive cannot be opened here; unpack it first")
    return format


def text_format(document: Document, text: str, options: Options) -> Format:
    """Raises SourceError, saying what the file is, if no reader fits it."""
    if _PAGE_START.match(text):
        return BY_NAME["HTML"]
    if not text or text.isspace():
        raise SourceError(document.location, "the file is empty")
    if _is_binary(text[:HEAD_LENGTH]):
        raise _unreadable(document, "binary data")
    format = next(each for each in FORMATS if each.test and function_named(each.test)(document, text))
    # Whoever gives a delimiter means the text to be split there.
    if options.delimiter is not None and format.name in ("Markdown", "aligned text"):
        return BY_NAME["CSV"]
    return format


def _is_binary(text: str) -> bool:
    if len(_CONTROL.findall(text)) > _STRAY_CONTROLS + len(text) * _MOST_CONTROL_SHARE:
        return True
    return text.count("\0") > len(text) * _MOST_ZERO_SHARE


def _head(text: str) -> str:
    return text[:HEAD_LENGTH].lstrip()


def is_spreadsheetml(document: Document, text: str) -> bool:
    head = _head(text)
    is_office_xml = head.startswith("<") and "urn:schemas-microsoft-com:office:spreadsheet" in head
    return is_office_xml and bool(re.search(r"<(\w+:)?Workbook\s", head))


def is_flat_ods(document: Document, text: str) -> bool:
    head = _head(text)
    return head.startswith("<") and "<office:document" in head and "opendocument.spreadsheet" in head


def is_markdown(document: Document, text: str) -> bool:
    if _is_called(document, "(md|markdown)"):
        # A site may show a Markdown file as a page, at an address that ends in its name.
        return "html" not in (document.content_type or "") and not re.match(r"(?i)\s*<(!doctype|html)", text)
    start = text[:_MARKDOWN_LENGTH]
    if not _DASHES_AFTER_BAR.search(start) or is_html(document, text) or is_mhtml(document, text):
        return False
    quotes = 0
    lines = start.splitlines()
    for above, header, dashes in zip(["", *lines], lines, lines[1:]):
        quotes += header.count('"')
        if "|" in dashes and _DASHES.fullmatch(dashes) and len(pipe_cells(header)) == len(pipe_cells(dashes)):
            if above.startswith("+-") or len(pipe_cells(above)) == len(pipe_cells(header)) > 1:
                continue  # Under a row, dashes are missing values.
            if is_called_csv(document) and re.fullmatch("-[-|]*-", dashes):
                return False  # A database client's export, in whose values `*` and `_` mean nothing.
            # After an odd number of quotes, the table may be inside a cell of a CSV file.
            return quotes % 2 == 0 or not _QUOTED_CELL.search(start)
    return False


def pipe_cells(line: str) -> list[str]:
    """The cells of a row of a Markdown table."""
    return _PIPE.split(line.lstrip("> \t").rstrip().removeprefix("|").removesuffix("|"))


def is_mhtml(document: Document, text: str) -> bool:
    return bool(_MHTML.match(_head(text)))


def is_html(document: Document, text: str) -> bool:
    head = _head(text)
    if head.startswith("<?xml") and not re.search(_PAGE_TAG, head, re.IGNORECASE):
        raise _unreadable(document, "XML of another kind")
    if head.startswith("<") and _ANY_TAG.search(head) and not _is_csv_with_markup(document, head):
        return True
    if _JSON.match(head):
        raise _unreadable(document, "JSON")
    if _is_called(document, "html?") and (not head or re.search(r"<[a-zA-Z!]", head)):
        return True
    # A server's warning may stand before the page.
    return bool(_LINE_OF_PAGE.search(head)) and not is_called_csv(document)


def _is_csv_with_markup(document: Document, text: str) -> bool:
    """Such as `<b>Item</b>,Qty`: the first line has a delimiter outside its tags, and no page begins."""
    first_line = text.partition("\n")[0]
    if re.search(_PAGE_TAG, first_line, re.IGNORECASE) or _LINE_OF_PAGE.search(text):
        return False
    if not _DELIMITER.search(_TAG_OR_ENTITY.sub("", first_line)):
        return False
    if is_called_csv(document):
        return True
    return not _is_called(document, "html?") and not _TABLE_MARKUP.search(document.content)


def is_any_text(document: Document, text: str) -> bool:
    return True


def is_called_csv(document: Document) -> bool:
    return _is_called(document, "[ct]sv")


def _is_called(document: Document, ending: str) -> bool:
    """Whether the file name or the Content-Type ends in this pattern."""
    names = (document.location, document.content_type or "")
    return any(re.search(rf"[./]x?{ending}(\.gz)?($|[;?+])", name, re.IGNORECASE) for name in names)


def _unreadable(document: Document, what: str) -> SourceError:
    known = ", ".join(format.name for format in FORMATS)
    return SourceError(document.location, f"it is {what}, which is not a format that can be read ({known})")
