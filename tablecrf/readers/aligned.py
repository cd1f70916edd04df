"""Reads text whose columns are lined up with spaces or bars, as terminals and old systems print it.

Like a CSV file, the whole text is one grid, so titles, notes and further tables are all kept for the later
stages to tell apart. Every line is a row, except the lines that only draw a rule.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from tablecrf.document import Document
from tablecrf.grid import Grid, Row
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.text import clean_text

Extent = tuple[int, int]
"""From the first position in a line to just past the last."""

_BAR = re.compile("[|│┃║]")
_RULE = re.compile(r"(?=.*[-=_~\u2500\u2501\u2550]{3})[-=_~+|:* \u2500-\u257f]+")
_PHRASE = re.compile(r"[^ ]+(?: [^ ]+)*")
_WORD = re.compile(r"[^ ]+")
_LEADER = re.compile(r"(?: ?\.){4,}(?= )")
_FIGURE = re.compile(r"[^\w\s]{0,2}\d[\d.,:/'-]*[^\s\d]{0,2}")
_SIGN_APART = re.compile(r"(?<![^ ])([$€£¥])( +)(?=[\d(-])")
# Values hold commas too: between the digits of a number, and before a space and a word or a year.
_COMMA_IN_VALUE = re.compile(
    r"(?<![\w,.:])\d[\d.]*(?:(?:,\d{2,3})*,\d{3}(?:\.\d+)?|,\d+)(?![\d,])|(?<=\S)[,;] (?=\S)"
)
_DELIMITER = re.compile(r'[,;\t|]|^"')
_SECOND_HALF = "\0"
"""Follows each character that a terminal shows two positions wide."""

# Chosen by eye, and checked against the CSV files of the labelled corpora, none of which may pass for aligned
# text.
_MOST_DELIMITED_SHARE = 0.2
_FEWEST_LINES = 3
_SAMPLE_LINES = 2000


def is_aligned(document: Document, head: str) -> bool:
    lines = [line for line in head.splitlines() if line.strip()]
    has_rule = any(map(_RULE.fullmatch, lines))
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    barred = [line for line in lines if _BAR.search(line)]
    if _usual_bars(barred) and (has_rule or "|" not in head) and not any("\t" in line for line in barred):
        return sum(line.startswith('"') for line in lines) <= _MOST_DELIMITED_SHARE * len(lines)
    delimited = sum(bool(_DELIMITER.search(_COMMA_IN_VALUE.sub("", line))) for line in lines)
    if delimited > _MOST_DELIMITED_SHARE * len(lines) or _has_constant_commas(lines):
        return False
    fewest = min(_FEWEST_LINES, max(len(lines), 2))
    return any(_lines_in_columns(section) >= fewest for section in _sections(_screen_lines(head)))


def _has_constant_commas(lines: list[str]) -> bool:
    """Whether every line, the header too, has as many commas or semicolons as the next."""
    return any(len({line.count(mark) for line in lines}) == 1 and mark in lines[0] for mark in ",;")


def _lines_in_columns(section: list[str]) -> int:
    """How many lines fill two columns or more.

    Prose with two spaces after a full stop lines up only by chance.
    """
    columns = _columns(section)
    lines = [line for line in section if line.strip() and not _RULE.fullmatch(line)]
    fitting = sum(_fits(line, columns) and not re.search(r"[a-z][.?!]  [A-Z]", line) for line in lines)
    is_list = len(columns) == 2 and all(
        re.match(r" *(\W|\w{1,2}[.)])  ", line) for line in lines if _fits(line, columns)
    )
    return fitting if 2 * fitting >= sum(len(_extents(line)) > 1 for line in lines) and not is_list else 0


def read_aligned(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    text, warnings = decode(document.content, content_type=document.content_type, encoding=options.encoding)
    rows: list[Row] = []
    width = 1
    for section in _sections(_screen_lines(text)):
        for cells in _cells_of_section(section):
            first = next((cell for cell in cells if cell.strip()), "")
            indent = len(first) - len(first.lstrip(" "))
            rows.append(Row(len(rows), [clean_text(cell) for cell in cells], indent=indent))
            width = max(width, len(cells))
            options.check_limit("max_cells", width * len(rows), document.location)
    while rows and rows[-1].blank:
        rows.pop()
    for row in rows:
        row.texts += [""] * (width - len(row.texts))
    return [Grid(document.location, 0, "csv", rows, range(width))], warnings


def _screen_lines(text: str) -> list[str]:
    """The lines with one character for each position on a terminal, and with dot leaders blanked."""
    text = unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " ").removesuffix("\x1a"))
    wide = {
        ord(each): each + _SECOND_HALF for each in set(text) if unicodedata.east_asian_width(each) in "WF"
    }
    text = _LEADER.sub(lambda match: " " * len(match[0]), text.translate(wide))
    # Accounts print the currency sign at the left edge of the column.
    text = _SIGN_APART.sub(r"\2\1", text)
    return [line.expandtabs().rstrip() for line in text.splitlines()]


def _sections(lines: list[str]) -> Iterator[list[str]]:
    """Runs of lines that share their columns. After a blank line, other columns may begin."""
    section: list[str] = []
    columns: list[Extent] = []
    for _, group in groupby(lines, key=bool):
        paragraph = list(group)
        fullest = max(reversed(paragraph[:_SAMPLE_LINES]), key=lambda line: len(_extents(line)))
        if len(_extents(fullest)) > 1:
            if columns and not _fits(fullest, columns):
                yield section
                section, columns = [], []
            if len(section) < _SAMPLE_LINES or not columns:
                columns = _columns(section[-_SAMPLE_LINES:] + paragraph[:_SAMPLE_LINES])
        section += paragraph
    yield section


def _extents(line: str) -> list[Extent]:
    """Where the line's phrases are. Two spaces part phrases, and in a rule one does."""
    pattern = _WORD if _RULE.fullmatch(line) else _PHRASE
    return [match.span() for match in pattern.finditer(line)]


def _overlapped(columns: list[Extent], extent: Extent) -> list[int]:
    return [at for at, (start, end) in enumerate(columns) if start < extent[1] and extent[0] < end]


def _fits(line: str, columns: list[Extent]) -> bool:
    """Whether the line has several phrases, each in a column of its own."""
    found = [_overlapped(columns, extent) for extent in _extents(line)]
    return all(len(each) == 1 for each in found) and len({each[0] for each in found}) == len(found) > 1


def _columns(lines: list[str]) -> list[Extent]:
    """Lines of the usual width are taken first, so that a phrase across columns is seen to be one."""
    layouts = Counter(tuple(_extents(line)) for line in reversed(lines))
    widths = Counter(map(len, layouts.elements()))
    usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
    columns: list[Extent] = []
    for extents in sorted(layouts, key=lambda each: (len(each) < usual, len(each) > usual, -len(each))):
        for extent in extents if len(extents) > 1 else ():
            under = _overlapped(columns, extent)
            if not under:
                columns = sorted([*columns, extent])
            elif len(under) == 1:
                start, end = columns[under[0]]
                columns[under[0]] = (min(start, extent[0]), max(end, extent[1]))
    return _joined_where_staggered(columns, list(layouts))


def _joined_where_staggered(columns: list[Extent], layouts: list[tuple[Extent, ...]]) -> list[Extent]:
    """A header on the left of its column and figures on the right are one column: no line has both."""
    together = set()
    for extents in layouts:
        filled = {at for extent in extents for at in _overlapped(columns, extent)}
        together |= {at for at in filled if at - 1 in filled}
    joined: list[Extent] = []
    is_last_joined = False
    for at, column in enumerate(columns):
        is_last_joined = (
            at > 0
            and at not in together
            and not (is_last_joined and _share_line(columns[at - 2], column, layouts))
        )
        joined[len(joined) - is_last_joined :] = [(joined[-1][0], column[1]) if is_last_joined else column]
    return joined


def _share_line(first: Extent, second: Extent, layouts: list[tuple[Extent, ...]]) -> bool:
    return any(_overlapped(list(each), first) and _overlapped(list(each), second) for each in layouts)


def _split_at_single_spaces(column: Extent, lines: list[str], rules: list[str]) -> list[Extent]:
    """Columns may be only one space apart, as in `PID TTY`. That space then runs down the whole table."""
    start, end = column
    for at in range(start + 1, end - 1):
        if any(line[at : at + 1].strip() for line in lines):
            continue
        pairs = [(line[start:at].split(), line[at:end].split()) for line in lines]
        if not all(left and right for left, right in pairs[:1]) or 2 * sum(
            bool(a and b) for a, b in pairs
        ) <= len(pairs):
            continue
        sides = [(left[-1], right[0]) for left, right in pairs[1:] if left and right]
        is_ruled_apart = any(
            rule[at : at + 1] == " " and rule[start:at].strip() and rule[at:end].strip() for rule in rules
        )
        has_figures = any(all(_FIGURE.fullmatch(pair[side]) for pair in sides) for side in (0, 1))
        are_thousands = all(left[-1].isdigit() and re.match(r"\d{3}\b", right) for left, right in sides)
        is_spaced = 2 * sum("  " in line[at - 1 : at + 2] for line in lines) > len(lines)
        if is_ruled_apart or is_spaced or (has_figures and not are_thousands):
            return [(start, at), *_split_at_single_spaces((at + 1, end), lines, rules)]
    return [column]


def _cells_of_section(section: list[str]) -> Iterator[list[str]]:
    lines = [line for line in section if not _RULE.fullmatch(line)]
    bars = _usual_bars([line for line in lines if _BAR.search(line)])
    if bars:
        yield from _cells_between_bars(section, bars)
        return
    columns = _columns(section)
    rules = [line for line in section if _RULE.fullmatch(line)]
    in_table = [at for at, line in enumerate(lines) if 2 * len(_extents(line)) > max(len(columns), 2)]
    tabular = [lines[at] for at in in_table]
    columns = [part for column in columns for part in _split_at_single_spaces(column, tabular, rules)]
    for at, line in enumerate(lines):
        is_inside = bool(in_table) and in_table[0] - 1 <= at <= in_table[-1] + 1
        if not line or not columns or (len(_extents(line)) == 1 and not is_inside):
            yield [line.strip()]
        else:
            yield _cells_in_columns(line, columns)


def _cells_in_columns(line: str, columns: list[Extent]) -> list[str]:
    cells = [""] * len(columns)
    extents = _extents(line)
    for extent in extents:
        for start, end in _parts(line, extent, columns, is_alone=len(extents) == 1):
            under = _overlapped(columns, (start, end))
            at = (
                under[0]
                if under
                else min(range(len(columns)), key=lambda at: abs(sum(columns[at]) - start - end))
            )
            indent = " " * (start - columns[0][0]) if at == 0 else ""
            cells[at] += f" {line[start:end]}" if cells[at] else indent + line[start:end]
    return cells


def _parts(line: str, extent: Extent, columns: list[Extent], is_alone: bool) -> list[Extent]:
    """A phrase across several columns is their cells if no word crosses a gap. Otherwise it is a heading."""
    if len(_overlapped(columns, extent)) < 2:
        return [extent]
    words = [match.span() for match in _WORD.finditer(line, *extent)]
    places = [_overlapped(columns, word) for word in words]
    has_figure = any(_FIGURE.fullmatch(line[start:end]) for start, end in words[1:])
    if any(len(place) > 1 for place in places) or (is_alone and not (has_figure and all(places))):
        return [extent]
    return words


def _usual_bars(barred: list[str]) -> list[int]:
    """The commonest positions of the bars, if at least two lines, and most lines, have that many."""
    layouts = Counter(
        tuple(bar.start() for bar in _BAR.finditer(line))
        for line in _screen_lines("\n".join(barred[:_SAMPLE_LINES]))
    )
    if not layouts:
        return []
    positions = layouts.most_common(1)[0][0]
    as_many = sum(times for each, times in layouts.items() if len(each) == len(positions))
    return list(positions) if as_many >= 2 and 2 * as_many > layouts.total() else []


def _cells_between_bars(section: list[str], bars: list[int]) -> Iterator[list[str]]:
    bands = [
        list(band)
        for is_rule, band in groupby(section, key=lambda line: bool(_RULE.fullmatch(line)))
        if not is_rule
    ]
    barred = [line for band in bands for line in band if _BAR.search(line)]
    first = int(not any(line[: bars[0]].strip() for line in barred))
    margin = min(
        len(cell) - len(cell.lstrip()) for line in barred for cell in [_BAR.split(line)[first] or "    "]
    )
    # SAP marks its totals with stars in a narrow first column, which holds nothing else.
    has_star_column = {_BAR.split(line)[first].strip().rstrip("*") for line in barred} == {""}
    # Where every row has a rule under it, the lines between two rules are one row whose cells wrap.
    may_wrap = len(bands) > 2 and 3 * len(bands) > len(barred)
    for band in bands:
        rows: list[list[str]] = []
        for line in band:
            if not _BAR.search(line):
                rows.append([" ".join(line.split())])
                continue
            cells = _split_at_bars(line, bars)[first:]
            cells[0] = cells[0][margin:]
            if has_star_column and len(cells) > 1:
                cells[:2] = [f"{cells[0]} {cells[1]}".strip()]
            if not cells[-1].strip():
                cells.pop()
            if may_wrap and rows and _wraps(rows[-1], cells):
                rows[-1] = [f"{above} {below}" for above, below in zip(rows[-1], cells)]
            else:
                rows.append(cells)
        yield from rows


def _split_at_bars(line: str, bars: list[int]) -> list[str]:
    """A bar in a value does not part cells, and a cell that leaves out a bar spans columns."""
    found = [bar.start() for bar in _BAR.finditer(line)]
    if set(bars) <= set(found):
        found = bars
    cells = []
    for start, end in pairwise([-1, *found, len(line)]):
        spanned = sum(start < bar < end for bar in bars) if set(found) < set(bars) else 0
        cells += [line[start + 1 : end], *[""] * spanned]
    return cells


def _wraps(above: list[str], cells: list[str]) -> bool:
    texts = [cell.strip() for cell in cells]
    is_partial = len(cells) == len(above) and not all(
        text for text, cell in zip(texts, above) if cell.strip()
    )
    return is_partial and not any(map(_FIGURE.fullmatch, texts))
