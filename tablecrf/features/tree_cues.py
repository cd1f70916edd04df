"""Cues from the row tree, built on a generous guess at the labels.

Any row that might be a total is taken for one, and any row of one cell for a heading. The cues then say how
that worked out: whether the row has children, whether they add up to it, and whether its siblings' do too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from tablecrf.features.label_cues import label_cues
from tablecrf.features.parent_cues import ParentCues, emphasised
from tablecrf.features.profile import Profile, Tokens, share_bin, shifted
from tablecrf.figures.columns import Columns, find_columns
from tablecrf.grid import Row, cell_width, cells
from tablecrf.tree import arrange, with_joins
from tablecrf.tree.continuations import Entry, Joins, find_joins
from tablecrf.tree.lines import Line, Role
from tablecrf.values import Shape, classify
from tablecrf.values.content import content_of

_BODY = ("first", "body", "last")
_DEEPEST_HEADER, _LONGEST_RUN_ON = 6, 4

_Cues = dict[int, Tokens]
"""By the position of a row in the profile."""


def tree_cues(profile: Profile) -> Iterator[Tokens]:
    found = [_under_merged_cell(profile)]
    if "first" in profile.zones and not profile.holds_pairs:
        found += _body_cues(profile)
    merged: _Cues = {}
    for cues in found:
        for at, tokens in cues.items():
            merged[at] = merged.get(at, ()) + tokens
    for at in profile.described:
        yield merged.get(at, ())


def _under_merged_cell(profile: Profile) -> _Cues:
    """A row that a cell of the header's first row reaches down into is of the header too."""
    opening = profile.zones.index("opening") if "opening" in profile.zones else len(profile.rows)
    cues: _Cues = {}
    for at in range(opening + 1, min(opening + _DEEPEST_HEADER, len(profile.rows))):
        spans = (profile.rows[at].spans or {}).values()
        if any(span.down >= profile.positions[at] - profile.positions[opening] for span in spans):
            cues[at] = ("under_opening_cell", f"under_opening_cell|{profile.forms[at]}")
    return cues


def _body_cues(profile: Profile) -> list[_Cues]:
    rows, zones = profile.rows, profile.zones
    body = _likely_body(profile)
    above = [Entry(at, "H", rows[at]) for at in range(max(body.start - _DEEPEST_HEADER, 0), body.start)]
    entries = [Entry(at, "D", rows[at]) for at in body if any(rows[at].texts)]
    columns = find_columns([entry.row for entry in entries if profile.makeups[entry.at].filled > 1])
    header = [entry.row for entry in above if zones[entry.at] != "top"]
    joins = _likely_joins(entries, header, columns, zones)
    found = [_join_cues(joins, profile), _cell_cues([*above, *entries], columns, profile)]
    if profile.is_excerpt:
        return found
    whole_rows = [entry for entry in with_joins(entries, joins) if zones[entry.at] != "foot"]
    guessed = _guessed(whole_rows, profile, columns)
    every_line, lines = arrange(guessed, [entry.at for entry in guessed], profile.figures, columns)
    return [
        *found,
        *label_cues(profile, [entry.at for entry in entries]),
        _heading_cues(every_line, profile),
        ParentCues(lines, profile).cues(),
    ]


def _likely_body(profile: Profile) -> range:
    """The rows of figures, with the one-cell rows just above them and all that follows without a gap."""
    zones, positions = profile.zones, profile.positions
    start = stop = zones.index("first")
    while stop < len(zones) and (zones[stop] in _BODY or positions[stop] == positions[stop - 1] + 1):
        stop += 1
    while start and zones[start - 1] == "head" and profile.makeups[start - 1].filled <= 1:
        start -= 1
    return range(start, stop)


def _likely_joins(entries: list[Entry], header: list[Row], columns: Columns, zones: list[str]) -> Joins:
    """The rows below the last figures may continue the last record, or be notes that would hide a habit."""
    inner = [entry for entry in entries if zones[entry.at] != "foot"]
    joins = find_joins(inner, header, columns)
    foot = entries[len(inner) :]
    for count in range(1, min(len(foot), _LONGEST_RUN_ON) + 1):
        longer = find_joins([*inner, *foot[:count]], header, columns)
        if len(longer.texts) + len(longer.second_lines) <= len(joins.texts) + len(joins.second_lines):
            break
        joins = longer
    return joins


def _guessed(entries: Sequence[Entry], profile: Profile, columns: Columns) -> list[Entry]:
    adds_up = {at for at, found in profile.figures.sums.items() if found.agreement.is_convincing}
    guessed = []
    for entry in entries:
        makeup = profile.makeups[entry.at]
        is_marked = profile.keywords[entry.at] != "none" or profile.emphasis[entry.at] == "bold"
        if makeup.filled <= 1 and not makeup.has_figures:
            guessed.append(entry._replace(label="G"))
        elif columns.figures and (entry.at in adds_up or is_marked):
            guessed.append(entry._replace(label="A"))
        else:
            guessed.append(entry)
    return guessed


def _join_cues(joins: Joins, profile: Profile) -> _Cues:
    cues: _Cues = {}
    for at, owner in joins.texts.items():
        cues[at] = (
            *emphasised("continues"),
            f"continues={'above' if owner < at else 'below'}|{profile.zones[at]}",
        )
        cues[owner] = ("is_continued",)
    for at in joins.second_lines:
        cues[at] = (*emphasised("continues"), f"second_line|header={joins.has_second_header}")
    return cues


def _cell_cues(records: Sequence[Entry], columns: Columns, profile: Profile) -> _Cues:
    """One text over the columns of figures: a line of units, or a remark beside a record's label."""
    cues: _Cues = {}
    shifted_levels = shifted(profile.levels, 1, 0.0)
    for entry in records if columns.figures else ():
        if profile.makeups[entry.at].has_figures and not entry.row.spans:
            continue
        over = {slot: text for slot, text in cells(entry.row).items() if slot not in columns.labels}
        if len(over) != 1 or classify(next(iter(over.values()))) is not Shape.TEXT:
            continue
        width = cell_width(entry.row, min(over))
        covered = share_bin(
            sum(min(over) <= slot < min(over) + width for slot in columns.figures), len(columns.figures)
        )
        label = next((text for text in entry.row.texts[: columns.labels.stop] if text), "")
        if not label:
            cues[entry.at] = (
                f"over_figures={covered}|{profile.zones[entry.at]}",
                f"over_figures|merged={width > 1}",
            )
        elif width > 1 and len(columns.figures) > 1:
            neighbours = profile.stubs[max(entry.at - 1, 0) : entry.at + 2]
            cues[entry.at] = (
                f"remark={covered}|label={content_of(label)}",
                f"remark={covered}|next_set_in={shifted_levels[entry.at] > profile.levels[entry.at]}",
                f"remark={covered}|label_repeats={neighbours.count(label) > 1}",
            )
    return cues


def _heading_cues(lines: Sequence[Line], profile: Profile) -> _Cues:
    cues: _Cues = {}
    headings = [line for line in lines if line.role is Role.HEADING]
    first_labels = Counter(line.children[0].label for line in headings if line.children)
    for line in headings:
        members = line.children
        is_set_in = bool(members) and (members[0].slot, members[0].indent) > (line.slot, line.indent)
        has_total = bool(members) and members[-1].closes
        repeats = bool(members) and first_labels[members[0].label] > 1
        cues[line.at] = (
            f"heads|opens_alike={repeats}",
            f"heads={min(len(members), 3)}|set_in={is_set_in}",
            f"heads|total={has_total}",
        )
    # A line above the header is the first heading, and no title, if later headings look just like it.
    above = [at for at in range(lines[0].at if lines else 0) if profile.makeups[at].filled <= 1]
    if above and headings and headings[0] is not lines[0]:
        is_alike = _look(above[-1], profile) == _look(headings[0].at, profile)
        cues[above[-1]] = (f"like_later_headings={is_alike}|styled={bool(profile.rows[above[-1]].styles)}",)
    return cues


def _look(at: int, profile: Profile) -> tuple[object, ...]:
    style = profile.stub_styles[at]
    return profile.forms[at], profile.levels[at], style.bold, style.size, style.background, style.align
