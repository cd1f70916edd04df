"""The feature families, and the tokens that a choice of them gives to each row of a grid."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, repeat

from tablecrf.errors import UsageError
from tablecrf.features.arithmetic_cues import arithmetic_cues
from tablecrf.features.block_cues import block_cues
from tablecrf.features.column_cues import column_cues
from tablecrf.features.layout_cues import position_cues, shape_cues
from tablecrf.features.markup_cues import markup_cues
from tablecrf.features.profile import Profile, Tokens
from tablecrf.features.published import published_tokens, raw_count_tokens
from tablecrf.features.structure.exports import export_cues, plain_record_tokens, plain_records
from tablecrf.features.structure.tree_cues import tree_cues
from tablecrf.features.word_cues import word_cues
from tablecrf.grid import Grid

Family = Callable[[Profile], Iterator[Tokens]]

# Counts describe every row; cues only the rows that are not blank.
_COUNTS: dict[str, Family] = {"published": published_tokens, "raw-counts": raw_count_tokens}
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

BLANK: Tokens = ("blank",)
"""The only token of a blank row, wherever cues are in use. Its neighbours' cues tell of the gap."""


def parse_families(names: str | Sequence[str]) -> tuple[str, ...]:
    """From `all`, or names of families in a list or with commas between them."""
    given = [name.strip() for name in names.split(",")] if isinstance(names, str) else list(names)
    chosen = {family for name in given for family in (ALL_FEATURES if name == "all" else [name])}
    if not chosen or not chosen <= set(FAMILIES):
        raise UsageError(f"unknown features {names!r}: choose from all, {', '.join(FAMILIES)}")
    return tuple(family for family in FAMILIES if family in chosen)


def row_tokens(
    grid: Grid, families: Sequence[str] = ALL_FEATURES, kind: str | None = None
) -> Iterator[Tokens]:
    """The tokens of each row, in display order."""
    profile = Profile(grid, kind == "attribute_value")
    counts = [_COUNTS[name](profile) for name in families if name in _COUNTS]
    if len(counts) == len(families):
        yield from (sum(parts, ()) for parts in zip(*counts))
        return
    filled = [False] * len(grid.rows)
    for at in profile.positions:
        filled[at] = True
    cues = zip(*(_CUES[name](profile) for name in families if name in _CUES))
    counted = zip(*(compress(tokens, filled) for tokens in counts))
    is_plain = profile.shared(plain_records) if "exports" in families else repeat(False)
    rows = zip(profile.stubs, is_plain, cues)
    for is_filled in filled:
        if not is_filled:
            yield BLANK
            continue
        (stub, is_plain_record, own_cues), own_counts = next(rows), next(counted, ())
        if is_plain_record:
            yield plain_record_tokens(stub)
        else:
            yield _with_medium(grid.medium.feature, sum(own_cues, ())) + sum(own_counts, ())


def _with_medium(medium: str, cues: Tokens) -> Tokens:
    """Pages and sheets differ in their habits, so pages get a second copy of each cue."""
    return cues + tuple(map(_html_copy, cues)) if medium == "html" else cues


_html_copy = lru_cache(maxsize=1 << 14)("html:".__add__)
