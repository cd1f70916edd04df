"""The settings of a run as a whole. Each is also a flag."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from tablecrf.errors import UsageError
from tablecrf.options import Options
from tablecrf.sources.context import WebSettings

if TYPE_CHECKING:
    from tablecrf.model import Model


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    model: Model | str | os.PathLike[str] | None = None
    labels: str | os.PathLike[str] | None = None
    dedupe: bool | None = None
    """By default, only in a crawl."""
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1 and self.jobs != -1:
            raise UsageError(f"--jobs must be at least 1, or -1 for every core, not {self.jobs}")


def split_keywords(keywords: Mapping[str, Any]) -> tuple[Options, WebSettings, RunSettings]:
    """Deal keywords out to the settings that they belong to. None stands for the default."""
    names = [[field.name for field in fields(group)] for group in (Options, WebSettings, RunSettings)]
    known = [name for group in names for name in group]
    for name in keywords:
        if name not in known:
            raise UsageError(f"unknown option {name!r}{suggestion(name, known)}")
        if name.startswith(("min_", "max_")) and (keywords[name] or 0) < 0:
            raise UsageError(f"--{name.replace('_', '-')} cannot be negative")
    options, web, run = (
        {name: keywords[name] for name in group if keywords.get(name) is not None} for group in names
    )
    return Options(**options), WebSettings(**web), RunSettings(**run)


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message about a misspelt name."""
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f": did you mean {close[0]!r}?" if close else ""
