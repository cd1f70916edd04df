"""Reads what is filled into a form. That is no part of the page, but lies on it as annotations."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from tablecrf.readers.pdf.characters import Character

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


def load_filled_page(pdf: pypdfium2.PdfDocument, number: int) -> tuple[pypdfium2.PdfPage, list[Character]]:
    """The page with what is typed into its fields and text boxes, and its check boxes as characters."""
    handle = pdf[number - 1]
    check_boxes: list[Character] = []
    has_text = False
    for annotation in _annotations(handle):
        kind, flags = pdfium.FPDFAnnot_GetSubtype(annotation), pdfium.FPDFAnnot_GetFlags(annotation)
        if kind not in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
            continue
        field = pdfium.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) if pdf.formenv else None
        if field in _TICKED and not flags & _UNSEEN:
            box = pdfium.FS_RECTF()
            pdfium.FPDFAnnot_GetRect(annotation, box)
            sign = "☑" if pdfium.FPDFAnnot_IsChecked(pdf.formenv, annotation) else "☐"
            check_boxes.append((sign, box.left, box.bottom, box.right, box.top))
        if field in (*_TICKED, pdfium.FPDF_FORMFIELD_PUSHBUTTON) or flags & _UNSEEN:
            pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
        else:
            has_text = True
    if not has_text:
        return handle, check_boxes
    with closing(handle):
        pdfium.FPDFPage_Flatten(handle, pdfium.FLAT_NORMALDISPLAY)
    return pdf[number - 1], check_boxes


def _annotations(handle: pypdfium2.PdfPage) -> Iterator[Any]:
    for at in range(pdfium.FPDFPage_GetAnnotCount(handle)):
        annotation = pdfium.FPDFPage_GetAnnot(handle, at)
        yield annotation
        pdfium.FPDFPage_CloseAnnot(annotation)
