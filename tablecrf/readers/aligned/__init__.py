"""Text whose columns are lined up with spaces or bars comes in, and one Grid goes out.

Terminals and old systems print such text. As with a CSV file, the whole of it is one grid, so that titles,
notes and further tables are all kept for the later stages to tell apart. Every line is a row, except those
that only draw a rule. `bars` and `spaces` cut the lines into cells.
"""

import re
from collections import Counter

from tablecrf.document import Document
from tablecrf.grid import Grid, Row
from tablecrf.options import Options
from tablecrf.readers.aligned.bars import cells_between_bars, usual_bars
from tablecrf.readers.aligned.screen import BAR, is_rule, screen_lines
from tablecrf.readers.aligned.spaces import cells_between_spaces, lines_in_columns, sections
from tablecrf.readers.encoding import decode
from tablecrf.readers.text import clean_text

# Values hold commas too: between the digits of a number, and before a single space.
_NUMBER_WITH_COMMA = r"(?<![\w,.:])\d[\d.]*(?:(?:,\d{2,3})*,\d{3}(?:\.\d+)?|,\d+)(?![\d,])"
_COMMA_IN_VALUE = re.compile(rf"{_NUMBER_WITH_COMMA}|(?<=\S)[,;] (?=\S)")
_ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|\d+ rows? (in set.*|selected\.)")
_DELIMITER = re.compile(r'[,;\t|]|^"')

# Chosen by eye, and checked against the CSV files of the labelled corpora, none of which may pass for
# aligned.
_MOST_DELIMITED_SHARE = 0.2
_NEARLY_ALL = 0.8
_FEWEST_LINES = 3


def is_aligned(document: Document, head: str) -> bool:
    lines = [line for line in head.splitlines() if line.strip() and not is_rule(line)]
    if any(map(BAR.search, lines)) and usual_bars(screen_lines(head)):
        return _is_drawn_with_bars(head, lines)
    if sum("  " in line.strip() for line in lines) < 2 or _has_constant_commas(lines):
        return False
    is_delimited = [bool(_DELIMITER.search(_COMMA_IN_VALUE.sub("", line))) for line in lines]
    if sum(is_delimited) <= _MOST_DELIMITED_SHARE * len(lines):
        fewest = min(_FEWEST_LINES, len(lines))
    elif not is_delimited[0] and "  " in lines[0].strip() and "\t" not in head:
        fewest = max(_FEWEST_LINES, round(_NEARLY_ALL * len(lines)))  # As with names written `Lee,Ann`.
    else:
        return False
    return any(lines_in_columns(section) >= fewest for section in sections(screen_lines(head)))


def _is_drawn_with_bars(head: str, lines: list[str]) -> bool:
    """Without a rule, lines with `|` between their values are a CSV file with that delimiter."""
    has_rule = any(map(is_rule, head.splitlines()))
    is_quoted = sum(line.startswith('"') for line in lines) > _MOST_DELIMITED_SHARE * len(lines)
    has_other_delimiter = "\t" in head or (not BAR.search(lines[0]) and _has_constant_commas(lines))
    return (has_rule or "|" not in head) and not is_quoted and not has_other_delimiter


def _has_constant_commas(lines: list[str]) -> bool:
    """Whether every line, the header too, has as many commas or semicolons as the next."""
    return any(mark in lines[0] and len({line.count(mark) for line in lines}) == 1 for mark in ",;")


def read_aligned(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    text, warnings = decode(document.content, content_type=document.content_type, encoding=options.encoding)
    rows: list[Row] = []
    width = 1
    for section in sections(screen_lines(text)):
        bars = usual_bars(section)
        for cells in cells_between_bars(section, bars) if bars else cells_between_spaces(section):
            indent = len(cells[0]) - len(cells[0].lstrip(" ")) if cells[0].strip() else 0
            rows.append(Row(len(rows), list(map(clean_text, cells)), indent=indent))
            width = max(width, len(cells))
            options.check_limit("max_cells", width * len(rows), document.location)
    notes = _take_off_ending(rows)
    _drop_false_indents(rows)
    for row in rows:
        row.texts += [""] * (width - len(row.texts))
    return [Grid(document.location, 0, "csv", rows, range(width), notes=notes)], warnings


def _take_off_ending(rows: list[Row]) -> tuple[str, ...]:
    """Drop the blank rows at the end. A database client's count of rows there is given back as a note."""
    notes: list[str] = []
    while rows and (rows[-1].blank or _ROW_COUNT.fullmatch(" ".join(filter(None, rows[-1].texts)))):
        notes[:0] = filter(None, rows.pop().texts)
    return tuple(notes)


def _drop_false_indents(rows: list[Row]) -> None:
    """Labels that are flush right begin at many places, but have no indentation."""
    labelled = [row for row in rows if row.texts[0] and any(row.texts[1:])]
    ends = Counter(row.indent + len(row.texts[0]) for row in labelled)
    if labelled and max(ends.values()) > _NEARLY_ALL * len(labelled):
        for row in rows:
            row.indent = 0
