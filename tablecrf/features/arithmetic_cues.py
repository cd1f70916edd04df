"""Cues from arithmetic: what a row's figures add up to, and how large they are."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import gt

from tablecrf.features.arithmetic import NO_MATCH, Match, Sweep, Vector, means, sweep
from tablecrf.features.figures import LONG_TABLE, read_figures
from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin


def arithmetic_cues(profile: Profile) -> Iterator[Tokens]:
    rows, vectors = read_figures(profile)
    cues = dict(zip(rows, _figure_cues(profile, rows, vectors))) if len(rows) > 1 else {}
    for at, keyword in enumerate(profile.keywords):
        yield cues.get(at) or (f"no_figures|{keyword}",)


def _figure_cues(profile: Profile, rows: list[int], vectors: list[Vector]) -> Iterator[Tokens]:
    keywords = [profile.keywords[at] for at in rows]
    classes = [(profile.levels[at], profile.emphasis[at], word[0] == "t") for at, word in zip(rows, keywords)]
    short = len(rows) <= LONG_TABLE
    down, up = _sweeps(vectors, classes, short)
    starts = [at == 0 or rows[at - 1] + 1 < row or keywords[at - 1] != "none" for at, row in enumerate(rows)]
    averages = (
        means(vectors, starts) if short or "average" in "".join(set(keywords)) else [NO_MATCH] * len(rows)
    )
    best = list(map(max, down.sums, up.sums, down.differences))
    density = share_bin(sum(match.convincing for match in best), len(best))
    largest = tuple(map(max, zip(*vectors)))
    totals = tuple(map(sum, zip(*vectors)))
    for at, row in enumerate(rows):
        matches = down.sums[at], up.sums[at], down.differences[at], averages[at]
        place = "first" if at == 0 else "last" if at == len(rows) - 1 else "opens" if starts[at] else "inner"
        if place == "inner" and rows[at + 1] > row + 1:
            place = "closes"
        setting = keywords[at], profile.emphasis[row], place
        tokens = _evidence(*map(_grade, matches), *setting, down.is_part[at] or up.is_part[at], density)
        if short or place != "inner" or keywords[at] != "none":
            tokens += _magnitude(at, vectors, largest, totals, *setting)
        yield tokens


def _sweeps(vectors: list[Vector], classes: Sequence[object], short: bool) -> tuple[Sweep, Sweep]:
    """Downwards and upwards, each in source order, and each passing over the totals that the other finds."""

    def upwards(ignored: list[bool]) -> Sweep:
        found = sweep(vectors[::-1], classes[::-1], ignored[::-1], differences=False)
        return Sweep(found.sums[::-1], found.differences, found.is_part[::-1])

    nothing = [False] * len(vectors)
    down, up = sweep(vectors, classes, nothing, differences=short), upwards(nothing)
    after, before = [m.convincing for m in down.sums], [m.convincing for m in up.sums]
    if short and any(after) and any(before):
        again_down, again_up = sweep(vectors, classes, before, differences=False), upwards(after)
        down = down._replace(sums=list(map(max, down.sums, again_down.sums)))
        up = up._replace(sums=list(map(max, up.sums, again_up.sums)))
    return down, up


Grade = tuple[int, str, int]


def _grade(match: Match) -> Grade | None:
    """Strength from 1 to 4, the share of figures that agree, and the number of parts."""
    if match.bits < 1.5:
        return None
    strength = 1 + (match.bits >= 6) + (match.bits >= 11) + (match.bits >= 22)
    return strength, share_bin(match.share, 1), size_bin(min(match.parts, 8))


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
) -> Tokens:
    grades = {"sum_above": above, "sum_below": below, "difference": difference, "mean": mean}
    word = keyword.partition("_")[0]
    tokens, overall = [], 0
    for name, grade in grades.items():
        if grade:
            strength, share, parts = grade
            solid = strength - (share == "few") - (share != "all" and strength < 4)
            overall = max(overall, solid if name != "mean" or word == "average" else 0)
            tokens += (
                f"{name}={strength},{share}",
                f"{name}={solid}|parts={parts}",
                f"{name}={solid}|{place}",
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
    )


def _magnitude(
    at: int, vectors: list[Vector], largest: Vector, totals: Vector, keyword: str, emphasis: str, place: str
) -> Tokens:
    """A total whose parts do not quite add up is still larger than its neighbours."""
    vector = vectors[at]
    figures = len(vector) - vector.count(0)
    highest = sum(value == top != 0 for value, top in zip(vector, largest))
    half = sum(value != 0 and 0.9 * total <= 2 * value <= 1.1 * total for value, total in zip(vector, totals))
    over_before = share_bin(sum(map(gt, vector, vectors[at - 1])), figures) if at else "edge"
    over_after = (
        share_bin(sum(map(gt, vector, vectors[at + 1])), figures) if at + 1 < len(vectors) else "edge"
    )
    copy = at > 0 and vector == vectors[at - 1] or at + 1 < len(vectors) and vector == vectors[at + 1]
    word = keyword.partition("_")[0]
    return _magnitude_tokens(
        share_bin(highest, figures),
        share_bin(half, figures),
        over_before,
        over_after,
        copy,
        word,
        emphasis,
        place,
    )


@lru_cache(maxsize=1 << 12)
def _magnitude_tokens(
    highest: str, half: str, before: str, after: str, copy: bool, word: str, emphasis: str, place: str
) -> Tokens:
    return (
        f"highest={highest}|{place}",
        f"highest={highest}|{word}",
        f"near_half_of_column={half}|{place}",
        f"exceeds={before},{after}",
        f"exceeds_before={before}|{word}",
        f"exceeds_after={after}|{emphasis}",
        f"copies_neighbour={copy}|{word}",
    )
