"""Measures of a whole grid, from which the classifier tells its kind."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from math import log2, sqrt
from operator import eq
from typing import Any, NamedTuple

from tablecrf.features import content
from tablecrf.features.content import broad_types, content_of
from tablecrf.features.keywords import FIELD_WORDS, words_of
from tablecrf.grid import PLAIN, Extra, Grid, Row, Style

Measures = dict[str, float]

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 24, 16
_SORTS = (
    "empty",
    "sign",
    "missing",
    "year",
    "integer",
    "decimal",
    "percent",
    "date",
    "code",
    "word",
    "phrase",
)
_NO_EXTRA = Extra()
_TICKS = frozenset(
    [
        "yes",
        "no",
        "ja",
        "nein",
        "oui",
        "non",
        "sim",
        "não",
        "sí",
        "да",
        "нет",
        "image",
        "✓",
        "✔",
        "✔️",
        "✅",
        "✗",
        "✘",
        "✕",
        "❌",
        "x",
        "×",
        "•",
        "●",
        "☐",
        "☑",
        "☒",
        "—",
        "–",
        "-",
    ]
)
_MEASURE = re.compile(r"[~<>]?\d[\d.,]* ?[^\W\d]{1,4}\b")
_DIGITS = re.compile(r"\d[\d.,]*")


class _Cell(NamedTuple):
    text: str
    sort: int
    style: Style
    extra: Extra


def table_measures(grid: Grid) -> Measures:
    """Named numbers, most of them shares. One that is missing counts as 0."""
    filled_rows = list(islice((row for row in grid.rows if not row.blank), _SAMPLE_ROWS))
    measures = dict.fromkeys((f"hint:{hint}" for hint in grid.hints), 1.0)
    measures |= {
        "html": grid.format == "html",
        "csv": grid.format == "csv",
        "caption": bool(grid.caption),
        "nested_in_table": grid.parent is not None,
        "rows": log2(1 + min(len(grid.rows), 200)),
        "filled_rows": len(filled_rows),
        "slots": min(grid.width, 30),
        "has_head": any(row.section == "head" for row in filled_rows),
    }
    lines = _lines(filled_rows)
    cells = [cell for line in lines for cell in line if cell]
    if not cells:
        return measures
    measures |= _shape(lines, filled_rows) | _make_up("all", cells) | _contents(cells)
    measures |= _links(lines)
    block = [line for line in lines if len(line) - line.count(None) > 1]
    if len(block) > 1:
        measures |= _edges(block) | _orientation(block) | _wording(block)
    return measures


Line = Sequence[_Cell | None]


def _lines(rows: list[Row]) -> list[Line]:
    """The cells that hold something, without columns that hold nothing. A span counts once in a row."""
    lines = [[_cell(row, slot) for slot in range(min(len(row.texts), 3 * _SAMPLE_COLUMNS))] for row in rows]
    columns = [column for column in zip(*lines) if any(column)]
    return list(zip(*columns[:_SAMPLE_COLUMNS]))


def _cell(row: Row, slot: int) -> _Cell | None:
    text = row.texts[slot]
    extra = row.extras.get(slot, _NO_EXTRA) if row.extras else _NO_EXTRA
    if not (text or extra.control) or (row.spans and slot and slot in row.spans and row.spans[slot].across):
        return None
    sort = content_of(text)
    return (
        None if sort == content.SIGN else _Cell(text, sort, row.styles[slot] if row.styles else PLAIN, extra)
    )


def _shape(lines: list[Line], rows: list[Row]) -> Measures:
    widths = [len(line) - line.count(None) for line in lines]
    usual, usual_count = Counter(widths).most_common(1)[0]
    return {
        "columns": len(lines[0]),
        "usual_width": usual,
        "widest": max(widths),
        "rows_of_usual_width": usual_count / len(lines),
        "rows_of_one": widths.count(1) / len(lines),
        "rows_of_two": widths.count(2) / len(lines),
        "rows_of_several": len(lines) - widths.count(1) - widths.count(0),
        "opens_with_one": widths[0] == 1,
        "fullness": sum(widths) / len(lines) / len(lines[0]),
        "rows_with_spans": sum(bool(row.spans) for row in rows) / len(rows),
        "aspect": log2(len(lines) / len(lines[0])),
    }


def _make_up(part: str, cells: Sequence[_Cell | None]) -> Measures:
    present = [cell for cell in cells if cell]
    if not present:
        return {}
    texts, sorts, styles, extras = zip(*present)
    types = broad_types(bytes(sorts))
    counts = {
        "numbers": types.count(b"n"),
        "words": types.count(b"t"),
        "dated": sorts.count(content.YEAR) + sorts.count(content.DATE),
        "coded": types.count(b"c"),
        "prose": sorts.count(content.PROSE),
        "distinct": len(set(texts)),
        "th": sum(style.header for style in styles),
        "bold": sum(style.bold for style in styles),
        "shaded": sum(bool(style.background) for style in styles),
        "links": sum(bool(extra.links) for extra in extras),
        "images": sum(extra.image for extra in extras),
        "controls": sum(extra.control for extra in extras),
        "ticks": sum(text.lower() in _TICKS for text in texts),
        "measures": sum(bool(_MEASURE.match(text)) for text in texts),
        "title_case": sum(text.istitle() for text in texts),
        "length": sum(map(int.bit_length, map(len, texts))),
    }
    return {f"{part}:{name}": count / len(present) for name, count in counts.items()}


def _contents(cells: list[_Cell]) -> Measures:
    texts, sorts, _, extras = zip(*cells)
    days = [int(text) for text in texts if len(text) < 3 and text.isdecimal()]
    counts = {name: sorts.count(sort) for sort, name in enumerate(_SORTS)} | {
        "nested": sum(bool(extra.nested) for extra in extras),
        "lists": sum(extra.has_list for extra in extras),
        "headings": sum(extra.heading for extra in extras),
        "lines": sum(bool(extra.parts) for extra in extras),
        "many_links": sum(len(extra.links) > 2 for extra in extras),
        "colon_inside": sum(": " in text[:40] for text in texts),
        "counting": sum(after == before + 1 for before, after in pairwise(days)),
    }
    return {f"share:{name}": count / len(cells) for name, count in counts.items()} | {
        "cells": log2(len(cells)),
        "longest": log2(1 + max(map(len, texts))),
        "most_links": min(max(len(extra.links) for extra in extras), 20),
    }


def _links(lines: list[Line]) -> Measures:
    """In a menu every cell is a link; a list of records has plain columns beside its links."""
    linked = [[bool(cell.extra.links) for cell in column if cell] for column in zip(*lines)]
    return {
        "plain_columns": sum(sum(column) < 0.3 * len(column) for column in linked),
        "linked_columns": sum(sum(column) > 0.7 * len(column) for column in linked),
    }


def _wording(block: list[Line]) -> Measures:
    """The words where field names may stand. Only those that many sites share are learnt."""
    parts = {"corner": block[0][:1], "top": block[0][1:], "side": [line[0] for line in block[1:]]}
    measures: Measures = {}
    for part, cells in parts.items():
        words = [word for cell in cells if cell for word in words_of(cell.text[:40].lower())[:3]]
        measures |= dict.fromkeys((f"word:{part}:{word}" for word in words), 1 / sqrt(len(words) or 1))
    return measures


def _edges(block: list[Line]) -> Measures:
    """The first row, the first column and the inside, which tell where the field names are."""
    top, side = block[0][1:], [line[0] for line in block[1:]]
    last = [line[-1] for line in block[1:]]
    inside = list(chain.from_iterable(line[1:] for line in block[1:]))
    measures = _make_up("top", top) | _make_up("side", side) | _make_up("inside", inside)
    measures |= _make_up("last", last)
    measures |= _naming("top", top) | _naming("side", side) | _naming("corner", block[0][:1])
    for name in ("th", "bold", "shaded", "words", "fields", "units", "distinct"):
        measures[f"side_over_top:{name}"] = measures.get(f"side:{name}", 0) - measures.get(f"top:{name}", 0)
    for name in ("th", "bold", "shaded", "numbers", "length", "links"):
        measures[f"top_over_inside:{name}"] = measures.get(f"top:{name}", 0) - measures.get(
            f"inside:{name}", 0
        )
    measures["inside_over_side:length"] = measures.get("inside:length", 0) - measures.get("side:length", 0)
    named = [[_likeness(cell.text[:80], cell.sort) for cell in edge if cell] for edge in (top, side)]
    for part, edge in zip(("top", "side"), named):
        measures |= {f"{part}:same_{name}": share for name, share in _agreement([edge]).items()}
    return measures | {"corner:empty": block[0][0] is None}


def _naming(part: str, cells: Sequence[_Cell | None]) -> Measures:
    texts = [cell.text for cell in cells if cell and len(cell.text) < 60]
    counts = {
        "colons": sum(text.endswith((":", "：")) for text in texts),
        "units": sum(text.endswith((")", "）", "]")) for text in texts),
        "fields": sum(not FIELD_WORDS.isdisjoint(words_of(text.lower())) for text in texts),
    }
    return {f"{part}:{name}": count / len(cells) for name, count in counts.items()}


def _orientation(block: list[Line]) -> Measures:
    """Values of one field resemble each other: do they so down the columns, or along the rows?"""
    rows = [line[1:] for line in block[1:]]
    across = [[_likeness(cell.text[:80], cell.sort) for cell in line if cell] for line in rows]
    down = [[_likeness(cell.text[:80], cell.sort) for cell in line if cell] for line in zip(*rows)]
    along_rows, along_columns = _agreement(across), _agreement(down)
    measures = {f"across:{name}": share for name, share in along_rows.items()}
    measures |= {f"down:{name}": share for name, share in along_columns.items()}
    if along_rows and along_columns:
        gains = {f"across_over_down:{name}": along_rows[name] - along_columns[name] for name in along_rows}
        measures |= gains | {"across_over_down": sum(gains.values()) / len(gains)}
    measures["across:words"], measures["down:words"] = _shared_words(across), _shared_words(down)
    measures["across_over_down:words"] = measures["across:words"] - measures["down:words"]
    numeric_rows = sum(all(cell[0] == b"n" for cell in line) for line in across if len(line) > 1)
    wordy_rows = sum(all(cell[0] in b"tcd" for cell in line) for line in across if len(line) > 1)
    return measures | {"rows_of_both_types": min(numeric_rows, wordy_rows, 3)}


def _shared_words(lines: Sequence[Sequence[tuple[Any, ...]]]) -> float:
    """The share of neighbouring cells that have a word in common."""
    words = [[set(words_of(cell[-1])) for cell in line] for line in lines]
    shared = [not first.isdisjoint(second) for line in words for first, second in pairwise(line)]
    return sum(shared) / (len(shared) or 1)


_LIKENESSES = ("type", "content", "length", "pattern", "opening", "text")


@lru_cache(maxsize=1 << 12)
def _likeness(text: str, sort: int) -> tuple[bytes, int, int, str, str, str]:
    pattern = _DIGITS.sub("0", text)
    return broad_types(bytes([sort])), sort, int(2 * log2(1 + len(text))), pattern[-3:], pattern[:3], text


def _agreement(lines: Sequence[Sequence[tuple[Hashable, ...]]]) -> Measures:
    """For each likeness, the share of neighbouring cells that have it in common."""
    pairs = [pair for line in lines for pair in pairwise(line)]
    if not pairs:
        return {}
    firsts, seconds = zip(*pairs)
    return {
        name: sum(map(eq, first, second)) / len(pairs)
        for name, first, second in zip(_LIKENESSES, zip(*firsts), zip(*seconds))
    }
