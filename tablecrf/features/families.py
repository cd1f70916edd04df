"""The feature families, and the tokens that a choice of them gives to each row of a grid."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from tablecrf.errors import UsageError
from tablecrf.features.arithmetic_cues import arithmetic_cues
from tablecrf.features.block_cues import block_cues
from tablecrf.features.column_cues import column_cues
from tablecrf.features.layout_cues import position_cues, shape_cues
from tablecrf.features.markup_cues import markup_cues
from tablecrf.features.profile import Groups, Profile, Tokens
from tablecrf.features.published import published_tokens, raw_count_tokens
from tablecrf.features.structure.exports import export_cues, plain_record_tokens, plain_records
from tablecrf.features.structure.refining import refine
from tablecrf.features.structure.tree_cues import tree_cues
from tablecrf.features.word_cues import word_cues
from tablecrf.grid import Grid

Family = Callable[[Profile], Iterator[Tokens]]
_Counts = Callable[[Profile, Sequence[int]], Iterator[Groups]]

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

BLANK: Tokens = ("blank",)
"""The only token of a blank row, wherever cues are in use. Its neighbours' cues tell of the gap."""
HTML_PREFIX = "html:"


class RowGroups(NamedTuple):
    plain: Groups
    copied: Groups = ()
    """Pages and sheets differ in their habits, so a page's cues count again, each with `HTML_PREFIX`."""

    def tokens(self) -> Tokens:
        cues = sum(self.copied, ())
        return cues + tuple(map(_html_copy, cues)) + sum(self.plain, ())


BLANK_ROW = RowGroups((BLANK,))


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
    for row in grouped_tokens(grid, families, kind):
        yield row.tokens()


def grouped_tokens(grid: Grid, families: Sequence[str], kind: str | None) -> Iterator[RowGroups]:
    """The same tokens as `row_tokens`, before each row's groups are joined."""
    profile = Profile(grid, kind == "attribute_value")
    if all(name in _COUNTS for name in families):
        yield from map(RowGroups, _counts(profile, families, range(len(grid.rows))))
        return
    if "tree" in families:
        refine(profile)
    is_plain = profile.shared(plain_records) if "exports" in families else [False] * len(profile.rows)
    profile.described = [at for at, is_plain_record in enumerate(is_plain) if not is_plain_record]
    cues = zip(*(_CUES[name](profile) for name in families if name in _CUES))
    counts = _counts(profile, families, [profile.positions[at] for at in profile.described])
    is_page = grid.medium.feature == "html"
    done = 0
    for position, stub, is_plain_record in zip(profile.positions, profile.stubs, is_plain):
        if position > done:
            yield from repeat(BLANK_ROW, position - done)
        done = position + 1
        if is_plain_record:
            yield RowGroups((plain_record_tokens(stub),))
        elif is_page:
            yield RowGroups(next(counts, ()), copied=next(cues))
        else:
            yield RowGroups(next(cues) + next(counts, ()))
    yield from repeat(BLANK_ROW, len(grid.rows) - done)


def _counts(profile: Profile, families: Sequence[str], positions: Sequence[int]) -> Iterator[Groups]:
    for groups in zip(*(_COUNTS[name](profile, positions) for name in families if name in _COUNTS)):
        yield sum(groups, ())


_html_copy = lru_cache(maxsize=1 << 14)(HTML_PREFIX.__add__)
