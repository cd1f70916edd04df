"""The feature families, and the tokens that a choice of them gives to each row of a grid."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from tablecrf.errors import UsageError
from tablecrf.features.arithmetic_cues import arithmetic_cues
from tablecrf.features.block_cues import block_cues
from tablecrf.features.column_cues import column_cues
from tablecrf.features.export_cues import export_cues
from tablecrf.features.layout_cues import position_cues, shape_cues
from tablecrf.features.markup_cues import markup_cues
from tablecrf.features.profile import Profile, Tokens
from tablecrf.features.published import published_tokens, raw_count_tokens
from tablecrf.features.tree_cues import tree_cues
from tablecrf.features.word_cues import word_cues
from tablecrf.figures import Figures
from tablecrf.grid import Grid

Family = Callable[[Profile], Iterator[Tokens]]
_Counts = Callable[[Profile, Sequence[int]], Iterator[Tokens]]

# Counts can describe any row; cues only the rows that are not blank.
_COUNTS: dict[str, _Counts] = {"published": published_tokens, "raw-counts": raw_count_tokens}
_CUES: dict[str, Family] = {
    "position": position_cues,
    "shape": shape_cues,
    "blocks": block_cues,
    "markup": markup_cues,
    "words": word_cues,
    "columns": column_cues,
    "arithmetic": arithmetic_cues,
    "tree": tree_cues,
    "exports": export_cues,
}
FAMILIES = (*_COUNTS, *_CUES)
ALL_FEATURES = ("published", *_CUES)

_COPIES = {medium: lru_cache(maxsize=1 << 14)(f"{medium}:".__add__) for medium in ("html", "csv")}
"""Pages, CSV files and workbooks differ in their habits, so the first two's cues count again, renamed."""

BLANK: Tokens = ("blank",)
"""The only token of a blank row. Its neighbours' cues tell of the gap."""


def parse_families(names: str | Sequence[str]) -> tuple[str, ...]:
    """From `all`, or names of families in a list or with commas between them."""
    given = [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)
    chosen = {family for name in given for family in (ALL_FEATURES if name == "all" else [name])}
    if not chosen or not chosen <= set(FAMILIES):
        raise UsageError(f"unknown features {names!r}: choose from all, {', '.join(FAMILIES)}")
    return tuple(family for family in FAMILIES if family in chosen)


def row_tokens(grid: Grid, families: Sequence[str] = ALL_FEATURES, kind: str | None = None) -> list[Tokens]:
    """The tokens of every row, in display order."""
    figures = Figures.of(grid)
    tokens = tokens_of(grid, figures, range(len(figures.rows)), families, kind)
    return [BLANK if row.blank else next(tokens) for row in grid.rows]


def tokens_of(
    grid: Grid, figures: Figures, wanted: Sequence[int], families: Sequence[str], kind: str | None
) -> Iterator[Tokens]:
    """The tokens of the `wanted` rows, which are counted without the blank ones, as in `figures`."""
    if not wanted:
        return
    profile = Profile(grid, figures, wanted, holds_pairs=kind == "attribute_value")
    positions = [profile.positions[at] for at in profile.described]
    cues = [_CUES[name](profile) for name in families if name in _CUES]
    counts = [_COUNTS[name](profile, positions) for name in families if name in _COUNTS]
    copy = _COPIES.get(grid.medium.feature)
    for _ in wanted:
        tokens = sum(map(next, cues), ())
        if copy:
            tokens += tuple(map(copy, tokens))
        yield sum(map(next, counts), tokens)
