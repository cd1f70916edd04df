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
_DAMAGE = (
    ValueError,
    LookupError,
    ArithmeticError,
    SyntaxError,
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_workbook(document: Document, container: str, options: Options) -> list[Grid]:
    budget = CellBudget(document.location, options)
    try:
        sheets = _sheets(document, container, options, budget)
        return [to_grid(sheet, document.location, options, budget) for sheet in sheets]
    except _DAMAGE as error:
        detail = " ".join(str(error).split())[:100]
        cause = f"the workbook is truncated or damaged, or has a part that tablecrf cannot read ({detail})"
        raise SourceError(document.location, f"{cause}; if it opens elsewhere, save it again") from error


def _sheets(document: Document, container: str, options: Options, budget: CellBudget) -> Iterator[Sheet]:
    if container == "xls":
        from tablecrf.readers.sheets.xls import read_xls

        return read_xls(document, options.encoding, budget)
    from tablecrf.readers.sheets import ods, ods_styles, package, spreadsheetml, xlsx

    if container == "spreadsheetml":
        return spreadsheetml.read_spreadsheetml(io.BytesIO(document.content.lstrip()), budget)
    if container == "fods":
        return ods.read_content(io.BytesIO(document.content.lstrip()), ods_styles.Styles(), budget)
    archive = package.Package(document, options)
    return ods.read_ods(archive, budget) if archive.is_ods() else xlsx.read_xlsx(archive)
