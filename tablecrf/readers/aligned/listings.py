"""Cuts two kinds of listing in which every cell is filled, and columns may be only one space apart.

pandas sets everything flush right, so its columns end where a word ends in every line. In what `ps` prints, a
value too wide for its column pushes the rest to the right. Positions then mislead, but words can be counted.
"""

import re
from itertools import groupby, pairwise

from tablecrf.readers.aligned.screen import is_rule
from tablecrf.readers.aligned.spaces import ONE_VALUE

_WORD = re.compile(r"[^ ]+")
# Chosen by eye. Fewer may line up by chance.
_FEWEST_FLUSH_LINES = 3
_FEWEST_COUNTED_COLUMNS = 5


def cells_flush_right(section: list[str]) -> list[list[str]]:
    """Empty unless the section is such a table, with nothing but single lines of text around it."""
    paragraphs = [list(lines) for _, lines in groupby(section, key=bool)]
    tables = [lines for lines in paragraphs if lines[0] and (len(lines) > 1 or "  " in lines[0].strip())]
    if len(tables) != 1 or not (ends := _ends_of_columns(tables[0])):
        return []
    rows = []
    for lines in paragraphs:
        cuts = list(pairwise([0, *ends])) if lines is tables[0] else [(0, len(lines[0]))]
        rows += [[line[start:end].strip() for start, end in cuts] for line in lines]
    return [] if any("  " in cell for row in rows for cell in row) else rows


def _ends_of_columns(lines: list[str]) -> list[int]:
    header, *body = lines
    if len(lines) < _FEWEST_FLUSH_LINES or any(len(line) != len(header) or is_rule(line) for line in lines):
        return []
    if not any("  " in f" {line}" for line in lines):
        return []  # Nothing was padded.
    ends: list[int] = []
    for end in (word.end() for word in _WORD.finditer(body[0], 0, len(header) - 1)):
        # The index has no heading.
        ending = body if not ends and header[: end + 1].isspace() else lines
        if all(line[end - 1] != " " and line[end] == " " for line in ending):
            pairs = (line[:end].split()[-1] + " " + line[end + 1 :].partition(" ")[0] for line in body)
            if ending is body or not all(map(ONE_VALUE.fullmatch, pairs)):
                ends.append(end)
    return [*ends, len(header)] if ends else []


def cells_by_counting(section: list[str]) -> list[list[str]]:
    """Empty unless some lines are pushed out of place, and that explains every word that is."""
    lines = [line for line in section if line and not is_rule(line)]
    header = [word.span() for word in _WORD.finditer(lines[0])] if lines else []
    if len(header) < _FEWEST_COUNTED_COLUMNS:
        return []
    pushed = 0
    for line in lines[1:]:
        shift = _greatest_shift(line, header)
        if shift is None:
            return []
        pushed += shift > 0
    if not 0 < pushed < len(lines) - 1:
        return []
    return [line.split(maxsplit=len(header) - 1) or [""] for line in section if not is_rule(line)]


def _greatest_shift(line: str, header: list[tuple[int, int]]) -> int | None:
    """How far the words stand to the right of their headings. None if no overflow can have put them there."""
    words = [word.span() for word in _WORD.finditer(line)]
    if len(words) < len(header):
        return None
    greatest = last_end = 0
    for (start, end), (left, right) in zip(words, header):
        shifts = [shift for shift in (start - left, end - right) if shift >= 0]
        if not shifts or (min(shifts) > greatest and start > last_end + 1):
            return None
        greatest, last_end = max(greatest, min(shifts)), end
    return greatest
