"""Cues from what a row's label says, set against the other labels. They are a part of the `tree` family."""

import re
from collections.abc import Sequence

from tablecrf.features.parent_cues import emphasised
from tablecrf.features.profile import Profile, Tokens, size_bin
from tablecrf.values.content import PERCENT
from tablecrf.values.dates import YEAR
from tablecrf.values.vocabulary import words_for

_COMPARED_ROWS = 40
_UNIT = re.compile(r"\([^()]*[^\W\d]{2}[^()]*\)|%| per \S+")
_YEAR = re.compile(rf"{YEAR}\b")
_STATISTICS = frozenset(words_for("statistic"))


def label_cues(profile: Profile, body: Sequence[int]) -> list[dict[int, Tokens]]:
    """Each dictionary has the cues of some rows, by their positions in the profile."""
    return [find(profile, body) for find in (_named_total_cues, _statistic_cues, _series_cues, _count_cues)]


def _named_total_cues(profile: Profile, body: Sequence[int]) -> dict[int, Tokens]:
    """`Total fertility rate` in a list of indicators is no total, and nor is `Total return` among sums."""
    rows = [at for at in body if profile.makeups[at].has_figures]
    cues: dict[int, Tokens] = {}
    for before, at in zip([None, *rows], rows):
        keyword = profile.keywords[at]
        if not keyword.startswith("total"):
            continue
        cues[at] = (f"{keyword}|words={size_bin(min(profile.stubs[at].count(' ') + 1, 8))}",)
        if before is not None and _is_in_percent(profile, at) and not _is_in_percent(profile, before):
            cues[at] += emphasised(f"{keyword}|turns_to_percent")
    if cues and _lists_indicators(profile, rows):
        for at in cues:
            cues[at] += emphasised(f"{profile.keywords[at]}|among_indicators")
    return cues


def _lists_indicators(profile: Profile, rows: Sequence[int]) -> bool:
    """True if most labels name a unit of their own."""
    labels = [profile.stubs[at] for at in rows[:_COMPARED_ROWS]]
    units = [match[0] for match in map(_UNIT.search, labels) if match]
    return len(units) > len(labels) / 2 and len(set(units)) > 2


def _is_in_percent(profile: Profile, at: int) -> bool:
    texts = profile.rows[at].texts[profile.makeups[at].first + 1 :]
    return PERCENT in profile.own_contents[at] or any("%" in text for text in texts)


def _statistic_cues(profile: Profile, body: Sequence[int]) -> dict[int, Tokens]:
    """`Min` and `Max` below some records describe them. In a table of nothing else, they are the records."""
    rows = [at for at in body if profile.makeups[at].has_figures]
    statistics, summaries = [], 0
    for at in reversed(rows):
        if profile.stubs[at].casefold().replace(".", "").rstrip(":") in _STATISTICS:
            statistics.append(at)
        elif not profile.keywords[at].endswith("only"):
            break
        summaries += 1
    if not statistics or summaries < 2 or len(rows) - summaries < max(summaries, 3):
        return {}
    # `Max` may be somebody's name, so an average or the figures themselves must bear it out.
    if summaries == len(statistics) and not any(_holds_extremes(profile, at) for at in statistics):
        return {}
    return dict.fromkeys(statistics, emphasised("evident=statistic"))


def _holds_extremes(profile: Profile, at: int) -> bool:
    """True if each of the row's figures is the least or the greatest of those above it."""
    columns = ((column[at], list(filter(None, column[:at]))) for column in profile.figures.numbers.columns)
    return all(above and value in (min(above), max(above)) for value, above in columns)


def _series_cues(profile: Profile, body: Sequence[int]) -> dict[int, Tokens]:
    """A year alone in its row is a record without figures, if it keeps the order of the years around it."""
    lone = {at for at in body if profile.makeups[at].filled <= 1}
    if not lone or len(lone) == len(body):
        return {}
    years = [match[0] if (match := _YEAR.match(profile.stubs[at])) else "" for at in body]
    cues: dict[int, Tokens] = {}
    for number, at in enumerate(body[1:-1], 1):
        before, own, after = years[number - 1 : number + 2]
        is_in_order = before <= own <= after or before >= own >= after
        if before and own and after and is_in_order and at in lone:
            cues[at] = emphasised("lone_in_series")
    return cues


def _count_cues(profile: Profile, body: Sequence[int]) -> dict[int, Tokens]:
    """A last line such as `(3 rows)` counts the records."""
    if len(body) < 3 or profile.makeups[body[-1]].filled > 1 or profile.makeups[body[-2]].filled <= 1:
        return {}
    counts_records = re.search(rf"(?<![\w.,-]){len(body) - 1} [^\W\d]", profile.stubs[body[-1]])
    return {body[-1]: emphasised("counts_records")} if counts_records else {}
