"""Makes rules, shading and drawings of a page's paths."""

import ctypes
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
    white = Page(page.number, page.box)
    for order, each in enumerate(painted):
        if each.kind == pdfium.FPDF_PAGEOBJ_PATH:
            _add_path(page, white, each, order)
        elif each.kind != pdfium.FPDF_PAGEOBJ_TEXT and each.box.meets(each.clip):
            box = each.box.within(each.clip)
            if box.height <= _THICKEST_RULE < box.width or box.width <= _THICKEST_RULE < box.height:
                _add_rule(page, box)  # Some programs draw a line by stretching a picture.
            else:
                colour = "" if each.kind == pdfium.FPDF_PAGEOBJ_IMAGE else "gradient"
                page.pictures.append(Fill(*box.edges, colour, order))
    del page.fills[_MOST_FILLS:]
    shading = Shading(page.fills)
    # What is white shows only on something darker.
    page.horizontals += [r for r in white.horizontals if any(shading.colour_at(x, r.at) for x in _along(r))]
    page.verticals += [r for r in white.verticals if any(shading.colour_at(r.at, y) for y in _along(r))]
    page.drawn_verticals = joined_rules(page.verticals)
    _add_edges_of_shading(page, shading)
    page.horizontals, page.verticals = joined_rules(page.horizontals), joined_rules(page.verticals)


def _along(rule: Rule) -> list[float]:
    return [rule.start + share * (rule.end - rule.start) for share in (0.5, 0.3, 0.7)]


def _add_path(page: Page, white: Page, path: Painted, order: int) -> None:
    """White rules are set aside in `white`."""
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
            _add_rule(white if (stroke or fill) == WHITE else page, box)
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
                _add_rule(white if stroke == WHITE else page, side.within(clip))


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
