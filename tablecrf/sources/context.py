"""What the sources of one run share."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar, cast

from tablecrf.options import Options
from tablecrf.sources.settings import WebSettings

_Shared = TypeVar("_Shared")


def is_url(location: str) -> bool:
    return location[: len("https://")].lower().startswith(("http://", "https://"))


def without_password(location: str) -> str:
    """For messages and output. The URL need not be valid."""
    return re.sub(r"^(\w+://)[^/]*@", r"\1", location)


class Context(ExitStack):
    """Settings, and things such as connections that are made once a run and closed at its end."""

    def __init__(self, options: Options, web: WebSettings | None = None, locations: Sequence[str] = ()):
        super().__init__()
        self.options = options
        self.web = web or WebSettings()
        self.start_urls = [location for location in locations if is_url(location)]
        self.stopping = threading.Event()
        """Set when the run ends, so that a source which works ahead in a thread gives up."""
        self.expected_pages: int | None = None
        """A crawl's latest estimate, for the progress bar."""
        self._shared: dict[Callable[[Context], Any], Any] = {}

    def shared(self, make: Callable[[Context], _Shared]) -> _Shared:
        """The run's only `make(context)`, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(_Shared, self._shared[make])
