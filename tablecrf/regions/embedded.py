"""A table of records inside a table of pairs, such as the career in a player's infobox.

    Born     1954
    Career
    Years    Team     Goals      <- a header among the pairs
    1974-77  Burgos   21
    1977-87  Madrid   85

Read as pairs, `1974-77` would name a column. So these rows become a table of their own.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from tablecrf.grid import Row, cells, continues
from tablecrf.labels import Region
from tablecrf.values.lines import line_text

_HEADER = re.compile("H(?:B*H)*")
_SECTION = re.compile("G?[^GH]*")
"""In row labels: a heading, if there is one, and the rows under it."""


def split_embedded(region: Region) -> list[Region]:
    """The pairs, and then each table of records that stood among them."""
    if not region.holds_pairs or "H" not in region.labels.partition("D")[2]:
        return [region]
    first_pair = region.labels.index("D")
    top_header = [region.grid.rows[at].texts for at in range(first_pair) if region.labels[at] == "H"]
    left = set(range(len(region.labels)))
    tables = []
    for match in _HEADER.finditer(region.labels, first_pair):
        header = range(*match.span())
        if region.grid.rows[header.start].texts in top_header:
            continue
        if body := _body_of(region, header, left, first_pair):
            tables.append(_as_table(region, header, body))
            left -= {*header, *body}
    return [_with_rows(region, sorted(left)), *tables] if tables else [region]


def _body_of(region: Region, header: range, left: set[int], first_pair: int) -> list[int]:
    """The headings and records that belong under a header. Empty if it is over pairs."""
    rows, labels = region.grid.rows, region.labels
    slots = {slot for at in header for slot in cells(rows[at])}
    own, *later = _sections(labels, header.stop, len(labels))
    records = _records(region, own)
    names = [name for at in records if (name := rows[at].texts[0].strip("-– "))]
    is_dated = bool(names) and all(name[0].isdigit() for name in names)
    if len(slots) < 3 or not any(_is_like_record(rows[at], slots, is_dated) for at in records):
        return []
    heading = [header.start - 1] if labels[header.start - 1] == "G" else []

    def members(section: Sequence[int]) -> list[int]:
        """A neighbouring section belongs to the table if it has no header, and its rows are like these."""
        others = _records(region, section)
        is_alike = all(_is_like_record(rows[at], slots, is_dated) for at in others)
        is_free = left.issuperset(section) and first_pair not in section
        return [section[0], *others] if others and labels[section[0]] == "G" and is_alike and is_free else []

    body = heading + records
    for section in later:
        if not (found := members(section)):
            break
        body += found
    earlier = _sections(labels, labels.rfind("H", 0, header.start) + 1, header.start - len(heading))
    for section in reversed(earlier):
        if not (found := members(section)):
            break
        body = found + body
    return body


def _sections(labels: str, start: int, stop: int) -> list[range]:
    """The sections from `start` up to the next header or `stop`. The first may be empty."""
    next_header = labels.find("H", start, stop)
    matches = _SECTION.finditer(labels, start, stop if next_header < 0 else next_header)
    return [range(*match.span()) for match in matches if match[0] or match.start() == start]


def _records(region: Region, section: Sequence[int]) -> list[int]:
    return [at for at in section if region.labels[at] in "DA"]


def _is_like_record(row: Row, slots: set[int], is_dated: bool) -> bool:
    """Two cells alone would be a pair, unless the first is a year or nothing, as in the table's records."""
    own = cells(row)
    if len(own) > 2:
        return len(own) <= len(slots)
    return is_dated and slots.issuperset(own) and not row.texts[0][:1].isalpha()


def _as_table(region: Region, header: range, body: list[int]) -> Region:
    headings = [at for at in body if region.labels[at] == "G"]
    if headings == [header.start - 1]:
        table = _with_rows(region, [*headings, *header, *body[1:]])
        table = replace(table, labels="T" + table.labels[1:])
    else:
        table = _with_rows(region, [*header, *body])
    rows = [_unmerged(row) if label == "D" else row for row, label in zip(table.grid.rows, table.labels)]
    # The name of the subject says whose records these are.
    subject = next(
        (line_text(row) for row, label in zip(region.grid.rows, region.labels) if label == "T"), ""
    )
    grid = replace(table.grid, rows=rows, caption=table.grid.caption or subject)
    return replace(table, grid=grid, kind="vertical")


def _unmerged(row: Row) -> Row:
    """An infobox stretches a row's last cell to its edge. That does not make it the value of each column."""
    covered = {slot for slot in row.spans or () if continues(row, slot)}
    texts = ["" if slot in covered else text for slot, text in enumerate(row.texts)]
    extras = {slot: extra for slot, extra in (row.extras or {}).items() if slot not in covered}
    return replace(row, texts=texts, spans=None, extras=extras or None)


def _with_rows(region: Region, rows: Sequence[int]) -> Region:
    labels = "".join(region.labels[at] for at in rows)
    confidence = [region.confidence[at] for at in rows]
    return replace(region, grid=region.grid.select(rows), labels=labels, confidence=confidence)
