"""Finds a table's numbered caption, the other lines above it, and the notes below it."""

import re

from tablecrf import grid
from tablecrf.readers.pdf.lines import Line, Phrase, line_of, runs_of
from tablecrf.readers.pdf.page import Box
from tablecrf.readers.text import clean_text
from tablecrf.values.titles import (
    is_figure_title,
    is_footnote,
    is_letterhead,
    is_numbered_title,
    is_qualifier,
    is_source_line,
)

_KEY = re.compile(r"[#—–]|(?:\d\d?|[a-z])[).] |[A-Z]{2,6}:")
"""Opens a line that explains a sign, a number or an abbreviation of the table."""

# Chosen by eye on government reports. Lengths are in ems.
_FARTHEST_CAPTION = 3.5
_WIDEST_LEADING = 0.9
_MOST_CAPTION_LINES = 6
_LARGER_TYPE = 1.1
_MOST_LINES_ABOVE = 12


def is_caption(text: str) -> bool:
    return is_numbered_title(text) or is_figure_title(text)


def is_caption_or_note(text: str) -> bool:
    return is_caption(text) or is_source_line(text)


def caption_of(box: Box, lines: list[Line], others: list[Box]) -> str:
    """A numbered caption above the table, or else below it."""
    above = _paragraph(_outwards(box, lines, upwards=True), box, _MOST_CAPTION_LINES)
    for count, line in enumerate(above, 1):
        if is_caption(line.text):
            return _text(above[:count][::-1])
    below = _paragraph(_outwards(box, lines, upwards=False), box, _MOST_CAPTION_LINES)
    if not below or not is_caption(below[0].text) or (above and above[0].phrases[0].font.bold):
        return ""
    gap = below[0].top - box.bottom
    is_over_another = any(-1 < other.top - below[-1].bottom < gap for other in others)
    return "" if is_over_another else _text(below)


def paragraphs_above(box: Box, lines: list[Line], text_size: float, ceiling: float) -> tuple[grid.Line, ...]:
    """What may be the table's title or say what its figures are in, the nearest first."""
    paragraphs: list[list[Line]] = []
    edge = box.top
    for line in _outwards(box, lines, upwards=True)[:_MOST_LINES_ABOVE]:
        gap = (edge - line.bottom) / line.size
        if gap > _FARTHEST_CAPTION or line.middle < ceiling:
            break
        if paragraphs and gap < _WIDEST_LEADING and _runs_on(line, paragraphs[-1][0]):
            paragraphs[-1].insert(0, line)
        else:
            paragraphs.append([line])
        edge = line.top
    return tuple(_described(paragraph, box, text_size) for paragraph in paragraphs)


def _runs_on(line: Line, following: Line) -> bool:
    upper, lower = line.phrases[-1].font, following.phrases[0].font
    if not (upper == lower or (upper.bold and lower.bold)) or len(line.phrases) + len(following.phrases) > 2:
        return False
    is_apart = is_letterhead(line.text) or is_qualifier(following.text) or is_caption_or_note(following.text)
    return following.text[0].islower() or not is_apart


def _described(paragraph: list[Line], box: Box, text_size: float) -> grid.Line:
    first, font = paragraph[0], paragraph[0].phrases[0].font
    return grid.Line(
        _text(paragraph),
        is_bold=font.bold,
        is_centred=abs(first.centre - box.centre) < font.size < first.left - box.left,
        is_italic=font.italic,
        is_large=font.size > text_size * _LARGER_TYPE,
        starts_raised=first.words[0].is_raised,
    )


def notes_of(box: Box, lines: list[Line], table_size: float) -> tuple[list[str], float]:
    """The source line and footnotes under the table, and where they end."""
    notes: list[list[Line]] = []
    edge = box.bottom
    for line in _outwards(box, lines, upwards=False):
        gap = (line.top - edge) / line.size
        is_marked = line.words[0].is_raised or is_footnote(line.text) or _KEY.match(line.text)
        is_small = line.size < table_size or (bool(notes) and line.size <= notes[0][0].size)
        if gap > _FARTHEST_CAPTION or is_caption(line.text):
            break
        if is_source_line(line.text) or (is_marked and line.size <= table_size and gap < 2 * _WIDEST_LEADING):
            notes.append([line])
        elif gap < _WIDEST_LEADING and is_small:
            notes = notes or [[]]
            notes[-1].append(line)
        else:
            break
        edge = line.bottom
    return list(map(_text, notes)), edge


def _outwards(box: Box, lines: list[Line], upwards: bool) -> list[Line]:
    """The lines above or below the box, nearest first, without the text that stands off to one side."""
    if upwards:
        beyond = [line for line in reversed(lines) if line.middle < box.top]
    else:
        beyond = [line for line in lines if line.middle > box.bottom]
    kept = ([phrase for phrase in line.phrases if _is_in_line_with(box, phrase, line)] for line in beyond)
    return [line_of(phrases) for phrases in kept if phrases]


def _is_in_line_with(box: Box, phrase: Phrase, line: Line) -> bool:
    """A narrow table may be centred under a heading at the margin."""
    is_heading = len(line.phrases) == 1 and phrase.font.bold and phrase.right < box.centre
    return phrase.shared_width(box) > 0 or is_heading or is_caption(phrase.text)


def _paragraph(outwards: list[Line], box: Box, most: int) -> list[Line]:
    """The first of the lines, as far as they stand close together."""
    lines: list[Line] = []
    for line in outwards[:most]:
        gap = -line.shared_height(lines[-1] if lines else box) / line.size
        is_after_units = len(lines) == 1 and lines[0].text.startswith(("(", "["))
        if gap > (_WIDEST_LEADING if lines and not is_after_units else _FARTHEST_CAPTION):
            break
        lines.append(line)
    return lines


def _text(lines: list[Line]) -> str:
    """A footnote mark is written in brackets, unless it opens a note."""
    pieces: list[str] = []
    for line in lines:
        for text, is_raised in runs_of(line.words):
            if is_raised and text.strip():
                text = f"[{text}]" if pieces else f"{text} "
            pieces.append(text)
        pieces.append(" ")
    return clean_text("".join(pieces))
