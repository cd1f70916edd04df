"""The settings that decide how pages are fetched and which links are followed. Each is also a flag."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tablecrf.errors import UsageError

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
"""A token, as RFC 9110 defines it."""
_CRAWL_PAUSE = 1.0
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
            return _CRAWL_PAUSE if self.crawl else 0.0
        return self.delay


def _checked_patterns(name: str, given: Sequence[str]) -> tuple[str, ...]:
    patterns = (given,) if isinstance(given, str) else tuple(given)
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise UsageError(f"--{name} {pattern!r} is not a regular expression: {error}") from None
    return patterns
