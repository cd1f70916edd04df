"""A Document's bytes come in, and a Grid goes out for each table, sheet or CSV file in it.

A reader gives what a person would see: the text of each cell, how it looks, and what is merged or hidden. It
does not judge what a row means, so the later stages are the same for every format. Each reader is imported
only when its format turns up.
"""

from dataclasses import replace
from functools import partial

from tablecrf.document import Document
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.formats import detect_format, function_named, gunzip


def read(
    document: Document, options: Options, *, skip_layout: bool = False, short_gaps: bool = False
) -> tuple[list[Grid], list[str]]:
    """The grids of a document, and warnings about the whole of it. Raises SourceError.

    With `short_gaps`, a sheet's long runs of blank rows are cut short, so that a far cell costs nothing.
    """
    options.check_limit("max_bytes", len(document.content), document.location)
    document = replace(document, content=gunzip(document, options))
    format = detect_format(document, options)
    reader = function_named(format.reader)
    if format.name == "HTML":  # Only pages are laid out with tables.
        reader = partial(reader, skip_layout=skip_layout)
    elif format.reader.startswith("sheets:"):  # Only workbooks leave their blank rows unstated.
        reader = partial(reader, short_gaps=short_gaps)
    found: tuple[list[Grid], list[str]] = reader(document, options)
    return found
