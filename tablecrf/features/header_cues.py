"""Cues from how the rows of a deep header belong together. They are a part of the `tree` family."""

from itertools import pairwise

from tablecrf.features.profile import Profile, Tokens, share_bin
from tablecrf.grid import cells
from tablecrf.values.keywords import words_of

DEEPEST_HEADER = 6
_HEAD_ROWS = 60
_COMPARED_ROWS = 12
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
        _header_block(profile, head),
        _like_its_column(profile, head),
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
    is_apart = at == 0 or not profile.touches_row_above(at)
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


def _like_its_column(profile: Profile, head: list[int]) -> dict[int, Tokens]:
    """In a table of words, a first row that is as wordy as the others, and in the same words, is a record."""
    at = head[-1]
    below = profile.rows[at + 1 : at + 1 + _COMPARED_ROWS]
    if not below or profile.zones[at] != "opening" or profile.makeups[at + 1].has_figures:
        return {}
    columns = list(zip(*(row.texts for row in below)))
    slot = max(range(len(columns)), key=lambda slot: sum(map(len, columns[slot])))
    own = profile.rows[at].texts[slot]
    words = {word for word in words_of(own.lower()) if len(word) > 3}
    sharing = sum(not words.isdisjoint(words_of(text.lower())) for text in columns[slot])
    no_longer = sum(len(text) <= 1.5 * len(own) for text in columns[slot])
    wordy = f"as_wordy={share_bin(no_longer, len(below))}|words={min(own.count(' '), 4)}"
    return {at: (wordy, f"shares_words={share_bin(sharing, len(below))}|words={min(len(words), 3)}") * 2}
