"""A PDF file comes in, and a Grid goes out for each table in its text layer.

A PDF has no tables, only characters and lines at positions. `characters` and `graphics` get those from
PDFium. `tables` then finds each page's tables: `ruled` reads those whose cells are drawn, and `areas` and
`unruled` those that are laid out with white space. `verdict` sets charts and prose aside, and `continued`
joins a table that runs over pages.

PDFium is used because it is fast and permissively licensed. The table finders of other libraries were
measured and left: see docs/pdf.md.
"""

import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.messages import Caution, Harm, counted
from tablecrf.options import Options
from tablecrf.readers.pdf.characters import read_words
from tablecrf.readers.pdf.continued import Joiner
from tablecrf.readers.pdf.graphics import add_graphics
from tablecrf.readers.pdf.margins import without_running_heads
from tablecrf.readers.pdf.page import Box, Page
from tablecrf.readers.pdf.tables import find_tables

# PDFium must not be entered by two threads at once, even for different files.
_PDFIUM = threading.Lock()
_MOST_WORDS_ON_SCAN = 10  # A scan may have a typed stamp or page number.
_MOST_PAGES_NAMED = 8
_PROTECTED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def read_pdf(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    joiner = Joiner(document.location)
    scanned: list[int] = []
    has_text = False
    with _PDFIUM, closing(_open(document)) as pdf:
        for page in without_running_heads(_pages(pdf, document.location, options)):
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
    return joiner.grids, [_scanned_warning(scanned)] if scanned else []


def _open(document: Document) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(document.content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _PROTECTED:
            cause = "the PDF is encrypted (password-protected); save a copy without the password"
        else:
            cause = "the PDF is truncated or damaged"
        raise SourceError(document.location, cause) from error


def _pages(pdf: pypdfium2.PdfDocument, location: str, options: Options) -> Iterator[Page]:
    numbers = options.chosen_pages(len(pdf))
    if not numbers:
        raise SourceError(location, f"--pages names none of the PDF's {counted(len(pdf), 'page')}")
    options.check_limit("max_pdf_pages", len(numbers), location)
    for number in numbers:
        try:
            with closing(_load_page(pdf, number)) as handle, closing(handle.get_textpage()) as text:
                words, upright = read_words(text.raw)
                page = Page(number, Box(*upright.on_rect(*handle.get_bbox())), words)
                add_graphics(page, handle.raw, upright)
        except pypdfium2.PdfiumError as error:
            raise SourceError(
                location, f"page {number} of the PDF is damaged; --pages can leave it out"
            ) from error
        yield page


def _load_page(pdf: pypdfium2.PdfDocument, number: int) -> pypdfium2.PdfPage:
    """What is typed into a form field or a text box is not part of the page until the page is flattened."""
    handle = pdf[number - 1]
    kinds = set()
    for at in range(pdfium.FPDFPage_GetAnnotCount(handle)):
        annotation = pdfium.FPDFPage_GetAnnot(handle, at)
        kinds.add(pdfium.FPDFAnnot_GetSubtype(annotation))
        pdfium.FPDFPage_CloseAnnot(annotation)
    if kinds.isdisjoint((pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)):
        return handle
    with closing(handle):
        pdfium.FPDFPage_Flatten(handle, pdfium.FLAT_NORMALDISPLAY)
    return pdf[number - 1]


def _scanned_warning(numbers: list[int]) -> Caution:
    named = ", ".join(map(str, numbers[:_MOST_PAGES_NAMED]))
    if len(numbers) > _MOST_PAGES_NAMED:
        named += ", ..."
    pages = f"{counted(len(numbers), 'page')} ({named})"
    return Caution(
        Harm.LOST, "scanned pages", f"{pages} may be scanned: a picture with no text layer is not read"
    )
