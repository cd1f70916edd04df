"""Cues from where a row stands and from which of its cells are filled."""

from collections.abc import Iterator
from functools import lru_cache
from statistics import mode

from tablecrf.features.profile import Makeup, Profile, Tokens, share_bin, size_bin
from tablecrf.grid import Row, Span


def position_cues(profile: Profile) -> Iterator[Tokens]:
    positions, forms, zones = profile.positions, profile.forms, profile.zones
    last = len(positions) - 1
    for at in profile.described:
        before = min(positions[at] - positions[at - 1] - 1 if at else positions[0], 2)
        after = min(positions[at + 1] - positions[at] - 1, 2) if at < last else 0
        top, bottom = size_bin(min(at, 16)), size_bin(min(last - at, 16))
        yield _position(top, bottom, forms[at], zones[at], before, after)


@lru_cache(maxsize=1 << 12)
def _position(top: int, bottom: int, form: str, zone: str, before: int, after: int) -> Tokens:
    return (
        f"from_top={top}",
        f"from_bottom={bottom}",
        f"ends={min(top, 2)},{min(bottom, 2)}|{form}",
        f"zone={zone}",
        f"zone={zone}|{form}",
        f"blank_before={before}",
        f"blank_after={after}",
        f"blanks={min(before, 1)},{min(after, 1)}|{form}",
        f"blanks={min(before, 1)},{min(after, 1)}|{zone}",
    )


def shape_cues(profile: Profile) -> Iterator[Tokens]:
    forms, makeups = profile.forms, profile.makeups
    several = [makeup for makeup in makeups if makeup.filled > 1]
    usual = (mode([o.form for o in several]), mode([o.filled for o in several])) if several else ("stub", 1)
    lone_rows = size_bin(
        min(sum(zone == "body" and o.filled <= 1 for zone, o in zip(profile.zones, makeups)), 4)
    )
    with_edges = ["edge", *forms, "edge", "edge"]
    for at in profile.described:
        row = profile.rows[at]
        shape = _shape(
            makeups[at], profile.zones[at], *usual, lone_rows, _spans(row) if row.spans else "none"
        )
        yield shape + _context(*with_edges[at : at + 4])


def _spans(row: Row) -> str:
    return _sorts_of_spans(frozenset([span for slot, span in (row.spans or {}).items() if row.texts[slot]]))


@lru_cache(maxsize=1 << 10)
def _sorts_of_spans(spans: frozenset[Span]) -> str:
    sorts = {
        "wide": any(span.width > 1 for span in spans),
        "opens": any(span.height > 1 and not span.down for span in spans),
        "continues": any(span.down for span in spans),
    }
    return "+".join(name for name, present in sorts.items() if present) or "none"


@lru_cache(maxsize=1 << 12)
def _shape(
    makeup: Makeup, zone: str, usual_form: str, usual_filled: int, lone_rows: int, spans: str
) -> Tokens:
    form = makeup.form
    fullness = "over" if makeup.filled > usual_filled else share_bin(makeup.filled, usual_filled)
    return (
        f"form={form}",
        f"form={form}|usual={usual_form}",
        f"form={form}|usual={usual_form}|{zone}",
        f"filled={size_bin(makeup.filled)}",
        f"numbers={size_bin(min(makeup.numbers, 4))}",
        f"fullness={fullness}|{form}",
        f"fullness={fullness}|{zone}",
        f"usual_filled={min(usual_filled, 4)}|{zone}|{form}",
        f"lone_rows={lone_rows}|{zone}|{makeup.filled <= 1}",
        f"spans={spans}|{form}",
        f"spans={spans}|{zone}",
    )


@lru_cache(maxsize=1 << 12)
def _context(before: str, form: str, after: str, second_after: str) -> Tokens:
    return (
        f"before={before}|{form}",
        f"after={after}|{form}",
        f"between={before},{after}|{form}",
        f"ahead={after},{second_after}|{form}",
    )
