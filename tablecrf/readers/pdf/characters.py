"""Gets a page's words from PDFium, and finds which way up the page is."""

import ctypes
import math
import re
import sys
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.page import WHITE, Font, Word

# Lengths in ems, which are multiples of the font's size. They were chosen by eye on government reports.
_ASCENT, _DESCENT = 0.75, 0.2
_WIDEST_GAP_IN_WORD = 0.25
_BASELINE_JITTER = 0.1
_SUPERSCRIPT_RISE = (0.15, 0.65)
_LARGEST_SUPERSCRIPT = 0.87
_SPACE_WIDTHS = (0.2, 0.75)
_TALLEST_LETTER = 3

# Also chosen by eye.
_SMALLEST_SIZE = 1  # In points. Lengths are divided by a size.
_LEVEL = 1  # In points, between two baselines.
_LONGEST_FONT_NAME = 256  # In bytes.
_FEW_GAPS = 5
_MOST_PLACED_APART = 0.7  # As a share of the gaps that are about as wide as a space.
_LONGEST_SUPERSCRIPT = 12  # In characters.

_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|cmbx|-medi(?!um)", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|obli|-it\b|cmti", re.IGNORECASE)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in map(ord, "ﬀﬁﬂﬃﬄﬅﬆ")}
# PDFium gives a hyphen at the end of a line as 2. A soft hyphen that is printed at all is seen as a hyphen.
_SPELLINGS = _LIGATURES | {0x02: "-", 0xAD: "-", 0xFFFE: "-", 0: "\ufffd"}
_QUARTER_TURN, _HALF_TURN, _FULL_TURN = 90, 180, 360
_BLACK = "000000"


class _Run(NamedTuple):
    """What the characters of one text object share."""

    font: Font
    angle: int
    """Anticlockwise, in degrees."""


class _Character(NamedTuple):
    text: str
    run: _Run
    edges: tuple[float, float, float, float]
    origin: tuple[float, float]
    opens_run: bool
    follows_space: bool
    follows_break: bool
    """PDFium saw the end of a word or of a line before it."""


def read_words(text_page: Any) -> tuple[list[Word], PdfMatrix]:
    """The words, and the matrix from PDF's coordinates to those in which most of the words are upright."""
    characters = list(_characters(text_page))
    angles = Counter(each.run.angle for each in characters if each.run.angle % _QUARTER_TURN == 0)
    upright = max(angles, key=angles.__getitem__, default=0)
    words = []
    opening_runs = set()
    for letters in _split_into_words(characters):
        turn = (letters[0].run.angle - upright) % _FULL_TURN
        # Slanted text is a watermark or a chart's label.
        if turn % _QUARTER_TURN == 0:
            words.append(_word(letters, _to_upright(upright), is_turned=bool(turn)))
            if letters[0].opens_run:
                opening_runs.add(words[-1])
    _attach_superscripts(words)
    _mark_placed_apart(words, opening_runs)
    return words, _to_upright(upright)


def _to_upright(angle: int) -> PdfMatrix:
    cos, sin = round(math.cos(math.radians(angle))), round(math.sin(math.radians(angle)))
    return PdfMatrix(cos, sin, sin, -cos, 0, 0)


def _characters(text_page: Any) -> Iterator[_Character]:
    runs: dict[int, _Run] = {}
    box, x, y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    follows_space = follows_break = False
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        text = _SPELLINGS.get(code) or chr(min(code, sys.maxunicode))
        owner = None if text.isspace() else pdfium.FPDFText_GetTextObject(text_page, index)
        if not owner:
            follows_break = True
            follows_space = follows_space or not pdfium.FPDFText_IsGenerated(text_page, index)
            continue
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        key = ctypes.addressof(owner.contents)
        opens_run = key not in runs
        if opens_run:
            runs[key] = _run(text_page, index, owner, box)
        edges = (box.left, box.bottom, box.right, box.top)
        yield _Character(text, runs[key], edges, (x.value, y.value), opens_run, follows_space, follows_break)
        follows_space = follows_break = False


def _run(text_page: Any, index: int, owner: Any, box: Any) -> _Run:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    stated_size = pdfium.FPDFText_GetFontSize(text_page, index)
    size = abs(stated_size) * math.hypot(matrix.c, matrix.d)
    angle = round(math.degrees(math.atan2(matrix.b * stated_size, matrix.a * stated_size))) % _FULL_TURN
    height = box.top - box.bottom if angle % _HALF_TURN == 0 else box.right - box.left
    # A bitmap font may state any size and scale its letters to suit.
    if height > _TALLEST_LETTER * size:
        size = height
    name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    is_outlined = pdfium.FPDFTextObj_GetTextRenderMode(owner) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    bold = is_outlined or bool(_BOLD.search(name.value))
    colour = colour_of(pdfium.FPDFPageObj_GetFillColor, owner)
    font = Font(
        max(round(size, 1), _SMALLEST_SIZE),
        bold,
        bool(_ITALIC.search(name.value)),
        colour.replace(_BLACK, ""),
    )
    return _Run(font, angle)


def colour_of(getter: Any, owner: Any) -> str:
    """Six hexadecimal digits. What is wholly transparent counts as white."""
    red, green, blue, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    if getter(owner, *channels) and not alpha.value:
        return WHITE
    return f"{red.value:02x}{green.value:02x}{blue.value:02x}"


def _split_into_words(characters: list[_Character]) -> Iterator[list[_Character]]:
    start = 0
    for at in range(1, len(characters) + 1):
        if at == len(characters) or not _goes_on(characters[at - 1], characters[at]):
            yield characters[start:at]
            start = at


def _goes_on(last: _Character, following: _Character) -> bool:
    if following.follows_break or last.run != following.run:
        return False
    size = last.run.font.size
    along = 0 if last.run.angle % _HALF_TURN == 0 else 1
    if abs(last.origin[1 - along] - following.origin[1 - along]) > _BASELINE_JITTER * size:
        return False
    gap = max(following.edges[along] - last.edges[along + 2], last.edges[along] - following.edges[along + 2])
    return gap <= _WIDEST_GAP_IN_WORD * size


def _word(letters: list[_Character], matrix: PdfMatrix, is_turned: bool) -> Word:
    first, last = letters[0], letters[-1]
    corners = [matrix.on_point(*each.edges[at : at + 2]) for each in (first, last) for at in (0, 2)]
    xs, ys = zip(*corners)
    # Where wide characters are 16 bits, PDFium gives a rare character as two surrogates.
    text = (
        "".join([each.text for each in letters]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
    font = first.run.font
    if is_turned:
        return Word(min(xs), min(ys), max(xs), max(ys), text, max(ys), font, is_turned=True)
    left, baseline = matrix.on_point(*first.origin)
    top, bottom = baseline - _ASCENT * font.size, baseline + _DESCENT * font.size
    # A slanted letter reaches left of its origin. Right-to-left text begins at the right.
    left = min(left, matrix.on_point(*last.origin)[0])
    return Word(left, top, max(xs), bottom, text, baseline, font, follows_space=first.follows_space)


def _mark_placed_apart(words: list[Word], opening_runs: set[Word]) -> None:
    """Tightly set cells may be no further apart than words are, but no space is written between them."""
    after_gap = [word for before, word in pairwise(words) if _is_about_a_space(before, word)]
    apart = [word for word in after_gap if word in opening_runs and not word.follows_space]
    # Some programs place every word by itself, and then this shows nothing.
    if len(apart) <= max(_FEW_GAPS, _MOST_PLACED_APART * len(after_gap)):
        for word in apart:
            word.is_placed_apart = True


def _is_about_a_space(before: Word, word: Word) -> bool:
    narrowest, widest = _SPACE_WIDTHS
    is_level = abs(word.baseline - before.baseline) < _LEVEL and not (word.is_raised or before.is_raised)
    return (
        is_level
        and word.font == before.font
        and narrowest < (word.left - before.right) / word.font.size < widest
    )


def _attach_superscripts(words: list[Word]) -> None:
    """Put each small, raised word on the line of the larger word beside it."""
    ordered = sorted((word for word in words if not word.is_turned), key=lambda word: word.baseline)
    baselines = [word.baseline for word in ordered]
    least, most = _SUPERSCRIPT_RISE
    for word in ordered:
        if len(word.text) > _LONGEST_SUPERSCRIPT:
            continue
        # The rise is in ems of the host, which is taken to be at most twice as large.
        below = (bisect_left(baselines, word.baseline + rise * word.font.size) for rise in (least, 2 * most))
        for host in ordered[slice(*below)]:
            size = host.font.size
            is_near = word.shared_width(host) > -size and host.baseline - word.baseline < most * size
            if is_near and word.font.size < _LARGEST_SUPERSCRIPT * size:
                word.is_raised = True
                word.baseline, word.top, word.bottom = host.baseline, host.top, host.bottom
                break
