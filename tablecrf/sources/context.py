"""What the sources of one run share."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from tablecrf.errors import UsageError
from tablecrf.options import Options

_Shared = TypeVar("_Shared")


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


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


# The settings that decide how pages are fetched and which links are followed. Each is also a flag.


_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_LEAST = {"max_pages": 1, "delay": 0, "retries": 0, "timeout": 0.001}


@dataclass(frozen=True, kw_only=True)
class WebSettings:
    user_agent: str = "tablecrf/0.1"
    headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 30.0
    retries: int = 2
    proxy: str | None = None
    render: bool = False
    delay: float | None = None

    crawl: bool = False
    max_pages: int = 1_000
    max_depth: int | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    any_site: bool = False
    sitemaps: bool = True
    state: str | None = None

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < float("inf"):
                raise UsageError(f"--{name.replace('_', '-')} must be at least {least}, not {value}")
        for name in ("include", "exclude"):
            object.__setattr__(self, name, _checked_patterns(name, getattr(self, name)))
        for name, value in {"User-Agent": self.user_agent, **self.headers}.items():
            if not _HEADER_NAME.fullmatch(name) or not (value.isascii() and value.isprintable()):
                raise UsageError(f"the header {name!r} must be printable ASCII, with no space in its name")

    @property
    def pause(self) -> float:
        """Seconds between requests to a host."""
        if self.delay is None:
            return 1.0 if self.crawl else 0.0
        return self.delay


def _checked_patterns(name: str, given: Sequence[str]) -> tuple[str, ...]:
    patterns = (given,) if isinstance(given, str) else tuple(given)
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise UsageError(f"--{name} {pattern!r} is not a regular expression: {error}") from None
    return patterns
