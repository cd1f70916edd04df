"""Gets a page's characters from PDFium, in runs as they are painted, and finds which way up the page is."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.direction import is_right_to_left
from tablecrf.readers.pdf.objects import Painted, address_of, colour_of
from tablecrf.readers.pdf.page import Font
from tablecrf.readers.symbols import as_shown

# In ems, which are multiples of the font's size. They were chosen by eye on government reports.
_TALLEST_LETTER = 3
_FLATTEST_DIGIT = 0.15

_MOST_SKEW = 5  # In degrees. OCR lays its text along the lines of a crooked scan.
_SMALLEST_SIZE = 1  # In points. Lengths are divided by a size.
_LONGEST_FONT_NAME = 256  # In bytes.
_SAMPLE = 100  # Characters that decide which way a page reads.

_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|cmbx|-medi(?!um)", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|obli|-it\b|cmti", re.IGNORECASE)
_SYMBOLS = re.compile(r"(?:\w+\+)?(symbol|wingdings|webdings) ?([23])?(?:mt|-regular)?")
QUARTER_TURN, _HALF_TURN, _FULL_TURN = 90, 180, 360
_BLACK = "000000"
_STROKED = (pdfium.FPDF_TEXTRENDERMODE_STROKE, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)

Character = tuple[str, float, float, float, float]
"""Its text, and its left, bottom, right and top in the file's coordinates."""
SPACE: Character = (" ", 0, 0, 0, 0)
GAP: Character = ("", 0, 0, 0, 0)
"""The file has no space here, but PDFium saw the end of a word."""


@dataclass(slots=True, eq=False)
class Run:
    """The characters of one text object."""

    painted: Painted
    order: int
    font: Font
    angle: int
    """From upright, in degrees."""
    baseline: float
    is_inked: bool
    """False for text that is transparent, or in the mode for invisible text."""
    symbols: str
    """The name of its font, if that draws something other than letters."""
    characters: list[Character] = field(default_factory=list)


def _fast(function: Any, result: Any, *arguments: Any) -> Any:
    """The same function on plain addresses. For each character, that takes half the time."""
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *arguments)(
        ctypes.cast(function, ctypes.c_void_p).value or 0
    )


_code_at = _fast(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_owner_at = _fast(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_box_at = _fast(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_void_p)


def upright_matrix(text_page: Any) -> PdfMatrix:
    """From the file's coordinates to those in which most text is level, and is read from left to right.

    So a page in Arabic or Hebrew is mirrored, and the first column of its tables is at the left too.
    """
    count = pdfium.FPDFText_CountChars(text_page)
    angles: Counter[int] = Counter()
    letters = []
    for index in range(0, count, count // _SAMPLE + 1):
        text = _spelling(pdfium.FPDFText_GetUnicode(text_page, index))
        angle = _size_and_angle(text_page, index)[1]
        if text.strip() and angle % QUARTER_TURN == 0:
            angles[angle] += 1
            letters += [is_right_to_left(text)] if text.isalpha() else []
    turn = math.radians(max(angles, key=angles.__getitem__, default=0))
    cos, sin = round(math.cos(turn)), round(math.sin(turn))
    across = -1 if 3 * sum(letters) > 2 * len(letters) else 1
    return PdfMatrix(across * cos, sin, across * sin, -cos, 0, 0)


def read_runs(text_page: Any, painted: list[Painted], upright: PdfMatrix) -> list[Run]:
    texts = [(at, each) for at, each in enumerate(painted) if each.kind == pdfium.FPDF_PAGEOBJ_TEXT]
    order_of = {address_of(each.handle): at for at, each in texts}
    runs: dict[int, Run] = {}
    box = pdfium.FS_RECTF()
    page_address, box_address = address_of(text_page), ctypes.addressof(box)
    characters: list[Character] = []
    last_owner = None
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        text = _spelling(_code_at(page_address, index))
        if text == " " and pdfium.FPDFText_IsGenerated(text_page, index):
            characters.append(GAP)
            continue
        owner = _owner_at(page_address, index)
        _box_at(page_address, index, box_address)
        if owner != last_owner:
            if (order := order_of.get(owner)) is None:
                continue
            if order not in runs:
                runs[order] = _run(text_page, index, painted[order], order, upright)
                # Some fonts of mathematical signs call their minus `2`.
                if text.isdigit() and painted[order].box.height < _FLATTEST_DIGIT * runs[order].font.size:
                    text = text if runs[order].angle else "−"
            characters, last_owner = runs[order].characters, owner
        characters.append(SPACE if text == " " else (text, box.left, box.bottom, box.right, box.top))
    # PDFium passes over a run that is only a space, which is all that some programs put in one.
    characters = []
    for order, each in texts:
        if order in runs:
            characters = runs[order].characters
        elif not each.box.width:
            characters.append(SPACE)
    for run in runs.values():
        if run.symbols:
            run.characters = [_as_symbol(each, run.symbols) for each in run.characters]
    return [runs[order] for order in sorted(runs)]


def _as_symbol(character: Character, font: str) -> Character:
    """PDFium knows the letters of the font Symbol, unless the file gives them private codes."""
    text, left, bottom, right, top = character
    if text <= " " or (font == "symbol" and text < "\uf000"):
        return character
    return as_shown(text, font), left, bottom, right, top


@lru_cache(maxsize=4096)
def _spelling(code: int) -> str:
    text = chr(min(code, sys.maxunicode))
    if (
        text in "\x02\xad\ufffe"
    ):  # PDFium gives a hyphen at the end of a line as 2. A soft one is printed too.
        return "-"
    if text < " " and text not in "\t\r\n":  # It is only the number of a glyph.
        return "\ufffd"
    if "\ufb00" <= text <= "\ufdff" or "\ufe70" <= text <= "\ufefc":  # Ligatures, and Arabic's joined forms.
        return unicodedata.normalize("NFKC", text).strip()
    return " " if text.isspace() else text


def _size_and_angle(text_page: Any, index: int) -> tuple[float, int]:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page, index, matrix)
    stated = pdfium.FPDFText_GetFontSize(text_page, index)
    angle = round(math.degrees(math.atan2(matrix.b * stated, matrix.a * stated)))
    if abs(skew := math.remainder(angle, QUARTER_TURN)) <= _MOST_SKEW:
        angle -= round(skew)
    return abs(stated) * math.hypot(matrix.c, matrix.d), angle % _FULL_TURN


def _run(text_page: Any, index: int, painted: Painted, order: int, upright: PdfMatrix) -> Run:
    size, angle = _size_and_angle(text_page, index)
    angle = (angle - round(math.degrees(math.atan2(upright.b, -upright.d)))) % _FULL_TURN
    # A bitmap font may state any size and scale its letters to suit.
    height = painted.box.height if angle % _HALF_TURN == 0 else painted.box.width
    if height > _TALLEST_LETTER * size:
        size = height
    name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
    pdfium.FPDFText_GetFontInfo(text_page, index, name, _LONGEST_FONT_NAME, None)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(painted.handle)
    colour = colour_of(pdfium.FPDFPageObj_GetFillColor, painted.handle)
    font = _font(name.value, size, mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE, colour)
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
    is_inked = mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE and (bool(colour) or mode in _STROKED)
    baseline = upright.on_point(x.value, y.value)[1]
    return Run(painted, order, font, angle, baseline, is_inked, _symbol_font(name.value))


@lru_cache(maxsize=256)
def _symbol_font(name: bytes) -> str:
    found = _SYMBOLS.fullmatch(name.decode("latin-1").lower())
    return " ".join(filter(None, found.groups())) if found else ""


@lru_cache(maxsize=256)
def _font(name: bytes, size: float, is_outlined: bool, colour: str) -> Font:
    bold, italic = is_outlined or bool(_BOLD.search(name)), bool(_ITALIC.search(name))
    return Font(max(round(size, 1), _SMALLEST_SIZE), bold, italic, colour.replace(_BLACK, ""))
