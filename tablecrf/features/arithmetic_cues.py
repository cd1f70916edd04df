"""Cues from arithmetic: what a row's figures add up to, and how likely that is by chance."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from math import log2
from typing import NamedTuple

from tablecrf.features.magnitudes import Magnitudes
from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin
from tablecrf.figures import Sum
from tablecrf.figures.looks import Look, lead
from tablecrf.values.content import TEXTS, broad_types, content_of

_STRENGTH_BITS = (6, 11, 22)
"""The evidence from which a sum has the strength 2, 3 and 4."""


class _Grade(NamedTuple):
    """A sum in bins."""

    name: str
    strength: int
    share: str
    """Of the figures, those that agree."""
    parts: int
    prominence: str
    """Whether the row stands out `more` or `less` than its furthest part, or the `same`."""


class _Setting(NamedTuple):
    """What is known of a row of figures, beside its own sum."""

    keyword: str
    emphasis: str
    place: str
    is_part: bool
    others: str
    """The share of the table's rows that add up. `peers` and `twins` are those of its look and its label."""
    peers: str
    twins: str


def arithmetic_cues(profile: Profile) -> Iterator[Tokens]:
    filled = set(profile.figures.numbers.filled_rows)
    rows = [
        at
        for at, place in enumerate(profile.places)
        if place in filled and not profile.makeups[at].names_years
    ]
    cues = dict(_SumCues(profile, rows).cues()) if len(rows) > 1 else {}
    for at in profile.described:
        yield cues.get(at) or (f"no_figures|{profile.keywords[at]}",)


class _SumCues:
    """The lists have an item for each row of figures."""

    def __init__(self, profile: Profile, rows: list[int]) -> None:
        self.profile, self.rows = profile, rows
        self.places = [profile.places[at] for at in rows]
        self.sums = list(map(profile.figures.sums.get, self.places))
        self.looks = [profile.looks[at] for at in rows]
        self.starts = [
            number == 0 or rows[number - 1] + 1 < at or self.looks[number - 1].keyword != "none"
            for number, at in enumerate(rows)
        ]
        self.adds_up = [found is not None and found.agreement.is_convincing for found in self.sums]
        wholes = (
            n
            for n, found in enumerate(self.sums)
            if found
            and found.closes
            and found.kind == "sum"
            and len(found.parts) >= max(n - 1, len(rows) / 2)
        )
        self.last_subtotal = next(wholes, None)
        self.density = share_bin(sum(self.adds_up), len(rows))

    def cues(self) -> Iterator[tuple[int, Tokens]]:
        profile, figures = self.profile, self.profile.figures
        nested = [found for found in figures.sums.values() if found.kind not in ("mean", "cross")]
        counted = {part: found.agreement.is_convincing for found in nested for part in found.parts}
        peers = self._others_add_up(
            [(look.level, look.emphasis, look.keyword != "none") for look in self.looks]
        )
        twins = self._others_add_up([profile.stubs[at] for at in self.rows])
        sizes = Magnitudes(list(map(figures.numbers.of, self.places)))
        described = set(profile.described)
        for number, (at, found, look) in enumerate(zip(self.rows, self.sums, self.looks)):
            if at not in described:
                continue
            place = self._place(number)
            is_part = counted.get(self.places[number], False)
            setting = _Setting(
                look.keyword, look.emphasis, place, is_part, self.density, peers(number), twins(number)
            )
            tokens = _evidence(found and _grade(found, look, figures.looks[found.reach]), setting)
            tokens += self._among_totals(number)
            if found:
                tokens += self._chance(number, found)
            yield at, tokens + sizes.cues(number, look.keyword, look.emphasis, place)

    def _among_totals(self, number: int) -> Tokens:
        """Below the total of a whole list stand a tax, a balance, or other ways to count the same records."""
        look = self.looks[number]
        if self.last_subtotal is None or number <= self.last_subtotal:
            return ()
        is_beside = (
            look.level == self.looks[self.last_subtotal].level != self.looks[self.last_subtotal - 1].level
        )
        below = f"below_list_total|{look.word}|sum={self.adds_up[number]}"
        return (
            below,
            f"{below}|set_alike={is_beside}",
            f"{below}|all_named={all(each.word == 'total' for each in self.looks[self.last_subtotal :])}",
        )

    def _others_add_up(self, keys: Sequence[Hashable]) -> Callable[[int], str]:
        """A function that tells, for a row, how many of the other rows with its key are totals."""
        rows, totals = Counter(keys), Counter(key for key, adds_up in zip(keys, self.adds_up) if adds_up)

        def share(number: int) -> str:
            others = rows[keys[number]] - 1
            return (
                share_bin(totals.get(keys[number], 0) - self.adds_up[number], others) if others else "alone"
            )

        return share

    def _place(self, number: int) -> str:
        """Where a row stands among the rows of figures, and in its block of them."""
        if number == 0:
            return "first"
        if number == len(self.rows) - 1:
            return "last"
        if self.starts[number]:
            return "opens"
        return "closes" if self.rows[number + 1] > self.rows[number] + 1 else "inner"

    def _coverage(self, found: Sum) -> str:
        """Whether the parts are the whole `table`, reach the end of a `block`, or are just `some` rows."""
        if (
            len(found.parts) >= len(self.profile.figures.numbers.filled_rows) - 1
            or len(found.parts) == len(self.rows) - 1
        ):
            return "table"
        far_edge = bisect_right(self.places, found.reach) - found.closes
        return "block" if not 0 < far_edge < len(self.rows) or self.starts[far_edge] else "some"

    def _chance(self, number: int, found: Sum) -> Tokens:
        """In a long list of few figures, some record is bound to equal a sum of others."""
        profile, at, (bits, share) = self.profile, self.rows[number], found.agreement
        numbers, covers = profile.figures.numbers, self._coverage(found)
        agreeing = min(round(share * sum(map(bool, numbers.of(found.row)))), 4)
        marked = self.looks[number].is_marked or len(set(profile.levels[max(at - 1, 0) : at + 2])) > 1
        words = min(broad_types(profile.own_contents[at]).count(b"t"), 3)
        surplus = max(min(int(bits - log2(len(numbers.filled_rows))) // 4, 6), -1)
        return (
            f"chance:agreeing={agreeing}|marked={marked}",
            f"chance:all_agree={share == 1}|covers={covers}|marked={marked}",
            f"chance:surplus={surplus}|marked={marked}",
            f"chance:covers={covers}|agreeing={agreeing}|parts={min(len(found.parts), 3)}",
            f"chance:covers={covers}|surplus={surplus}",
            f"chance:named={content_of(profile.stubs[at]) in TEXTS}|marked={marked}",
            f"chance:words={words}|marked={marked}",
            f"chance:rows={size_bin(len(numbers.filled_rows))}|others={self.density}|marked={marked}",
        )


def _grade(found: Sum, look: Look, far_end: Look) -> _Grade:
    name = ("sum_above" if found.closes else "sum_below") if found.kind == "sum" else found.kind
    strength = 1 + bisect_right(_STRENGTH_BITS, found.agreement.bits)
    parts = size_bin(min(len(found.parts), 8))
    marks = lead(look, far_end, is_above=True)
    prominence = "same" if not marks else "more" if marks > 0 else "less"
    return _Grade(name, strength, share_bin(found.agreement.share, 1), parts, prominence)


@lru_cache(maxsize=1 << 12)
def _evidence(grade: _Grade | None, setting: _Setting) -> Tokens:
    keyword, emphasis, place, is_part, others, peers, twins = setting
    word = keyword.partition("_")[0]
    tokens: Tokens = ()
    overall = 0
    if grade:
        name, strength, share, parts, prominence = grade
        # The strength, lowered where some of the figures disagree.
        solid = strength - (share == "few") - (share != "all" and strength < 4)
        is_doubted = name == "copy" or (name == "mean" and word != "average")
        overall = 0 if is_doubted else max(solid, 0)
        tokens = (
            f"{name}={strength},{share}",
            f"{name}={solid}|parts={parts}",
            f"{name}={solid}|{place}",
            f"{name}={min(solid, 2)}|{prominence}",
            f"{name}={min(solid, 2)}|{word}",
            f"{name}={min(solid, 2)}|{emphasis}",
        )
    adds_up = f"adds_up={min(overall, 2)}"
    return (
        *tokens,
        f"adds_up={overall}",
        f"{adds_up}|{keyword}",
        f"{adds_up}|{word}|{place}",
        f"{adds_up}|{emphasis}|{place}",
        f"{adds_up}|is_part={is_part}|{word}",
        f"{adds_up}|others={others}|{word}",
        f"{adds_up}|peers={peers}",
        f"{adds_up}|twins={twins}",
    )
