"""What a source hands to the readers."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import PurePath
from typing import NamedTuple


class Identity(NamedTuple):
    """What tells a document from others, wherever the run was started."""

    place: str
    """A URL, or an absolute path. Empty for a stream, such as standard input."""
    digest: str
    """The SHA-256 of its bytes."""


def veiled(place: str) -> str:
    """A path with a fingerprint for each name, to store where others read. It compares as the path does."""
    if "://" in place or not place:
        return place
    path = PurePath(place)
    names = (name for name in path.parts if name != path.anchor)
    return str(PurePath(path.anchor, *(hashlib.sha256(os.fsencode(name)).hexdigest()[:16] for name in names)))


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
    path: str | None = None
    """Of a regular file: its absolute path, with links resolved. A zip archive counts as a folder."""
    was_packed: bool = False
    """It came out of an archive, so it may be far larger than the file that the user sees."""

    @property
    def identity(self) -> Identity:
        url = self.location if "://" in self.location else ""
        return Identity(self.path or url, hashlib.sha256(self.content).hexdigest())
