"""Leaves out the characters that nobody can see.

PDFium's text ignores layers that are switched off, and whatever is painted over it. Geometry names the runs
that may be hidden. Each is then drawn with and without itself, and its characters show where the two
pictures differ. So transparency, masks and blending need no rules here.
"""

import ctypes
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.characters import GAP, SPACE, Character, Run
from tablecrf.readers.pdf.objects import placed
from tablecrf.readers.pdf.page import WHITE, Box, Page, Shading

_PIXELS_IN_EM = 20
_MOST_PIXELS = 8000  # Along one side of the page.
_ENOUGH_TRIALS = 40  # What has hidden so many runs, and let none show, is taken to hide the rest.
_WHITE_PAPER = (255, 255, 255, 255)
_NEARLY_ALL = 0.9


class _Threat(NamedTuple):
    """What may hide the characters inside `box`. If it hides some, it hides all that it is a threat to."""

    cause: Hashable
    box: Box


def keep_visible(runs: list[Run], page: Page, handle: pypdfium2.PdfPage, upright: PdfMatrix) -> list[Run]:
    """Text that OCR has laid over or under a scan is kept, and the page is then marked as recognised."""
    shading = Shading(sorted([*page.fills, *page.pictures], key=lambda fill: fill.order))
    harmless: set[Hashable] = set()
    times_hidden: Counter[Hashable] = Counter()
    hidden: dict[Run, set[Character]] = {run: _letters(run) for run in runs if not run.is_inked}
    for run in runs:
        for cause, box in _threats(run, shading) if run.is_inked else ():
            if cause in harmless:
                continue
            letters = _letters(run) - hidden.get(run, set())
            letters = {each for each in letters if box.holds(placed(upright, *each[1:]))}
            if letters and times_hidden[cause] < _ENOUGH_TRIALS:
                letters = _unseen(letters, run, handle)
                if letters:
                    times_hidden[cause] += 1
                else:
                    harmless.add(cause)
            hidden.setdefault(run, set()).update(letters)
    unseen = {run for run, letters in hidden.items() if letters and letters == _letters(run)}
    page.is_recognised = bool(unseen) and _is_text_of_scan(unseen, runs, page)
    for run, letters in hidden.items():
        if not (page.is_recognised and run in unseen):
            run.characters = [GAP if each in letters else each for each in run.characters]
    return runs


def _letters(run: Run) -> set[Character]:
    return set(run.characters) - {SPACE, GAP}


def _threats(run: Run, shading: Shading) -> Iterator[_Threat]:
    box = run.painted.box
    if run.painted.layer:
        yield _Threat(run.painted.layer, run.painted.clip)
    backdrop, paper = None, WHITE
    for fill in shading.across(box.middle):
        if fill.order > run.order:
            if fill.left < box.right and box.left < fill.right:
                yield _Threat(fill, fill)
        elif fill.left <= box.centre <= fill.right:
            backdrop, paper = fill, fill.colour
            break
    # A picture has no one colour, and white text on it is seen unless the picture is blank there.
    if (run.font.colour or "000000") == (paper or WHITE):
        yield _Threat((backdrop, run.font), backdrop or run.painted.clip)


def _unseen(characters: set[Character], run: Run, page: pypdfium2.PdfPage) -> set[Character]:
    """Those of the run's characters that make no difference to the page."""
    scale = min(_PIXELS_IN_EM / run.font.size, _MOST_PIXELS / max(page.get_size()))
    size = [round(side * scale) + 1 for side in page.get_size()]

    def pixel(x: float, y: float) -> tuple[int, int]:
        across, down = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
        return min(max(across.value, 0), size[0]), min(max(down.value, 0), size[1])

    corners = {each: (pixel(*each[1:3]), pixel(*each[3:])) for each in characters}
    xs, ys = zip(*(corner for both in corners.values() for corner in both))
    left, top = min(xs), min(ys)
    pictures = []
    for is_active in (False, True):
        pdfium.FPDFPageObj_SetIsActive(run.painted.handle, is_active)
        width, height = max(xs) - left + 1, max(ys) - top + 1
        with closing(pypdfium2.PdfBitmap.new_native(width, height, pdfium.FPDFBitmap_BGRx)) as bitmap:
            bitmap.fill_rect(_WHITE_PAPER, 0, 0, width, height)
            pdfium.FPDF_RenderPageBitmap(bitmap, page, -left, -top, *size, 0, 0)
            pictures.append(memoryview(bytes(bitmap.buffer)).cast("I"))

    def is_unchanged(one: tuple[int, int], other: tuple[int, int]) -> bool:
        (x1, x2), (y1, y2) = map(sorted, zip(one, other))
        starts = [(y - top) * width + x1 - left for y in range(y1, y2)]
        # The outermost pixels may be a neighbour's.
        return all(pictures[0][at + 1 : at + x2 - x1] == pictures[1][at + 1 : at + x2 - x1] for at in starts)

    return {each for each in characters if is_unchanged(*corners[each])}


def _is_text_of_scan(unseen: set[Run], runs: list[Run], page: Page) -> bool:
    """Whether most of the text is unseen and on a picture, or nearly all is in the mode that OCR uses."""
    images = [each for each in page.pictures if not each.colour]
    uninked = [run for run in unseen if not run.is_inked]
    suspects = unseen if page.is_picture else uninked
    on_images = [run for run in suspects if any(image.holds(run.painted.box) for image in images)]
    total, on_scan, invisible = (
        sum(len(run.characters) for run in each) for each in (runs, on_images, uninked)
    )
    return 2 * on_scan > total or invisible > _NEARLY_ALL * total
