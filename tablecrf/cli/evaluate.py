"""`tablecrf evaluate`."""

import json
from typing import Annotated, Any, Literal

import typer

from tablecrf.cli.terminal import printable, say
from tablecrf.cli.train import Corpora, Jobs, Splits
from tablecrf.messages import counted

EXAMPLES = """Examples:

`tablecrf evaluate my-corpus --metrics prf --split dev --errors`

`tablecrf evaluate --metrics records --errors`

`tablecrf evaluate --cv 5 --features published`
"""


def evaluate(
    corpora: Corpora = None,
    metrics: Annotated[
        str,
        typer.Option(
            metavar="NAME,...",
            help="prf: row labels. extraction: header and cell texts. records: the final tables.",
        ),
    ] = "prf",
    splits: Splits = None,
    model: Annotated[str | None, typer.Option(metavar="FILE", help="Default: the shipped model.")] = None,
    cv: Annotated[int | None, typer.Option(metavar="K", help="Train and score on K folds, by group.")] = None,
    features: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The families that --cv uses.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong rows and records.")] = False,
    output_format: Annotated[
        Literal["text", "json"], typer.Option("--format", help="Of the report.")
    ] = "text",
    jobs: Jobs = 1,
) -> None:
    """Score a model, and two rule-based baselines, against labelled tables."""
    from tablecrf import api

    report = api.evaluate(
        corpora,
        metrics=metrics,
        model=model,
        split=splits or (),
        cv=cv,
        features=features,
        jobs=jobs,
        progress=say,
    )
    if output_format == "json":
        scores = report.to_dict()
        if errors:
            scores["errors"] = report.errors
        print(json.dumps(scores))
        return
    print(report)
    if errors:
        _print_errors(report.errors, report.to_dict())


def _print_errors(errors: list[dict[str, Any]], scores: dict[str, Any]) -> None:
    if "baselines" in scores:
        rows = [error for error in errors if "row" in error]
        print(f"\n{len(rows):,} wrong rows")
        for error in rows:
            line = "{document} table {table} row {row}: {true}, not {predicted}: {text:.160}"
            print(printable(line.format_map(error)))
    if "records" in scores:
        tables = [error for error in errors if "faults" in error]
        print(f"\n{counted(len(tables), 'table')} with wrong records")
        for error in tables:
            print(printable(f"{error['document']} table {error['table']}: {'; '.join(error['faults'])}"))
