"""Finds the columns of a table that has no vertical rules, from the white space that runs down it."""

import math
from itertools import pairwise

from tablecrf.readers.pdf.lines import Line, Phrase, line_of, phrase_of
from tablecrf.readers.pdf.page import Box, Word, box_around, edges_around
from tablecrf.readers.pdf.rows import Placed

# In ems, chosen by eye on government reports.
_EXACTLY = 0.1
_IN_LINE = 0.35
_TYPEWRITER_LETTER = 0.58  # Courier's are all 0.6 wide, and its spaces too.
_WIDER_THAN_SPACE = 0.4

_NEARLY_ALL = 0.8


def cut_under_headings(body: list[Line], header: list[Line]) -> list[Line]:
    """Cells may be only a space apart. Then, line after line, a word begins just where a heading does."""
    for before, heading in (pair for line in header for pair in pairwise(line.phrases)):
        x, near = heading.left, _EXACTLY * heading.font.size
        across = [
            p for line in body if len(line.phrases) > 1 for p in line.phrases if p.left + near < x < p.right
        ]
        cuts = {p: at for p in across for at, word in enumerate(p.words) if abs(word.left - x) < near}
        is_headed = all(phrase.shared_width(before) > 0 for phrase in cuts)
        is_headed |= not any(phrase.shared_width(before) > 0 for line in body for phrase in line.phrases)
        if is_headed and len(cuts) > 1 and len(cuts) > _NEARLY_ALL * len(across):
            body = [line_of([part for p in line.phrases for part in _cut(p, cuts.get(p))]) for line in body]
    return body


def _cut(phrase: Phrase, at: int | None) -> list[Phrase]:
    return [phrase_of(phrase.words[:at]), phrase_of(phrase.words[at:])] if at else [phrase]


def find_columns(body: list[Line], header: list[Line]) -> list[Box]:
    """The extent of each column's text in the body, from left to right."""
    columns: list[Box] = []
    # The fullest lines come first, so that a phrase across several columns is seen to be one.
    for line in sorted(body, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases if len(line.phrases) > 1 else ():
            _take_in(columns, phrase)
    if header and columns:
        _take_in_header(columns, header)
        _take_in_minus_signs(columns, body, header)
    columns = _without_false_gaps(columns, body, header)
    # Labels may all stand a little higher than their figures, and so alone on their lines.
    labels = [line for line in body if len(line.phrases) == 1 and columns and line.right < columns[0].left]
    if len(labels) > 1 and sum(line.phrases[0].is_amount for line in body) >= len(labels) / 2:
        columns.insert(0, box_around(labels))
    return columns


def _take_in(columns: list[Box], phrase: Phrase) -> None:
    under = overlapped(columns, phrase)
    if not under:
        columns.append(box_around([phrase]))
        columns.sort(key=lambda column: column.left)
    elif len(under) == 1:
        columns[under.start] = box_around([columns[under.start], phrase])


def _take_in_header(columns: list[Box], header: list[Line]) -> None:
    """A heading over no text is an empty column, unless it is flush left and its figures flush right."""
    phrases = max(reversed(header), key=lambda line: len(line.phrases)).phrases
    first = len(columns) - len(phrases)
    pairs_off = first in (0, 1) and all(
        overlapped(columns, box_around([_core(phrase), columns[at]])) == range(at, at + 1)
        for at, phrase in enumerate(phrases, first)
    )
    headed = {overlapped(columns, phrase) for line in header for phrase in line.phrases}
    headless = [column for at, column in enumerate(columns) if range(at, at + 1) not in headed]
    for at, phrase in enumerate(phrases, first):
        if overlapped(columns, _core(phrase)):
            continue
        end = next((each.left for each in phrases if each.left > phrase.left), math.inf)
        own = [columns[at]] if pairs_off else [c for c in headless if phrase.left < c.left and c.right < end]
        if own:
            own[0].left, _, own[0].right, _ = edges_around([own[0], _core(phrase)])
        else:
            _take_in(columns, phrase)


def _take_in_minus_signs(columns: list[Box], body: list[Line], header: list[Line]) -> None:
    """Accounts may set a minus at the far left of its cell. Dashes for missing values have a heading."""
    headed = {at for line in header for phrase in line.phrases for at in columns_of(columns, phrase)}
    for at in sorted(set(range(1, len(columns) - 1)) - headed, reverse=True):
        texts = {p.text for line in body for p in line.phrases if p.shared_width(columns[at]) > 0}
        if texts == {"-"}:
            columns[at : at + 2] = [box_around(columns[at : at + 2])]


def _core(phrase: Phrase) -> Box:
    """The phrase without its very ends, which may touch the next column."""
    margin = min(_IN_LINE * phrase.font.size, phrase.width / 3)
    return Box(phrase.left + margin, phrase.top, phrase.right - margin, phrase.bottom)


def overlapped(columns: list[Box], box: Box) -> range:
    found = [at for at, column in enumerate(columns) if column.left < box.right and box.left < column.right]
    return range(found[0], found[-1] + 1) if found else range(0)


def columns_of(columns: list[Box], phrase: Phrase) -> range:
    """The columns that a phrase overlaps, or else the nearest."""
    if under := overlapped(columns, _core(phrase)):
        return under
    nearest = max(range(len(columns)), key=lambda at: columns[at].shared_width(phrase))
    return range(nearest, nearest + 1)


def _without_false_gaps(columns: list[Box], body: list[Line], header: list[Line]) -> list[Box]:
    """Join neighbours that no line has both of, or that more lines run across than keep apart."""
    while len(columns) > 1:
        apart, across = [0] * len(columns), [0] * len(columns)
        for line in body + header:
            spans = list(place(line, columns).cells)
            for before, after in pairwise(spans):
                apart[after.start] += before.stop == after.start
            for span in spans if len(spans) > 1 and line not in header else ():
                for at in span[1:]:
                    across[at] += 1
        false = [at for at in range(1, len(columns)) if apart[at] <= across[at]]
        if not false:
            break
        at = max(false, key=lambda at: columns[at - 1].shared_width(columns[at]))
        columns[at - 1 : at + 1] = [box_around(columns[at - 1 : at + 1])]
    return columns


def place(line: Line, columns: list[Box]) -> Placed:
    cells: dict[range, list[Phrase]] = {}
    last = range(0)
    for phrase in line.phrases:
        for part in _parts(phrase, columns, is_alone=len(line.phrases) == 1):
            span, phrases = columns_of(columns, part), [part]
            if cells and span.start < last.stop:
                if span.stop > last.stop:
                    span = range(last.stop, span.stop)
                elif len(last) > 1 and span.start > last.start:
                    cells[range(last.start, span.start)] = cells.pop(last)
                else:
                    span, phrases = last, [*cells[last], part]
            cells[span], last = phrases, span
    return Placed(line, cells)


def _parts(phrase: Phrase, columns: list[Box], is_alone: bool) -> list[Phrase]:
    """Cut a phrase that is really the cells of several columns, with only a space between them."""
    under = overlapped(columns, phrase)
    if len(under) < 2 or len(phrase.words) < 2:
        return [phrase]
    if aligned := _cut_at_edges(phrase, [columns[at] for at in under]):
        return aligned
    by_column: dict[int, list[Word]] = {}
    for word in phrase.words:
        by_column.setdefault(max(under, key=lambda at: columns[at].shared_width(word)), []).append(word)
    parts = {at: phrase_of(words) for at, words in by_column.items()}
    size = phrase.font.size
    if is_alone or any(len(overlapped(columns, part)) > 1 for part in parts.values()):
        return [phrase]
    are_figures = not any(map(str.isalpha, phrase.text))
    are_spaced = all(b.left - a.right > _WIDER_THAN_SPACE * size for a, b in pairwise(parts.values()))
    is_typewritten = phrase.width / len(phrase.text) > _TYPEWRITER_LETTER * size
    return list(parts.values()) if are_figures or (are_spaced and not is_typewritten) else [phrase]


def _cut_at_edges(phrase: Phrase, columns: list[Box]) -> list[Phrase]:
    """The parts, if a word ends exactly at each column's right edge, or begins exactly at each left edge."""
    words, tolerance = phrase.words, _EXACTLY * phrase.font.size
    ends = [at + 1 for at, w in enumerate(words) if any(abs(w.right - c.right) < tolerance for c in columns)]
    starts = [at for at, w in enumerate(words) if any(abs(w.left - c.left) < tolerance for c in columns)]
    for cuts in [0, *ends], [*starts, len(words)]:
        if len(cuts) == len(columns) + 1 and cuts[0] == 0 and cuts[-1] == len(words):
            return [phrase_of(words[start:end]) for start, end in pairwise(cuts)]
    return []
