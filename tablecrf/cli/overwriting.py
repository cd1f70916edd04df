"""What a run must not replace: the files that it reads, and a whole result when it has only a part."""

import html
import json
import os
import stat
import sys
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tablecrf.atomic import reporting
from tablecrf.document import veiled
from tablecrf.errors import OutputError, SourceError, UsageError
from tablecrf.options import Options
from tablecrf.run.workers import Outcome
from tablecrf.sources import files
from tablecrf.sources.context import Context
from tablecrf.sources.items import UNREADABLE, Deferred, Notice
from tablecrf.table import Extraction
from tablecrf.writers.base import Guard
from tablecrf.writers.formats import suffix_of
from tablecrf.writers.markdown import escaped

_Identity = tuple[int, int]
"""A file's device and inode, which are the same through any link or spelling of its path."""


class Inputs:
    """The files that a command reads."""

    def __init__(self, locations: Iterable[str]) -> None:
        """`locations` are the sources, and the files that flags such as `--labels` name."""
        self._locations = list(locations)

    def refuse_to_overwrite(self, path: Path) -> None:
        """Raises UsageError if the file at `path` is one of the inputs."""
        identity = _identity(path)
        if identity is not None and identity in self._by_identity:
            source = self._by_identity[identity]
            raise UsageError(f"writing {path} would overwrite {source}, which is also a source")

    def refuse_to_mix(self, folder: Path, format: str) -> None:
        """Refuse to write among sources of the same format, before the run: tables take their names."""
        for source in map(Path, self._locations):
            with suppress(OSError):
                if source.is_dir():
                    clashes = folder.samefile(source) and format in ("csv", "html", "xlsx", "markdown")
                else:
                    clashes = folder.samefile(source.parent) and source.suffix.lower() == suffix_of(format)
                if clashes:
                    raise UsageError(f"-o {folder} could overwrite {source}, which is also a source")

    @cached_property
    def _by_identity(self) -> dict[_Identity | None, str]:
        """Made only when an output exists already, since it walks the folders."""
        found = {}
        for location in self._locations:
            if location == "-":
                with suppress(OSError, ValueError, AttributeError):  # It may be closed.
                    found[_identity(sys.stdin.fileno())] = "standard input"
            else:
                found.update({_identity(path): path for path in _local_files(location)})
        return found


class OverwriteGuard(Guard):
    """Give it each outcome of the run with `add`. The writer asks it at the end, before it commits."""

    def __init__(self, inputs: Inputs, *, merges: bool) -> None:
        self._inputs = inputs
        self._merges = merges
        self._read: set[str] = set()
        self._first_failure: str | None = None
        self._unreadable: list[str] = []
        """Files such as a PDF in a folder, which do not fail the run."""

    def add(self, outcome: Outcome[Extraction]) -> None:
        if isinstance(outcome, Extraction):
            self._read.update(
                [outcome.source, veiled(outcome.identity.place if outcome.identity else outcome.source)]
            )
        elif isinstance(outcome, SourceError) and self._first_failure is None:
            self._first_failure = outcome.location
        elif isinstance(outcome, Notice) and outcome.reason == UNREADABLE:
            self._unreadable.append(outcome.location)

    def check_file(self, path: Path) -> None:
        self._inputs.refuse_to_overwrite(path)
        if not self._merges or not _identity(path) or not path.stat().st_size:
            return
        if self._first_failure:
            raise self._only_a_part(str(path), self._first_failure)
        if location := _first_named_in(path, self._unreadable):
            raise self._only_a_part(str(path), location)

    def check_table(self, name: str, earlier_sources: Collection[tuple[str, str]]) -> None:
        # Without merging too: if the first of two like tables fails, the second takes its name.
        has_read_all = not any(map(self._read.isdisjoint, earlier_sources))
        if self._first_failure and (self._merges or not has_read_all):
            raise self._only_a_part(f"table {name}", self._first_failure)
        for location in self._unreadable:
            # A zip archive's members are named below it.
            starts = f"{location}/", f"{veiled(os.path.realpath(location))}/"
            if any(f"{spelling}/".startswith(starts) for source in earlier_sources for spelling in source):
                raise self._only_a_part(f"table {name}", location)

    def _only_a_part(self, what: str, failed: str) -> OutputError:
        return OutputError(
            f"nothing was written: {what} is not replaced, since the new one would lack the rows of "
            f"{failed}; mend that source or leave it out"
        )


def _first_named_in(output: Path, locations: list[str]) -> str | None:
    """The first of the locations that fed an earlier merged output, whose `source` column names them all."""
    if not locations:
        return None
    with reporting(output):
        content = output.read_bytes()
    if content.startswith(b"PAR1"):
        content = _sources_in_parquet(output)
    elif content.startswith(b"PK"):  # A workbook.
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(output) as book:
            content = html.unescape(book.read("xl/sharedStrings.xml").decode()).encode()
    for location in locations:
        in_json, in_sql = json.dumps(location, ensure_ascii=False)[1:-1], location.replace("'", "''")
        if any(
            os.fsencode(spelling) in content for spelling in (location, in_json, in_sql, escaped(location))
        ):
            return location
    return None


def _sources_in_parquet(path: Path) -> bytes:
    """Its values are compressed. The column is `source_2` if the table has a `source` of its own."""
    import pyarrow.parquet

    try:
        names = [name for name in pyarrow.parquet.read_schema(path).names if name.startswith("source")]
        columns = pyarrow.parquet.read_table(path, columns=names).columns
    except pyarrow.ArrowException:  # A damaged output has no rows to lose.
        return b""
    return "\n".join(str(value) for column in columns for value in column.unique().to_pylist()).encode()


def _local_files(location: str) -> Iterator[str]:
    if location.startswith("file://"):
        with suppress(SourceError):
            yield str(files.path_of(location))
    elif os.path.isdir(location):  # noqa: PTH112 (Path raises on a long name)
        with suppress(OSError):  # The run itself reports a folder that cannot be listed.
            for item in files.folder(location, Context(Options())):
                if isinstance(item, Deferred):
                    yield item.location
    else:
        yield location


def _identity(file: str | Path | int) -> _Identity | None:
    """None unless it is a regular file: a terminal or a pipe can be both read and written."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
