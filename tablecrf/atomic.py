"""Files that appear whole or not at all."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tablecrf.errors import OutputError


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
    with reporting(path):
        if Path(path).is_dir():
            raise OutputError(f"cannot write {path}: it is a folder")
        target = Path(path).resolve()
        draft = None if is_stream(Path(path)) else target.with_name(_draft_name())
        file = draft.open("xb") if draft else Path(path).open("ab")  # noqa: SIM115
    try:
        if draft and target.exists():
            with suppress(OSError):  # Some file systems have no modes.
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield file
        with reporting(path):
            file.flush()
            if draft:
                os.fsync(file.fileno())
                file.close()
                draft.replace(target)
    finally:
        with suppress(OSError):  # Closing flushes, and so repeats a failure that is already reported.
            file.close()
        if draft:
            draft.unlink(missing_ok=True)


def write_atomically(path: str | Path, content: bytes) -> None:
    with atomic_file(path) as file, reporting(path):
        file.write(content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """A hidden folder whose files move into `path` on a clean exit. Other files in `path` stay."""
    draft = path / _draft_name()
    with reporting(path):
        created = [folder for folder in (path, *path.parents) if not folder.exists()]
        draft.mkdir(parents=True)
    try:
        yield draft
        with reporting(path):
            _move_files(draft, path)
        created = []
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        for folder in created:
            with suppress(OSError):
                folder.rmdir()


def _move_files(draft: Path, folder: Path) -> None:
    names = [file.name for file in draft.iterdir()]
    for name in names:
        if (folder / name).is_dir():
            raise OutputError(f"cannot write {folder / name}: it is a folder")
    for name in names:
        (draft / name).replace(folder / name)


def _draft_name() -> str:
    return f".tablecrf-{os.urandom(6).hex()}.tmp"
