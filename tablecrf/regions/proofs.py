"""The few rules that fix a row's label before the model is asked. The model labels the rest, given these.

A rule belongs here only if it is right in at least 99 of 100 rows where it applies in the corpus, which
`tests/regions/test_proofs.py` measures. Anything less is a cue, whose worth the model learns.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import compress, count, pairwise
from typing import NamedTuple

from tablecrf.features.kinds.sample import SAMPLE_ROWS
from tablecrf.figures import Figures
from tablecrf.figures.bulk import DATE, FIELD_NAMES
from tablecrf.grid import Grid, Row, cell_width, cells, parse_cell_name
from tablecrf.labels import DATA_KINDS, SHAPE_OF_KIND
from tablecrf.values.booleans import TICKS
from tablecrf.values.keywords import keyword_classes, words_of
from tablecrf.values.shapes import Shape, classify, is_amount, is_figure, usual_shape
from tablecrf.values.vocabulary import words_for
from tablecrf.values.words import says_carried

# In bits beyond chance. With less, more than 1 in 100 such rows of the corpus are records.
_SUM_WITH_A_NAME, _SUM_WITH_A_MARK, _SUM_ALONE = 4, 16, 22

_SUM_THAT_COUNTS = 8
_DEEPEST_HEADER = 12
"""With the titles above it."""

_SHORTEST_SERIES = 10
"""So many rows that begin with a date or a number are records, not fields."""

_NAMES_OF_COLUMNS = frozenset(words_for("field", "property")) - frozenset(words_for("value"))
_START_OF_A_WORD, _END_OF_A_WORD = re.compile(r"(?<![a-z\d])"), re.compile(r"(?:e?s)?(?![a-z\d])")
_AREA = re.compile(r"([A-Z]{1,3}[1-9][0-9]{0,6})(?::([A-Z]{1,3}[1-9][0-9]{0,6}))?")
_ONLY_ADDING = re.compile(r"(?:SUM\(|AVERAGE\(|SUBTOTAL\((?:1|9|101|109),|[=+\-,() ])*")
"""What may stand between a formula's references. Codes 1 and 101 of SUBTOTAL average, and 9 and 109 add."""


class Proof(NamedTuple):
    label: str
    reason: str
    """Completes `this row is a total, because ...`."""
    rows: Callable[[Grid, Figures], Iterable[int]]
    """The rows that it holds for, by their positions in the figures."""


def _plain_records(grid: Grid, figures: Figures) -> Iterable[int]:
    return compress(count(), figures.plain_records)


def _header_of_an_export(grid: Grid, figures: Figures) -> Iterable[int]:
    bulk = figures.bulk
    if (
        bulk.top == 0
        and bulk.has_header
        and (bulk.has_typed_column or bulk.has_field_names)
        and any(figures.plain_records[1:3])
    ):
        yield 0


def _tiers_of_a_header(grid: Grid, figures: Figures) -> Iterable[int]:
    """The first row has a name over several columns of figures, and its corner reaches down beside these."""
    rows, (labels, figure_slots) = figures.rows[:_DEEPEST_HEADER], figures.columns
    top = next((at for at, row in enumerate(rows) if len(cells(row)) > 1), 0)
    if not any(cell_width(rows[top], slot) > 1 and rows[top].texts[slot] for slot in figure_slots):
        return ()
    tiers = []
    for at, row in enumerate(rows[top:], top):
        corner = (row.spans or {}).get(labels[-1])
        if not corner or corner.down < row.index - rows[top].index:
            break
        if any(map(_is_a_value, cells(row).values())):
            break
        if at > top and not _is_a_lower_tier(row, rows[at - 1], figures):
            break
        tiers.append(at)
    if len(tiers) < 2 or _opens_like_the_next(figures, top, tiers[-1] + 1):
        return ()
    return tiers


def _opens_like_the_next(figures: Figures, top: int, after: int) -> bool:
    """In a table without a header, the first label is merged as the next is, and no `th` is beside it."""
    if after == len(figures.rows):
        return False
    first, following = figures.rows[top], figures.rows[after]
    label, figure = figures.columns.labels[-1], figures.columns.figures[0]
    is_as_tall = (first.spans or {}).get(label) == (following.spans or {}).get(label)
    return is_as_tall and not _is_th(first, figure)


def _is_a_value(text: str) -> bool:
    """An amount, or what stands in place of one: `n/a`, a dash or a tick."""
    return is_amount(text) or classify(text) is Shape.MISSING or text in TICKS


def _is_a_lower_tier(row: Row, above: Row, figures: Figures) -> bool:
    """It has no label of its own, and parts a name above it or joins columns under a unit.

    A record can stand beside a merged cell too: it shares a label, or the corner reaches too far.
    """
    names, (labels, figure_slots) = cells(row), figures.columns
    is_one_text_repeated = len(names) > 1 and len(set(names.values())) == 1
    if is_one_text_repeated or not names.keys().isdisjoint(labels):
        return False
    for slot in names.keys() & figure_slots:
        if _is_th(above, slot) and not _is_th(row, slot):
            continue
        width, width_above = cell_width(row, slot), cell_width(above, slot)
        is_a_unit = "unit" in keyword_classes(words_of(names[slot].lower()))
        if width < width_above or (width > width_above and is_a_unit):
            return True
    return False


def _is_th(row: Row, slot: int) -> bool:
    return bool(row.styles and row.styles[slot].header)


def _first_record(grid: Grid, figures: Figures) -> Iterable[int]:
    """`Tea, free` under `Item, Price`. A second row of the header has units, or no name like the records'."""
    if len(figures.rows) < 3 or not figures.plain_records[2]:
        return
    bulk = figures.bulk
    if not list(_header_of_an_export(grid, figures)) or 1 in bulk.oddities["setting"] | bulk.oddities["name"]:
        return
    (name, *others), following = figures.rows[1].texts, figures.rows[2].texts[0]
    words = [
        text
        for text, below in zip(others, figures.rows[2].texts[1:])
        if classify(text) is Shape.TEXT and is_figure(below)
    ]
    is_named_alike = (
        classify(name) is classify(following) is Shape.TEXT and name[0].isupper() == following[0].isupper()
    )
    if (
        len(words) == 1
        and is_named_alike
        and all(others)
        and not any(keyword_classes(words_of(f"{name} {words[0]}".lower())))
        and words[0][0].isalpha()
    ):
        yield 1


def _balances(grid: Grid, figures: Figures) -> Iterable[int]:
    """At either end of the entries, or two together at a page break. Elsewhere `New Balance` is a shop."""
    bulk, rows = figures.bulk, figures.rows
    named = {at for at in bulk.oddities["name"] if at > bulk.top and any(map(says_carried, rows[at].texts))}
    for at in sorted(named) if bulk.columns_of(DATE) else ():
        is_at_a_break = at == len(rows) - 1 or not bulk.odd_rows.isdisjoint((at - 1, at + 1))
        if is_at_a_break and any(map(is_amount, rows[at].texts)):
            yield at


def _certain_sums(grid: Grid, figures: Figures) -> Iterable[int]:
    for at, found in figures.sums.items():
        look = figures.looks[at]
        if look.word == "total" or look.keyword == "all_only":
            needed = _SUM_WITH_A_NAME
        elif not look.is_marked and any(classify(text) is Shape.DATE for text in figures.rows[at].texts):
            continue  # A payment may settle the entries above it exactly.
        elif look.is_marked or at in figures.bulk.odd_rows:
            needed = _SUM_WITH_A_MARK
        else:
            needed = _SUM_ALONE
        if found.kind == "sum" and figures.surplus(found) >= needed:
            yield at


def _counted_records(grid: Grid, figures: Figures) -> Iterable[int]:
    """A part that stands next to another has no room for parts of its own between them."""
    sums, looks = figures.sums, figures.looks
    for found in sums.values():
        if found.kind == "sum" and figures.surplus(found) >= _SUM_THAT_COUNTS:
            parts = found.parts if found.closes else found.parts[::-1]
            for before, part in pairwise(parts):
                is_alike = (
                    abs(part - before) == 1
                    and before not in sums
                    and looks[part].level == looks[before].level
                )
                if is_alike and part not in sums and looks[part].keyword == "none":
                    yield part


def _named_headings(grid: Grid, figures: Figures) -> Iterable[int]:
    """`Fuel`, alone in its row, above the parts of `Total fuel`."""
    for at in _certain_sums(grid, figures):
        above = figures.sums[at].reach - 1
        texts = list(cells(figures.rows[above]).values()) if 0 < above < at else []
        total = " ".join(figures.rows[at].texts[: figures.columns.labels.stop])
        if len(texts) == 1 and (rest := _rest_of(total, texts[0])) is not None:
            # `Total sales and fees` lists its parts, of which `Sales` has no figures.
            parts = (figures.rows[part].texts[0] for part in figures.sums[at].parts)
            if all(_rest_of(rest, part) is None for part in parts):
                yield above


def _rest_of(total: str, name: str) -> str | None:
    """A total's label without the name, or None if it has no such words: `AL` is not in `Total`."""
    name = name.lower().strip(":-–—. ")
    total = total.lower()
    start = total.find(name) if name else -1
    while start >= 0:
        ending = _END_OF_A_WORD.match(total, start + len(name))
        if ending and _START_OF_A_WORD.match(total, start):
            return f"{total[:start]} {total[ending.end() :]}"
        start = total.find(name, start + 1)
    return None


def _formula_totals(grid: Grid, figures: Figures) -> Iterable[int]:
    if grid.format != "sheet" or grid.is_transposed:
        return
    filled = [row.index for row in figures.rows]
    for at, row in enumerate(figures.rows):
        if row.extras and _is_made_of_sums(row, grid, filled):
            yield at


def _is_made_of_sums(row: Row, grid: Grid, filled: list[int]) -> bool:
    """A record may have a scratch sum beside it, and a total may have rates among its figures."""
    sums = sum(
        _adds_other_rows(extra.formula, row.index, grid.columns[slot], filled)
        for slot, extra in (row.extras or {}).items()
        if extra.formula
    )
    return sums > 0 and 2 * sums >= sum(map(is_amount, row.own_texts()))


def _adds_other_rows(formula: str, row: int, column: int, filled: list[int]) -> bool:
    """True if the formula does nothing but add two or more other rows, in its own column.

    That leaves out a sum across the row, a running balance, a moving average and a tax on a sum.
    """
    formula = formula.upper().replace("$", "")
    if not _ONLY_ADDING.fullmatch(_AREA.sub("", formula)):
        return False
    parts = 0
    for first, last in _AREA.findall(formula):
        top, left = parse_cell_name(first)
        bottom, right = parse_cell_name(last or first)
        if left != column or right != column or top <= row <= bottom:
            return False
        parts += bisect_right(filled, bottom) - bisect_left(filled, top)
    return parts > 1


PROOFS = (
    Proof("D", "it is like the bulk of a plain list", _plain_records),
    Proof("H", "it opens a plain list, with words over its numbers or dates", _header_of_an_export),
    Proof("H", "the corner of a header with tiers reaches down beside it", _tiers_of_a_header),
    Proof("D", "it opens the records of a plain list, with a word in place of one value", _first_record),
    Proof("D", "a total counts it, and it has no parts of its own", _counted_records),
    Proof("G", "the rows below it add up to a total that has its name", _named_headings),
    Proof("A", "it brings a balance into a list of dated entries, or carries one out", _balances),
    Proof("A", "it is the sum of other rows, far too exactly for chance", _certain_sums),
    Proof("A", "its formulas add up other rows", _formula_totals),
)
"""Where two hold for one row, the later wins."""


def proved_rows(grid: Grid, figures: Figures) -> list[Proof | None]:
    """For each row that is not blank, the proof that fixes its label, if there is one."""
    proved: list[Proof | None] = [None] * len(figures.rows)
    for proof in PROOFS if len(figures.rows) > 1 else ():
        for at in proof.rows(grid, figures):
            proved[at] = proof
    return proved


def proved_kind(grid: Grid, guess: str) -> str | None:
    """`vertical`, where the classifier's `guess` is another kind and cannot be right."""
    if not grid.medium.may_hold_several or not grid.rows or SHAPE_OF_KIND[guess] == "records":
        return None
    # A lone row of a page is usually layout, but that of a CSV file is a record or a header.
    if guess not in DATA_KINDS and grid.format == "csv" and len(grid.rows) == 1 < grid.width:
        return "vertical"
    if guess not in DATA_KINDS and grid.width == 1 and grid.rows[0].texts[0].lower() in FIELD_NAMES:
        return "vertical"
    # A value is seldom a word that names a field, so `Plot | Fee` is a header and not the first pair.
    if guess == "attribute_value" and grid.width == 2 and grid.rows[0].texts[1].lower() in _NAMES_OF_COLUMNS:
        return "vertical"
    # The classifier sees only the first rows, which in a time series may all be a header of descriptions.
    later_names = [row.texts[0] for row in grid.rows[SAMPLE_ROWS : 10 * SAMPLE_ROWS] if row.texts[0]]
    is_series = len(later_names) >= _SHORTEST_SERIES and usual_shape(later_names) in (
        Shape.NUMBER,
        Shape.DATE,
    )
    return "vertical" if guess == "horizontal" and is_series else None
