"""Makes rules, shading and drawings of a page's paths."""

import ctypes
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import pypdfium2.raw as pdfium

from tablecrf.readers.pdf.objects import Painted, box_of, colour_of, matrix_of, outlines
from tablecrf.readers.pdf.page import WHITE, Box, Fill, Page, Rule, Shading, joined_rules

# Lengths in points, chosen by eye on government reports.
_THICKEST_RULE = 3.5
_MOST_SLANT = 1.0
_JUST_OUTSIDE = 0.4
_MOST_FILLS = 10_000  # Far more than a table needs. Past this the page is a map or a plot.


def add_graphics(page: Page, painted: list[Painted]) -> None:
    lines: list[Fill] = []
    for order, each in enumerate(painted):
        if each.kind == pdfium.FPDF_PAGEOBJ_PATH:
            lines += _add_path(page, each, order)
        elif each.kind != pdfium.FPDF_PAGEOBJ_TEXT and each.box.meets(each.clip):
            colour = "" if each.kind == pdfium.FPDF_PAGEOBJ_IMAGE else "gradient"
            picture = Fill(*each.box.within(each.clip).edges, colour, order)
            # Some programs draw a line by stretching a picture.
            is_line = min(picture.width, picture.height) <= _THICKEST_RULE
            (lines if is_line else page.pictures).append(picture)
    del page.fills[_MOST_FILLS:]
    shading, colours = Shading(page.fills), {WHITE, *(fill.colour for fill in page.fills)}
    blending = {line for line in lines if line.colour in colours and _blends_in(line, shading)}
    for line in lines:
        if line not in blending:
            _add_rule(page, line)
    page.fills = sorted([*page.fills, *(x for x in blending if x.colour != WHITE)], key=lambda x: x.order)
    page.drawn_verticals = joined_rules(page.verticals)
    _add_edges_of_shading(page, Shading(page.fills))
    page.horizontals, page.verticals = joined_rules(page.horizontals), joined_rules(page.verticals)


def _blends_in(line: Fill, shading: Shading) -> bool:
    """Whether all along it has the colour of what is beside it, as white on paper and a narrow cell have."""
    around = line.grown(_MOST_SLANT)
    for share in (0.5, 0.3, 0.7):
        x, y = line.left + share * line.width, line.top + share * line.height
        is_level = line.width >= line.height
        sides = [(x, around.top), (x, around.bottom)] if is_level else [(around.left, y), (around.right, y)]
        if all((shading.colour_at(*side) or WHITE) != line.colour for side in sides):
            return False
    return True


def _add_path(page: Page, path: Painted, order: int) -> Iterator[Fill]:
    """Add its shading and drawings to the page, and give its straight lines."""
    handle, clip = path.handle, path.clip.grown(_MOST_SLANT)
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(handle, is_filled, is_stroked)
    fill = colour_of(pdfium.FPDFPageObj_GetFillColor, handle) if is_filled.value else ""
    stroke = colour_of(pdfium.FPDFPageObj_GetStrokeColor, handle) if is_stroked.value else ""
    segment_at = partial(pdfium.FPDFPath_GetPathSegment, handle)
    matrix = matrix_of(handle).multiply(path.matrix)
    for points in outlines(pdfium.FPDFPath_CountSegments(handle), segment_at, matrix):
        box = box_of(points)
        if not (box.meets(clip) and (stroke or fill)):
            continue
        box = box.within(clip)
        if min(box.width, box.height) <= _THICKEST_RULE:
            yield Fill(*box.edges, stroke or fill, order)
            continue
        sides = [box_of([*ends]) for ends in pairwise(points)]
        straight = [side for side in sides if min(side.width, side.height) <= _MOST_SLANT]
        if len(straight) < len(sides):
            page.drawings.append(box)
            page.pictures += [Fill(*box.edges, fill, order)] if fill else []
        elif fill:
            page.fills.append(Fill(*box.edges, fill, order))
        for side in straight if stroke else ():
            if side.meets(clip):
                yield Fill(*side.within(clip).edges, stroke, order)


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
