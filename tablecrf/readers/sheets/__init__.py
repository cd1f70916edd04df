"""A workbook comes in, and a Grid goes out for each sheet.

The reader of each format (`xlsx`, `xls`, `ods`, `spreadsheetml`) fills a `Sheet` with what the file states.
`cells` and `layout` then do the rest, so that one workbook gives the same grid in every format.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers.sheets.layout import to_grid
from tablecrf.readers.sheets.sheet import CellBudget, Sheet

# What a wrong number, index, archive or piece of XML raises. lxml raises SyntaxError and OSError.
DAMAGE = (
    ValueError,
    LookupError,
    ArithmeticError,
    SyntaxError,
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
)
_CELL_TOO_LONG = "more than 10,000,000 bytes in one cell, which is the fixed limit for a workbook"


def _sheets(document: Document, options: Options, format: str, budget: CellBudget) -> Iterator[Sheet]:
    if format == "xls":
        from tablecrf.readers.sheets import xls

        return xls.read_xls(document, options.encoding, budget)
    from tablecrf.readers.sheets import ods, ods_styles, package, spreadsheetml, xlsx

    if format == "XML Spreadsheet 2003":
        return spreadsheetml.read_spreadsheetml(io.BytesIO(document.content.lstrip()), budget)
    if format == "flat ods":
        return ods.read_content(io.BytesIO(document.content.lstrip()), ods_styles.Styles(), budget)
    archive = package.Package(document, options)
    return ods.read_ods(archive, budget) if format == "ods" else xlsx.read_xlsx(archive)


def read_workbook(
    document: Document, options: Options, *, format: str, short_gaps: bool
) -> tuple[list[Grid], list[str]]:
    budget = CellBudget(document.location, options)
    try:
        return [
            to_grid(sheet, document.location, options, budget, short_gaps=short_gaps)
            for sheet in _sheets(document, options, format, budget)
        ], []
    except DAMAGE as error:
        detail = " ".join(str(error).split())[:100]
        if "text node" in detail.lower():  # libxml2 has no error code for this limit alone.
            raise SourceError(document.location, _CELL_TOO_LONG) from error
        cause = f"the workbook is truncated or damaged, or has a part that tablecrf cannot read ({detail})"
        raise SourceError(document.location, f"{cause}; if it opens elsewhere, save it again") from error
