"""The settings that decide which tables and records a document gives.

Each field is a keyword of `tablecrf.extract`. cli/panels.py describes each one, and says how to add another.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tablecrf.errors import SourceError, UsageError
from tablecrf.labels import DATA_KINDS, KINDS
from tablecrf.table import COLUMN_TYPES

_PAGE_RANGE = re.compile(r"(?P<first>[1-9][0-9]{0,8})(?:(?P<dash>[-–])(?P<last>[0-9]{1,9})?)?")
_LIMIT_UNITS = {
    "max_pdf_pages": "pages to read (--pages chooses some)",
    "max_pdf_seconds": "seconds",
    "max_pdf_memory": "bytes of memory",
    "max_bytes": "bytes",
    "max_unpacked_bytes": "bytes once unpacked",
    "max_compression": "unpacked bytes for each packed one",
    "max_nesting": "levels of nesting",
    "max_cells": "cells once spans and repeats are expanded",
    "max_cell_length": "characters in one cell",
    "max_elements": "HTML elements outside tables",
    "max_css_work": "steps of style sheet matching",
    "max_split_rows": "records from splitting the values of one row",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    # Reading
    encoding: str | None = None
    delimiter: str | None = None
    include_hidden: bool = False
    keep_whitespace: bool = False
    comments: bool = False
    pages: str | int | Collection[int | str] | None = None
    """The pages of a PDF, from 1, such as `"3,7-9,40-"` or `[3, 7]`."""
    password: str | None = field(default_factory=lambda: os.environ.get("TABLECRF_PASSWORD"), repr=False)
    """Opens an encrypted PDF. No message, log or stored file may show it."""

    # Which tables
    kinds: Collection[str] = DATA_KINDS
    min_rows: int = 1
    """Counts records, so a table of a header alone is skipped."""
    min_columns: int = 1
    match: str | re.Pattern[str] | None = None
    table: int | str | Sequence[int | str] = ()
    columns: str | Sequence[str | int] = ()

    strict: bool = False

    # Types
    locale: str | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    infer_types: bool = True

    # Tidying
    tidy: bool = False
    na: str | Sequence[str] = ()
    flags: bool = False

    # Shape and names
    keys: bool = True
    links: bool = False
    split_values: bool = False
    split_prefixes: bool = False
    unpivot: bool = False
    id: str | Sequence[str] = ()
    merge: bool = False
    provenance: bool = False
    totals: Literal["apart", "inline"] = "apart"
    rename: Mapping[str, str] = field(default_factory=dict)
    from_source: Mapping[str, str] = field(default_factory=dict)
    from_text: Mapping[str, str] = field(default_factory=dict)
    name: str | None = None
    prefix: str = ""

    # Limits, which stop a hostile or broken document from taking all the memory. They are round numbers, not
    # measurements.
    max_bytes: int = 500_000_000
    max_unpacked_bytes: int = 1_000_000_000
    max_compression: int = 100
    max_nesting: int = 5_000
    max_cells: int = 20_000_000
    max_cell_length: int = 50_000_000
    max_elements: int = 4_000_000
    max_css_work: int = 2_000_000
    max_split_rows: int = 1_000
    max_pdf_pages: int = 5_000
    max_pdf_seconds: int = 40
    max_pdf_memory: int = 2_000_000_000

    def __post_init__(self) -> None:
        _require_known("kind", self.kinds, KINDS)
        _require_known("type", self.types.values(), COLUMN_TYPES)
        self.chosen_pages(0)
        if not isinstance(self.password, str | None):
            raise UsageError("password must be a string")
        if self.id and not self.unpivot:
            raise UsageError("--id names the columns that --unpivot keeps: add --unpivot")
        _require_known("--totals", [self.totals], ("apart", "inline"))
        patterns = {"--from-source": self.from_source, "--from-text": self.from_text}
        for flag, pairs in {"--rename": self.rename, **patterns}.items():
            if not isinstance(pairs, Mapping):
                raise UsageError(f"{flag} takes a dictionary in Python, not {pairs!r}")
        for name in (self.name, *self.rename.values(), *self.from_source, *self.from_text):
            if name is not None and not any(map(str.isalnum, name)):
                raise UsageError(f"{name!r} cannot be a name: it needs a letter or a digit")
        _require_pattern("--match", self.match or "")
        for flag, pairs in patterns.items():
            for pattern in pairs.values():
                _require_pattern(flag, pattern)
        if both := [name for name in self.from_source if name in self.from_text]:
            raise UsageError(f"--from-source and --from-text both make a column {both[0]!r}")
        if self.columns and not self.declared_columns:
            raise UsageError("--columns needs the name or the header of a column")

    @property
    def missing_marks(self) -> list[str]:
        """What `na` names, which may be one text or several."""
        return [str(self.na)] if isinstance(self.na, str | int) else list(map(str, self.na))

    @property
    def id_columns(self) -> list[str]:
        return _listed(self.id)

    @property
    def declared_columns(self) -> list[str]:
        return _listed(self.columns)

    @property
    def table_ids(self) -> list[str]:
        """What `table` names, which may be one id or several."""
        if isinstance(self.table, int | str):
            return [str(self.table)]
        return list(map(str, self.table))

    @property
    def picks_tables(self) -> bool:
        return self.match is not None or bool(self.table_ids)

    def chosen_pages(self, count: int) -> list[int]:
        """The numbers of the pages to read from a PDF that has `count` of them."""
        given = "1-" if self.pages is None else self.pages
        text = str(given) if isinstance(given, str | int) else ",".join(map(str, given))
        chosen: set[int] = set()
        for part in text.replace(" ", "").split(","):
            match = _PAGE_RANGE.fullmatch(part)
            if not match or int(match["last"] or match["first"]) < int(match["first"]):
                raise UsageError(f"--pages takes pages from 1 and ranges, such as 3,7-9,40-, not {part!r}")
            last = int(match["last"] or count) if match["dash"] else int(match["first"])
            chosen.update(range(int(match["first"]), min(last, count) + 1))
        return sorted(chosen)

    def check_limit(self, limit: str, amount: int, location: str) -> None:
        """Refuse the document at `location` if `amount` is past the field called `limit`."""
        if amount > getattr(self, limit):
            raise SourceError(location, self.past_limit(limit))

    def past_limit(self, limit: str) -> str:
        """What to tell the user of a document that is past the field called `limit`."""
        flag = "--" + limit.replace("_", "-")
        return f"more than {getattr(self, limit):,} {_LIMIT_UNITS[limit]}; raise {flag} to read it"


def _listed(columns: str | Sequence[str | int]) -> list[str]:
    """The names in a list, or in one text with commas, as on the command line. A year may be a number."""
    names = columns.split(",") if isinstance(columns, str) else map(str, columns)
    return [name.strip() for name in names if name.strip()]


def _require_known(noun: str, given: Collection[str], known: Collection[str]) -> None:
    if isinstance(given, str):
        given = [given]
    for name in given:
        if name not in known:
            raise UsageError(f"unknown {noun} {name!r}: choose from {', '.join(known)}")


def _require_pattern(flag: str, pattern: str | re.Pattern[str]) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise UsageError(f"{flag} {pattern!r} is not a regular expression: {error}") from None
