"""The formats that tablecrf reads. Detection, folders, the crawler and the messages follow this table.

To add a format, write its reader under `readers/` and give it a line here. A test then asks for its row in
docs/formats.md. Functions are named as `module:function`, below `tablecrf.readers`, so that none is imported
before it is needed.
"""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

ZIP_SIGNATURE = rb"PK(\x03\x04|\x05\x06)"


class Format(NamedTuple):
    name: str
    suffixes: str
    """With spaces between them."""
    media_type: str
    """A pattern to search for in a Content-Type."""
    reader: str
    """Takes a Document and the Options, and gives the grids and the warnings about the whole document."""
    signature: bytes = b""
    """A pattern for the first bytes of a binary format."""
    parts: tuple[str, ...] = ()
    """For a format that is a zip file: patterns for the names of the members that together show it."""
    test: str = ""
    """For a text format: says whether a Document, given with its text, is of this format."""
    takes_text: bool = False
    """The reader is also given the decoded `text`."""
    weight: float = 2.5
    """How many times a byte of its unpacked text counts against the limit, for what it costs to read."""
    is_incidental: bool = False
    """Most such files are not about tables, so a bad one does not fail the folder or crawl that holds it."""


# The first that fits a document is its format.
FORMATS = (
    Format(
        "Word",
        ".docx .docm",
        "wordprocessingml|ms-word.document",
        "word:read_word",
        parts=(r"word/document\d*\.xml",),
        is_incidental=True,
    ),
    Format(
        "xlsx",
        ".xlsx .xlsm",
        "spreadsheetml|excel",
        "sheets:read_workbook",
        parts=(r"\[content_types\]\.xml|xl/workbook\.\w+", r"_rels/\.rels|xl/workbook\.\w+"),
    ),
    Format(
        "ods",
        ".ods",
        "spreadsheet",
        "sheets:read_workbook",
        parts=(r"content\.xml", r"mimetype|meta-inf/manifest\.xml"),
    ),
    Format(
        "xls",
        ".xls",
        "excel",
        "sheets:read_workbook",
        signature=rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00",
    ),
    Format("XML Spreadsheet 2003", "", "", "sheets:read_workbook", test="formats:is_spreadsheetml"),
    Format("flat ods", ".fods", "", "sheets:read_workbook", test="formats:is_flat_ods"),
    Format("PDF", ".pdf", "/(x-)?pdf", "pdf:read_pdf", signature=rb"\s*%PDF-", is_incidental=True),
    Format("zip", ".zip", "/(x-)?zip", "", signature=ZIP_SIGNATURE, is_incidental=True),
    Format(
        "Markdown",
        ".md .markdown",
        "markdown",
        "markdown:read_markdown",
        test="formats:is_markdown",
        weight=7,
        takes_text=True,
        is_incidental=True,
    ),
    Format("MHTML", ".mht .mhtml", "", "html:read_mhtml", test="formats:is_mhtml"),
    Format("HTML", ".html .htm .xhtml", "html", "html:read_html", test="formats:is_html", takes_text=True),
    Format(
        "aligned text", "", "", "aligned:read_aligned", test="aligned:is_aligned", takes_text=True, weight=30
    ),
    Format(
        "CSV",
        ".csv .tsv",
        "csv|tsv|tab-separated|comma-separated",
        "csv:read_csv",
        test="formats:is_any_text",
        takes_text=True,
    ),
)
BY_NAME = {format.name: format for format in FORMATS}


def suffix_of(path: str) -> str:
    """In lower case, and not counting `.gz`."""
    return PurePosixPath(path.lower().removesuffix(".gz")).suffix


def format_named_by(path: str) -> Format | None:
    """The format that a file's suffix suggests. Only its content decides."""
    suffix = suffix_of(path)
    return next((format for format in FORMATS if suffix in format.suffixes.split()), None)


def format_served_as(content_type: str | None) -> Format | None:
    media_type = (content_type or "").partition(";")[0].lower()
    return next(
        (each for each in FORMATS if each.media_type and re.search(each.media_type, media_type)), None
    )


def format_of_zip(members: Iterable[str]) -> Format:
    """A workbook or Word file if the names of the members show it, and otherwise a plain archive."""
    names = [name.replace("\\", "/").lstrip("/").lower() for name in members]
    for format in FORMATS:
        if format.parts and all(any(map(re.compile(part).fullmatch, names)) for part in format.parts):
            return format
    return BY_NAME["zip"]
