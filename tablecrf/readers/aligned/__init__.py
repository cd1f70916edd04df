"""Text whose columns are lined up with spaces or bars comes in, and a Grid goes out.

Terminals and old systems print such text. As with a CSV file, the whole of it is one grid, so that titles,
notes and further tables are all kept for the later stages to tell apart. Every line is a row, except those
that only draw a rule. Only where `session` is sure that another result begins does another grid begin.
`boxes`, `bars`, `spaces` and `listings` cut the lines into cells.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from tablecrf.document import Document
from tablecrf.grid import Grid, Row
from tablecrf.options import Options
from tablecrf.readers.aligned.bars import cells_between_bars, cut_short, usual_bars
from tablecrf.readers.aligned.boxes import cells_in_boxes
from tablecrf.readers.aligned.listings import cells_by_counting, cells_flush_right
from tablecrf.readers.aligned.screen import BAR, is_rule, screen_lines
from tablecrf.readers.aligned.session import ROW_COUNT, results
from tablecrf.readers.aligned.spaces import cells_between_spaces, lines_in_columns, sections
from tablecrf.readers.formats import HEAD_LENGTH, is_called_csv
from tablecrf.readers.text import clean_text

# Values hold commas too: between the digits of a number, and before a single space.
_NUMBER_WITH_COMMA = r"(?<![\w,.:])\d[\d.]*(?:(?:,\d{2,3})*,\d{3}(?:\.\d+)?|,\d+)(?![\d,])"
_COMMA_IN_VALUE = re.compile(rf"{_NUMBER_WITH_COMMA}|(?<=\S)[,;] (?=\S)")
_PADDING_OR_RULE = re.compile("  |---|^ ", re.MULTILINE)
_QUOTED_CELL = re.compile(r'[,;]"')
_DELIMITER = re.compile(r'[,;\t|]|^"')

# Chosen by eye, and checked against the CSV files of the labelled corpora, none of which may pass for
# aligned.
_MOST_DELIMITED_SHARE = 0.2
_NEARLY_ALL = 0.8
_FEWEST_LINES = 3


def is_aligned(document: Document, text: str) -> bool:
    head = text[:HEAD_LENGTH]
    if not _PADDING_OR_RULE.search(head) and not BAR.search(head):
        return False
    lines = [line for line in head.splitlines() if line.strip() and not is_rule(line)]
    screen = screen_lines(head)
    first = results(screen)[0]
    if not lines or (is_called_csv(document) and not _is_plainly_laid_out(first.lines)):
        return False
    if usual_bars(first.lines) or usual_bars(screen):
        return _is_drawn_with_bars(head, lines)
    if first.notes and ROW_COUNT.fullmatch(first.notes[0]) and _has_ruled_header(first.lines):
        return True
    if _has_constant_commas(lines):
        return False
    if not _DELIMITER.search(lines[0]) and "\t" not in head and cells_flush_right(first.lines):
        return True
    if "  " not in lines[0].strip() and sum("  " in line.strip() for line in lines) < 2:
        return False
    is_delimited = [bool(_DELIMITER.search(_COMMA_IN_VALUE.sub("", line))) for line in lines]
    if sum(is_delimited) <= _MOST_DELIMITED_SHARE * len(lines):
        fewest = min(_FEWEST_LINES, len(lines))
    elif not is_delimited[0] and "  " in lines[0].strip() and "\t" not in head:
        fewest = max(_FEWEST_LINES, round(_NEARLY_ALL * len(lines)))  # As with names written `Lee,Ann`.
    else:
        return False
    return any(lines_in_columns(section) >= fewest for section in sections(screen))


def _is_plainly_laid_out(screen: list[str]) -> bool:
    """What it takes to overrule the name `.csv`, since values may hold a bar or two spaces by chance."""
    lines = [line.strip() for line in screen if line]
    barred = next((at for at, line in enumerate(lines) if BAR.search(line)), None)
    if barred is not None:
        return any(map(is_rule, lines[max(barred - 1, 0) : barred + 2]))
    # A header has no digits grouped by commas, so one that is padded is the best sign.
    header = next((line for line in lines if "  " in line), "")
    is_wide_apart = 2 * sum("   " in line for line in lines) > len(lines)
    return any(map(is_rule, lines)) or (is_wide_apart and not _DELIMITER.search(header))


def _has_ruled_header(screen: list[str]) -> bool:
    """With a count of rows under it, this is a client's result even if it has only one column."""
    return any(
        is_rule(below) and header and not _DELIMITER.search(header) for header, below in pairwise(screen[:3])
    )


def _is_drawn_with_bars(head: str, lines: list[str]) -> bool:
    """Without a rule, lines with `|` between their values are a CSV file with that delimiter."""
    has_rule = any(map(is_rule, head.splitlines()))
    is_quoted = sum(line.startswith('"') for line in lines) > _MOST_DELIMITED_SHARE * len(lines)
    has_commas = _has_constant_commas(lines) or (_DELIMITER.search(lines[0]) and _QUOTED_CELL.search(head))
    has_other_delimiter = "\t" in head or (not BAR.search(lines[0]) and has_commas)
    return (has_rule or "|" not in head) and not is_quoted and not has_other_delimiter


def _has_constant_commas(lines: list[str]) -> bool:
    """Whether every line, the header too, has as many commas or semicolons as the next."""
    return any(mark in lines[0] and len({line.count(mark) for line in lines}) == 1 for mark in ",;")


def read_aligned(document: Document, options: Options, text: str) -> tuple[list[Grid], list[str]]:
    grids: list[Grid] = []
    earlier_cells = 0
    for result in results(screen_lines(text)):
        rows: list[Row] = []
        width = 1
        for cells in (cells for section in sections(result.lines) for cells in cells_of(section)):
            indent = len(cells[0]) - len(cells[0].lstrip(" ")) if cells[0].strip() else 0
            rows.append(Row(len(rows), list(map(clean_text, cells)), indent=indent))
            width = max(width, len(cells))
            options.check_limit("max_cells", earlier_cells + width * len(rows), document.location)
        earlier_cells += width * len(rows)
        notes = (*_take_off_ending(rows), *result.notes)
        _drop_false_indents(rows)
        for row in rows:
            row.texts += [""] * (width - len(row.texts))
        if rows:
            grids.append(Grid(document.location, len(grids), "csv", rows, range(width), notes=notes))
    return grids, cut_short(text)


def cells_of(section: list[str]) -> Iterable[list[str]]:
    if boxes := cells_in_boxes(section):
        return boxes
    if bars := usual_bars(section):
        return cells_between_bars(section, bars)
    return cells_flush_right(section) or cells_by_counting(section) or cells_between_spaces(section)


def _take_off_ending(rows: list[Row]) -> tuple[str, ...]:
    """Drop the blank rows at the end. A count of rows inside the frame there is given back as a note."""
    notes: list[str] = []
    while rows and (rows[-1].blank or ROW_COUNT.fullmatch(" ".join(filter(None, rows[-1].texts)))):
        notes[:0] = filter(None, rows.pop().texts)
    return tuple(notes)


def _drop_false_indents(rows: list[Row]) -> None:
    """Labels that are flush right begin at many places, but have no indentation."""
    labelled = [row for row in rows if row.texts[0] and any(row.texts[1:])]
    ends = Counter(row.indent + len(row.texts[0]) for row in labelled)
    if labelled and max(ends.values()) > _NEARLY_ALL * len(labelled):
        for row in rows:
            row.indent = 0
