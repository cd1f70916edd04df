"""`--split-values` and `--split-prefixes` give a record for each value of a cell. `--links` adds columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from tablecrf.grid import Extra
from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field

# A short word and a colon, as in `PT: Tabela`, but not in `12:30` or `http://`.
_PREFIX = r"([^\W\d_][^\s:：,;/|]{0,19})\s?(?::\s|：|:(?=[^\s/\\]))\s?"
_FIRST_PREFIX = re.compile(_PREFIX)
_NEXT_PREFIX = re.compile(rf"(?:^|\s?[,;|/]\s?|\s){_PREFIX}")


class _Piece(NamedTuple):
    """One of the several values of a cell."""

    text: str
    prefix: str = ""


_Pieces = dict[int, list[_Piece]]
"""For each record whose cell comes apart."""


def split_cells(draft: Draft, options: Options) -> Draft:
    """Give each row the Cartesian product of its cells' values."""
    prefixed = [_prefixed(field, draft.records) if options.split_prefixes else {} for field in draft.fields]
    lines = [_lines(field, draft.records) if options.split_values else {} for field in draft.fields]
    pieces = [by_line | by_prefix for by_line, by_prefix in zip(lines, prefixed)]
    if not any(pieces):
        return draft
    positions: list[int] = []
    chosen: list[tuple[_Piece | None, ...]] = []
    for at in range(draft.height):
        choices: list[Sequence[_Piece | None]] = [column.get(at, (None,)) for column in pieces]
        count = prod(map(len, choices))
        options.check_limit("max_split_rows", count, draft.region.grid.source)
        options.check_limit("max_cells", (len(positions) + count) * len(pieces), draft.region.grid.source)
        positions += [at] * count
        chosen += product(*choices)
    fields = []
    for field, own, column in zip(draft.fields, prefixed, zip(*chosen)):
        fields += _split_field(field.take(positions), column, has_prefixes=bool(own))
    aggregates = draft.height - draft.records
    return replace(draft, fields=fields, records=len(positions) - aggregates, order=None)


def _lines(field: Field, records: int) -> _Pieces:
    return {
        at: list(map(_Piece, extra.parts))
        for at, extra in field.extras.items()
        if at < records and len(extra.parts) > 1
    }


def _prefixed(field: Field, records: int) -> _Pieces:
    """The cells such as `PT: Tabela, GE: Tabelle`, in a column where prefixes repeat."""
    found: _Pieces = {}
    for at, text in enumerate(field.texts[:records]):
        if _FIRST_PREFIX.match(text):
            _, *parts = _NEXT_PREFIX.split(text)
            found[at] = list(map(_Piece, parts[1::2], parts[::2]))
    counts = Counter(piece.prefix for pieces in found.values() for piece in pieces)
    is_pattern = max(counts.values(), default=0) > 1 or any(len(pieces) > 1 for pieces in found.values())
    filled = sum(map(bool, field.texts[:records]))
    return found if is_pattern and 2 * len(found) >= filled else {}


def _split_field(field: Field, pieces: Sequence[_Piece | None], *, has_prefixes: bool) -> list[Field]:
    field.texts = [piece.text if piece else text for piece, text in zip(pieces, field.texts)]
    if field.values:
        field.values = [None if piece else value for piece, value in zip(pieces, field.values)]
    for at, extra in field.extras.items():
        piece = pieces[at]
        # Where each line has a link, a piece keeps only its own.
        if piece and len(extra.links) == len(extra.parts) and piece.text in extra.parts:
            field.extras[at] = Extra(links=(extra.links[extra.parts.index(piece.text)],), marks=extra.marks)
    if not has_prefixes:
        return [field]
    prefixes = [piece.prefix if piece else "" for piece in pieces]
    return [field, Field((), prefixes, field.cell, made_name=f"{field.header or ''} prefix")]


def with_links(draft: Draft) -> Draft:
    """After each column that has links, a column of their targets."""
    fields = []
    for field in draft.fields:
        fields.append(field)
        # A URL has no space in it, so a space parts the several links of one cell.
        targets = {
            at: " ".join(dict.fromkeys(extra.links)) for at, extra in field.extras.items() if extra.links
        }
        if targets:
            texts = [targets.get(at, "") for at in range(draft.height)]
            fields.append(
                Field((), texts, field.cell, made_name=f"{field.header or ''} link", is_verbatim=True)
            )
    return replace(draft, fields=fields)
