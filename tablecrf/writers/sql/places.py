"""Where a stored source may be today. Neither its label nor the working folder can tell.

A receipt's path counts both as it was and from the database's file, so that the project's folder may move, or
the database alone. A script or an older release stored only the label, whose folder is lost.
"""

import glob
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from tablecrf.document import veiled
from tablecrf.options import Options
from tablecrf.sources.files import real_path
from tablecrf.writers.sql.earlier import Source


class Places:
    def __init__(self, read: Collection[str], database: str, options: Options) -> None:
        """`read` has the places of the run's documents, and `database` that of its file, or is empty."""
        self._read = read
        self._folders_read = {folder for place in read for folder in Path(place).parents}
        self._database = database
        self._options = options
        self._names = {veiled(name): name for place in (*read, database) for name in Path(place).parts}
        self._listed: set[Path] = set()

    def of(self, source: Source) -> set[str]:
        """The files, or the URL. Empty if the source is gone."""
        receipt = source.receipt
        if "://" in source.place or not source.place:
            return {source.place}
        if receipt is None:
            return self._of_label(source.label)
        as_it_was = self._existing([self._unveiled(receipt.place)])
        if not (receipt.database and self._database) or receipt.database == veiled(self._database):
            return as_it_was
        with_project: set[str] = set()
        with suppress(ValueError):  # They were on different drives.
            from_database = os.path.relpath(receipt.place, Path(receipt.database).parent)
            with_project = self._existing([self._unveiled(from_database, Path(self._database).parent)])
        is_copy = os.path.lexists(self._unveiled(receipt.database))
        return with_project if with_project and is_copy else with_project | as_it_was

    def _of_label(self, label: str) -> set[str]:
        """It was typed in the database's folder, or else in any of a row of folders that have such a file."""
        from_here, folder = self._existing([label]), Path(self._database).parent
        if self._database and (from_database := self._existing([folder / label])):
            return from_database | from_here
        if self._database and from_here and folder.is_relative_to(Path.cwd()):
            return from_here
        starts = [place.removesuffix(label) for place in self._read if place.endswith(os.sep + label)]
        places = set(from_here)
        for start in [os.curdir] if from_here else starts:
            places |= self._existing(Path(start, os.pardir).glob(f"*/{glob.escape(label)}"))
        # A lone namesake, which the label does not lead to, is no more than a sign.
        return places if from_here or len(places) > 1 else set()

    def _unveiled(self, place: str, start: Path = Path()) -> Path:
        """A name is found again by listing its folder. One that is gone stays veiled."""
        path = start
        for name in Path(place).parts:
            if name not in self._names and path not in self._listed:
                self._listed.add(path)
                with suppress(OSError):
                    self._names |= {veiled(each.name): each.name for each in path.iterdir()}
            path /= self._names.get(name, name)
        return path

    def _existing(self, paths: Iterable[str | Path]) -> set[str]:
        real = (real_path(Path(path), self._options) for path in paths)
        return {str(path) for path in real if str(path) in self._read or self._is_there(path)}

    def _is_there(self, path: Path) -> bool:
        """A member of a zip archive is taken to be, unless this run has read the archive without it."""
        archive = next(filter(os.path.isfile, path.parents), None)
        return os.path.exists(path) if archive is None else archive not in self._folders_read  # noqa: PTH110
