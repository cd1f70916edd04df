"""A table that goes on in a later `table` element, after a page break or the word "Continued", is one table.

Reports are full of tables that only look alike, such as two statements over the same years. So the pieces
are joined only if nothing between them could be the title or the introduction of another table.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Gap, Grid, Row, cells
from tablecrf.labels import SHAPE_OF_KIND, Placing, Region
from tablecrf.model import Model
from tablecrf.regions.detached_header import is_marked_header
from tablecrf.regions.rows import label_rows
from tablecrf.tree.headers import Header, LaterHeader
from tablecrf.values.lines import line_text
from tablecrf.values.shapes import Shape, usual_shape
from tablecrf.values.titles import is_numbered_title
from tablecrf.values.words import says_continued

_PAGE_NUMBER = re.compile(r"\W*(?:page |[A-Z]{1,2}-)?(?:\d{1,3}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,3})?\W*", re.I)
_NUMBERED_FOOTER = re.compile(r"\d{1,3} .{0,70}|.{0,70} \d{1,3}")
"""A short line with the page number at one end."""
_FEWEST_REPEATS = 3
"""A running head or foot stands at this many page breaks, and at most of them."""


def join_continued(
    regions: list[Region], grids: Sequence[Grid], model: Model, corrections: Mapping[int | str, Annotation]
) -> list[Region]:
    """The regions, with the later pieces of each table put under its first."""
    later_grids = {grid.id: grid for grid in grids if grid.gap}
    if not later_grids:
        return regions
    running = _running_lines([grid.gap for grid in later_grids.values() if grid.gap])
    counts = Counter(region.grid.id for region in regions)
    tables: list[list[Region]] = []
    by_last_piece: dict[int | str, list[Region]] = {}
    for region in regions:
        gap = region.grid.gap
        pieces = by_last_piece.get(gap.previous) if gap and counts[region.grid.id] == 1 else None
        piece = None
        if gap and pieces and _is_page_turn(gap, pieces, region, running):
            is_corrected = region.grid.id in corrections
            later = region if is_corrected else _upright(region, later_grids)
            piece = _as_piece(pieces, later, model, is_corrected)
        if pieces and piece:
            pieces.append(piece)
        else:
            pieces = [region]
            tables.append(pieces)
        by_last_piece[region.grid.id] = pieces
    return [_joined(pieces) for pieces in tables]


def may_continue(grid: Grid) -> bool:
    """Before any row is labelled: false if the grid cannot be a later piece of the table above it."""
    if grid.gap is None:
        return False
    lines = chain(grid.gap.head, [grid.caption], map(line_text, grid.rows))
    return grid.gap.has_page_break or any(map(says_continued, lines))


def _running_lines(gaps: list[Gap]) -> set[str]:
    breaks = [gap for gap in gaps if gap.has_page_break]
    counts = Counter(line for gap in breaks for line in {*gap.foot, *gap.head})
    return {line for line, count in counts.items() if count >= _FEWEST_REPEATS and count > len(breaks) / 2}


def _is_page_turn(gap: Gap, pieces: list[Region], later: Region, running: set[str]) -> bool:
    """True if there is a page break or a "continued", and no line that would begin something new."""
    first, last = pieces[0], pieces[-1]
    titles = [line for line in (*gap.head, *_own_titles(later)) if not _PAGE_NUMBER.fullmatch(line)]
    if not gap.has_page_break and not any(map(says_continued, titles)):
        return False
    around = first.grid.context
    known = {*running, *_own_titles(first), first.grid.heading, around.title, *around.above}
    known.update(last.grid.context.below)
    footers = [line for line in gap.foot if not _has_page_number(line)]
    return all(line in known or says_continued(line) for line in (*titles, *footers))


def _has_page_number(footer: str) -> bool:
    if is_numbered_title(footer):
        return False
    return bool(_PAGE_NUMBER.fullmatch(footer) or _NUMBERED_FOOTER.fullmatch(footer))


def _own_titles(region: Region) -> list[str]:
    """Its caption and its title rows."""
    titles = [region.grid.caption, *map(line_text, _labelled(region, "T"))]
    return list(filter(None, titles))


def _upright(region: Region, grids: Mapping[int | str, Grid]) -> Region:
    """Seen alone, a piece with no header may have passed for a horizontal table, for pairs or for layout."""
    if SHAPE_OF_KIND[region.kind] == "records":
        return region
    return Region(grids[region.grid.id], "vertical", "", [])


def _as_piece(pieces: list[Region], later: Region, model: Model, is_corrected: bool) -> Region | None:
    """`later` with its labels as a part of the table, or None if it does not fit under it."""
    first = pieces[0]
    header = [row for row, label in zip(first.grid.rows, first.labels.partition("D")[0]) if label == "H"]
    is_records = SHAPE_OF_KIND[first.kind] == SHAPE_OF_KIND[later.kind] == "records"
    if not is_records or not header or "D" not in first.labels or later.grid.width != first.grid.width:
        return None
    if not is_corrected and not _repeats_header(header, later):
        top = next((row for row in later.grid.rows if not row.blank), None)
        if top is None or (is_marked_header(top) and Header(header).role_of(top) is not LaterHeader.REPEAT):
            return None
        later = _labelled_under(first, later, model)
    if "H" not in later.labels:
        return later if _columns_agree(pieces[-1], later) else None
    # A table that has come to its total is over, unless it says that it is not.
    has_ended = pieces[-1].labels.rstrip("BN").endswith("A") and not _says_so(later)
    return later if _repeats_header(header, later) and not has_ended else None


def _says_so(later: Region) -> bool:
    gap = later.grid.gap
    return any(map(says_continued, [*_own_titles(later), *(gap.foot + gap.head if gap else ())]))


def _repeats_header(header: list[Row], later: Region) -> bool:
    own = [row for row in _labelled(later, "H") if cells(row)]
    known = Header(header)
    return bool(own) and all(known.role_of(row) is LaterHeader.REPEAT for row in own)


def _labelled_under(first: Region, later: Region, model: Model) -> Region:
    """Labelled below the first piece, since alone its first record may look like a header."""
    start = len(first.grid.rows)
    labels, confidence = label_rows(
        replace(first.grid, rows=first.grid.rows + later.grid.rows), first.kind, model
    )
    return replace(later, labels=labels[start:], confidence=confidence[start:])


def _columns_agree(upper: Region, lower: Region) -> bool:
    """True if each column that the lower records fill holds the same sort of value in the upper ones."""
    above, below = (zip(*[row.texts for row in _labelled(each, "DA")]) for each in (upper, lower))
    shapes = [(usual_shape(one), usual_shape(other)) for one, other in zip(above, below)]
    shared = [pair for pair in shapes if Shape.EMPTY not in pair]
    return len(shared) >= min(2, upper.grid.width) and all(one is other for one, other in shared)


def _labelled(region: Region, labels: str) -> list[Row]:
    return [row for row, label in zip(region.grid.rows, region.labels) if label in labels]


def _joined(pieces: list[Region]) -> Region:
    """The first piece with the others below it. Their rows are numbered on from its own."""
    first, *others = pieces
    if not others:
        return first
    rows = first.grid.rows.copy()
    parents, joins = dict(first.placing.parents), dict(first.placing.joins)
    start = max(row.index for row in rows) + 1
    for piece in others:
        rows += [replace(row, index=start + row.index) for row in piece.grid.rows]
        parents |= _renumbered(piece.placing.parents, start)
        joins |= _renumbered(piece.placing.joins, start)
        start += len(piece.grid.rows)
    notes = dict.fromkeys(note for piece in pieces for note in piece.grid.context.below)
    grid = replace(
        first.grid,
        rows=rows,
        warnings=[warning for piece in pieces for warning in piece.grid.warnings],
        context=first.grid.context._replace(below=tuple(notes)),
    )
    return replace(
        first,
        grid=grid,
        labels="".join(piece.labels for piece in pieces),
        confidence=[each for piece in pieces for each in piece.confidence],
        placing=Placing(parents, joins),
        continued_in=tuple(piece.grid.id for piece in others),
    )


def _renumbered(links: Mapping[int, int | None], start: int) -> dict[int, int | None]:
    return {start + row: None if other is None else start + other for row, other in links.items()}
