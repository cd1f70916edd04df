"""A Document's bytes come in, and a Grid goes out for each table, sheet or CSV file in it.

A reader gives what a person would see: the text of each cell, how it looks, and what is merged or hidden. It
does not judge what a row means, so the later stages are the same for every format. Each reader is imported
only when its format turns up.
"""

import sys
from dataclasses import replace
from functools import partial

from tablecrf.compressed import GZIP_SIGNATURE
from tablecrf.document import Document
from tablecrf.formats import BY_NAME
from tablecrf.grid import Grid
from tablecrf.messages import amended
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.formats import binary_format, check_unpacked_text, function_named, gunzip, text_format
from tablecrf.readers.raised_digits import settle_raised_digits
from tablecrf.readers.text import without_terminal_codes


def read(
    document: Document, options: Options, *, skip_layout: bool = False, short_gaps: bool = False
) -> tuple[list[Grid], list[str]]:
    """The grids of a document, and warnings about the whole of it. Raises SourceError.

    With `short_gaps`, a sheet's long runs of blank rows are cut short, so that a far cell costs nothing.
    """
    options.check_limit("max_bytes", len(document.content), document.location)
    was_packed = document.was_packed or document.content.startswith(GZIP_SIGNATURE)
    document = replace(document, content=gunzip(document, options))
    format = binary_format(document)
    text = ""
    doubts: list[str] = []
    if format is None:
        if was_packed:
            check_unpacked_text(document, len(document.content), BY_NAME["CSV"], options)
        text, doubts = decode(document.content, content_type=document.content_type, encoding=options.encoding)
        text = without_terminal_codes(text)
        format = text_format(document, text, options)
    reader = function_named(format.reader)
    if format.takes_text:
        if was_packed:
            check_unpacked_text(document, sys.getsizeof(text), format, options)
        reader = partial(reader, text=text)
    else:  # XML and MIME state their own encodings.
        text, doubts = "", []
    if format.name == "HTML":  # Only pages are laid out with tables.
        reader = partial(reader, skip_layout=skip_layout)
    elif format.reader.startswith("sheets:"):  # Only workbooks leave their blank rows unstated.
        reader = partial(reader, format=format.name, short_gaps=short_gaps)
    grids, warnings = reader(document, options)
    settle_raised_digits(grids, text)
    if doubts and grids:
        exposed = {grid.id for grid in grids if not _is_ascii(grid)}
        warnings = [*(amended(doubt, grids=exposed) for doubt in doubts), *warnings]
    return grids, warnings


def _is_ascii(grid: Grid) -> bool:
    """If so, its cells read the same in whichever encoding."""
    return grid.caption.isascii() and all("".join(row.texts).isascii() for row in grid.rows)
