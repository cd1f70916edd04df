"""Where one table ends and the next begins, going down a labelled grid."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tablecrf.grid import Row, cells
from tablecrf.labels import SHAPE_OF_KIND, Region
from tablecrf.tree.frame import start_of_body
from tablecrf.tree.headers import FIRST_RECORDS, Header, LaterHeader
from tablecrf.values.lines import line_text
from tablecrf.values.words import says_continued

_BETWEEN_DATA = re.compile(r"(?<=[DA?])[^DA?]+(?=[DA?])")
"""In row labels: a run of other rows between two rows of data."""


def split_stacked(region: Region) -> list[Region]:
    """A region for each of the tables that stand one below the other in this one."""
    if SHAPE_OF_KIND[region.kind] not in ("records", "pairs") or region.holds_pairs:
        return [region]
    parts = list(stacked_parts(region))
    if len(parts) < 2:
        return [region]
    return [_part_of(region, rows) for rows in parts]


def _part_of(region: Region, rows: range) -> Region:
    kept = slice(rows.start, rows.stop)
    return replace(
        region, grid=region.grid.select(rows), labels=region.labels[kept], confidence=region.confidence[kept]
    )


def stacked_parts(region: Region) -> Iterator[range]:
    """The rows of each table. Notes stay with the table above them."""
    rows, labels = region.grid.rows, region.labels
    start = 0
    top = _TableTop(rows, labels, start)
    for gap in _BETWEEN_DATA.finditer(labels):
        if gap.start() < top.first:  # Only a total that stands above the header comes before this gap.
            continue
        has_header_or_title = "H" in gap[0] or "T" in gap[0]
        if has_header_or_title and top.ends_at(
            range(*gap.span()), on_sheet=region.grid.medium.may_hold_several
        ):
            cut = gap.start() + _opening(gap[0])
            yield range(start, cut)
            start = cut
            top = _TableTop(rows, labels, start)
    yield range(start, len(labels))


def _opening(gap: str) -> int:
    """Where in the rows between two tables the second one begins."""
    first = min(gap.index(label) for label in "TH" if label in gap)
    return len(gap[:first].rstrip("GB"))


class _TableTop:
    """The title, header and first record of the table that begins at `start`."""

    def __init__(self, rows: list[Row], labels: str, start: int) -> None:
        self._rows, self._labels = rows, labels
        self.first = start + start_of_body(labels[start:].replace("?", "D"))
        above = range(start, self.first)
        records = self._labelled("D", range(self.first, min(self.first + FIRST_RECORDS, len(rows))))
        self._header = Header(self._labelled("H", above), self._labelled("T", above), records)

    def _labelled(self, label: str, positions: range) -> list[Row]:
        return [self._rows[at] for at in positions if self._labels[at] == label and not self._rows[at].hidden]

    def ends_at(self, gap: range, *, on_sheet: bool) -> bool:
        """True if the headers and titles in a gap between records begin another table."""
        roles = {self._header.role_of(row) for row in self._labelled("H", gap)}
        titles = [row for row in self._labelled("T", gap) if cells(row)]
        is_continued = any(says_continued(line_text(row)) for row in titles)
        is_retitled = not is_continued and not all(map(self._header.is_title_again, titles))
        if LaterHeader.DIFFERENT in roles or (is_retitled and roles):
            return True
        if is_retitled:
            return not self._fills_same_columns(self._rows[gap.stop], gap.start)
        # Figures in other columns than this table's are not under its header.
        if LaterHeader.LABELS in roles and not self._header.covers(self._rows[gap.stop]):
            return True
        is_set_apart = on_sheet and any(self._rows[at].blank for at in gap)
        return is_set_apart and not roles.isdisjoint((LaterHeader.RENAMED, LaterHeader.FIGURES))

    def _fills_same_columns(self, row: Row, end: int) -> bool:
        """True if the row's last text is in a slot where one of this table's first rows ends too."""
        above = self._rows[self.first : min(end, self.first + FIRST_RECORDS)]
        return max(cells(row), default=0) in {max(cells(other), default=0) for other in above}
