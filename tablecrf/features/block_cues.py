"""Cues from the blocks that rows form: runs of one-cell rows, the head, and the kind of the whole."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from statistics import mode

from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin
from tablecrf.values.content import EMPTY, broad_types, content_of
from tablecrf.values.keywords import keyword_classes, words_of

_START_ROWS = 20
"""The rows in which a table's titles and header are looked for."""
_SAMPLE_ROWS = 200


def block_cues(profile: Profile) -> Iterator[Tokens]:
    makeups = profile.makeups
    runs = [list(rows) for _, rows in groupby(range(len(makeups)), lambda at: makeups[at].filled <= 1)]
    lone_rows = None
    lone: dict[int, Tokens] = {}
    for number, run in enumerate(runs):
        if makeups[run[0]].filled <= 1:
            lone_rows = lone_rows or _LoneRows(profile)
            rows_after = len(runs[number + 1]) if number + 1 < len(runs) else 0
            lone.update(zip(run, lone_rows.cues(run, rows_after)))
    head, preamble = _head_cues(profile), _preamble_cues(profile)
    for at in profile.described:
        tokens = lone.get(at, ()) + head.get(at, ()) + preamble.get(at, ())
        if profile.grid.is_transposed:
            tokens += (f"transposed|first={at == 0}",)
        yield tokens + _among_pairs(profile, at) if profile.holds_pairs else tokens


def _among_pairs(profile: Profile, at: int) -> Tokens:
    form = profile.forms[at]
    tokens = "pairs", f"pairs|{form}", f"pairs|{profile.zones[at]}", f"pairs|{form}|{profile.emphasis[at]}"
    if profile.makeups[at].filled > 1:
        return tokens
    name, _, value = profile.stubs[at][:60].replace("：", ":").partition(":")
    under_heading = at > 0 and profile.stub_styles[at - 1].header and profile.makeups[at - 1].filled <= 1
    return (
        *tokens,
        f"pairs|in_one_cell={bool(value) and len(name) < 30}",
        f"pairs|under_heading={under_heading}|th={profile.stub_styles[at].header}|early={at < 4}",
    )


def _preamble_cues(profile: Profile) -> dict[int, Tokens]:
    """Sparse rows above a wide table, such as a title with its unit beside it, are seldom its header."""
    makeups = profile.makeups[:_START_ROWS]
    widest = max((makeup.filled for makeup in makeups), default=0)
    sparse = list(takewhile(lambda makeup: makeup.filled <= min(3, (widest - 1) // 2), makeups))
    cues: dict[int, Tokens] = {}
    for at, makeup in enumerate(sparse):
        row, rows_left = profile.rows[at], min(len(sparse) - 1 - at, 2)
        cells = [text for text in row.own_texts() if text]
        words = [name for text in cells for name in keyword_classes(words_of(text[:30].lower()))[:1] if name]
        at_edge = bool(row.texts[-1]) or share_bin(makeup.first, len(row.texts)) == "most"
        spans = bool(row.spans) and makeup.first > profile.stub_column
        place = f"{min(makeup.filled, 2)}|stub={makeup.first <= profile.stub_column}"
        cues[at] = (
            f"preamble={place}|left={rows_left}",
            f"preamble={place}|at_edge={at_edge}|spans={spans}",
            f"preamble={place}|longest={size_bin(max(map(len, cells), default=0) // 12)}",
            f"preamble={place}|bracket={bool(cells) and cells[-1][0] in '([（【'}",
            *(f"preamble_class={name}" for name in words),
        )
    return cues


def _head_cues(profile: Profile) -> dict[int, Tokens]:
    """Above the records: where a row stands against the fullest row, which most likely names the columns."""
    if "first" not in profile.zones:
        return {}
    body, makeups, positions = profile.zones.index("first"), profile.makeups, profile.positions
    fullest = max(range(body), key=lambda at: makeups[at].filled, default=0)
    cues: dict[int, Tokens] = {}
    for at in range(body):
        makeup = makeups[at]
        offset = max(min(at - fullest, 2), -3)
        gap = abs(positions[at] - positions[fullest]) > abs(at - fullest)
        fullness = share_bin(makeup.filled, makeups[fullest].filled)
        cues[at] = (
            f"from_fullest={offset},gap={gap}|{makeup.form}",
            f"from_fullest={max(offset, -1)},gap={gap}|{fullness}",
            f"to_body={size_bin(body - at)}|{makeup.form}",
        )
    return cues


class _LoneRows:
    """A row of one cell may be a title, a group, a note or a bare record. Its likes and neighbours tell."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        lone = [at for at, makeup in enumerate(profile.makeups) if makeup.filled <= 1]
        self._dividers = Counter(self._look(at) for at in lone if self._divides(at))
        records = [at for at, makeup in enumerate(profile.makeups[:_SAMPLE_ROWS]) if makeup.filled > 1]
        self._record_look = mode([self._look(at)[1:] for at in records] or [()])
        self._pattern = self._division(lone)
        self._record_stub = mode([content_of(profile.stubs[at]) for at in records] or [EMPTY])

    def _division(self, lone: list[int]) -> str:
        """Headings start above the first record and stand apart. Records without values fall anywhere."""
        profile = self._profile
        if "first" not in profile.zones:
            return "none"
        first, inner = profile.zones.index("first"), [at for at in lone if profile.zones[at] == "body"]
        leads = first - 1 in lone and profile.zones[first - 1] == "head"
        steps = [after - before for before, after in pairwise([first - 1] * leads + inner)]
        crowded = 2 in steps or (1 in steps and first - 2 not in lone)
        records = [
            o.filled for o, zone in zip(profile.makeups[:_SAMPLE_ROWS], profile.zones) if zone == "body"
        ]
        has_gaps = len(set(records) - {0, 1}) > 1
        return f"leads={leads},inner={min(len(inner), 2)},crowded={crowded},gaps={has_gaps}"

    def _look(self, at: int) -> tuple[object, ...]:
        """A key that is equal for rows that look alike. All but its first item describe the first cell."""
        profile = self._profile
        style = profile.stub_styles[at]
        font = style.bold, style.italic, style.underline, style.header, style.size, style.colour
        return (profile.forms[at], style.background), *font, profile.emphasis[at], profile.levels[at]

    def _divides(self, at: int) -> bool:
        """True if the row stands among the records and directly above one, as a heading does."""
        zones = self._profile.zones
        return zones[at] == "body" and self._profile.makeups[at + 1].filled > 1

    def cues(self, run: list[int], rows_after: int) -> Iterator[Tokens]:
        profile = self._profile
        ahead = profile.forms[run[-1] + 1] if rows_after else "edge"
        follows_note = False
        for at in run:
            zone, form, look = profile.zones[at], profile.forms[at], self._look(at)
            place = f"{min(at - run[0], 2)},{min(run[-1] - at, 3)}"
            likes = min(self._dividers[look] - self._divides(at), 2)
            like_records = look[1:] == self._record_look
            like_stub = content_of(profile.stubs[at]) == self._record_stub
            following = profile.stubs[at + 1][:1] if at + 1 < len(profile.stubs) else ""
            is_cut = (following.islower() or following == "(") and not profile.stubs[at][:1].islower()
            yield (
                f"run={place}|{zone}",
                f"run={place}|ahead={ahead}",
                f"run_ahead={ahead}|{zone}|{form}",
                f"rows_after_run={size_bin(min(rows_after, 4))}|{zone}",
                f"like_dividers={likes}|{zone}|last={at == run[-1]}",
                f"like_dividers={likes}|like_records={like_records}",
                f"like_records={like_records}|{form}|stub={like_stub}",
                f"division={self._pattern}|{zone}|like_records={like_records}",
                f"division={self._pattern}|{form}|{profile.emphasis[at]}|{zone in ('head', 'body')}",
                f"lone_stub={broad_types(bytes([content_of(profile.stubs[at])])).decode()}|like={like_stub}|{form}",
                f"follows_note={follows_note}|{zone}",
                f"runs_on={is_cut}|{zone}",
                f"across={share_bin(profile.makeups[at].first, profile.grid.width - 1)}|{zone}",
            )
            follows_note |= keyword_classes(words_of(profile.stubs[at][:20].lower()))[:1] == ["note"]
