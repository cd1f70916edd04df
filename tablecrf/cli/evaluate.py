"""`tablecrf evaluate`."""

import json
from typing import Annotated, Literal

import typer

from tablecrf.cli.terminal import printable, say
from tablecrf.cli.train import Corpora, Jobs, Splits
from tablecrf.errors import UsageError

EXAMPLES = """Examples:

`tablecrf evaluate my-corpus --metrics prf --split dev --errors`

`tablecrf evaluate --cv 5 --features published`
"""


def evaluate(
    corpora: Corpora = None,
    metrics: Annotated[
        str,
        typer.Option(metavar="NAME,...", help="prf: row labels. extraction: header and cell texts."),
    ] = "prf",
    splits: Splits = None,
    model: Annotated[str | None, typer.Option(metavar="FILE", help="Default: the shipped model.")] = None,
    cv: Annotated[int | None, typer.Option(metavar="K", help="Train and score on K folds, by group.")] = None,
    features: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The families that --cv uses.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong rows with their text.")] = False,
    output_format: Annotated[
        Literal["text", "json"], typer.Option("--format", help="Of the report.")
    ] = "text",
    jobs: Jobs = 1,
) -> None:
    """Score a model, and two rule-based baselines, against labelled tables."""
    from tablecrf import api
    from tablecrf.evaluation.report import METRICS, as_text

    wanted = [name.strip() for name in metrics.split(",")]
    if not set(wanted) <= set(METRICS):
        raise UsageError(f"unknown metrics {metrics!r}: choose from {', '.join(METRICS)}")
    report = api.evaluate(
        corpora, model=model, split=splits or (), cv=cv, features=features, jobs=jobs, progress=say
    )
    if output_format == "json":
        scores = report.to_dict()
        if errors:
            scores["errors"] = report.errors
        print(json.dumps(scores))
        return
    print(as_text(report.to_dict(), wanted))
    if errors:
        print(f"\n{len(report.errors):,} wrong rows")
        for error in report.errors:
            line = "{document} table {table} row {row}: {true}, not {predicted}: {text:.160}"
            print(printable(line.format_map(error)))
