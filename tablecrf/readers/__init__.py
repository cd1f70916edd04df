"""Readers turn a Document into Grids. Each is imported only when its format turns up."""

from dataclasses import replace

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.formats import detect_format, gunzip, page_of_mhtml


def read(document: Document, options: Options, *, skip_layout: bool = False) -> tuple[list[Grid], list[str]]:
    """The grids of a document, and warnings about the whole of it. Raises SourceError."""
    options.check_limit("max_bytes", len(document.content), document.location)
    document = replace(document, content=gunzip(document, options))
    format = detect_format(document, options.encoding)
    if format == "csv":
        from tablecrf.readers.csv import read_csv

        return read_csv(document, options)
    if format in ("html", "mhtml"):
        from tablecrf.readers.html import read_html

        page = page_of_mhtml(document) if format == "mhtml" else document
        return read_html(page, options, skip_layout=skip_layout)
    from tablecrf.readers.sheets import read_workbook

    return read_workbook(document, format, options), []
