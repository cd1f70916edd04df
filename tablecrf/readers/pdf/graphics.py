"""Gets a page's rules, shading and drawings from PDFium."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.characters import colour_of
from tablecrf.readers.pdf.page import WHITE, Box, Fill, Page, Rule, joined_rules

Point = tuple[float, float]

# Lengths in points, chosen by eye on government reports.
_THICKEST_RULE = 3.5
_MOST_SLANT = 1.0
_JUST_OUTSIDE = 0.4
_TILE = 32
_LEAST_SHARE_OF_SCAN = 0.5
# Far more than a table needs. Past these the page is a map or a plot, and reading on would only cost time.
_MOST_SEGMENTS_IN_PATH = 20_000
_MOST_FILLS = 10_000


def add_graphics(page: Page, handle: Any, matrix: PdfMatrix) -> None:
    """Fill in the page's rules, fills and drawings from the PDFium page `handle`."""
    page_area = page.box.width * page.box.height
    white = Page(page.number, page.box)
    pictures: list[Box] = []
    has_gradient = False
    objects = (pdfium.FPDFPage_GetObject(handle, at) for at in range(pdfium.FPDFPage_CountObjects(handle)))
    for kind, each, placed in _paths_and_pictures(objects, matrix):
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            _add_path(page, white, each, placed)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictures.append(Box(*placed.on_rect(0, 0, 1, 1)))
        else:
            has_gradient = True
    page.is_picture = sum(each.width * each.height for each in pictures) > _LEAST_SHARE_OF_SCAN * page_area
    page.is_recognised = page.is_picture and _has_invisible_text(handle)
    del page.fills[_MOST_FILLS:]
    shading = Shading(page.fills)
    # What is white shows only on something darker. Some writers pad a caption with white words.
    if not has_gradient:
        backdrops = [*pictures, *page.drawings, *(fill for fill in page.fills if fill.colour != WHITE)]
        page.words = [w for w in page.words if w.font.colour != WHITE or any(b.meets(w) for b in backdrops)]
    page.horizontals += [r for r in white.horizontals if shading.colour_at((r.start + r.end) / 2, r.at)]
    page.verticals += [r for r in white.verticals if shading.colour_at(r.at, (r.start + r.end) / 2)]
    _add_edges_of_shading(page, shading)
    page.horizontals, page.verticals = joined_rules(page.horizontals), joined_rules(page.verticals)


def _has_invisible_text(handle: Any) -> bool:
    objects = (pdfium.FPDFPage_GetObject(handle, at) for at in range(pdfium.FPDFPage_CountObjects(handle)))
    return pdfium.FPDF_TEXTRENDERMODE_INVISIBLE in map(pdfium.FPDFTextObj_GetTextRenderMode, objects)


class Shading:
    """Finds the colour behind a point without looking at every fill."""

    def __init__(self, fills: list[Fill]) -> None:
        self._fills = fills
        self._by_band: dict[float, list[Fill]] = {}

    def colour_at(self, x: float, y: float) -> str:
        """Empty for white."""
        band = y // _TILE * _TILE
        if band not in self._by_band:
            self._by_band[band] = [
                f for f in reversed(self._fills) if f.top <= band + _TILE and f.bottom >= band
            ]
        colour = next((fill.colour for fill in self._by_band[band] if fill.contains(x, y)), WHITE)
        return "" if colour == WHITE else colour


def _paths_and_pictures(objects: Iterator[Any], outer: PdfMatrix) -> Iterator[tuple[int, Any, PdfMatrix]]:
    """Each with its kind and the matrix that places it, from inside groups ("forms") too."""
    own = pdfium.FS_MATRIX()
    for each in objects:
        kind = pdfium.FPDFPageObj_GetType(each)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT or not pdfium.FPDFPageObj_GetMatrix(each, own):
            continue
        placed = PdfMatrix.from_raw(own).multiply(outer)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(each)
            yield from _paths_and_pictures(
                iter([pdfium.FPDFFormObj_GetObject(each, at) for at in range(count)]), placed
            )
        else:
            yield kind, each, placed


def _add_path(page: Page, white: Page, path: Any, matrix: PdfMatrix) -> None:
    """White rules are set aside in `white`."""
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    fill = colour_of(pdfium.FPDFPageObj_GetFillColor, path) if is_filled.value else ""
    stroke = colour_of(pdfium.FPDFPageObj_GetStrokeColor, path) if is_stroked.value else ""
    for points in _outlines(path, matrix):
        xs, ys = zip(*points)
        box = Box(min(xs), min(ys), max(xs), max(ys))
        if min(box.width, box.height) <= _THICKEST_RULE:
            if stroke or fill:
                _add_rule(white if (stroke or fill) == WHITE else page, box)
            continue
        sides = [
            Box(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))
            for a, b in pairwise(points)
        ]
        straight = [side for side in sides if min(side.width, side.height) <= _MOST_SLANT]
        if len(straight) < len(sides):
            page.drawings.append(box)
        elif fill:
            page.fills.append(Fill(box.left, box.top, box.right, box.bottom, fill))
        for side in straight if stroke else ():
            _add_rule(white if stroke == WHITE else page, side)


def _outlines(path: Any, matrix: PdfMatrix) -> Iterator[list[Point]]:
    """The points of each unbroken part of a path. A curve is given by its control points."""
    x, y = ctypes.c_float(), ctypes.c_float()
    points: list[Point] = []
    for at in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS_IN_PATH)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        if points and pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            yield points
            points = []
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if points:
        yield points


def _add_rule(page: Page, box: Box) -> None:
    if box.width >= box.height:
        page.horizontals.append(Rule(box.middle, box.left, box.right))
    else:
        page.verticals.append(Rule(box.centre, box.top, box.bottom))


def _add_edges_of_shading(page: Page, shading: Shading) -> None:
    """Where one colour meets another, a reader sees a rule."""
    colour_at, step = shading.colour_at, _JUST_OUTSIDE
    for fill in page.fills:
        if fill.colour == WHITE:
            continue
        for y in (fill.top, fill.bottom):
            if colour_at(fill.centre, y - step) != colour_at(fill.centre, y + step):
                page.horizontals.append(Rule(y, fill.left, fill.right))
        for x in (fill.left, fill.right):
            if colour_at(x - step, fill.middle) != colour_at(x + step, fill.middle):
                page.verticals.append(Rule(x, fill.top, fill.bottom))
