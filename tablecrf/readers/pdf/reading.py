"""The process that reads PDF files: it opens each, and goes through its pages within the limits."""

import faulthandler
import gc
import os
import pickle
import re
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import closing, suppress

import pypdfium2
import pypdfium2.raw as pdfium

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm, counted, first_few
from tablecrf.options import Options
from tablecrf.readers.pdf import READY
from tablecrf.readers.pdf.characters import read_runs, upright_matrix
from tablecrf.readers.pdf.continued import Joiner
from tablecrf.readers.pdf.fields import load_filled_page
from tablecrf.readers.pdf.graphics import add_graphics
from tablecrf.readers.pdf.margins import without_running_heads
from tablecrf.readers.pdf.objects import painted_on, placed
from tablecrf.readers.pdf.page import Page
from tablecrf.readers.pdf.tables import find_tables
from tablecrf.readers.pdf.visible import keep_visible
from tablecrf.readers.pdf.words import with_check_boxes, words_of

_GROUP_IN_LAYER = re.compile(rb"/OC\s*(?:<<|\d+ \d+ R)")
"""This key stands before a group's content, where the file is never compressed or encrypted."""
_A_YEAR = 365 * 24 * 3600
_GRACE = 0.5  # In seconds, so that the clock of the process that asks is past the limit too.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_MOST_WORDS_ON_SCAN = 10  # A scan may have a typed stamp or page number.
_MOST_NAMED = 8


def read_grids(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    joiner = Joiner(document.location)
    scanned: list[int] = []
    has_text = False
    with closing(_open(document, options.password)) as pdf:
        for page in without_running_heads(_pages(pdf, document, options)):
            if page.is_picture and len(page.words) <= _MOST_WORDS_ON_SCAN:
                scanned.append(page.number)
                continue
            has_text = has_text or bool(page.words)
            joiner.add(page, find_tables(page))
            options.check_limit("max_cells", joiner.cells, document.location)
    if scanned and not has_text:
        raise SourceError(document.location, "the PDF is scanned and has no text layer; run OCR on it first")
    if not has_text:
        return [], [
            Caution(Harm.LOST, "no text layer", "the PDF has no text layer; if it shows text, run OCR on it")
        ]
    return joiner.grids, _warnings(scanned, joiner.skipped, joiner.grids)


def _open(document: Document, password: str | None) -> pypdfium2.PdfDocument:
    """A file that only restricts editing opens with no password, and not with that of another file."""
    for attempt in dict.fromkeys([None, password]):
        try:
            return pypdfium2.PdfDocument(document.content, attempt)
        except pypdfium2.PdfiumError as error:
            code = error.err_code
        except UnicodeError:  # Its text would quote the password.
            code = pdfium.FPDF_ERR_PASSWORD
    if code == pdfium.FPDF_ERR_SECURITY:
        cause = "encrypted for a certificate or a plug-in; save a copy without that"
    elif code != pdfium.FPDF_ERR_PASSWORD:
        cause = "truncated or damaged"
    elif password:
        cause = "encrypted, and the password does not open it"
    else:
        cause = "encrypted (password-protected); give --password, or set TABLECRF_PASSWORD"
    raise SourceError(document.location, f"the PDF is {cause}")


def _pages(pdf: pypdfium2.PdfDocument, document: Document, options: Options) -> Iterator[Page]:
    location, has_layers = document.location, _GROUP_IN_LAYER.search(document.content) is not None
    numbers = options.chosen_pages(len(pdf))
    if not numbers:
        raise SourceError(location, f"--pages names none of the PDF's {counted(len(pdf), 'page')}")
    options.check_limit("max_pdf_pages", len(numbers), location)
    if pdf.get_formtype() != pdfium.FORMTYPE_NONE:
        pdf.init_forms()  # PDFium then draws the values that the file leaves to the viewer.
    for number in numbers:
        _send(number)
        _allow_time(options)
        try:
            page = _read_page(pdf, number, has_layers)
        except pypdfium2.PdfiumError as error:
            raise SourceError(
                location, f"page {number} of the PDF is damaged; --pages can leave it out"
            ) from error
        yield page


def _read_page(pdf: pypdfium2.PdfDocument, number: int, has_layers: bool) -> Page:
    handle, check_boxes = load_filled_page(pdf, number)
    with closing(handle), closing(handle.get_textpage()) as text:
        upright = upright_matrix(text.raw)
        page = Page(number, placed(upright, *handle.get_bbox()))
        painted = painted_on(handle.raw, upright, page.box, has_layers)
        add_graphics(page, painted)
        runs = keep_visible(read_runs(text.raw, painted, upright), page, handle, upright)
    page.words = with_check_boxes(words_of(runs, upright), check_boxes, upright)
    return page


def _warnings(scanned: list[int], skipped: list[str], grids: list[Grid]) -> list[str]:
    warnings: list[str] = []
    if scanned:
        pages = f"{counted(len(scanned), 'page')} ({first_few(scanned, _MOST_NAMED)})"
        text = f"{pages} may be scanned: a picture with no text layer is not read"
        beside = {number + step for number in scanned for step in (-1, 1)}  # A table may run on into a scan.
        warnings.append(Caution(Harm.LOST, "scanned pages", text, grids=_on_pages(grids, beside)))
    if skipped:
        names = first_few(skipped, _MOST_NAMED)
        text = f"what may be a table was skipped ({names}); a correction can bring it back"
        shared = {row.page for grid in grids if grid.id in skipped for row in grid.rows}
        warnings.append(Caution(Harm.LOST, "skipped table", text, grids=_on_pages(grids, shared)))
    return warnings


def _on_pages(grids: list[Grid], pages: Collection[int | None]) -> set[int | str]:
    return {grid.id for grid in grids if any(row.page in pages for row in grid.rows)}


def _send(answer: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(answer))
    sys.stdout.buffer.flush()


def _allow_time(options: Options) -> None:
    """A watchdog in C ends this process when the time is up, even while PDFium is at work."""
    faulthandler.dump_traceback_later(min(options.max_pdf_seconds, _A_YEAR) + _GRACE, exit=True)


def _allow_memory(options: Options) -> None:
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        most = sys.maxsize if ceiling == resource.RLIM_INFINITY else ceiling
        resource.setrlimit(resource.RLIMIT_DATA, (min(options.max_pdf_memory, most), ceiling))


def _serve() -> None:
    """Answer until the input ends. Where memory runs out, the process ends as it does when PDFium crashes."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    sys.stdout.flush()
    os.write(sys.stdout.fileno(), READY)
    while True:
        document, options = pickle.load(sys.stdin.buffer)
        _allow_time(options)
        _allow_memory(options)
        try:
            _send(read_grids(document, options))
        except MemoryError:
            os._exit(1)
        except Exception as error:
            if not isinstance(error, SourceError):
                error.add_note(f"in {traceback.extract_tb(error.__traceback__)[-1]}")
            _send(error)
        faulthandler.cancel_dump_traceback_later()
        _allow_memory(Options(max_pdf_memory=sys.maxsize))


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
