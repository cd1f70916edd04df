"""Files that appear whole or not at all, and one-line errors when they cannot be written.

Output is drafted in a hidden folder beside its destination, and then renamed into place.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, BinaryIO

from tablecrf.errors import OutputError


@contextmanager
def reporting(destination: str | Path) -> Iterator[None]:
    """Turn the system's errors into one line that names `destination`."""
    try:
        yield
    except BrokenPipeError as error:
        raise OutputError(f"cannot write {destination}: the pipe was closed") from error
    except OSError as error:
        raise OutputError(f"cannot write {destination}: {error.strerror or error}") from error


def is_stream(path: Path) -> bool:
    """True for a device, a pipe or an open descriptor, which must be written to and never replaced."""
    if path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def atomic_file(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` on a clean exit. Errors raised by the body pass unchanged."""
    target = Path(os.path.realpath(path))  # A link stays a link: what it points to is replaced.
    draft = None
    with ExitStack() as stack:
        with reporting(path):
            if target.is_dir():
                raise OutputError(f"cannot write {path}: it is a folder")
            if not is_stream(Path(path)):
                draft = Path(stack.enter_context(draft_folder(target.parent)), target.name)
            file = (draft or Path(path)).open("ab")
        stack.callback(close_quietly, file)
        yield file
        with reporting(path):
            file.flush()
            if draft:
                os.fsync(file.fileno())
                file.close()
                _move(draft, target)


def write_atomically(path: str | Path, content: bytes) -> None:
    with atomic_file(path) as file, reporting(path):
        file.write(content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `path` on a clean exit. Other files in `path` stay."""
    created: list[Path] = []
    try:
        with reporting(path):
            created = [folder for folder in (path, *path.parents) if not folder.exists()]
            path.mkdir(parents=True, exist_ok=True)
            drafts = draft_folder(path)
        with drafts:
            yield Path(drafts.name)
            with reporting(path):
                _move_files(Path(drafts.name), path)
    except BaseException:
        for folder in created:
            with suppress(OSError):
                folder.rmdir()
        raise


def draft_folder(parent: Path) -> TemporaryDirectory[str]:
    """A hidden folder for unfinished output. Unlike a temporary file, a file in it gets the usual mode."""
    return TemporaryDirectory(prefix=".tablecrf-", suffix=".tmp", dir=parent, ignore_cleanup_errors=True)


def close_quietly(file: IO[Any]) -> None:
    """Close a file after a failed write. Closing flushes, and would repeat what is already reported."""
    with suppress(OSError):
        file.close()


def discard_standard_output() -> None:
    """Call this when standard output has failed: Python flushes it again at exit, with a traceback."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def _move_files(drafts: Path, folder: Path) -> None:
    names = [file.name for file in drafts.iterdir()]
    for name in names:
        if (folder / name).is_dir():
            raise OutputError(f"cannot write {folder / name}: it is a folder")
    for name in names:
        _move(drafts / name, folder / name)


def _move(draft: Path, target: Path) -> None:
    with suppress(OSError):  # There may be no target yet, and some file systems have no modes.
        shutil.copymode(target, draft)
    draft.replace(target)
