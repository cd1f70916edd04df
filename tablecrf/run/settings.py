"""The settings of a run as a whole. Each is also a flag."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

from tablecrf.errors import UsageError
from tablecrf.messages import suggestion
from tablecrf.options import Options
from tablecrf.sources.settings import WebSettings

if TYPE_CHECKING:
    from tablecrf.model import Model

_ROWS_ARE_FOUND = "header, title and note rows are found by the model, and labels=FILE corrects it"
_PANDAS_KEYWORDS = {
    "header": _ROWS_ARE_FOUND,
    "skiprows": _ROWS_ARE_FOUND,
    "skipfooter": _ROWS_ARE_FOUND,
    "na_values": 'use na=["..."]',
    "keep_default_na": "use infer_types=False to keep every cell as text",
    "attrs": 'pick a table with match="words in it" or table=INDEX',
    "sheet_name": 'use table="NAME"',
    "thousands": 'use locale, such as locale="de"',
    "decimal": 'use locale, such as locale="de"',
    "dayfirst": 'use locale, such as locale="en-GB"',
    "dtype": 'use types={"COLUMN": "text"}',
    "converters": 'use types={"COLUMN": "text"}',
    "parse_dates": 'dates are recognised, and types={"COLUMN": "date"} insists',
    "names": 'use rename={"OLD": "NEW"}',
    "index_col": "use to_pandas().set_index(...)",
    "sep": "use delimiter",
    "displayed_only": "use include_hidden=True",
    "extract_links": "use links=True",
    "storage_options": 'use headers={"NAME": "VALUE"}',
    "flavor": "there is one parser, so leave it out",
}
"""What to do instead. The nearest spelling would mislead: `headers` is for HTTP."""


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    model: Model | str | os.PathLike[str] | None = None
    labels: str | os.PathLike[str] | None = None
    dedupe: bool | None = None
    """By default, only in a crawl."""
    jobs: int | Literal["auto"] = 1
    """The default of the command line is "auto": as many as the run gains from."""
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs != "auto" and self.jobs < 1 and self.jobs != -1:
            raise UsageError(f"--jobs must be at least 1, or -1 for every core, not {self.jobs}")


def split_keywords(keywords: Mapping[str, Any]) -> tuple[Options, WebSettings, RunSettings]:
    """Deal keywords out to the settings that they belong to. None stands for the default."""
    known = [field.name for group in (Options, WebSettings, RunSettings) for field in fields(group)]
    for name, value in keywords.items():
        if name in _PANDAS_KEYWORDS:
            raise UsageError(f"{name!r} is an option of pandas, not of tablecrf: {_PANDAS_KEYWORDS[name]}")
        if name not in known:
            raise UsageError(f"unknown option {name!r}{suggestion(name, known)}")
        if name.startswith(("min_", "max_")) and value is not None and value < 0:
            raise UsageError(f"--{name.replace('_', '-')} cannot be negative")

    def given_for(group: type) -> dict[str, Any]:
        names = [field.name for field in fields(group)]
        return {name: keywords[name] for name in names if keywords.get(name) is not None}

    return (
        Options(**given_for(Options)),
        WebSettings(**given_for(WebSettings)),
        RunSettings(**given_for(RunSettings)),
    )
