"""Drafts an attribute/value table, such as an infobox, as one record with a field for each pair.

Rows need not be alike: one may hold a pair, the next two pairs, and a third a name in two parts. So the
columns only give each row its cells, and which of those are names is decided row by row.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from tablecrf.grid import Extra, Grid, Row, cells, continues
from tablecrf.labels import Region
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.structure.records import body_fields
from tablecrf.schema.structure.titles import notes_of, title_of
from tablecrf.values import Shape, loose_number, split_marks
from tablecrf.values.lines import line_text
from tablecrf.values.shapes import is_amount, usual_shape
from tablecrf.values.vocabulary import mention_of, words_for
from tablecrf.values.words import is_only_sum

Labelled = list[tuple[str, Row]]
"""The visible rows, each with its label."""

_SEPARATORS = frozenset((":", "：", "=", "-", "–"))
_DISTINCT_NAMES = 0.7
"""The share of a column's texts that must differ for it to hold names. Chosen by eye on the corpus."""
_LONGEST_NAME = 30
"""In characters, of a name that follows its value. Chosen by eye."""
_LEAST_INDENT = 1.0
"""In spaces. Padding alone often differs by less."""
_NAMES_VALUES = re.compile(mention_of(words_for("value")), re.IGNORECASE).search
_BULLETS = "•·◦▪"
_PAIR_IN_ONE_CELL = re.compile(r"([^\W\d_][^:：.,;]{0,29})(?:: |：)\s*(\S.*)")
"""A short name, a colon and a value, as in `Serving size: 40 g`."""

_Cell = Field
"""A field with one cell: the name or a value of one row."""


class _Pair(NamedTuple):
    names: list[_Cell]
    """Outer first, as in `Size | Width | 4`."""
    values: list[_Cell]


@dataclass
class _Section:
    """Fields that may take the same words before their names."""

    name: str
    heading: Row | None = None
    """None if the name is that of the pair above, whose parts these fields are."""
    fields: list[Field] = field(default_factory=list)
    is_bulleted: bool = False
    is_indented: bool = False


def draft_pairs(region: Region, rows: Labelled) -> Draft:
    """Find the columns of names and values, make a field of each pair, and keep all other text as notes."""
    rows = _with_subject_as_pair(region, rows)
    first = _first_pair(rows)
    header = [row for label, row in rows[:first] if label == "H" and len(cells(row)) > 1]
    body = [row for label, row in rows if label in "DA"]
    columns = _columns(region, header, body)
    # `Property | Value` names nothing. Over several values for each name, a header tells them apart.
    if header and (len(columns) < 3 or _holds_several_pairs(columns)):
        header, columns = [], _columns(region, [], body)
    sections = _sections(region.grid, rows, first, columns)
    used_headings = _put_sections_in_names(sections)
    titles = [row for label, row in rows[:first] if label == "T"]
    used = {id(row) for row in (*header, *body, *used_headings, *titles)}
    notes = _unused_headers(columns)
    notes += notes_of([row for _, row in rows if id(row) not in used])
    fields = [field for section in sections for field in section.fields]
    return Draft(region, fields, min(len(fields), 1), title_of(titles), notes)


def _first_pair(rows: Labelled) -> int:
    return next((at for at, (label, _) in enumerate(rows) if label in "DA"), len(rows))


def _with_subject_as_pair(region: Region, rows: Labelled) -> Labelled:
    """A plain header such as `Company | Acme` names the record, as the top row of a horizontal table does."""
    headers = [at for at in range(_first_pair(rows)) if rows[at][0] == "H"]
    if len(headers) != 1 or region.grid.width != 2:
        return rows
    at = headers[0]
    row = rows[at][1]
    is_corrected = region.confidence[region.grid.rows.index(row)] == 1
    is_plain = row.section != "head" and not (row.styles and (row.styles[1].header or row.styles[1].bold))
    if is_corrected or not is_plain or len(cells(row)) < 2 or _NAMES_VALUES(row.texts[1]):
        return rows
    return [*rows[:at], ("D", row), *rows[at + 1 :]]


def _unused_headers(columns: list[Field]) -> list[str]:
    """The headers that no field takes: the one over the names, and those over no values."""
    unused = columns[:1] + [column for column in columns[1:] if not any(column.texts)]
    return [level for column in unused for level in column.levels]


def _columns(region: Region, header: list[Row], body: list[Row]) -> list[Field]:
    """The columns of names and of values, without those of icons or colons."""
    columns = body_fields(region.grid, header, body, len(body))
    for at, row in enumerate(body):
        if row.spans:
            _blank_repeats(columns, at, Counter(cells(row).values()))
    if len(columns) > 2 and _holds_icons(columns[0], columns[1]):
        del columns[0]
    if len(columns) > 2:
        columns[1:] = [column for column in columns[1:] if not _holds_separators(column)]
    if len(columns) == 2 and _holds_values_first(*columns):
        columns.reverse()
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


def _holds_values_first(left: Field, right: Field) -> bool:
    """`386 | Calories` and `22 g | Fat`: each amount stands before its name. `1 | Ash` is a numbered list."""
    open_with_figures = all(any(map(str.isdigit, text[:2])) for text in left.texts)
    are_names = all(text[:1].isalpha() and len(text) <= _LONGEST_NAME for text in right.texts)
    return open_with_figures and are_names and any(map(is_amount, left.texts)) and not _are_ranks(left.texts)


def _are_ranks(texts: Sequence[str]) -> bool:
    """True for numbers that count up or down by one, and for places with ties, such as 1, 2, 2, 4."""
    numbers = [number[0] for text in texts if (number := loose_number(text.rstrip(".)")))]
    if len(numbers) < len(texts):
        return False
    if all(lower == upper - 1 for upper, lower in pairwise(numbers)):
        return True
    steps = enumerate(pairwise(numbers), 1)
    return all(lower in (upper, upper + 1, numbers[0] + at) for at, (upper, lower) in steps)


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


def _sections(grid: Grid, rows: Labelled, first: int, columns: list[Field]) -> list[_Section]:
    """The fields under each heading. `first` is the position of the first pair among the rows."""
    takes_turns = _holds_several_pairs(columns)
    sections, at = [_Section("")], 0
    above: Row | None = None
    for position, (label, row) in enumerate(rows):
        if label in "DA":
            if above is not None:
                _follow_indentation(sections, above, row)
            pairs = _pairs_of(row, _cells_of(grid, row, columns, at), takes_turns)
            for pair in pairs:
                _add_pair(sections[-1].fields, pair, row, may_continue=len(pairs) == 1)
            at += 1
        elif label == "G" or (label == "T" and position > first) or (label == "H" and len(cells(row)) == 1):
            sections.append(_Section(_key_text(line_text(row))[0], row))
        else:
            continue
        above = row
    return sections


def _follow_indentation(sections: list[_Section], above: Row, row: Row) -> None:
    """Bullets list the parts of the row above them. A section ends where its bullets or indentation do."""
    current = sections[-1]
    if _is_bulleted(row):
        if _is_bulleted(above):
            return
        if above is current.heading:
            current.is_bulleted = True
        elif current.fields:
            sections.append(_Section(current.fields[-1].header or "", is_bulleted=True))
    elif current.is_bulleted:
        if row.texts[0]:
            sections.append(_Section(""))
    elif current.heading and above is current.heading:
        current.is_indented = row.indent >= above.indent + _LEAST_INDENT
    elif current.heading and current.is_indented and row.indent < current.heading.indent + _LEAST_INDENT:
        sections.append(_Section(""))


def _is_bulleted(row: Row) -> bool:
    return line_text(row).startswith(tuple(_BULLETS))


def _cells_of(grid: Grid, row: Row, columns: list[Field], at: int) -> list[_Cell]:
    """The row's cells, empty ones too, but not the further columns that a merged cell covers."""
    covered = {grid.position_of(row, slot) for slot in row.spans or () if continues(row, slot)}
    return [column.take([at]) for column in columns if column.texts[at] or column.cell(at) not in covered]


def _pairs_of(row: Row, row_cells: list[_Cell], takes_turns: bool) -> list[_Pair]:
    """`takes_turns` says that the table's columns hold names and values by turns."""
    if len(row_cells) > 2 and (pairs := _marked_pairs(row, row_cells)):
        return pairs
    if takes_turns and len(row_cells) % 2 == 0:
        return [_Pair([name], [value]) for name, value in zip(row_cells[::2], row_cells[1::2])]
    return [_Pair(row_cells[:1], row_cells[1:])] if row_cells else []


def _marked_pairs(row: Row, row_cells: list[_Cell]) -> list[_Pair]:
    """The pairs of a row whose names are `th` cells or end in a colon. Empty if they are not."""
    headers = {text for text, style in zip(row.texts, row.styles or ()) if style.header}
    filled = [cell for cell in row_cells if cell.texts[0]]
    if filled and filled[0].texts[0] == "image":  # an icon before the name
        del filled[0]
    pairs: list[_Pair] = []
    for cell in filled:
        text = cell.texts[0]
        if text in headers or (len(text) > 1 and text.endswith((":", "："))):
            # One name straight after another is its inner part, unless a colon has closed the first.
            if not pairs or pairs[-1].values or pairs[-1].names[-1].texts[0].endswith((":", "：")):
                pairs.append(_Pair([], []))
            pairs[-1].names.append(cell)
        elif pairs:
            pairs[-1].values.append(cell)
        else:
            return []
    return pairs if any(pair.values for pair in pairs) else []


def _add_pair(fields: list[Field], pair: _Pair, row: Row, *, may_continue: bool) -> None:
    key = pair.names[-1]
    name, marks = _key_text(key.texts[0])
    levels = (*[_key_text(outer.texts[0])[0] for outer in pair.names[:-1]], name) if name else ()
    filled = [value for value in pair.values if value.texts[0]]
    is_named_here = key.texts[0] in cells(row).values()
    has_no_new_name = not is_named_here and bool(fields) and name in ("", *fields[-1].levels)
    if not filled and (inner := _PAIR_IN_ONE_CELL.fullmatch(key.texts[0])):
        fields.append(replace(key, levels=(inner[1].strip(),), texts=[inner[2]], header_cell=key.cell(0)))
    elif not filled and _fills_row(row):
        if name:  # What stands in the name's place is a value.
            fields.append(replace(key, levels=()))
    elif len(filled) == 1 and not filled[0].levels and may_continue and has_no_new_name:
        _extend(fields[-1], filled[0])
    elif name or filled:
        marks += key.extras[0].marks if key.extras else ()
        for value in (
            filled or pair.values[:1] or [replace(key, levels=(), texts=[""], extras={}, values=None)]
        ):
            value.levels = (*levels, *value.levels)
            value.header_cell = key.cell(0)
            value.header_marks = [*value.header_marks, *((mark, key.cell(0)) for mark in marks)]
            fields.append(value)


def _fills_row(row: Row) -> bool:
    """One cell across the row is a value with no name, such as a picture."""
    return len(cells(row)) == 1 and bool(row.texts[0] and row.texts[-1])


def _key_text(name: str) -> tuple[str, tuple[str, ...]]:
    return split_marks(name.lstrip(_BULLETS + " ").rstrip(":： ") or name)


def _extend(field: Field, more: Field) -> None:
    """A row with no name of its own continues the value above."""
    before, after = (part.extras.get(0, Extra()) for part in (field, more))
    parts = tuple(filter(None, (*(before.parts or field.texts), *(after.parts or more.texts))))
    links, marks = before.links + after.links, before.marks + after.marks
    field.extras = {0: Extra(links=links, marks=marks, parts=parts)}
    field.texts, field.values = [" ".join(parts)], None


def _put_sections_in_names(sections: list[_Section]) -> list[Row]:
    """Put a section's name before those of its fields, where they need it. Gives the headings so used."""
    counts = Counter(each.levels for section in sections for each in section.fields)
    used: list[Row] = []
    for section in sections:
        clashes = any(each.levels and counts[each.levels] > 1 for each in section.fields)
        named = [each for each in section.fields if clashes or section.is_bulleted or _says_little(each)]
        if section.name and named:
            used += filter(None, [section.heading])
            for each in named:
                each.levels = (section.name, *each.levels)
    return used


def _says_little(pair: Field) -> bool:
    """True for no name, and for one such as `Total` or `2019`, which does not say of what."""
    name = pair.header or ""
    return not any(map(str.isalpha, name)) or is_only_sum(name)
