"""Files that appear whole or not at all."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tablecrf.errors import OutputError

_DRAFT = ".tablecrf-{}.tmp"


@contextmanager
def reporting(destination: str | Path) -> Iterator[None]:
    """Turn the system's errors into one line that names `destination`."""
    try:
        yield
    except OSError as error:
        cause = "the pipe was closed" if isinstance(error, BrokenPipeError) else error.strerror or error
        raise OutputError(f"cannot write {destination}: {cause}") from error


def is_stream(path: Path) -> bool:
    """True for a device, a pipe or an open descriptor, which must be written to and never replaced."""
    if path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def atomic_file(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` on a clean exit. Errors raised by the body pass unchanged."""
    with ExitStack() as stack:
        with reporting(path):
            if Path(path).is_dir():
                raise OutputError(f"cannot write {path}: it is a folder")
            target = Path(os.path.realpath(path))
            draft = None if is_stream(Path(path)) else stack.enter_context(_draft(target.parent, Path.touch))
            file = (draft or Path(path)).open("ab")
        stack.callback(_close_quietly, file)
        if draft:
            with suppress(OSError):  # There may be no target yet, and some file systems have no modes.
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield file
        with reporting(path):
            file.flush()
            if draft:
                os.fsync(file.fileno())
                file.close()
                draft.replace(target)


def write_atomically(path: str | Path, content: bytes) -> None:
    with atomic_file(path) as file, reporting(path):
        file.write(content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `path` on a clean exit. Other files in `path` stay."""
    created: list[Path] = []
    try:
        with ExitStack() as stack:
            with reporting(path):
                created = [folder for folder in (path, *path.parents) if not folder.exists()]
                path.mkdir(parents=True, exist_ok=True)
                draft = stack.enter_context(_draft(path, Path.mkdir))
            yield draft
            with reporting(path):
                _move_files(draft, path)
    except BaseException:
        for folder in created:
            with suppress(OSError):
                folder.rmdir()
        raise


def _move_files(draft: Path, folder: Path) -> None:
    names = [file.name for file in draft.iterdir()]
    for name in names:
        if (folder / name).is_dir():
            raise OutputError(f"cannot write {folder / name}: it is a folder")
    for name in names:
        (draft / name).replace(folder / name)


def _close_quietly(file: BinaryIO) -> None:
    with suppress(OSError):  # Closing flushes, and so repeats a failure that is already reported.
        file.close()


@contextmanager
def _draft(folder: Path, create: Callable[[Path], None]) -> Iterator[Path]:
    """A new hidden file or folder, locked while in use. One that is not locked was left by a killed run."""
    for other in folder.glob(_DRAFT.format("[0-9a-f]" * 12)):
        with _lock(other, wait=False) as is_abandoned:
            if is_abandoned:
                _remove(other)
    while True:
        draft = folder / _DRAFT.format(os.urandom(6).hex())
        try:
            create(draft)
            with _lock(draft, wait=True):
                if draft.exists():  # Else another run took it for abandoned, just before the lock.
                    yield draft
                    return
        finally:
            _remove(draft)


@contextmanager
def _lock(path: Path, *, wait: bool) -> Iterator[bool]:
    """Gives False if another process holds the lock, or the system has no locks."""
    with ExitStack() as stack:
        try:
            import fcntl

            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            is_held = True
        except (ImportError, OSError):
            is_held = False
        yield is_held


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
