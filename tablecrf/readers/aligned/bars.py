"""Cuts lines into cells at the bars that are drawn between them."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from tablecrf.messages import Caution, Harm
from tablecrf.readers.aligned.screen import BAR, SAMPLE_LINES, is_rule
from tablecrf.values.shapes import is_figure

_MOST_LINES_IN_RULED_ROW = 3  # On average. Chosen by eye.


def usual_bars(lines: list[str]) -> list[int]:
    """The commonest positions of the bars, if most lines with a bar, and at least two, have as many."""
    barred = (line for line in lines[:SAMPLE_LINES] if BAR.search(line) and not is_rule(line))
    layouts = Counter(tuple(_positions(line)) for line in barred)
    if not layouts:
        return []
    positions = layouts.most_common(1)[0][0]
    as_many = sum(times for each, times in layouts.items() if len(each) == len(positions))
    # With no rule, the bars may only be in some values of a table that spaces line up.
    sample = lines[:SAMPLE_LINES]
    spaced = sum("  " in line.strip() and not BAR.search(line) for line in sample)
    others = layouts.total() - as_many + (0 if any(map(is_rule, sample)) else spaced)
    return list(positions) if as_many >= 2 and as_many > others else []


def _positions(line: str) -> list[int]:
    return [bar.start() for bar in BAR.finditer(line)]


def cells_between_bars(section: list[str], bars: list[int]) -> Iterator[list[str]]:
    bands = [list(band) for is_ruled, band in groupby(section, key=is_rule) if not is_ruled]
    barred = [line for band in bands for line in band if BAR.search(line)]
    cells_of = dict(zip(barred, _without_margins([_split(line, bars) for line in barred])))
    rows_of_bands = [[cells_of.get(line) or [line.strip()] for line in band] for band in bands]
    if width := _width_of_psql_table(section):
        rows_of_bands = [_joined_at_pluses(*each, width) for each in zip(rows_of_bands, bands)]
    elif len(bands) > 2 and len(barred) < _MOST_LINES_IN_RULED_ROW * len(bands):
        # Where every row has a rule under it, the lines between two rules are one row whose cells wrap.
        # If many bands are left with several rows, the rules only part groups of rows.
        joined = list(map(_joined_where_wrapped, rows_of_bands))
        body = [rows for rows in joined if len(rows[0]) > 1][1:]
        if 2 * sum(len(rows) == 1 for rows in body) > len(body):
            rows_of_bands = joined
    for rows in rows_of_bands:
        yield from rows


def _joined_where_wrapped(lines: list[list[str]]) -> list[list[str]]:
    rows = lines[:1]
    for cells in lines[1:]:
        if _wraps(rows[-1], cells):
            rows[-1] = [f"{above} {below}" for above, below in zip(rows[-1], cells)]
        else:
            rows.append(cells)
    return rows


def _width_of_psql_table(section: list[str]) -> int:
    """That of its only rule, which has no corners. It is 0 for a table of another style."""
    rules = list(filter(is_rule, section))
    return len(rules[0]) if len(rules) == 1 and rules[0].startswith("-") and "-+-" in rules[0] else 0


def _joined_at_pluses(cells_of_lines: list[list[str]], lines: list[str], width: int) -> list[list[str]]:
    """psql writes a plus in the right margin of a cell whose value goes on in the next line."""
    rows: list[list[str]] = []
    goes_on = False
    for cells, line in zip(cells_of_lines, lines):
        continues = goes_on and len(cells) == len(rows[-1])
        ends_in_plus = len(line) == width and line.endswith("+")
        goes_on = line.startswith(" ") and ("+|" in line or ends_in_plus)
        if goes_on:
            last = cells[-1].removesuffix("+") if ends_in_plus else cells[-1]
            cells = [*(cell.removesuffix("+") for cell in cells[:-1]), last]
        if continues:
            rows[-1] = [f"{above} {below}" for above, below in zip(rows[-1], cells)]
        else:
            rows.append(cells)
    return rows


def _split(line: str, bars: list[int]) -> list[str]:
    """A bar in a value does not part cells, and a cell that leaves out a bar spans columns."""
    found = _positions(line)
    if set(bars) <= set(found):
        found = bars
    is_spanning = set(found) < set(bars)
    cells = []
    for start, end in pairwise([-1, *found, len(line)]):
        cells.append(line[start + 1 : end])
        if is_spanning:
            cells += [""] * sum(start < bar < end for bar in bars)
    return cells


def _without_margins(rows: list[list[str]]) -> list[list[str]]:
    """Drop what lies outside the outer bars, and the padding that all the first cells share."""
    if not any(row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    if all(len(row) > 1 and not row[0].strip() for row in rows):
        rows = [row[1:] for row in rows]
    # SAP marks its totals with stars in a narrow first column, which holds nothing else.
    if all(len(row) > 1 and not row[0].strip(" *") for row in rows):
        rows = [[f"{row[0]} {row[1]}".strip(), *row[2:]] for row in rows]
    padding = min((len(row[0]) - len(row[0].lstrip()) for row in rows if row[0].strip()), default=0)
    return [[row[0][padding:], *row[1:]] for row in rows]


def _wraps(above: list[str], cells: list[str]) -> bool:
    texts = [cell.strip() for cell in cells]
    leaves_cell_empty = any(cell.strip() and not text for cell, text in zip(above, texts))
    return len(cells) == len(above) and leaves_cell_empty and not any(map(is_figure, texts))


def cut_short(text: str) -> list[str]:
    """A warning if the text stops inside a row: the row before it ends with a bar, and it does not."""
    before, last = (line.strip().replace("\\|", "") for line in ["", *text.rsplit("\n", 2)][-2:])
    are_rows = BAR.match(last) and BAR.match(before) and BAR.match(before[-1])
    if not are_rows or (BAR.match(last[-1]) and len(_positions(last)) >= len(_positions(before))):
        return []
    warning = "the file ends inside a table: it may be cut short, and its last row with it"
    return [Caution(Harm.LOST, "page cut short", warning)]
