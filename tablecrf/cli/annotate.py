"""`tablecrf annotate`."""

from __future__ import annotations

import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tablecrf.cli import panels
from tablecrf.cli.flags import as_typed, with_flags
from tablecrf.cli.terminal import say
from tablecrf.errors import SourceError, UsageError
from tablecrf.run import Run

if TYPE_CHECKING:
    from tablecrf.annotate.session import Session

EXAMPLES = """Examples:

`tablecrf annotate corrections/ page.html`

`tablecrf extract page.html --labels corrections/labels.jsonl`
"""


@with_flags(*panels.ANNOTATE)
def annotate(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help="The folder to save in. It may be new.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Files, folders or URLs. Default: the corpus's own documents."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    **settings: Any,
) -> None:
    """Correct the labels of tables on a local page. Each change is saved at once."""
    import webbrowser
    from tempfile import TemporaryDirectory
    from threading import Thread

    from tablecrf.annotate.server import Server

    session = open_session(corpus, sources or [], settings)
    with Server(session, port) as server, TemporaryDirectory() as private:
        print(server.url, flush=True)
        say(f"tables: {len(session.entries):,}; corrections are saved at once, and Ctrl-C stops the page")
        say(f"to apply them: tablecrf extract SOURCE --labels {shlex.quote(str(session.corpus.labels_file))}")
        if not no_browser:
            # Other users can read a program's arguments, so the browser gets the secret from a file.
            opener = Path(private, "open.html")
            opener.write_text(f'<meta http-equiv="refresh" content="0; url={server.url}">')
            # A browser that runs in the terminal blocks until it is closed.
            Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
        try:
            server.serve_forever()
        finally:
            server.lock.acquire()  # Let a save that is under way finish.


def open_session(corpus: str, sources: list[str], settings: dict[str, Any]) -> Session:
    from tablecrf.annotate.session import Session
    from tablecrf.annotate.store import Corpus

    store = Corpus(corpus)
    if not sources and not store.lines:
        raise UsageError(f"{corpus} has no labels yet: name a SOURCE after it")
    if any(str(line.table).startswith("comment-") for line in store.lines) and not sources:
        settings["comments"] = True
    with Run([], **settings) as run:
        session = Session(store, run.options, run.model, as_typed(settings, panels.ANNOTATE))
    names = {} if sources else {str(store.folder / line.document): line.document for line in store.lines}
    # One by one, since the page's command must name the archive that a document came from.
    for source in sources or names:
        with Run([source], **settings) as run:
            for outcome in run.map(partial(session.add, name=names.get(source), given=source)):
                if isinstance(outcome, SourceError):
                    say(f"error: {outcome}")
                for warning in outcome if isinstance(outcome, list) else ():
                    say(f"warning: {warning}")
    if not session.entries:
        raise SourceError(", ".join(sources or [corpus]), "there is no table to label")
    session.sort()
    return session
