"""Cues from how the rows of a deep header belong together. They are a part of the `tree` family."""

from itertools import pairwise

from tablecrf.features.profile import Profile, Tokens
from tablecrf.grid import cells

DEEPEST_HEADER = 6
_HEAD_ROWS = 60
_LONGEST_NAME = 45
"""In characters. Chosen by eye: a longer text is more often a title than a column's name."""


def header_cues(profile: Profile) -> list[dict[int, Tokens]]:
    """Each dictionary has the cues of some rows, by their positions in the profile."""
    zones = profile.zones[:_HEAD_ROWS]
    head = [at for at, zone in enumerate(zones) if zone in ("top", "opening", "head")]
    if len(head) < 2 and "opening" not in zones:
        return []
    return [
        _filling_gaps(profile, head),
        _naming_the_corner(profile, head),
        _under_merged_cell(profile, head),
    ]


def _filling_gaps(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """The rows of a header share out the columns, so that each row fills the gaps of the next."""
    cues: dict[int, Tokens] = {}
    for at, below in pairwise(head):
        own, others = cells(profile.rows[at]), cells(profile.rows[below])
        if own and len(others) > 1:
            fills_gaps = others.keys().isdisjoint(own)
            is_adjacent = profile.positions[below] == profile.positions[at] + 1
            is_short = max(map(len, own.values())) < _LONGEST_NAME
            cues[at] = (
                f"fills_gaps={fills_gaps}|adjacent={is_adjacent}|short={is_short}|{min(len(own), 2)}",
            )
    return cues


def _naming_the_corner(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """The last short text over the row labels names them, if the rows that name the figures leave it room."""
    stub = profile.stub_column
    names = [at for at in head if profile.makeups[at].filled > 1]
    over_stub = [at for at in head if profile.rows[at].texts[stub] and names and at <= names[-1]]
    if not over_stub or over_stub[-1] == names[-1]:
        return {}
    at = over_stub[-1]
    text = profile.rows[at].texts[stub]
    is_name = len(text) < _LONGEST_NAME and text[0].isalpha() and ":" not in text and not text.endswith(".")
    is_apart = at == 0 or profile.positions[at] > profile.positions[at - 1] + 1
    follows_spanner = at > 0 and profile.makeups[at - 1].first > stub
    begins_header = at > 0 and (is_apart or follows_spanner)
    corner = f"last_over_stub|name={is_name}|begins={begins_header}"
    cues: dict[int, Tokens] = {at: (corner, f"{corner}|cells={min(profile.makeups[at].filled, 2)}")}
    if is_name and begins_header:
        cues |= dict.fromkeys(range(at + 1, names[-1]), ("below_corner_name",))
    return cues


def _under_merged_cell(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """A row that a cell of the header's first row reaches down into is of the header too."""
    opening = next((at for at in head if profile.zones[at] == "opening"), len(profile.rows))
    cues: dict[int, Tokens] = {}
    for at in range(opening + 1, min(opening + DEEPEST_HEADER, len(profile.rows))):
        spans = (profile.rows[at].spans or {}).values()
        if any(span.down >= profile.positions[at] - profile.positions[opening] for span in spans):
            cues[at] = ("under_opening_cell", f"under_opening_cell|{profile.forms[at]}")
    return cues
