"""`tablecrf train`."""

from pathlib import Path
from typing import Annotated

import typer

from tablecrf.cli.terminal import say
from tablecrf.errors import OutputError

EXAMPLES = """Examples:

`tablecrf train my-corpus --base shipped -o mine.tcrf`

`tablecrf train web sheets --split train --search --jobs 2 -o new.tcrf`
"""

Corpora = Annotated[
    list[str] | None,
    typer.Argument(metavar="[CORPUS]...", help="Folders with a labels.jsonl. Default: the bundled tables."),
]
Splits = Annotated[
    list[str] | None,
    typer.Option("--split", metavar="NAME", help="Only this split. Repeatable. Default: all."),
]
Jobs = Annotated[int, typer.Option("-j", "--jobs", metavar="N", help="Processes for cross-validation.")]


def train(
    corpora: Corpora = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="The model to write.")
    ] = Path("model.tcrf"),
    splits: Splits = None,
    base: Annotated[
        str | None, typer.Option(metavar="FILE|shipped", help="Add the tables' lessons to this model.")
    ] = None,
    features: Annotated[
        str, typer.Option(metavar="NAME,...", help="all, published, or other families.")
    ] = "all",
    search: Annotated[
        bool, typer.Option("--search", help="Choose regularisation by cross-validation.")
    ] = False,
    verdicts: Annotated[
        bool, typer.Option("--verdicts", help="Also learn, by five folds, which of its tables to trust.")
    ] = False,
    jobs: Jobs = 1,
) -> None:
    """Train a model on labelled tables."""
    from tablecrf import api

    # Checked first, so that minutes of training are not lost.
    if output.is_dir():
        raise OutputError(f"{output}: it is a folder")
    if not output.parent.is_dir():
        raise OutputError(f"{output}: its folder does not exist")
    model = api.train(
        corpora,
        split=splits or (),
        features=features,
        base=base,
        search=search,
        verdicts=verdicts,
        jobs=jobs,
        progress=say,
    )
    model.save(output)
    say(f"wrote {output}")
