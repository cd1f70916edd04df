"""Drafts an attribute/value table, such as an infobox, as one record with a field for each pair."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from tablecrf.grid import Extra, Row, cells
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.structure.placement import Labelled, Outline, notes_of, title_of
from tablecrf.schema.structure.records import body_fields
from tablecrf.values import Shape, split_marks
from tablecrf.values.lines import line_text
from tablecrf.values.shapes import usual_shape

_SEPARATORS = frozenset((":", "：", "=", "-", "–"))
_DISTINCT_NAMES = 0.7
"""The share of a column's texts that must differ for it to hold names. Chosen by eye on the corpus."""


@dataclass
class _Section:
    heading: Row | None
    fields: list[Field]


def draft_pairs(region: Region, rows: Labelled) -> Draft:
    """Find the columns of names and values, make a field of each pair, and keep all other text as notes."""
    first = next((at for at, (label, _) in enumerate(rows) if label in "DA"), len(rows))
    header = [row for label, row in rows[:first] if label == "H" and len(cells(row)) > 1]
    body = [row for label, row in rows if label in "DA"]
    columns = _columns(region, header, body)
    # `Property | Value` names nothing. Over several values for each name, a header tells them apart.
    if header and (len(columns) < 3 or _holds_several_pairs(columns)):
        header, columns = [], _columns(region, [], body)
    sections = _sections(rows, first, columns)
    used_headings = _prefix_clashing_names(sections)
    titles = [row for label, row in rows[:first] if label == "T"]
    used = {id(row) for row in (*header, *body, *used_headings, *titles)}
    notes = _unused_headers(columns)
    notes += notes_of([row for _, row in rows if id(row) not in used])
    fields = [field for section in sections for field in section.fields]
    return Draft(region, fields, min(len(fields), 1), title_of(titles), notes)


def _unused_headers(columns: list[Field]) -> list[str]:
    """The headers that no field takes: the one over the names, and those over no values."""
    unused = columns[:1] + [column for column in columns[1:] if not any(column.texts)]
    return [level for column in unused for level in column.levels]


def _columns(region: Region, header: list[Row], body: list[Row]) -> list[Field]:
    """The columns of names and of values, without those of icons or colons."""
    columns = body_fields(region.grid, Outline(header=header, records=body))
    for at, row in enumerate(body):
        if row.spans:
            _blank_repeats(columns, at, Counter(cells(row).values()))
    if len(columns) > 2 and _holds_icons(columns[0], columns[1]):
        del columns[0]
    if len(columns) > 2:
        columns[1:] = [column for column in columns[1:] if not _holds_separators(column)]
    if len(columns) == 3 and _holds_outer_names(columns[0], columns[1]):
        names = [" ".join(filter(None, texts)) for texts in zip(columns[0].texts, columns[1].texts)]
        columns[:2] = [replace(columns[1], levels=columns[0].levels + columns[1].levels, texts=names)]
    return columns


def _blank_repeats(columns: list[Field], at: int, own: Counter[str]) -> None:
    """A cell that spans columns was repeated into each, but is one name or one value."""
    for left, right in reversed(list(pairwise(columns))):
        if right.texts[at] and right.texts[at] == left.texts[at] and own[right.texts[at]] < 2:
            right.texts = [*right.texts[:at], "", *right.texts[at + 1 :]]
            right.extras.pop(at, None)


def _holds_icons(column: Field, names: Field) -> bool:
    """Pictures that say nothing but the name beside them."""
    pairs = [(at, text, name) for at, (text, name) in enumerate(zip(column.texts, names.texts)) if text]
    return not column.levels and all(
        at in column.extras and column.extras[at].image and (text == "image" or text in name)
        for at, text, name in pairs
    )


def _holds_separators(column: Field) -> bool:
    signs = set(filter(None, column.texts))
    return not column.levels and len(signs) == 1 and signs <= _SEPARATORS


def _holds_outer_names(outer: Field, inner: Field) -> bool:
    """`Size | Width | 4` and `Size | Height | 7`: the name has two parts."""
    repeats = any(above and above == below for above, below in pairwise(outer.texts))
    return repeats and usual_shape(inner.texts) is Shape.TEXT and all(inner.texts)


def _holds_several_pairs(columns: list[Field]) -> bool:
    """`Born | 1950 | Died | 2020`: names and values take turns along the row."""
    if len(columns) < 4 or len(columns) % 2:
        return False
    for keys in columns[2::2]:
        names = list(filter(None, keys.texts))
        if usual_shape(names) is not Shape.TEXT or len(set(names)) < _DISTINCT_NAMES * len(names):
            return False
    return True


def _sections(rows: Labelled, first: int, columns: list[Field]) -> list[_Section]:
    """The fields under each heading. `first` is the position of the first pair among the rows."""
    size = 2 if _holds_several_pairs(columns) else max(len(columns), 1)
    sections, at = [_Section(None, [])], 0
    for position, (label, row) in enumerate(rows):
        if label in "DA":
            taken = [column.take([at]) for column in columns]
            for start in range(0, len(taken), size):
                _add_pair(sections[-1].fields, taken[start : start + size], row, may_continue=len(taken) == 2)
            at += 1
        elif label == "G" or (label == "T" and position > first) or (label == "H" and len(cells(row)) == 1):
            sections.append(_Section(row, []))
    return sections


def _add_pair(fields: list[Field], pair: list[Field], row: Row, *, may_continue: bool) -> None:
    key, *values = pair
    name, marks = _key_text(key.texts[0])
    filled = [value for value in values if value.texts[0]]
    is_named_here = key.texts[0] in cells(row).values()
    continues_above = may_continue and fields and not is_named_here and name in ("", *fields[-1].levels)
    if not filled and (not values or _fills_row(row)):
        if name:  # What stands in the name's place is a value.
            fields.append(replace(key, levels=()))
    elif filled and continues_above:
        _extend(fields[-1], filled[0])
    elif name or filled:
        marks += key.extras[0].marks if key.extras else ()
        for value in filled or values[:1]:
            value.levels = (name, *value.levels) if name else value.levels
            value.header_cell = key.cell(0)
            value.header_marks = [*value.header_marks, *((mark, key.cell(0)) for mark in marks)]
            fields.append(value)


def _fills_row(row: Row) -> bool:
    """One cell across the row is a value with no name, such as a picture."""
    return len(cells(row)) == 1 and bool(row.texts[0] and row.texts[-1])


def _key_text(name: str) -> tuple[str, tuple[str, ...]]:
    return split_marks(name.lstrip("•· ").rstrip(":： ") or name)


def _extend(field: Field, more: Field) -> None:
    """A row with no name of its own continues the value above."""
    before, after = (part.extras.get(0, Extra()) for part in (field, more))
    parts = tuple(filter(None, (*(before.parts or field.texts), *(after.parts or more.texts))))
    links, marks = before.links + after.links, before.marks + after.marks
    field.extras = {0: Extra(links=links, marks=marks, parts=parts)}
    field.texts, field.values = [" ".join(parts)], None


def _prefix_clashing_names(sections: list[_Section]) -> list[Row]:
    """Put a section's heading before its names where they would clash, and give the headings so used."""
    counts = Counter(field.levels for section in sections for field in section.fields)
    used = []
    for section in sections:
        if section.heading and any(not field.levels or counts[field.levels] > 1 for field in section.fields):
            used.append(section.heading)
            for field in section.fields:
                field.levels = (_key_text(line_text(section.heading))[0], *field.levels)
    return used
