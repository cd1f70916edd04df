"""Gives every visible row of a labelled region its one place: title, header, body, group or note."""

import re
from dataclasses import dataclass, field

from tablecrf.grid import Row, cells, raised_marks
from tablecrf.labels import Region
from tablecrf.regions.stacked import Header, LaterHeader, is_spanner
from tablecrf.schema.structure.groups import Entry, Heading, Path, group_paths
from tablecrf.values.lines import line_text

Labelled = list[tuple[str, Row]]
_LONGEST_TITLE = 200
_SHORTEST_WRAPPED = 20
_HEADNOTE = re.compile(r"[(\[（]|[\w ]{1,20}[:：]")


@dataclass
class Outline:
    titles: list[Row] = field(default_factory=list)
    header: list[Row] = field(default_factory=list)
    records: list[Row] = field(default_factory=list)
    aggregates: list[Row] = field(default_factory=list)
    notes: list[Row] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    """For each record, then each aggregate. Empty if there are no groups."""
    records_before: list[int] = field(default_factory=list)
    """For each aggregate."""
    corner_is_group: bool = False
    """The header's first cell names the first section, not the first column."""


def visible_rows(region: Region, include_hidden: bool) -> Labelled:
    """The rows that hold something, with `?` read as a record and `B` as a note."""
    labels = region.labels.replace("?", "D").replace("B", "N")
    return [
        (label, row)
        for label, row in zip(labels, region.grid.rows)
        if (include_hidden or not row.hidden) and _says_something(row, label)
    ]


def _says_something(row: Row, label: str) -> bool:
    """Empty input boxes would be a record of nothing, and cells merged from above would repeat one."""
    if not any(row.texts):
        return any(extra.formula for extra in (row.extras or {}).values())
    return not row.spans or label == "H" or bool(cells(row))


def outline_of(rows: Labelled) -> Outline:
    outline = Outline()
    first = next((at for at, (label, _) in enumerate(rows) if label in "DA"), len(rows))
    end = next((at + 1 for at in reversed(range(first, len(rows))) if rows[at][0] in "DA"), first)
    outline.header = [row for label, row in rows[:first] if label == "H"]
    header = Header(outline.header, [row for label, row in rows[:first] if label == "T"])
    body = _read_body(rows[first:end], header, outline)
    opening = _read_top(rows[:first], [entry for entry in body if isinstance(entry, Heading)], outline)
    outline.notes += [
        row for label, row in rows[end:] if label != "H" or header.role_of(row) != LaterHeader.REPEAT
    ]
    _place_groups(_unwrapped([*opening, *body]), outline)
    if len(outline.notes) > 1:
        order = {id(row): at for at, (label, row) in enumerate(rows) if label != "D"}
        outline.notes.sort(key=lambda row: order[id(row)])
    return outline


def _read_body(rows: Labelled, header: Header, outline: Outline) -> list[Entry]:
    entries: list[Entry] = []
    for entry in rows:
        label, row = entry
        if label == "D":
            outline.records.append(row)
        elif label == "A":
            outline.aggregates.append(row)
            outline.records_before.append(len(outline.records))
        else:
            entries += _read_interruption(label, row, header, outline)
            continue
        entries.append(entry)
    return entries


def _read_interruption(label: str, row: Row, header: Header, outline: Outline) -> list[Heading]:
    """A row among the data that is not data: a heading, a repeat of the header, or else a note."""
    role = header.role_of(row) if label == "H" else None
    texts = list(cells(row).values())
    if role is LaterHeader.RENAMED:
        outline.corner_is_group = True
        return [Heading(row, texts[0], is_spanner=True)]
    if role is LaterHeader.SPANNER or (role is LaterHeader.REPEAT and _is_value_spanner(row, outline)):
        return [_spanner(row)]
    if texts and (label == "G" or (label == "T" and not header.is_title_again(row))):
        return [Heading(row, line_text(row))]
    if role is not LaterHeader.REPEAT:
        outline.notes.append(row)
    return []


def _spanner(row: Row) -> Heading:
    return Heading(row, " ".join(dict.fromkeys(cells(row).values())), is_spanner=True)


def _is_value_spanner(row: Row, outline: Outline) -> bool:
    """True for a row like the header's last, where that is a lone spanner below the column names."""
    last = outline.header[-1:]
    return len(outline.header) > 1 and bool(cells(row)) and is_spanner(row) and cells(row) == cells(last[0])


def _read_top(rows: Labelled, later: list[Heading], outline: Outline) -> list[Heading]:
    """Place the rows above the first record, and give the headings that are open there."""
    header_at = next((at for at, (label, _) in enumerate(rows) if label == "H"), 0)
    opening = _first_section(later, outline)
    for at, (label, row) in enumerate(rows):
        if label == "G" and cells(row) and (later or at >= header_at):
            opening.append(Heading(row, line_text(row)))
        elif label in "TG":
            outline.titles.append(row)
        elif label == "N":
            outline.notes.append(row)
    if later and not opening and outline.titles:
        # The first of several like headings is easily taken for the title.
        heading = Heading(outline.titles[-1], line_text(outline.titles[-1]))
        if heading.text and heading.row.styles and heading.rank == later[0].rank:
            outline.titles.pop()
            opening.append(heading)
    _shorten_title(outline)
    return opening


def _first_section(later: list[Heading], outline: Outline) -> list[Heading]:
    """Where later header rows name their sections, the header names the first."""
    if outline.corner_is_group:
        corners = [row for row in outline.header if 0 in cells(row)]
        return [Heading(row, row.texts[0], is_spanner=True) for row in corners[-1:]]
    has_spanners = any(heading.is_spanner for heading in later)
    if has_spanners and outline.header and _is_value_spanner(outline.header[-1], outline):
        return [_spanner(outline.header.pop())]
    return []


def _shorten_title(outline: Outline) -> None:
    """The title is the first lines that stand together. The other text above the table is notes."""
    titles = [row for row in outline.titles if cells(row)]
    count, length = 0, 0
    for row in titles:
        length += len(line_text(row))
        is_apart = row.index != titles[count - 1].index + 1 or _HEADNOTE.match(line_text(row))
        if count and (is_apart or length > _LONGEST_TITLE):
            break
        count += 1
    outline.titles = titles[:count]
    outline.notes += titles[count:]


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """A heading that goes on in lower case on the next row is one heading."""
    kept: list[Entry] = []
    for entry in entries:
        last = kept[-1] if kept else None
        if isinstance(entry, Heading) and isinstance(last, Heading) and _goes_on(last, entry):
            last.text += f" {entry.text}"
            last.more_rows.append(entry.row)
        else:
            kept.append(entry)
    return kept


def _goes_on(first: Heading, second: Heading) -> bool:
    is_cut_short = (
        len(first.text) > _SHORTEST_WRAPPED and not first.text.endswith(":") and first.text[0].isupper()
    )
    return is_cut_short and second.text[0].islower() and not (first.is_spanner or second.is_spanner)


def _place_groups(entries: list[Entry], outline: Outline) -> None:
    headings = [entry for entry in entries if isinstance(entry, Heading)]
    if not headings:
        return
    paths = group_paths(entries)
    labels = [entry[0] for entry in entries if not isinstance(entry, Heading)]
    outline.paths = [path for wanted in "DA" for label, path in zip(labels, paths) if label == wanted]
    outline.notes += [row for h in headings if h.first_member is None for row in (h.row, *h.more_rows)]


def title_of(rows: list[Row]) -> str:
    return " ".join(
        line_text(row) + "".join(f"[{mark.strip('[]')}]" for mark in raised_marks(row)) for row in rows
    )


def notes_of(rows: list[Row]) -> list[str]:
    """Each row as a line, led by its marks: a footnote begins with the mark that it explains."""
    return [text for row in rows if (text := " ".join([*raised_marks(row), line_text(row)]).strip())]
