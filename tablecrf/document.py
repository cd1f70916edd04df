"""What a source hands to the readers."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field


@dataclass(frozen=True)
class Document:
    """The bytes of one page, workbook or CSV file, gzipped or not. It must pickle, to reach a worker."""

    location: str
    """The path or URL, as output and messages show it."""
    content: bytes = field(repr=False)
    _: KW_ONLY
    content_type: str | None = None
    """The HTTP Content-Type, with its charset."""
    base_url: str | None = None
    """What relative links resolve against, where that is not `location`."""
    stylesheets: Callable[[str], bytes | None] | None = field(default=None, repr=False)
    """Gives the linked style sheet at an absolute URL, or None. Readers open nothing by themselves."""
