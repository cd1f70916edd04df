"""`--table` and `--match`: which grids are worth labelling at all.

`--match` is decided on the finished table, whose header may be joined from several cells. So the test here
only rules out the grids that lack one of the pattern's words altogether.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, takewhile

from tablecrf.corpus.annotations import Annotation
from tablecrf.grid import Grid
from tablecrf.labels import Region
from tablecrf.options import Options
from tablecrf.regions.continued import may_continue
from tablecrf.regions.detached_header import detached_headers
from tablecrf.schema.names import name_for_table, slug
from tablecrf.schema.titles import page_title
from tablecrf.table import Table

GridId = int | str

_BETWEEN_WORDS = re.compile(r"\\[bs][*+]?|\\[^\w|]|\.[*+]?|[\s^$,'’&/:%-]")
_WORD = re.compile(r"[^\W\d_]+")
_LETTERS_AND_BARS = re.compile(r"[\w |]*")


def _named(grids: list[Grid], wanted: str) -> tuple[list[Grid], int | None]:
    """The grids that an id names, and the number of the table in them, if it has one: `a.zip/b.csv#0:2`."""
    if grids:
        wanted = wanted.removeprefix(f"{grids[0].source}#")
    if named := _grids_named(grids, wanted):
        return named, None
    grid_id, _, part = wanted.rpartition(":")
    return (_grids_named(grids, grid_id), int(part)) if grid_id and part.isdecimal() else ([], None)


def _grids_named(grids: list[Grid], wanted: str) -> list[Grid]:
    """The grid with this id or, in a workbook with no such sheet, the sheet with this index."""
    named = [grid for grid in grids if str(grid.id) == wanted]
    named = named or [grid for grid in grids if str(grid.id).strip().casefold() == wanted.strip().casefold()]
    if named:
        return named
    return [grid for at, grid in enumerate(grids) if grid.format == "sheet" and str(at) == wanted]


def picked_parts(tables: list[Table], grids: list[Grid], options: Options) -> tuple[list[Table], list[str]]:
    """Of a grid that is picked only as `Sales:2`, the second table alone. Also the ids that were found."""
    found: list[str] = []
    whole: set[GridId] = set()
    parts: dict[GridId, set[int]] = {}
    counts = Counter(table.table for table in tables)
    for wanted in options.table_ids:
        named, part = _named(grids, wanted)
        if any(part is None or 0 < part <= counts[grid.id] for grid in named):
            found.append(wanted)
        for grid in named:
            if part is None:
                whole.add(grid.id)
            else:
                parts.setdefault(grid.id, set()).add(part)
    kept: list[Table] = []
    passed: list[str] = []
    numbers: Counter[GridId] = Counter()
    for table in tables:
        numbers[table.table] += 1
        if table.table in whole or table.table not in parts or numbers[table.table] in parts[table.table]:
            kept.append(replace(table, _names_before=passed))
            passed = []
        else:
            passed.append(table.name)
    return kept, found


def candidates(grids: list[Grid], options: Options, corrections: Mapping[GridId, Annotation]) -> set[GridId]:
    """The ids of the grids whose tables may be wanted. A table's pieces are all among them, or none is."""
    named = _named_ids(grids, options)
    alternatives = None if options.match is None else required_words(options.match)
    chosen: set[GridId] = set()
    for parts in _possible_tables(grids, corrections):
        if options.table_ids and named.isdisjoint(part.id for part in parts):
            continue
        if alternatives is None or _has_words(parts, alternatives):
            chosen.update(part.id for part in parts)
    return chosen


def picked_ids(
    regions: list[Region], grids: list[Grid], options: Options, corrections: Mapping[GridId, Annotation]
) -> set[GridId]:
    """The ids of the regions that `--table` allows. The id of any piece of a table picks all of it."""
    if not options.table_ids:
        return {region.grid.id for region in regions}
    named = _named_ids(grids, options)
    named |= {body for body, header in detached_headers(grids, corrections).items() if header.id in named}
    return {region.grid.id for region in regions if named & {region.grid.id, *region.continued_in}}


def _named_ids(grids: list[Grid], options: Options) -> set[GridId]:
    return {grid.id for wanted in options.table_ids for grid in _named(grids, wanted)[0]}


def _possible_tables(grids: list[Grid], corrections: Mapping[GridId, Annotation]) -> list[list[Grid]]:
    """Each grid with those that may be joined to it: a header's body, and the pieces after a page break."""
    headers = detached_headers(grids, corrections)
    tables: dict[GridId, list[Grid]] = {}
    first_of: dict[GridId, GridId] = {}
    for grid in grids:
        above = grid.id
        if grid.id in headers:
            above = headers[grid.id].id
        elif grid.gap and may_continue(grid):
            above = grid.gap.previous
        first_of[grid.id] = first_of.get(above, above)
        tables.setdefault(first_of[grid.id], []).append(grid)
    return list(tables.values())


def with_nested(grids: list[Grid], ids: set[GridId]) -> set[GridId]:
    """These ids, and those of the grids inside them, which may become their columns."""
    needed = set(ids)
    for grid in grids:  # A grid comes after the one that holds it.
        if grid.parent in needed:
            needed.add(grid.id)
    return needed


def required_words(pattern: str | re.Pattern[str]) -> list[list[str]] | None:
    """For each alternative of a simple pattern, the words that a match must have. None for any other."""
    if isinstance(pattern, re.Pattern):
        if pattern.flags & re.VERBOSE:
            return None
        pattern = pattern.pattern
    words = _BETWEEN_WORDS.sub(" ", pattern)
    if not _LETTERS_AND_BARS.fullmatch(words):
        return None
    return [alternative.split() for alternative in words.split("|")]


def _has_words(grids: list[Grid], alternatives: list[list[str]]) -> bool:
    text = " ".join(chain.from_iterable(map(_texts, grids)))
    return any(all(re.search(word, text, re.IGNORECASE) for word in words) for words in alternatives)


def _texts(grid: Grid) -> Iterator[str]:
    yield from (grid.caption, grid.heading, page_title(grid))
    for row in grid.rows:
        yield from row.texts


def could_be_data(grid: Grid) -> bool:
    """False where a grid is plainly no table, without the model: it has one line of text or none."""
    return not grid.obvious_layout and sum(any(row.texts) for row in grid.rows) > 1


def namesakes(table: Table, grids: list[Grid], corrections: Mapping[GridId, Annotation]) -> set[GridId]:
    """The ids of the grids before a table that may give one of the same name, and so make it `sales_2`."""
    earlier = list(takewhile(lambda grid: grid.id != table.table, grids))
    words = [word for word in _WORD.findall(table.title or "") if slug(word) in table.name.split("_")]
    ids = candidates(grids, Options(match=" ".join(words)), corrections)
    return {grid.id for grid in earlier if grid.id in ids or name_for_table("", grid) == table.name}
