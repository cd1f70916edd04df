"""Cues from arithmetic: what a row's figures add up to."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import log2
from operator import or_
from typing import NamedTuple

from tablecrf.features.arithmetic import NO_MATCH, Match, Vector, means, sweep
from tablecrf.features.content import TEXTS, broad_types, content_of
from tablecrf.features.figures import LONG_TABLE, read_figures
from tablecrf.features.magnitudes import Look, Magnitudes
from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin

MAY_ADD_UP = "may_add_up"


def arithmetic_cues(profile: Profile) -> Iterator[Tokens]:
    rows, vectors = read_figures(profile)
    cues = dict(zip(rows, _figure_cues(profile, rows, vectors))) if len(rows) > 1 else {}
    for at, keyword in enumerate(profile.keywords):
        yield cues.get(at) or (f"no_figures|{keyword}",)


def _figure_cues(profile: Profile, rows: list[int], vectors: list[Vector]) -> Iterator[Tokens]:
    keywords = [profile.keywords[at] for at in rows]
    looks = [
        Look(profile.levels[at], profile.emphasis[at], word != "none") for at, word in zip(rows, keywords)
    ]
    short = len(rows) <= LONG_TABLE
    found = _find_totals(vectors, looks, short)
    starts = [at == 0 or rows[at - 1] + 1 < row or looks[at - 1].has_keyword for at, row in enumerate(rows)]
    wants_means = short or "average" in "".join(set(keywords))
    averages = means(vectors, starts) if wants_means else [NO_MATCH] * len(rows)
    adds_up = [above.convincing or below.convincing for above, below in zip(found.above, found.below)]
    density = share_bin(sum(adds_up), len(adds_up))
    stubs = [profile.stubs[at] for at in rows]
    peers, twins = _others_add_up(looks, adds_up), _others_add_up(stubs, adds_up)
    sizes = Magnitudes(vectors, looks, starts)
    for at, row in enumerate(rows):
        matches = found.above[at], found.below[at], found.differences[at], averages[at]
        place = "first" if at == 0 else "last" if at == len(rows) - 1 else "opens" if starts[at] else "inner"
        if place == "inner" and rows[at + 1] > row + 1:
            place = "closes"
        setting = keywords[at], looks[at].emphasis, place
        grades = [
            _grade(match, looks[at], looks[match.far_end]) if match.parts else None for match in matches
        ]
        tokens = _evidence(*grades, *setting, found.is_part[at], density, next(peers), next(twins))
        if any(grades):
            match = max(matches)
            far_edge = match.far_end + (match.far_end > at)
            ends_block = far_edge == len(rows) or starts[far_edge]
            covers = "table" if match.parts == len(rows) - 1 else "block" if ends_block else "some"
            tokens += _chance(profile, row, vectors[at], match, covers, len(rows), looks[at], density)
        if short or place != "inner" or looks[at].has_keyword:
            tokens += sizes.cues(at, *setting)
        yield tokens


def _chance(
    profile: Profile, at: int, vector: Vector, match: Match, covers: str, rows: int, look: Look, density: str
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


def _others_add_up(keys: Sequence[Hashable], adds_up: list[bool]) -> Iterator[str]:
    """For each row, how many of the other rows with its key are totals."""
    rows, totals = Counter(keys), Counter(compress(keys, adds_up))
    for key, own in zip(keys, adds_up):
        yield share_bin(totals.get(key, 0) - own, rows[key] - 1) if rows[key] > 1 else "alone"


class _Totals(NamedTuple):
    above: list[Match]
    below: list[Match]
    differences: list[Match]
    is_part: list[bool]


def _find_totals(vectors: list[Vector], looks: list[Look], thorough: bool) -> _Totals:
    """Sweep both ways and, if `thorough`, again passing over the totals that the other way found."""

    def upwards(ignored: list[bool]) -> tuple[list[Match], list[bool]]:
        found = sweep(vectors[::-1], looks[::-1], ignored[::-1], differences=False)
        last = len(vectors) - 1
        sums = [m._replace(far_end=last - m.far_end) if m.parts else m for m in reversed(found.sums)]
        return sums, found.is_part[::-1]

    nothing = [False] * len(vectors)
    down = sweep(vectors, looks, nothing, differences=thorough)
    above, (below, is_part) = down.sums, upwards(nothing)
    after, before = [match.convincing for match in above], [match.convincing for match in below]
    has_difference = any(match.convincing for match in down.differences)
    for ignored, may_differ in (nothing, has_difference), (before, any(before)):
        if thorough and may_differ:
            above = list(map(max, above, sweep(vectors, looks, ignored, differences=False).sums))
    if thorough and any(after):
        below = list(map(max, below, upwards(after)[0]))
    return _Totals(above, below, down.differences, list(map(or_, down.is_part, is_part)))


Grade = tuple[int, str, int, str]


def _grade(match: Match, look: Look, far_end: Look) -> Grade | None:
    """Strength from 1 to 4, the share of figures that agree, the number of parts, and prominence.

    If a = b + c then c = a - b, so only looks tell which of a and c is the total.
    """
    if match.bits < 1.5:
        return None
    strength = 1 + (match.bits >= 6) + (match.bits >= 11) + (match.bits >= 22)
    lead = look.has_keyword - far_end.has_keyword + (look.emphasis != "plain") - (far_end.emphasis != "plain")
    lead += (look.level < far_end.level) - (look.level > far_end.level and not look.has_keyword)
    prominence = "more" if lead > 0 else "less" if lead < 0 else "same"
    return strength, share_bin(match.share, 1), size_bin(min(match.parts, 8)), prominence


@lru_cache(maxsize=1 << 12)
def _evidence(
    above: Grade | None,
    below: Grade | None,
    difference: Grade | None,
    mean: Grade | None,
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
            solid = strength - (share == "few") - (share != "all" and strength < 4)
            doubted = prominence == "less" or (
                name == "difference" and prominence == "same" and word == "none"
            )
            overall = max(overall, 0 if doubted or (name == "mean" and word != "average") else solid)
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
