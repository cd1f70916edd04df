"""Drafts an attribute/value table as one record."""

from collections import Counter
from dataclasses import dataclass, replace

from tablecrf.grid import Extra, Row
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.lines import cells, line_text, usual_shape
from tablecrf.schema.outline import Labelled, Outline, notes_of, title_of
from tablecrf.schema.records import body_fields
from tablecrf.values import Shape, split_marks

MOST_PAIRS = 400
"""A longer table is a list of records with two columns, and would not fit a database as one."""
_SEPARATORS = frozenset(("", ":", "：", "=", "-", "–"))


@dataclass
class _Section:
    heading: Row | None
    fields: list[Field]


def draft_pairs(region: Region, rows: Labelled) -> Draft:
    body = [row for label, row in rows if label in "DA"]
    first = next((at for at, (label, _) in enumerate(rows) if label in "DA"), len(rows))
    header = [row for label, row in rows[:first] if label == "H" and len(cells(row)) > 1]
    columns = _columns(region, header, body)
    if len(columns) < 3 or _holds_several_pairs(columns):
        header, columns = [], _columns(region, [], body) if header else columns
    step = 2 if _holds_several_pairs(columns) else len(columns)
    titles, notes, sections, at = [], [], [_Section(None, [])], 0
    for position, (label, row) in enumerate(rows):
        if label in "DA":
            for start in range(0, len(columns), step or 1):
                _add_pair(sections[-1].fields, columns[start : start + step], at, cells(row))
            at += 1
        elif label == "T" and position < first:
            titles.append(row)
        elif label in "GT" or (label == "H" and len(cells(row)) == 1):
            sections.append(_Section(row, []))
        elif not any(row is other for other in header):
            notes.append(row)
    corner = [columns[0].header] if header and columns[0].header else []
    fields, unused = _qualified(sections)
    order = {id(row): position for position, (_, row) in enumerate(rows)}
    lines = notes_of(sorted(notes + unused, key=lambda row: order[id(row)]))
    return Draft(region, fields, 1 if fields else 0, title_of(titles), corner + lines)


def _columns(region: Region, header: list[Row], body: list[Row]) -> list[Field]:
    columns = body_fields(region.grid, Outline(header=header, records=body))
    is_separator = [
        at > 0 and not column.levels and _is_separator(column) for at, column in enumerate(columns)
    ]
    return [column for column, skip in zip(columns, is_separator) if not skip or len(columns) < 3]


def _is_separator(column: Field) -> bool:
    signs = set(column.texts) - {""}
    return len(signs) == 1 and signs <= _SEPARATORS


def _holds_several_pairs(columns: list[Field]) -> bool:
    if len(columns) < 4 or len(columns) % 2:
        return False
    for keys in columns[2::2]:
        names = list(filter(None, keys.texts))
        if usual_shape(names) is not Shape.TEXT or len(set(names)) < 0.7 * len(names):
            return False
    return True


def _add_pair(fields: list[Field], columns: list[Field], at: int, own: dict[int, str]) -> None:
    key, *values = [column.take([at]) for column in columns]
    # A cell that spans the row was repeated into each column.
    values = [value for left, value in zip([key, *values], values) if _is_own(value, left, own)]
    name = key.texts[0]
    if (not values and len(columns) > 1) or len(columns) == 1:
        if name and name in own.values():
            fields.append(replace(key, levels=()))
        return
    filled = [value for value in values if value.texts[0]]
    is_continued = bool(fields) and name not in own.values() and len(filled) == 1 and len(columns) == 2
    if is_continued and (not name or fields[-1].levels[:1] == (_key_text(name)[0],)):
        _extend(fields[-1], filled[0])
    elif name or filled:
        text, marks = _key_text(name)
        marks += key.extras[0].marks if key.extras else ()
        for value in filled or values[:1]:
            value.levels = (text, *value.levels) if text else value.levels
            value.header_marks = [*value.header_marks, *((mark, key.cell(0)) for mark in marks)]
            fields.append(value)


def _is_own(value: Field, left: Field, own: dict[int, str]) -> bool:
    text = value.texts[0]
    return not text or text != left.texts[0] or list(own.values()).count(text) > 1


def _key_text(name: str) -> tuple[str, tuple[str, ...]]:
    return split_marks(name.rstrip(":： ") or name)


def _extend(field: Field, more: Field) -> None:
    """A row with no name of its own continues the value above."""
    before, after = (part.extras.get(0, Extra()) for part in (field, more))
    parts = tuple(filter(None, (*(before.parts or field.texts), *(after.parts or more.texts))))
    field.extras = {0: Extra(links=before.links + after.links, marks=before.marks + after.marks, parts=parts)}
    field.texts, field.values = [" ".join(parts)], None


def _qualified(sections: list[_Section]) -> tuple[list[Field], list[Row]]:
    """The fields, under their section's heading where names would clash, and the headings not so used."""
    counts = Counter(field.levels for section in sections for field in section.fields)
    unused = []
    for section in sections:
        if section.heading is None:
            continue
        if any(not field.levels or counts[field.levels] > 1 for field in section.fields):
            for field in section.fields:
                field.levels = tuple(filter(None, (_key_text(line_text(section.heading))[0], *field.levels)))
        else:
            unused.append(section.heading)
    return [field for section in sections for field in section.fields], unused
