"""Cues from how the rows of a deep header belong together. They are a part of the `tree` family."""

from tablecrf.features.profile import Profile, Tokens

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
    return [_under_merged_cell(profile, head), _header_block(profile, head)]


def _under_merged_cell(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """A row that a cell of the header's first row reaches down into is of the header too."""
    opening = next((at for at in head if profile.zones[at] == "opening"), len(profile.rows))
    cues: dict[int, Tokens] = {}
    for at in range(opening + 1, min(opening + DEEPEST_HEADER, len(profile.rows))):
        spans = (profile.rows[at].spans or {}).values()
        if any(span.down >= profile.positions[at] - profile.positions[opening] for span in spans):
            cues[at] = ("under_opening_cell", f"under_opening_cell|{profile.forms[at]}")
    return cues


def _header_block(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """Where blank rows set the header apart from the title, the short texts that touch it belong to it."""
    anchor = next((at for at in head if profile.makeups[at].filled > 2), 0)
    start = anchor
    while start and profile.touches_row_above(start):
        start -= 1
    cues: dict[int, Tokens] = {}
    for at in range(start, anchor) if start else ():
        is_short = max(map(len, profile.rows[at].texts)) < _LONGEST_NAME
        # A unit or a date stands at the right edge. A name over columns has more of them to its right.
        inner = profile.rows[at].own_texts()[profile.stub_column + 1 : -2]
        is_over_figures = any(text[:1].isalpha() and ":" not in text for text in inner)
        cue = f"header_block|short={is_short}|over_figures={is_over_figures}"
        cues[at] = (cue,) * (5 if is_over_figures else 1)
    return cues
