"""The plain records of a machine-made export.

A model that is right about 9,999 rows in 10,000 still loses five records of 50,000. In an export, though,
what a row looks like says little: empty cells fall anywhere, and some record is bound to equal a sum by
chance. So a row that fits its columns gets one token that says so, in place of a hundred that could mislead.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log2, prod
from operator import eq
from statistics import mode
from typing import NamedTuple

from tablecrf.features.content import EMPTY, SIGN, broad_types
from tablecrf.features.figures import find_sums
from tablecrf.features.frozen_words import summary_keyword
from tablecrf.features.long.abridged import AbridgedGrid
from tablecrf.features.profile import SAMPLE_ROWS, Profile, Tokens
from tablecrf.features.structure.tiling import find_tiling

PLAIN_RECORD = "plain_record"

# These were chosen by eye, on the corpus and on generated exports.
_LEAST_ROWS = 24
_NAMED_SHARE = 0.7
"""Of the columns, those that the first row names in words."""
_USUAL_SHARE = 0.02
"""A type of value that a smaller share of a column's cells have does not fit it."""
BITS_BEYOND_CHANCE = 12
"""What a sum needs, beside the bits that the table's length gives by chance."""
_BITS_IF_UNNAMED = 3
_END_ROWS = 4
_LONGEST_PREAMBLE = 8
_SHORT_EXPORT = 300
_BARE_WORDS = ("total_only", "average_only")
_RECURRING_SHARE = 0.8

_LETTERS, _DIGITS = re.compile(r"[^\W\d]+(?:[ '’.-][^\W\d]+)*"), re.compile(r"\d+")


class _Export(NamedTuple):
    rows: range
    """From its header to its last record. A title may stand above them, and then notes below."""
    lone_rows: str
    """What the rows of one cell seem to be: `records`, `headings`, or `unknown`."""
    fits: list[bool]
    """For each row, whether its cells are of the sorts that their columns hold."""


def plain_record_tokens(first_text: str) -> Tokens:
    """The row's name comes too, so that a user's own model can learn that `EU27` is a total."""
    return PLAIN_RECORD, f"{PLAIN_RECORD}={first_text[:24].lower()}"


def export_cues(profile: Profile) -> Iterator[Tokens]:
    """For the rows of an export that are not plain records, and those of one too short to be sure of."""
    export = profile.shared(_read_export)
    for at in profile.described:
        if export is None or at not in export.rows:
            yield ()
        elif at == export.rows.start:
            yield ("export_header",) if at == 0 else ("export_header|titled",)
        elif profile.makeups[at].filled <= 1:
            yield (f"export_lone={export.lone_rows}|fits={export.fits[at]}",)
        else:
            yield (f"export_row|fits={export.fits[at]}|named={profile.keywords[at] != 'none'}",)


def plain_records(profile: Profile) -> list[bool]:
    """For each row that is not blank, whether it is plainly a record of an export."""
    count = len(profile.rows)
    export = profile.shared(_read_export) if count >= _LEAST_ROWS else None
    if export is None:
        return [False] * count
    totals = _possible_totals(profile, export.rows[1:])
    # Where totals stand among the records, others may not quite add up.
    inner = [at for at, is_sum in totals.items() if is_sum and at in export.rows[_END_ROWS + 1 : -_END_ROWS]]
    has_subtotals = len(inner) > 1 + profile.height // SAMPLE_ROWS
    plain = []
    for at, makeup in enumerate(profile.makeups):
        if at not in export.rows or not export.fits[at] or at in totals:
            plain.append(False)
        elif makeup.filled <= 1:
            plain.append(export.lone_rows == "records")
        else:
            plain.append(not has_subtotals)
    return plain


def _possible_totals(profile: Profile, body: range) -> dict[int, bool]:
    """The rows that the model should look at closely, each with whether its figures are plainly a sum.

    The longer a table is, the more it takes: a word, a place at either end or a sum may each be chance.
    """
    count, sums = len(profile.rows), profile.shared(find_sums)
    ends = body[0], body[-1]
    named, tiling = _named_like_totals(profile), profile.shared(find_tiling)
    totals = {at: False for at, keyword in enumerate(profile.keywords) if keyword in _BARE_WORDS}
    totals |= {at: False for at in named if count <= _SHORT_EXPORT or not _END_ROWS <= at < count - _END_ROWS}
    for at, match in zip(sums.rows, map(max, sums.found.above, sums.found.below)):
        covers_all = match.parts > len(sums.rows) / 2
        if covers_all and match.share == 1 and count <= _SHORT_EXPORT and body.stop - at <= _END_ROWS:
            totals.setdefault(at, False)
        if not match.convincing or match.share <= 0.5 or at in tiling.parts:
            continue
        is_unnamed = profile.makeups[at].first > 0 and count <= _SHORT_EXPORT
        needed = log2(profile.height) + (_BITS_IF_UNNAMED if is_unnamed else BITS_BEYOND_CHANCE)
        if at in named or at in totals or match.bits >= needed or (at in ends and covers_all):
            totals[at] = True
    totals |= dict.fromkeys(tiling.sums, False)
    # A table with a title may be a publisher's, which opens with the whole country or ends with an average.
    for at in (*body[:_END_ROWS], *body[-_END_ROWS:]) if body.start > 1 else ():
        if profile.makeups[at].first == profile.stub_column and profile.makeups[at].has_figures:
            totals.setdefault(at, False)
    if isinstance(profile.grid, AbridgedGrid):
        totals |= dict.fromkeys(profile.grid.long_sums, True)
    return totals


def _named_like_totals(profile: Profile) -> set[int]:
    """The rows with a word for a total, but for names that come again and again, as a firm's does."""
    names = {
        at: (slot, text)
        for at, keyword in enumerate(profile.keywords)
        if keyword != "none"
        for slot, text in enumerate(profile.rows[at].texts)
        if summary_keyword(text) == keyword
    }
    counts = {
        slot: Counter(row.texts[slot] for row in profile.rows)
        for slot in {slot for slot, _ in names.values()}
    }
    return {at for at, (slot, text) in names.items() if counts[slot][text] == 1}


def _read_export(profile: Profile) -> _Export | None:
    """None unless one row names the columns, and those below it are all set alike."""
    rows = profile.rows
    if len(rows) < 4 or profile.holds_pairs or profile.grid.is_transposed or profile.grid.width < 2:
        return None
    top = _end_of_preamble(profile)
    own = range(top, _start_of_notes(profile) if top else len(rows))
    if top and len(own) < _LEAST_ROWS:
        return None
    header = broad_types(profile.own_contents[top])
    if header.count(b"t") + header.count(b"c") < max(2, _NAMED_SHARE * len(header)):
        return None
    if len(set(rows[top].texts)) < _NAMED_SHARE * len(header):
        return None
    stands_out = _StandsOut(profile)
    sample = [at for at in profile.sample if at in own[1:]]
    if sum(map(stands_out, sample)) > _USUAL_SHARE * len(sample):
        return None
    types = list(map(broad_types, profile.own_contents))
    # Further rows of the header, such as units, must not make words seem usual among the figures.
    below_header = [at for at in sample if at >= top + _END_ROWS or len(rows) < _LEAST_ROWS]
    counts = [Counter(column) for column in zip(*(types[at] for at in below_header))]
    fitting = [_usual_types(column) for column in counts]
    fit_by_types = {each: all(map(set.__contains__, fitting, each)) for each in set(types)}
    fits = [
        fit_by_types[each] and not stands_out(at) and not _echoes(rows[at].texts, rows[top].texts)
        for at, each in enumerate(types)
    ]
    for at in own[1:_END_ROWS]:
        sorts = set(profile.own_contents[at])
        fits[at] &= sorts - {EMPTY} != {SIGN}  # A line of units, such as `$` over each column.
    lone = [at for at in own[1:] if profile.makeups[at].filled <= 1]
    whole = [at for at in sample if profile.makeups[at].filled > 1]
    if not lone or not whole:
        return _Export(own, "unknown", fits)
    columns = {
        slot: [rows[at].texts[slot] for at in whole] for slot in {profile.makeups[at].first for at in lone}
    }
    shapes = {slot: _Shapes(texts) for slot, texts in columns.items()}
    for at in lone:
        is_an_end = at == len(rows) - 1 or not profile.touches_row_above(at)
        fits[at] &= shapes[profile.makeups[at].first].has(profile.stubs[at], is_strict=is_an_end)
    return _Export(own, _what_lone_rows_are(profile, top + 1, lone, whole, fits), fits)


def _end_of_preamble(profile: Profile) -> int:
    """The first row that is no title and, above a wider table, no `name: value` line."""
    most = 2 if profile.grid.width > 3 else 1
    first_rows = enumerate(profile.makeups[: _LONGEST_PREAMBLE + 1])
    return next((at for at, makeup in first_rows if makeup.filled > most), 0)


def _start_of_notes(profile: Profile) -> int:
    """The position after the last row that has figures or, in a table of words, several cells."""
    return len(profile.zones) - profile.zones.count("foot")


def _echoes(texts: list[str], header: list[str]) -> bool:
    return texts[1] == header[1] and sum(map(eq, texts, header)) > len(header) / 2 and any(texts[1:])


class _StandsOut:
    """Tells whether a row is set otherwise than the records of an export are."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        first_rows = profile.rows[1:SAMPLE_ROWS]
        self._indent = mode(row.indent for row in first_rows)
        self._has_bold_keys = mode(bool(row.styles and row.styles[0].bold) for row in first_rows)

    def __call__(self, at: int) -> bool:
        row = self._profile.rows[at]
        is_bold = self._profile.stub_styles[at].bold and not (self._has_bold_keys and row.texts[0])
        return bool(row.spans) or row.indent != self._indent or is_bold or row.section == "foot"


def _usual_types(counts: Counter[int]) -> set[int]:
    """Text with digits and text without are one sort, as names may have either."""
    filled = counts.total() - counts[ord(".")]
    usual = {
        sort for sort, count in counts.items() if count > _USUAL_SHARE * filled and count >= min(2, filled)
    }
    if usual & set(b"tc"):
        usual |= set(b"tc")
    return usual | set(b".-")


class _Shapes:
    """How the texts of a column are built: `AB-0018` as `a-9`, and any run of words as `a`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._shapes = set(map(self._shape, texts))
        self._longest = max(map(len, texts))
        self._most_words = max(text.count(" ") for text in texts)

    @staticmethod
    def _shape(text: str) -> str:
        return _DIGITS.sub("9", _LETTERS.sub("a", text))

    def has(self, text: str, *, is_strict: bool) -> bool:
        """Be strict where a note would stand."""
        if not is_strict:
            return len(text) <= 2 * self._longest and not text.endswith(":")
        is_short = len(text) <= 1.3 * self._longest and text.count(" ") <= self._most_words
        return is_short and self._shape(text) in self._shapes


def _what_lone_rows_are(
    profile: Profile, start: int, lone: list[int], whole: list[int], fits: list[bool]
) -> str:
    """Headings begin above the first record, and are unlike the records' names. Gaps fall anywhere."""
    rows, makeups = profile.rows, profile.makeups
    if sum(fits[at] for at in lone) < _RECURRING_SHARE * len(lone) - 1:
        return "unknown"
    first = [at for at in lone if makeups[at].first == 0]
    leads = start in first or (start + 1 in first and profile.keywords[start] != "none")
    if not leads:
        return "records"
    # `Total for Fuel` repeats its heading's words, and shows that the table has groups.
    names = [rows[at].texts[0] for at in whole if profile.keywords[at] == "none"]
    bare_totals = profile.keywords.count("total_only")
    closed = sum(profile.keywords[at - 1].startswith("total") for at in first[1:])
    if not any(names) or closed > (len(first) - 1) / 2 or (len(first) == 1 and bare_totals > 1):
        return "headings"
    labels = [profile.stubs[at] for at in first]
    empty_shares = [column.count("") / len(whole) for column in zip(*(rows[at].texts[1:] for at in whole))]
    is_explained = len(first) <= 1 + 4 * prod(empty_shares) * profile.height and any(empty_shares)
    known_words = {word for name in names for word in name.split()}
    words = [word for label in labels for word in label.split()]
    recur = sum(map(known_words.__contains__, words)) >= _RECURRING_SHARE * len(words)
    shapes = _Shapes(names)
    are_codes = all(_DIGITS.search(label) and shapes.has(label, is_strict=True) for label in labels)
    is_last = first[-1] == len(rows) - 1 and fits[-1] and len(first) > 1
    crowded = sum(after <= before + 2 for before, after in pairwise(first)) > len(first) / 2
    are_full_names = all(_is_full_name(label) for label in labels) and _is_full_name(
        mode(filter(None, names))
    )
    if (
        is_explained
        or recur
        or are_codes
        or is_last
        or are_full_names
        or (crowded and len(first) >= _LEAST_ROWS / 2)
    ):
        return "records"
    return "unknown" if crowded or len(first) == 1 else "headings"


def _is_full_name(text: str) -> bool:
    return " " in text and text.istitle() and not _DIGITS.search(text)
