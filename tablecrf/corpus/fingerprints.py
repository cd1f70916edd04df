"""Knows a table again after its document has changed, when its position no longer says which it is.

A fingerprint has a digest of each of four traits of the table, from the strictest to the loosest. Tables
can share a trait, as the men's and the women's results share a header. So with each digest goes the table's
place among those that share it, such as `2/3`. If they are no longer three, that trait cannot tell which one
was meant, and is not used.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from tablecrf.corpus.annotations import RegionAnnotation
from tablecrf.grid import Grid

TableId = int | str
Fingerprint = Mapping[str, Any]
"""The `made_for` key of a line: the traits, the table's `size`, and its filled cells `outside` the ranges."""

_FIGURE = re.compile(r"[-−+]?\d[\d.,]*")
_DIGEST_LENGTH = 12
"""In hexadecimal digits, which is plenty to tell the tables of one document apart."""


def _line(texts: Sequence[str]) -> str:
    return "\t".join(texts)


def _cells(grid: Grid) -> str:
    return "\n".join([grid.caption, *(_line(row.texts) for row in grid.rows)])


def _words(grid: Grid) -> str:
    return _without_figures(_cells(grid))


def _header(grid: Grid) -> str:
    """The first row with several texts. Labels are not asked, since the model may change."""
    rows = ([text for text in row.own_texts() if text] for row in grid.rows)
    return _without_figures(_line(next((texts for texts in rows if len(texts) > 1), [])))


def _first_column(grid: Grid) -> str:
    return _without_figures(_line([next(filter(None, row.texts)) for row in grid.rows if any(row.texts)]))


def _without_figures(text: str) -> str:
    return _FIGURE.sub("0", text)


_TRAITS: dict[str, Callable[[Grid], str]] = {
    "cells": _cells,
    "words": _words,
    "header": _header,
    "first_column": _first_column,
}


class Recognised(NamedTuple):
    table: TableId
    trait: str
    """The strictest one that is unchanged."""

    @property
    def looseness(self) -> int:
        return list(_TRAITS).index(self.trait)

    @property
    def has_same_words(self) -> bool:
        """True if at most figures have changed."""
        return self.trait in ("cells", "words")


class TableIndex:
    """The traits of all the tables of one version of a document."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self._grids = {grid.id: grid for grid in grids}
        self._sharing: dict[tuple[str, str], list[TableId]] = {}
        self._digests: dict[TableId, dict[str, str]] = {}
        for grid in grids:
            texts = {trait: describe(grid) for trait, describe in _TRAITS.items()}
            self._digests[grid.id] = {trait: _digest(text) for trait, text in texts.items() if text}
            for trait, digest in self._digests[grid.id].items():
                self._sharing.setdefault((trait, digest), []).append(grid.id)

    def fingerprint(self, table: TableId, regions: Sequence[RegionAnnotation] | None) -> Fingerprint:
        grid = self._grids[table]
        fingerprint: dict[str, Any] = {}
        for trait, digest in self._digests[table].items():
            sharing = self._sharing[trait, digest]
            fingerprint[trait] = f"{digest} {sharing.index(table) + 1}/{len(sharing)}"
        if regions:
            fingerprint |= {"size": grid.source_range(), "outside": count_cells_outside(grid, regions)}
        return fingerprint

    def recognise(self, fingerprint: Fingerprint, old_id: TableId) -> Recognised | None:
        """The table that the fingerprint was taken of, if it is still here."""
        for trait in _TRAITS:
            parsed = re.fullmatch(r"(\w+) ([1-9]\d{0,8})/(\d{1,9})", str(fingerprint.get(trait)))
            if not parsed:
                continue
            place, count = int(parsed[2]), int(parsed[3])
            sharing = self._sharing.get((trait, parsed[1]), [])
            if old_id in sharing and not is_known_by_position(self._grids[old_id]):
                return Recognised(old_id, trait)
            if old_id in sharing and trait == "cells" and len(sharing) != count:  # Any twin is as good.
                return Recognised(old_id, trait)
            if place <= count == len(sharing):
                found = self._grids[sharing[place - 1]]
                # Another sheet is this one renamed only if nothing else has changed.
                if is_known_by_position(found) or (trait == "cells" and old_id not in self._grids):
                    return Recognised(found.id, trait)
        return None


def is_known_by_position(grid: Grid) -> bool:
    """False for a sheet, which has its name, and for the only grid of a CSV file."""
    return grid.format not in ("sheet", "csv")


def count_cells_outside(grid: Grid, regions: Sequence[RegionAnnotation]) -> int:
    """How many filled cells none of the ranges takes in."""
    bounds = [region.bounds() for region in regions]
    count = 0
    for row in grid.rows:
        taken = [(left, right) for top, left, bottom, right in bounds if top <= row.index <= bottom]
        for column, text in zip(grid.columns, row.own_texts()):
            if text and not any(left <= column <= right for left, right in taken):
                count += 1
    return count


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:_DIGEST_LENGTH]
