"""Goes through what a page paints, in order: its paths, its pictures and its runs of text."""

import ctypes
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.page import Box

Point = tuple[float, float]

# Far more than a table needs. Past this the path is a map or a plot, and reading on would only cost time.
_MOST_SEGMENTS_IN_PATH = 20_000
_LONGEST_NAME = 256  # In bytes.
_LAYER_MARK = "OC\0".encode("utf-16-le")


class Painted(NamedTuple):
    """One object of the page."""

    kind: int
    handle: Any
    box: Box
    matrix: PdfMatrix
    """From the coordinates of the group that holds it to those of the upright page."""
    clip: Box
    """Nothing of it shows outside this."""
    layer: Hashable
    """Equal for objects that a viewer switches on and off together. None for those that it cannot."""


def painted_on(handle: Any, upright: PdfMatrix, shown: Box, has_layers: bool) -> list[Painted]:
    """With `has_layers`, any group ("form") may be a layer too. PDFium does not say which are."""
    edges = [ctypes.c_float() for _ in range(4)]

    def walk(objects: list[Any], matrix: PdfMatrix, outer: Box, layer: Hashable) -> Iterator[Painted]:
        clips: dict[int, Box] = {}
        for each in objects:
            kind = pdfium.FPDFPageObj_GetType(each)
            clip = _clip_of(each, matrix, outer, clips)
            own_layer = _layer_of(each) or layer
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                count = pdfium.FPDFFormObj_CountObjects(each)
                inside = [pdfium.FPDFFormObj_GetObject(each, at) for at in range(count)]
                group = address_of(each) if has_layers else own_layer
                yield from walk(inside, matrix_of(each).multiply(matrix), clip, group)
            elif pdfium.FPDFPageObj_GetBounds(each, *edges):
                box = placed(matrix, edges[0].value, edges[1].value, edges[2].value, edges[3].value)
                yield Painted(kind, each, box, matrix, clip, own_layer)

    count = pdfium.FPDFPage_CountObjects(handle)
    return list(walk([pdfium.FPDFPage_GetObject(handle, at) for at in range(count)], upright, shown, None))


def placed(matrix: PdfMatrix, left: float, bottom: float, right: float, top: float) -> Box:
    """Where a rectangle comes to lie, if the matrix turns it by no other than right angles."""
    (x1, y1), (x2, y2) = matrix.on_point(left, bottom), matrix.on_point(right, top)
    if x1 > x2:
        x1, x2 = x2, x1
    return Box(x1, y1, x2, y2) if y1 < y2 else Box(x1, y2, x2, y1)


def address_of(handle: Any) -> int:
    return ctypes.addressof(handle.contents)


def matrix_of(handle: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, matrix)
    return PdfMatrix.from_raw(matrix)


def colour_of(getter: Any, handle: Any) -> str:
    """Six hexadecimal digits. Empty for what is wholly transparent."""
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint()
    if getter(handle, red, green, blue, alpha) and not alpha.value:
        return ""
    return f"{red.value:02x}{green.value:02x}{blue.value:02x}"


def outlines(count: int, segment_at: Any, matrix: PdfMatrix) -> Iterator[list[Point]]:
    """The points of each unbroken part of a path. A curve is given by its control points."""
    x, y = ctypes.c_float(), ctypes.c_float()
    points: list[Point] = []
    for segment in map(segment_at, range(min(count, _MOST_SEGMENTS_IN_PATH))):
        if points and pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            yield points
            points = []
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        points.append(matrix.on_point(x.value, y.value))
    if points:
        yield points


def box_of(points: list[Point]) -> Box:
    xs, ys = zip(*points)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _clip_of(handle: Any, matrix: PdfMatrix, clip: Box, known: dict[int, Box]) -> Box:
    """Many objects share a clipping path, which is `known` by the address of its first point."""
    paths = pdfium.FPDFPageObj_GetClipPath(handle)
    for at in range(pdfium.FPDFClipPath_CountPaths(paths)):
        segment_at = partial(pdfium.FPDFClipPath_GetPathSegment, paths, at)
        if not (first := segment_at(0)):
            continue
        key = address_of(first)
        if key not in known:
            parts = outlines(pdfium.FPDFClipPath_CountPathSegments(paths, at), segment_at, matrix)
            known[key] = box_of([point for part in parts for point in part])
        clip = clip.within(known[key])
    return clip


def _layer_of(handle: Any) -> bytes:
    """The names of the layers ("optional content") that the object is marked with."""
    names = b""
    for at in range(pdfium.FPDFPageObj_CountMarks(handle)):
        mark = pdfium.FPDFPageObj_GetMark(handle, at)
        text, length = (ctypes.c_ushort * _LONGEST_NAME)(), ctypes.c_ulong()
        pdfium.FPDFPageObjMark_GetName(mark, text, _LONGEST_NAME, length)
        if bytes(text).startswith(_LAYER_MARK):
            has_name = pdfium.FPDFPageObjMark_GetParamStringValue(mark, b"Name", text, _LONGEST_NAME, length)
            names += bytes(text) if has_name else b"%d" % address_of(mark)
    return names
