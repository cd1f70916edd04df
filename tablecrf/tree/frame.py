"""Parts a region's rows into its body and what frames it: titles, the header and notes."""

from dataclasses import dataclass, field
from itertools import chain

from tablecrf.grid import PLAIN, Row, cells
from tablecrf.labels import Region
from tablecrf.tree.continuations import Entry
from tablecrf.tree.headers import FIRST_RECORDS, Header, LaterHeader, is_spanner

UNITS, SECTION = "U", "S"
"""Labels of header rows that stand among the records, beside the labels that the model gives."""


@dataclass
class Frame:
    titles: list[Entry] = field(default_factory=list)
    header: list[Row] = field(default_factory=list)
    body: list[Entry] = field(default_factory=list)
    """Labelled D, A, G, `UNITS` or `SECTION`. Of a long flat list, only the two ends."""
    notes: list[Entry] = field(default_factory=list)
    section_corner: str = ""
    """The text in the header's first column that names the first section, and not the column."""


def visible_entries(region: Region, include_hidden: bool, without: range = range(0)) -> list[Entry]:
    """The rows that hold something, with `?` read as a record and `B` as a note."""
    labels, rows = region.labels.replace("?", "D").replace("B", "N"), region.grid.rows
    return [
        Entry(at, labels[at], rows[at])
        for at in chain(range(without.start), range(without.stop, len(labels)))
        if (include_hidden or not rows[at].hidden) and _says_something(rows[at], labels[at])
    ]


def _says_something(row: Row, label: str) -> bool:
    """Empty input boxes would be a record of nothing, and cells merged from above would repeat one."""
    if not any(row.texts):
        return any(extra.formula for extra in (row.extras or {}).values())
    return not row.spans or label == "H" or bool(cells(row))


def frame_of(entries: list[Entry]) -> Frame:
    labels = "".join(entry.label for entry in entries)
    start = start_of_body(labels)
    stop = max(labels.rfind("D") + 1, labels.rfind("A") + 1, start)
    frame = Frame()
    top = entries[:start]
    names = [entry for entry in top if entry.label == "H"]
    frame.titles = [entry for entry in top if entry.label == "T"]
    frame.notes = [entry for entry in top if entry.label == "N"]
    records = [entry.row for entry in entries[start : start + FIRST_RECORDS] if entry.label in "DA"]
    header = Header([entry.row for entry in names], [entry.row for entry in frame.titles], records)
    for position, entry in enumerate(entries[start:stop], start):
        if entry.label in "DA":
            frame.body.append(entry)
        elif entry.label == "H" and _heads_next_row(entry.row, entries[position + 1].row, header):
            frame.body.append(entry._replace(label="G"))
        else:
            _place_interruption(entry, header, names, frame)
    opening = [entry for entry in top if entry.label in "GA"]
    opening += _opening_section(names, frame) + _opening_title(top, entries[start:stop], frame)
    frame.body[:0] = sorted(opening)
    frame.header = [entry.row for entry in names]
    for entry in entries[stop:]:
        if entry.label != "H" or header.role_of(entry.row) is not LaterHeader.REPEAT:
            frame.notes.append(entry)
    return frame


def start_of_body(labels: str) -> int:
    """The position of the first record, or of a total before it. A total above the header does not count."""
    first_record = labels.find("D") if "D" in labels else len(labels)
    first_header = labels.find("H", 0, first_record)
    first_total = labels.find("A", max(first_header, 0), first_record)
    return first_total if first_total >= 0 else first_record


def _heads_next_row(row: Row, following: Row, header: Header) -> bool:
    """True for a row of labels whose first one the next row does not replace."""
    return header.role_of(row) is LaterHeader.LABELS and min(cells(row)) not in cells(following)


def _place_interruption(entry: Entry, header: Header, names: list[Entry], frame: Frame) -> None:
    """A row among the data that is not data: a heading, a repeat of the header, or else a note."""
    row = entry.row
    role = header.role_of(row) if entry.label == "H" else None
    if role is LaterHeader.RENAMED:
        frame.body.append(entry._replace(label=SECTION))
    elif role is LaterHeader.SPANNER or (role is LaterHeader.REPEAT and _is_line_of_units(row, names)):
        frame.body.append(entry._replace(label=UNITS))
    elif cells(row) and (entry.label == "G" or (entry.label == "T" and not header.is_title_again(row))):
        frame.body.append(entry._replace(label="G"))
    elif role is not LaterHeader.REPEAT:
        frame.notes.append(entry)


def _is_line_of_units(row: Row, names: list[Entry]) -> bool:
    """True for a row like the header's last, where that is one text below the names of the columns."""
    return len(names) > 1 and bool(cells(row)) and is_spanner(row) and cells(row) == cells(names[-1].row)


def _opening_section(names: list[Entry], frame: Frame) -> list[Entry]:
    """Where later header rows name their sections or units, the header names the first. It gives that up."""
    opening = []
    has_later_units = any(entry.label == UNITS or _is_over_figures_alone(entry) for entry in frame.body)
    if has_later_units and names and _is_line_of_units(names[-1].row, names):
        opening.append(names.pop()._replace(label=UNITS))
    if sections := [entry.row for entry in frame.body if entry.label == SECTION]:
        corners = [entry for entry in names if 0 in cells(entry.row)]
        renamed = [
            entry for entry in corners if Header([entry.row]).role_of(sections[0]) is LaterHeader.RENAMED
        ]
        for entry in (renamed or corners)[-1:]:
            frame.section_corner = entry.row.texts[0]
            opening.append(entry._replace(label=SECTION))
    return opening


def _opening_title(top: list[Entry], later: list[Entry], frame: Frame) -> list[Entry]:
    """Where later titles head groups, a like one directly over the first rows heads the first."""
    if len(frame.titles) < 2 or top[-1].label != "T":
        return []
    headings = {entry.at for entry in frame.body if entry.label == "G"}
    looks = {_look(entry.row) for entry in later if entry.label == "T" and entry.at in headings}
    return [frame.titles.pop()._replace(label="G")] if _look(top[-1].row) in looks else []


def _look(row: Row) -> tuple[object, ...]:
    slot = min(cells(row), default=0)
    style = row.styles[slot] if row.styles else PLAIN
    return slot, row.indent, style.bold, style.size, style.background


def _is_over_figures_alone(entry: Entry) -> bool:
    return entry.label == "G" and not entry.row.texts[0]
