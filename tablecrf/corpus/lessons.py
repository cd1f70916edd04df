"""What a corrected table has to teach others of its layout, as plain data. `teaching` applies it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.outline import Outline, digest, outlines, worded_cells
from tablecrf.corpus.regions import annotated_regions, cells_outside
from tablecrf.grid import Grid
from tablecrf.labels import DATA_KINDS, UNKNOWN, Placing
from tablecrf.values.words import mentions_total

_VERSION = 2
"""Goes up when `outline` changes. A line's lesson is then made anew, but a model's must be migrated."""
_MOST_RECORDS = 300
"""The words of so many records are kept, the odd ones first. The others are known by their form."""


@dataclass(frozen=True)
class Part:
    """The lesson of one range, or of the whole grid. Rows are known by the keys of their `Outline`."""

    header: list[list[str]]
    """The words of each row of the header, the row with the most first. Empty if there is no header."""
    labels: dict[str, str]
    """By a row's words, its place at an edge, or its form.

    `?` where these had two labels.
    """
    at_edges: dict[str, int]
    """How often each of the keys occurred that never stood among the records."""
    forms: list[str]
    """Those that only records had, the commonest first."""
    links: list[list[Any]] = field(default_factory=list)
    """`parents` or `joins`, the row's key, the other row's or None, and how many rows down that is."""


@dataclass(frozen=True)
class Frame:
    """Where a range stood. Its rows are source columns, if it is horizontal."""

    rows_above: int
    """From its top to the header's row with the most words."""
    first_slot: int
    """Of that row's first words, from the range's left."""
    is_open: list[bool]
    """For above, and for the right: true if no cell was left out there, so that it may grow."""
    stop: str | None
    """The key of the first filled row below it."""


@dataclass(frozen=True)
class Lesson:
    line: Annotation
    layout: str
    """What the lesson is looked up by: see `layout_key`."""
    outline: str
    """Equal for tables that differ only in their figures and dates."""
    parts: list[Part]
    frames: list[Frame]
    """One for each part, if the line has ranges."""
    left_out: int
    """How many filled cells were outside the ranges."""

    @property
    def teacher(self) -> str:
        """The corrected table, as messages name it. The catalog does too, so it has no folders."""
        name = PureWindowsPath(str(self.line.other.get("source", self.line.document))).name
        return f"{name}, table {self.line.table}"

    def to_json(self) -> dict[str, Any]:
        keys = {"of": _labels_digest(self.line), "layout": self.layout, "outline": self.outline}
        keys_of_parts = {"parts": list(map(asdict, self.parts)), "frames": list(map(asdict, self.frames))}
        return keys | keys_of_parts | {"left_out": self.left_out}


def stored_lesson(line: Annotation) -> Lesson | None:
    """That of the key `lesson`, unless somebody has edited the line since."""
    stored = line.other.get("lesson")
    if not isinstance(stored, dict) or stored.get("of") != _labels_digest(line):
        return None
    try:
        parts, frames = (
            [Part(**each) for each in stored["parts"]],
            [Frame(**each) for each in stored["frames"]],
        )
        return Lesson(line, stored["layout"], stored["outline"], parts, frames, stored["left_out"])
    except (KeyError, TypeError):
        return None


def with_lesson(line: Annotation, grid: Grid) -> Annotation:
    """The line with its lesson stored in it, so that it teaches without its document."""
    other = {key: value for key, value in line.other.items() if key not in ("lesson", "made_for")}
    lesson = lesson_of(line, grid)
    return replace(line, other=other | {"lesson": lesson.to_json()} if lesson else other)


def _labels_digest(line: Annotation) -> str:
    keys = line.to_json()
    return digest(json.dumps([_VERSION, *map(keys.get, ("kind", "rows", "regions", "parents", "joins"))]))


def lesson_of(line: Annotation, grid: Grid) -> Lesson | None:
    """`line` must fit the grid. None if the grid is blank."""
    rows = outlines(grid)
    if not rows:
        return None
    if line.regions:
        return _lesson_of_ranges(line, grid, rows)
    if line.kind == "horizontal":  # Then `rows` says nothing of the records, which are columns.
        part, _ = _part(outlines(grid.transposed()), UNKNOWN * grid.width)
        layout = layout_key(part.header[0], is_turned=True) if part.header else ""
        return Lesson(line, layout, outline_key(rows), [part], [], 0)
    labels = "".join(grid.in_display_order(line.rows)) if line.rows else UNKNOWN * len(grid.rows)
    if line.kind not in (None, *DATA_KINDS):
        labels = "N" * len(labels)
    part, _ = _part(rows, labels)
    part = replace(part, links=_links(grid, rows, line.placing))
    layout = layout_key(part.header[0]) if part.header else headless_key(rows)
    return Lesson(line, layout, outline_key(rows), [part], [], 0)


def _lesson_of_ranges(line: Annotation, grid: Grid, rows: list[Outline]) -> Lesson:
    parts, frames, layouts = [], [], []
    outside = cells_outside(grid, line.regions or ())
    for region in annotated_regions(grid, line):
        own, is_turned = outlines(region.grid), region.grid.is_transposed
        part, anchor = _part(own, region.labels)
        parts.append(replace(part, links=_links(region.grid, own, region.placing or line.placing)))
        whole = grid.transposed() if is_turned else grid
        first, last, columns = region.grid.rows[0].index, region.grid.rows[-1].index, region.grid.columns
        header = region.grid.rows[anchor.at if anchor else 0]
        if anchor:
            (line_of_sheet,) = (row for row in whole.rows if row.index == header.index)
            layouts.append(
                (is_turned, -len(anchor.words), layout_key(worded_cells(line_of_sheet).values(), is_turned))
            )
        left_out = [cell[::-1] for cell in outside] if is_turned else outside
        is_open = [
            not any(row < first and column in columns for row, column in left_out),
            not any(first <= row <= last and column > columns[-1] for row, column in left_out),
        ]
        strip = whole.select(None, [at for at, column in enumerate(whole.columns) if column in columns])
        below = [row.keys[0] for row in outlines(strip) if strip.rows[row.at].index > last]
        slot = min(worded_cells(header), default=0)
        frames.append(Frame(header.index - first, slot, is_open, below[0] if below else None))
    layout = min(layouts)[2] if layouts else headless_key(rows)
    return Lesson(line, layout, outline_key(rows), parts, frames, len(outside))


def layout_key(words: Iterable[str], is_turned: bool = False) -> str:
    """Of a whole row of a grid, or a whole column if `is_turned`, that may be a header."""
    return ("column " if is_turned else "row ") + digest("\t".join(words))


def headless_key(rows: Sequence[Outline]) -> str:
    """Without a header, a layout is the form of its commonest rows."""
    return "form " + Counter(row.form for row in rows).most_common(1)[0][0]


def outline_key(rows: Sequence[Outline]) -> str:
    return digest(" ".join(f"{row.at} {row.keys[0]} {row.form}" for row in rows))


def _part(rows: list[Outline], labels: str) -> tuple[Part, Outline | None]:
    """The lesson of these rows, and the row of their header that has the most words."""
    header = _header(rows, labels)
    anchor = header[0] if header else None
    records = [row for row in rows if labels[row.at] == "D"]
    body = range(records[0].at, records[-1].at + 1) if records else range(0)
    said = []
    for row in (row for row in rows if row.words or row.at in body):
        # A section that is nil looks like a record. Once it has items, it is their total.
        is_nil_record = row.is_nil and labels[row.at] == "D"
        said += [(key, labels[row.at]) for key in (row.keys[:1] if is_nil_record else row.keys)]
    for edge in edges(rows, anchor):
        for row, key in edge.places:
            said.append((key, labels[row.at]))
            if edge.ends_at_records and labels[row.at] == "D":
                break
    # One plain row says too little of its form, if a record that lacks a value may have it too.
    names = Counter(form for form, _ in {(row.form, row.keys[1]) for row in rows})
    of_records = {slot for row in records for slot in row.slots}
    for row in rows:
        is_apart = bool(records) and not of_records.issuperset(row.slots)
        is_telling = " bold" in row.form or is_apart or (names[row.form] > 1 and row.has_figures)
        if row.words and (is_telling or labels[row.at] == "D"):
            said.append((row.form_key, labels[row.at]))
    taught = agreed(said)
    inner = [row for row in rows if row.at in body and labels[row.at] not in ("D", "H", UNKNOWN)]
    # A total is told from the records by its name, so its form need not count against theirs.
    shared = {row.form for row in inner if not mentions_total(" ".join(row.words))}
    forms = Counter(row.form for row in records if row.form not in shared)
    records.sort(key=lambda row: 0 if mentions_total(" ".join(row.words)) else forms[row.form])
    kept = {key for row in records[:_MOST_RECORDS] for key in row.keys}
    plain = {key for row in records[_MOST_RECORDS:] for key in row.keys} - kept
    taught = {key: label for key, label in taught.items() if label != "D" or key not in plain}
    among_records = {key for row in inner for key in row.keys}
    at_edges = Counter(key for row in rows if row.at not in body for key in set(row.keys) - among_records)
    words = [list(row.words) for row in header]
    return Part(words, taught, dict(at_edges), [form for form, _ in forms.most_common()]), anchor


def _header(rows: list[Outline], labels: str) -> list[Outline]:
    """The first rows that are labelled H or, if nobody has said, the first with several words."""
    header: list[Outline] = []
    for row in rows:
        if labels[row.at] == "H":
            header.append(row)
        elif header and labels[row.at] in "DAG":
            break
    if not header:
        for row in rows:
            if labels[row.at] == "D":
                break
            if labels[row.at] == UNKNOWN and len(row.words) > 1:
                return [row]
    return sorted(header, key=lambda row: -len(row.words))


class Edge(NamedTuple):
    places: Iterable[tuple[Outline, str]]
    """The rows from that edge inwards, each with the key of its place."""
    ends_at_records: bool = True


def edges(rows: list[Outline], anchor: Outline | None) -> list[Edge]:
    """Above the header's `anchor` row, from it downwards, and from the last row upwards."""
    start = rows.index(anchor) if anchor else 0
    above = [(row, digest(f"above {at} {start} {row.form}")) for at, row in enumerate(rows[:start])]
    return [Edge(above, False), Edge(_places("top", rows[start:])), Edge(_places("end", rows[:start:-1]))]


def _places(edge: str, rows: list[Outline]) -> Iterator[tuple[Outline, str]]:
    """Lines of text come and go, so they do not count."""
    depth = 0
    for row in rows:
        if row.has_figures or len(row.words) > 1:
            yield row, digest(f"{edge} {depth} {row.mark}")
            depth += 1


def agreed(said: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each key its label, or `?` if it was given two."""
    labels: dict[str, str] = {}
    for key, label in said:
        if label != UNKNOWN and labels.setdefault(key, label) != label:
            labels[key] = UNKNOWN
    return labels


def _links(grid: Grid, rows: list[Outline], placing: Placing) -> list[list[Any]]:
    """Only of rows whose words say which link they get: all rows with those words have the same."""
    number = {grid.rows[row.at].index: at for at, row in enumerate(rows)}
    links = []
    for name, given in ("parents", placing.parents), ("joins", placing.joins):
        found = [
            (
                rows[number[row]].keys[0],
                *((None, 0) if to is None else (rows[number[to]].keys[0], number[to] - number[row])),
            )
            for row, to in given.items()
            if row in number and (to is None or to in number)
        ]
        linked, occurs = Counter(key for key, *_ in found), Counter(row.keys[0] for row in rows)
        links += [[name, *link] for link in dict.fromkeys(found) if linked[link[0]] == occurs[link[0]]]
    return links
