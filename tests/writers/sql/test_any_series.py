"""After any series of updates, a table holds what one fresh load of the same files would give."""

import os
import random
from collections import Counter

import pytest

from tablecrf import extract

FOLDERS = ("north", "south", "north/old", "east")
NAMES = ("sales.csv", "april.csv", "list.csv")


class Series:
    """Changes a project's files at random, and loads what it has changed."""

    def __init__(self, project, seed):
        self.project = project
        self.chance = random.Random(seed)
        self.files = []
        self.moves = 0
        self.action = self.chance.choice(("fail", "update"))  # A plain first load has a key.

    def step(self):
        steps = [self.new, self.changed, self.moved, self.emptied, self.copied, self.swapped, self.relocated]
        is_early = len(self.files) < 2
        touched = (
            self.new if is_early else self.chance.choice(steps if len(self.files) < 6 else steps[1:4])
        )()
        sources = [*touched, *self.chance.sample(self.files, self.chance.randint(0, 1))]
        self.chance.shuffle(sources)
        inside = self.project.folder / self.chance.choice((".", *FOLDERS))
        inside.mkdir(parents=True, exist_ok=True)
        paths = [self.project.folder / source for source in sources]
        typed = [self.chance.choice((path, os.path.relpath(path, inside))) for path in paths]
        self.project.update(*typed, inside=inside, if_exists=self.action)
        self.action = "update"

    def new(self):
        self.files.append(self._free_path())
        return self._fill(self.files[-1])

    def changed(self):
        return self._fill(self.chance.choice(self.files))

    def emptied(self):
        file = self.chance.choice(self.files)
        self.project.save(file, header="Shop,Sales,Fee")
        return [file]

    def moved(self):
        at, new = self.chance.randrange(len(self.files)), self._free_path()
        self.project.move(self.files[at], new)
        self.files[at] = new
        return [new]

    def copied(self):
        lines = (self.project.folder / self.chance.choice(self.files)).read_text().splitlines()
        self.files.append(self._free_path())
        self.project.save(self.files[-1], *lines[1:], header=lines[0])
        return self.files[-1:]

    def swapped(self):
        one, other = self.chance.sample(self.files, 2)
        for old, new in ((one, "spare"), (other, one), ("spare", other)):
            self.project.move(old, new)
        return [one, other]

    def relocated(self):
        self.moves += 1
        self.project.relocate(self.project.folder.with_name(f"project{self.moves}"))
        return self.changed()

    def _free_path(self):
        paths = [f"{folder}/{name}" for folder in FOLDERS for name in NAMES]
        return self.chance.choice([path for path in paths if path not in self.files])

    def _fill(self, file):
        figures = self.chance.sample(range(10, 500), 3)
        fee = self.chance.choice(("", "", "12", "9.5", "0.25", '"1,200.00"'))
        rows = [f"{shop},{figure},{fee}" for shop, figure in zip(("Ayr", "Bath", "Cork"), figures)]
        total = [f"Total,{sum(figures)},"] if self.chance.random() < 0.4 else []
        self.project.save(file, *rows, *total, header="Shop,Sales,Fee")
        return [file]


@pytest.mark.parametrize("target", ["sqlite", "duckdb"], indirect=True)
@pytest.mark.parametrize("seed", range(int(os.environ.get("TABLECRF_TEST_SEEDS", 2))))
def test_updates_end_as_one_fresh_load(project, seed):
    series = Series(project, f"{project.target.dialect} {seed}")
    for _ in range(16):
        series.step()
        fresh = extract([project.folder / file for file in series.files], name="sales")
        with project.target.connected():
            stored = project.target.contents()
        for name, part in (("sales", "rows"), ("sales_totals", "aggregates")):
            wanted = Counter(row[:3] for table in fresh for row in getattr(table, part))
            assert Counter(row[:3] for row in stored.get(name, [])) == wanted
