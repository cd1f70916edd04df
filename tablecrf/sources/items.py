"""What a source may yield beside documents: notices, errors, and documents that are not read yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tablecrf.document import Document
from tablecrf.errors import OutputError, SourceError, TablecrfError, UsageError
from tablecrf.messages import Caution, Harm

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Notice:
    """Something that was passed over, or that the user should know, without the source having failed."""

    location: str
    reason: str
    """A few words, equal for like cases so that they can be counted. Empty if nothing was passed over."""
    warning: str = ""
    """Best a `Caution`. Without it the notice is only counted and logged."""


class RunSuspended(TablecrfError):
    """Ends the run with nothing written, so that the same command can resume it later."""


def warning_about(location: str, harm: Harm, cause: str, text: str) -> Notice:
    """A notice that only warns."""
    return Notice(location, "", Caution(harm, cause, text))


class PassedOver(Exception):
    """Ends the fetching of one URL with a Notice."""

    def __init__(self, location: str, reason: str, warning: str = "") -> None:
        super().__init__(location, reason, warning)
        self.notice = Notice(location, reason, warning)


@dataclass(frozen=True)
class Deferred:
    """Documents that are not read yet, so that the worker that needs them can read them itself."""

    location: str
    load: Callable[[], Iterable[Loaded]]
    """It must pickle."""
    size: int | None
    """In bytes. None for an archive, which may hold any number of documents."""


class StrayDocument(Document):
    """A PDF, say, that was only found in a folder or a crawl.

    If it cannot be read, the run has not failed.
    """


Loaded = Document | SourceError | Notice
Item = Loaded | Deferred


def as_source_error(location: str, error: Exception) -> SourceError:
    """One line for whatever went wrong with one document. What must end the whole run is raised."""
    if isinstance(error, UsageError | OutputError | RunSuspended):
        raise error
    if isinstance(error, SourceError):
        return error
    if isinstance(error, PassedOver):  # The user asked for this very location.
        notice, where = error.notice, error.notice.location
        cause = notice.warning or notice.reason
        return SourceError(location, cause if where == location else f"{where}: {cause}")
    if isinstance(error, MemoryError):
        return SourceError(location, "out of memory")
    if isinstance(error, OSError) and error.strerror:
        cause = error.strerror[0].lower() + error.strerror[1:]
    else:
        cause = f"unexpected {type(error).__name__}: {error}"
    failure = SourceError(location, cause)
    failure.__cause__ = error
    return failure


def failure_of(document: Document, error: SourceError) -> SourceError | Notice:
    """How to report that a document cannot be read."""
    if isinstance(document, StrayDocument):
        return Notice(error.location, UNREADABLE, Caution(Harm.LOST, "unreadable files", error.cause))
    return error


def loaded(item: Item) -> Iterator[Loaded]:
    """The item itself or, if it is deferred, what it holds."""
    if not isinstance(item, Deferred):
        yield item
        return
    try:
        yield from item.load()
    except Exception as error:
        yield as_source_error(item.location, error)
