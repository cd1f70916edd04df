"""Finds the caption above a table and the notes below it."""

import re

from tablecrf.readers.pdf.lines import Line, Phrase, line_of, runs_of
from tablecrf.readers.pdf.page import Box
from tablecrf.readers.text import FIGURE_CAPTION, clean_text
from tablecrf.values.titles import is_footnote, is_numbered_title, is_source_line

_KEY = re.compile(r"[#—–]|(?:\d\d?|[a-z])[).] |[A-Z]{2,6}:")
"""Opens a line that explains a sign, a number or an abbreviation of the table."""

# Chosen by eye on government reports. Lengths are in ems.
_FARTHEST_CAPTION = 3.5
_WIDEST_LEADING = 0.9
_MOST_CAPTION_LINES = 6
_LARGER_TYPE = 1.1


def is_caption(text: str) -> bool:
    return is_numbered_title(text) or bool(FIGURE_CAPTION.match(text))


def is_caption_or_note(text: str) -> bool:
    return is_caption(text) or is_source_line(text)


def caption_of(box: Box, lines: list[Line], text_size: float, others: list[Box]) -> str:
    """A numbered caption above the table or else below it, or else the emphasised lines just above it."""
    above = _paragraph(_outwards(box, lines, upwards=True), box, _MOST_CAPTION_LINES)
    for count, line in enumerate(above, 1):
        if is_caption(line.text):
            return _text(above[:count][::-1])
    emphasised: list[Line] = []
    for line in above:
        font = line.phrases[0].font
        is_units = not emphasised and line.text.startswith(("(", "["))
        if not (is_units or font.bold or font.size > text_size * _LARGER_TYPE):
            break
        emphasised.insert(0, line)
    below = _paragraph(_outwards(box, lines, upwards=False), box, _MOST_CAPTION_LINES)
    if not emphasised and below and is_caption(below[0].text):
        gap = below[0].top - box.bottom
        is_over_another = any(-1 < other.top - below[-1].bottom < gap for other in others)
        return "" if is_over_another else _text(below)
    return _text(emphasised)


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
