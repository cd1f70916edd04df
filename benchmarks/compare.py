"""Compare a whole `tablecrf extract` to SQL with pandas, and measure the costliest inputs.

    python benchmarks/compare.py [--corpus DIR] [--only NAME]... [--all] [--sample N] [--repeats N]

Times include starting Python and importing. The exit status is 1 if a target is missed.
"""

import argparse
import compileall
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from inputs import COSTLY, ZEBRA, corrections, csv_file, html_page, ledger, workbook
from measure import Cost, labelling, least_costs, pandas, tablecrf, to_pandas

_STARTS_PER_REPEAT = 5
_SHORT_RUNS_PER_REPEAT = 3
"""pandas reads the CSV file in under a second, so one run says little."""
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_TIDIED_EVERY = 3
_MOST_FOR_TIDY = 1.25
_SAVES = 10
_MOST_SECONDS, _MOST_GIGABYTES = 60, 3
_DOORS = {
    "sqlite": "extract --db {}/out.db --if-exists replace",
    "duckdb": "extract --db {}/out.duckdb --if-exists replace",
    "parquet": "extract -o {}/out.parquet",
    "to-xlsx": "extract -o {}/out.xlsx",
    "markdown": "extract --format markdown",
    "provenance": "extract --provenance",
    "search": "list --search north",
}


class Figure(NamedTuple):
    what: str
    value: float
    detail: str
    most: float | None = None
    """The target, if there is one."""


class SkippedError(Exception):
    """The case cannot run here."""


@dataclass(frozen=True)
class Setup:
    folder: Path
    corpus: Path | None
    sample: int | None
    repeats: int

    def documents(self, name: str, *suffixes: str) -> list[Path]:
        if self.corpus is None:
            raise SkippedError("it needs real documents: give --corpus DIR")
        folder = self.corpus / name / "docs"
        files = sorted(path for path in folder.glob("*") if path.suffix in suffixes)
        if not files:
            raise SkippedError(f"there are no documents in {folder}")
        count = min(self.sample or len(files), len(files))
        return [files[at * len(files) // count] for at in range(count)]

    def small_page(self) -> Path:
        return html_page(self.folder / "small.html", rows=10)

    def long_csv(self) -> Path:
        return csv_file(self.folder / "long.csv", rows=200_000)


def ratio(what: str, ours: Cost, theirs: Cost, most: float | None) -> Figure:
    detail = f"{ours.cpu:.2f} s / {theirs.cpu:.2f} s, {ours.megabytes:.0f} MB / {theirs.megabytes:.0f} MB"
    if ours.failures or theirs.failures:
        detail += f", unread files {ours.failures} / {theirs.failures}"
    return Figure(what, ours.cpu / theirs.cpu, detail, most)


def against_pandas(reader: str, file: Path, repeats: int, most: float | None) -> Iterator[Figure]:
    ours, theirs = least_costs([tablecrf([file]), pandas(reader, [file])], repeats)
    _require_read(ours, theirs)
    yield ratio("CPU time / pandas", ours, theirs, most)


def pages(setup: Setup) -> Iterator[Figure]:
    files = setup.documents("web", ".gz")
    commands = [tablecrf(files, "--jobs", "1"), tablecrf(files), pandas("html", files)]
    alone, shared, theirs = least_costs(commands, setup.repeats)
    yield ratio("CPU time / pandas", alone, theirs, 1.4)
    detail = f"{shared.wall:.2f} s / {theirs.wall:.2f} s, with no options on two cores"
    yield Figure("wall time / pandas", shared.wall / theirs.wall, detail, 0.9)


def workbooks(setup: Setup) -> Iterator[Figure]:
    files = setup.documents("books", *_WORKBOOKS)
    ours, theirs = least_costs([tablecrf(files, "--jobs", "1"), pandas("excel", files)], setup.repeats)
    yield ratio("CPU time / pandas", ours, theirs, 1.0)


def long_workbook(setup: Setup) -> Iterator[Figure]:
    book = workbook(setup.folder / "long.xlsx", rows=50_000)
    return against_pandas("calamine", book, setup.repeats * _SHORT_RUNS_PER_REPEAT, 2.5)


def long_csv(setup: Setup) -> Iterator[Figure]:
    file = setup.long_csv()
    commands = [tablecrf([file]), to_pandas(file), pandas("csv", [file])]
    sql, frame, theirs = least_costs(commands, setup.repeats * _SHORT_RUNS_PER_REPEAT)
    _require_read(sql, frame, theirs)
    yield ratio("to SQL / pandas", sql, theirs, 4.5)
    yield ratio("to_pandas() / pandas", frame, theirs, 4.5)


def subtotals(setup: Setup) -> Iterator[Figure]:
    file = ledger(setup.folder / "ledger.csv", groups=3000)
    return against_pandas("csv", file, setup.repeats * _SHORT_RUNS_PER_REPEAT, 4.5)


def long_table(setup: Setup, css: str, most: float | None) -> Iterator[Figure]:
    page = html_page(setup.folder / "long.html", rows=50_000, css=css)
    return against_pandas("html", page, setup.repeats, most)


def tidy(files: list[Path], repeats: int) -> Iterator[Figure]:
    command = tablecrf(files, "--jobs", "1")
    tidied, plain = least_costs([[*command, "--tidy"], command], repeats)
    detail = f"{tidied.cpu:.2f} s / {plain.cpu:.2f} s"
    yield Figure("with --tidy / without", tidied.cpu / plain.cpu, detail, _MOST_FOR_TIDY)


def tidy_csv(setup: Setup) -> Iterator[Figure]:
    return tidy([setup.long_csv()], setup.repeats * _SHORT_RUNS_PER_REPEAT)


def tidy_pages(setup: Setup) -> Iterator[Figure]:
    return tidy(setup.documents("web", ".gz")[::_TIDIED_EVERY], setup.repeats)


def tidy_workbooks(setup: Setup) -> Iterator[Figure]:
    return tidy(setup.documents("books", *_WORKBOOKS)[::_TIDIED_EVERY], setup.repeats)


def door(setup: Setup, words: list[str]) -> Iterator[Figure]:
    """Against a plain script of the same file. `{}` in a flag is the folder."""
    for rows in (10, 200_000):
        file = csv_file(setup.folder / "door.csv", rows=rows)
        own = tablecrf([file], *(word.format(setup.folder) for word in words[1:]), command=words[0])
        ours, script = least_costs([own, tablecrf([file])], setup.repeats)
        _require_read(ours)
        yield ratio(f"{rows:,} rows / script", ours, script, None)


def lessons(setup: Setup) -> Iterator[Figure]:
    """Half of the lessons are for the layout of the file that is read, or saved."""
    file = setup.folder / "lessons" / "new.csv"
    for count in (50, 500):
        labels = corrections(file.parent / str(count), lessons=count)
        csv_file(file, rows=100)
        commands = [tablecrf([file], "--labels", str(labels)), tablecrf([file])]
        commands += [labelling(labels.parent, file, saves) for saves in (_SAVES, 0)]
        taught, plain, saved, opened = least_costs(commands, setup.repeats)
        yield ratio(f"{count} lessons / none", taught, plain, None)
        yield Figure("a save, s", (saved.cpu - opened.cpu) / _SAVES, f"beside {count} lessons")


def cold_start(setup: Setup) -> Iterator[Figure]:
    return against_pandas("html", setup.small_page(), setup.repeats * _STARTS_PER_REPEAT, None)


def tenfold(setup: Setup, grown: str, **sizes: int) -> Iterator[Figure]:
    """The cost of starting is taken off both sides, as it would hide the growth."""
    small = html_page(setup.folder / "once.html", **sizes)
    large = html_page(setup.folder / "tenfold.html", **{**sizes, grown: sizes[grown] * 10})
    commands = [tablecrf([page]) for page in (setup.small_page(), small, large)]
    start, once, ten = least_costs(commands, setup.repeats)
    _require_read(once, ten)
    time = (ten.cpu - start.cpu) / (once.cpu - start.cpu)
    counts = f"{sizes[grown] * 10:,} / {sizes[grown]:,} {grown}"
    yield Figure("CPU time at 10 times", time, f"{ten.cpu:.2f} s / {once.cpu:.2f} s; {counts}")
    memory = (ten.megabytes - start.megabytes) / (once.megabytes - start.megabytes)
    yield Figure("memory at 10 times", memory, f"{ten.megabytes:.0f} MB / {once.megabytes:.0f} MB")


def costly(setup: Setup) -> Iterator[Figure]:
    """Each input must be read, or be refused with the name of a limit."""
    for name, write in COSTLY.items():
        path = write(setup.folder / name)
        (cost,) = least_costs([tablecrf([path])], 1)
        path.unlink()
        if cost.failures > cost.refusals:
            sys.exit(f"{name} failed, and not at a limit")
        detail = f"{name}, {'refused' if cost.refusals else 'read'}"
        yield Figure("CPU time, s", cost.cpu, detail, _MOST_SECONDS)
        yield Figure("memory, GB", cost.megabytes / 1024, detail, _MOST_GIGABYTES)


def _require_read(*costs: Cost) -> None:
    if any(cost.failures for cost in costs):
        sys.exit("a generated document was refused, so its time means nothing")


Case = Callable[[Setup], Iterator[Figure]]
USUAL_CASES: dict[str, Case] = {
    "pages": pages,
    "workbooks": workbooks,
    "xlsx": long_workbook,
    "csv": long_csv,
    "subtotals": subtotals,
}
CASES: dict[str, Case] = USUAL_CASES | {
    "table": partial(long_table, css="", most=0.9),
    "zebra": partial(long_table, css=ZEBRA, most=None),
    "tidy-pages": tidy_pages,
    "tidy-csv": tidy_csv,
    "tidy-books": tidy_workbooks,
    **{name: partial(door, words=words.split()) for name, words in _DOORS.items()},
    "lessons": lessons,
    "start": cold_start,
    "rows": partial(tenfold, grown="rows", rows=10_000),
    "columns": partial(tenfold, grown="columns", rows=1000, columns=50),
    "tables": partial(tenfold, grown="tables", rows=10, tables=200),
    "rules": partial(tenfold, grown="rules", rows=1000, rules=5000),
    "costly": costly,
}


def report(name: str, figure: Figure) -> bool:
    """Print a line, and tell whether the target is met."""
    met = figure.most is None or figure.value <= figure.most
    target = "" if figure.most is None else f"<= {figure.most}"
    verdict = ("ok" if met else "MISSED") if target else ""
    print(f"{name:11}{figure.what:22}{figure.value:7.2f}  {target:9}{verdict:8}{figure.detail}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="holds web/ and books/")
    parser.add_argument("--only", action="append", choices=CASES, help="run this case; repeatable")
    parser.add_argument("--all", action="store_true", help="add other outputs and options, growth and limits")
    parser.add_argument("--sample", type=int, metavar="N", help="take N documents, evenly spread")
    parser.add_argument("--repeats", type=int, default=1, metavar="N", help="keep the best of N runs")
    given = parser.parse_args()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, pandas {version('pandas')}")
    # pip has compiled pandas, but an editable install may have no bytecode.
    compileall.compile_dir(Path(find_spec("tablecrf").origin).parent, quiet=1)
    met = []
    with tempfile.TemporaryDirectory() as folder:
        setup = Setup(Path(folder), given.corpus, given.sample, given.repeats)
        for name in given.only or (CASES if given.all else USUAL_CASES):
            try:
                met += [report(name, figure) for figure in CASES[name](setup)]
            except SkippedError as reason:
                print(f"{name:11}skipped: {reason}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
