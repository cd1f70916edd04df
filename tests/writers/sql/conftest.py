import os
from pathlib import Path

import pytest

from tablecrf.cli.output import write_tables


class Project:
    """A folder of sources, and `--if-exists update` into one database, as the command line runs it."""

    def __init__(self, target, folder, capsys):
        self.target = target
        self.folder = folder
        self._capsys = capsys

    def save(self, path, *rows, header="Shop,Sales"):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join([header, *rows, ""]))

    def sales(self, path, *figures):
        self.save(path, *(f"Shop {letter},{figure}" for letter, figure in zip("ABCDEFG", figures)))

    def move(self, old, new):
        Path(self.folder, new).parent.mkdir(parents=True, exist_ok=True)
        Path(self.folder, old).rename(self.folder / new)

    def update(self, *sources, inside=".", status=0, **settings):
        """Gives what was printed."""
        os.chdir(self.folder / inside)
        settings = {"db": self.target.url, "if_exists": "update", "name": "sales", **settings}
        given = {name: value for name, value in settings.items() if value is not None}
        self._capsys.readouterr()
        assert write_tables(list(map(str, sources)), given) == status
        return self._capsys.readouterr().err

    def figures(self, table="sales"):
        return sorted(figure for (figure,) in self.target.query(f"SELECT sales FROM {table}"))

    def everything(self):
        return {name: sorted(rows, key=repr) for name, rows in self.target.contents().items()}

    def relocate(self, new, carry=Path.rename):
        """Move or copy the whole folder, with the database if that is a file."""
        carry(self.folder, new)
        self.folder = new
        self.find_database_in(new)

    def find_database_in(self, folder):
        if hasattr(self.target, "path"):
            self.target.__init__(folder)


@pytest.fixture
def project(target, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    made = Project(target, tmp_path / "work" / "project", capsys)
    made.folder.mkdir(parents=True)
    made.find_database_in(made.folder)
    return made
