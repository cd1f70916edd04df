"""Cues from arithmetic: what a row's figures add up to."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import log2
from typing import NamedTuple

from tablecrf.features.arithmetic import NO_MATCH, Match, Vector, means
from tablecrf.features.content import TEXTS, broad_types, content_of
from tablecrf.features.figures import Sums, find_sums
from tablecrf.features.magnitudes import Magnitudes, Prominence
from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin

MAY_ADD_UP = "may_add_up"

_LEAST_BITS = 1.5
_STRENGTH_BITS = (6, 11, 22)
"""The evidence from which a match has the strength 2, 3 and 4."""


class _Grade(NamedTuple):
    """A match in bins."""

    strength: int
    """From 1 to 4."""
    share: str
    """Of the figures, those that agree."""
    parts: int
    prominence: str
    """Whether the row stands out `more` or `less` than its furthest part, or the `same`."""


def arithmetic_cues(profile: Profile) -> Iterator[Tokens]:
    sums = profile.shared(find_sums)
    cues = dict(_figure_cues(profile, sums)) if sums.rows else {}
    for at in profile.described:
        yield cues.get(at) or (f"no_figures|{profile.keywords[at]}",)


def _figure_cues(profile: Profile, sums: Sums) -> Iterator[tuple[int, Tokens]]:
    rows, vectors, looks, found = sums
    keywords = [profile.keywords[at] for at in rows]
    short = not profile.is_long(rows)
    starts = [at == 0 or rows[at - 1] + 1 < row or looks[at - 1].has_keyword for at, row in enumerate(rows)]
    wants_means = short or "average" in "".join(set(keywords))
    fold_sizes = [profile.fold_sizes.get(row, 1) for row in rows]
    unfolded_rows = sum(fold_sizes)
    averages = means(vectors, starts, fold_sizes) if wants_means else [NO_MATCH] * len(rows)
    adds_up = [above.convincing or below.convincing for above, below in zip(found.above, found.below)]
    density = share_bin(sum(adds_up), len(adds_up))
    stubs = [profile.stubs[at] for at in rows]
    peers, twins = _others_add_up(looks, adds_up), _others_add_up(stubs, adds_up)
    sizes = Magnitudes(vectors, looks, starts)
    described = set(profile.described)
    for at, row in enumerate(rows):
        if row not in described:
            continue
        matches = found.above[at], found.below[at], found.differences[at], averages[at]
        place = _place(rows, starts, at)
        setting = keywords[at], looks[at].emphasis, place
        grades = [
            _grade(match, looks[at], looks[match.far_end]) if match.parts else None for match in matches
        ]
        tokens = _evidence(*grades, *setting, found.is_part[at], density, peers(at), twins(at))
        if any(grades):
            match = max(matches)
            covers = _coverage(match, starts, at)
            tokens += _chance(profile, row, vectors[at], match, covers, unfolded_rows, looks[at], density)
        if short or place != "inner" or looks[at].has_keyword:
            tokens += sizes.cues(at, *setting)
        yield row, tokens


def _place(rows: list[int], starts: list[bool], at: int) -> str:
    """Where a row stands among the rows of figures, and in its block of them."""
    if at == 0:
        return "first"
    if at == len(rows) - 1:
        return "last"
    if starts[at]:
        return "opens"
    return "closes" if rows[at + 1] > rows[at] + 1 else "inner"


def _coverage(match: Match, starts: list[bool], at: int) -> str:
    """Whether a match's parts are the whole `table`, reach the end of a `block`, or are just `some` rows."""
    if match.parts == len(starts) - 1:
        return "table"
    far_edge = match.far_end + 1 if match.far_end > at else match.far_end
    return "block" if far_edge == len(starts) or starts[far_edge] else "some"


def _chance(
    profile: Profile,
    at: int,
    vector: Vector,
    match: Match,
    covers: str,
    rows: int,
    look: Prominence,
    density: str,
) -> Tokens:
    """In a long list of few figures, some record is bound to equal a sum of others."""
    agreeing = min(round(match.share * (len(vector) - vector.count(0))), 4)
    marked = (
        look.has_keyword or look.emphasis != "plain" or len(set(profile.levels[max(at - 1, 0) : at + 2])) > 1
    )
    words = min(broad_types(profile.own_contents[at]).count(b"t"), 3)
    surplus = max(min(int(match.bits - log2(rows)) // 4, 6), -1)
    return (
        MAY_ADD_UP,
        f"chance:agreeing={agreeing}|marked={marked}",
        f"chance:all_agree={match.share == 1}|covers={covers}|marked={marked}",
        f"chance:surplus={surplus}|marked={marked}",
        f"chance:covers={covers}|agreeing={agreeing}|parts={min(match.parts, 3)}",
        f"chance:covers={covers}|surplus={surplus}",
        f"chance:named={content_of(profile.stubs[at]) in TEXTS}|marked={marked}",
        f"chance:words={words}|marked={marked}",
        f"chance:rows={size_bin(rows)}|others={density}|marked={marked}",
    )


def _others_add_up(keys: Sequence[Hashable], adds_up: list[bool]) -> Callable[[int], str]:
    """A function that tells, for a row, how many of the other rows with its key are totals."""
    rows, totals = Counter(keys), Counter(compress(keys, adds_up))

    def share(at: int) -> str:
        others = rows[keys[at]] - 1
        return share_bin(totals.get(keys[at], 0) - adds_up[at], others) if others else "alone"

    return share


def _grade(match: Match, look: Prominence, far_end: Prominence) -> _Grade | None:
    if match.bits < _LEAST_BITS:
        return None
    strength = 1 + bisect_right(_STRENGTH_BITS, match.bits)
    return _Grade(strength, share_bin(match.share, 1), size_bin(min(match.parts, 8)), _against(look, far_end))


def _against(look: Prominence, other: Prominence) -> str:
    """Which row stands out more. If a = b + c then c = a - b, so only that tells which is the total."""
    lead = look.has_keyword - other.has_keyword
    lead += (look.emphasis != "plain") - (other.emphasis != "plain")
    if look.level < other.level:
        lead += 1
    elif look.level > other.level and not look.has_keyword:  # a named total is often set in
        lead -= 1
    if lead == 0:
        return "same"
    return "more" if lead > 0 else "less"


@lru_cache(maxsize=1 << 12)
def _evidence(
    above: _Grade | None,
    below: _Grade | None,
    difference: _Grade | None,
    mean: _Grade | None,
    keyword: str,
    emphasis: str,
    place: str,
    is_part: bool,
    density: str,
    peers: str,
    twins: str,
) -> Tokens:
    grades = {"sum_above": above, "sum_below": below, "difference": difference, "mean": mean}
    word = keyword.partition("_")[0]
    tokens: list[str] = []
    overall = 0
    for name, grade in grades.items():
        if grade:
            strength, share, parts, prominence = grade
            # The strength, lowered where some of the figures disagree.
            solid = strength - (share == "few") - (share != "all" and strength < 4)
            doubted = prominence == "less" or (
                name == "difference" and prominence == "same" and word == "none"
            )
            is_unnamed_mean = name == "mean" and word != "average"
            if not doubted and not is_unnamed_mean:
                overall = max(overall, solid)
            tokens += (
                f"{name}={strength},{share}",
                f"{name}={solid}|parts={parts}",
                f"{name}={solid}|{place}",
                f"{name}={min(solid, 2)}|{prominence}",
                f"{name}={min(solid, 2)}|{word}",
                f"{name}={min(solid, 2)}|{emphasis}",
            )
    return (
        *tokens,
        f"adds_up={overall}",
        f"adds_up={min(overall, 2)}|{keyword}",
        f"adds_up={min(overall, 2)}|{word}|{place}",
        f"adds_up={min(overall, 2)}|{emphasis}|{place}",
        f"adds_up={min(overall, 2)}|is_part={is_part}|{word}",
        f"adds_up={min(overall, 2)}|others={density}|{word}",
        f"adds_up={min(overall, 2)}|peers={peers}",
        f"adds_up={min(overall, 2)}|twins={twins}",
    )
