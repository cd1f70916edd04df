import random

import typer

from tablecrf.cli.flags import read_plainly, with_flags
from tablecrf.cli.panels import EXTRACT

VALUES = {
    "switch": ["-", "b.csv"],
    "text": ["", "-", "--crawl", "a b"],
    "integer": ["0", "12", "007", "-1"],
    "number": ["3", "0.5"],
    "texts": ["a", "b,c"],
    "names": ["a", "b,c"],
    "pairs": ["a=b:c", "x:y=z"],
}


def test_reading_plainly_gives_what_typer_gives():
    calls = []

    @with_flags(*EXTRACT)
    def command(sources: list[str] | None = typer.Argument(None), **settings):  # noqa: B008
        calls.append((sources, settings))

    app = typer.Typer()
    app.command()(command)
    parser = typer.main.get_command(app)
    flags = [flag for panel in EXTRACT for flag in panel.flags]
    chance = random.Random(1)
    read = 0
    for _ in range(300):
        arguments = ["a.html"]
        for flag in chance.choices(flags, k=4):
            arguments += [chance.choice(chance.choice(flag.declarations).split("/"))]
            arguments += [chance.choice(VALUES[flag.kind])]
        if given := read_plainly(arguments, EXTRACT):
            parser.main(arguments, standalone_mode=False)
            assert given == calls[-1], arguments
            read += 1
    assert 100 < read < 300
