"""`tablecrf review`."""

from __future__ import annotations

import shlex
import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tablecrf.cli import panels
from tablecrf.cli.flags import with_flags
from tablecrf.cli.terminal import say
from tablecrf.document import Document
from tablecrf.errors import SourceError, UsageError
from tablecrf.run import Run

if TYPE_CHECKING:
    from tablecrf.annotate.store import Corpus

EXAMPLES = """Example: `tablecrf review corrections/ reports/ --with "my-model --quiet"`"""
_OUTCOMES = (
    "now sure",
    "still to check",
    "without records",
    "failed",
    "left for annotate",
    "labelled already",
)


@with_flags(panels.MODEL.only("model"), panels.READING, panels.FETCHING, panels.LIMITS)
def review(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help="The folder to save in. It may be new.")],
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE", help="Files, folders or URLs.")],
    command: Annotated[str, typer.Option("--with", metavar="COMMAND", help="The program that is asked.")],
    every: Annotated[bool, typer.Option("--all", help="Ask about the tables that are sure, too.")] = False,
    time_limit: Annotated[int, typer.Option(min=1, metavar="SECONDS", help="For each answer.")] = 300,
    **settings: Any,
) -> None:
    """Have a program, such as a language model, label the doubtful tables. Their cells go to that program."""
    from tablecrf.annotate.store import Corpus
    from tablecrf.review.command import ask

    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"--with {command}: {str(error).lower()}") from None
    if not words or not shutil.which(words[0]):
        raise UsageError(f"--with: there is no program {(words or [''])[0]!r} to run")
    store, counts = Corpus(corpus), Counter[str]()
    with Run(sources, **settings) as run:
        each = partial(_review, store, run, partial(ask, words, seconds=time_limit), every, counts)
        for outcome in run.map(each):
            if isinstance(outcome, SourceError):
                say(f"error: {outcome}")
                counts["unread"] += 1
    say(f"tables asked about: {counts['asked']:,} of {counts['seen']:,}")
    say(", ".join(f"{counts[outcome]:,} {outcome}" for outcome in _OUTCOMES))
    if store.lines:
        say(f"to apply the labels: tablecrf extract SOURCE --labels {shlex.quote(str(store.labels_file))}")
    raise typer.Exit(1 if counts["failed"] or counts["unread"] else 0)


def _review(
    store: Corpus, run: Run, ask: Callable[[str], str], every: bool, counts: Counter[str], document: Document
) -> None:
    from tablecrf.review import parse_answer
    from tablecrf.review.documents import Review

    opened = Review(document, store, run.options, run.model)
    labelled, answered = opened.labelled(), []
    for table, parts in opened.tables().items():
        counts["seen"] += 1
        place = f"{document.location}, table {table!r}"
        if table in labelled:
            counts["labelled already"] += 1
        elif every or any(part.verdict == "check" for part in parts):
            if not (question := opened.question(parts)):
                say(f"warning: {place}: row labels cannot part what stands side by side here; use annotate")
                counts["left for annotate"] += 1
                continue
            counts["asked"] += 1
            say(f"question {counts['asked']:,}: {place}")
            try:
                answer = parse_answer(ask(question.text), question)
            except (ChildProcessError, ValueError) as error:
                say(f"error: {place}: the answer is not saved: {error}")
                counts["failed"] += 1
                continue
            opened.save(parts, answer)
            answered.append(table)
    after = opened.tables() if answered else {}
    for table in answered:
        if table not in after:
            say(f"warning: {document.location}, table {table!r}: by the answer, it has no records")
            counts["without records"] += 1
        else:
            counts["now sure" if all(p.verdict == "sure" for p in after[table]) else "still to check"] += 1
