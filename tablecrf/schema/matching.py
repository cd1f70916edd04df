"""`--match`: whether a pattern is found in a table's title, headers or cells."""

import re
from collections.abc import Iterator

from tablecrf.schema.draft import Draft


def matches(draft: Draft, title: str, pattern: str | re.Pattern[str]) -> bool:
    """Each text is searched by itself, as it was printed, ignoring case."""
    compiled = re.compile(pattern)
    search = re.compile(compiled.pattern, compiled.flags | re.IGNORECASE).search
    return any(map(search, _texts(draft, title)))


def _texts(draft: Draft, title: str) -> Iterator[str]:
    yield title
    for field in draft.fields:
        yield field.header or ""
        yield from field.levels
        yield from field.texts
