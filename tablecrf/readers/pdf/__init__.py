"""A PDF file comes in, and a Grid goes out for each table in its text layer.

A PDF has no tables, only characters and lines at positions. `reading` takes each page through these steps:

    objects, graphics       what is painted, and the rules and shading among it
    characters, visible     the runs of text, without what is hidden
    words, lines            words, once each; then lines of phrases
    frames, ruled           the tables whose cells are drawn
    prose, areas, unruled   the others, with their header, columns and rows; `sides` parts neighbours
    verdict, continued      what is no table is set aside, and a table that runs over pages is joined

All that runs in a process of its own. A few hundred bytes can ask PDFium for endless work or memory, and
nothing stops it from inside. The process is kept for the next file, since it takes longer to start than a
page takes to read.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.options import Options

_HOME = str(Path(__file__).parents[3])
_ONE_AT_A_TIME = threading.Lock()
_readers: dict[int, "subprocess.Popen[bytes]"] = {}
"""By the id of the process that started each, so that a forked one starts its own."""


def read_pdf(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    with _ONE_AT_A_TIME:
        try:
            outcome = _ask(_running_reader(), document, options)
        except BaseException:
            _stop_reader()
            raise
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _ask(
    reader: "subprocess.Popen[bytes]", document: Document, options: Options
) -> tuple[list[Grid], list[str]] | Exception:
    """The reader names each page as it begins it, and then gives the result or an error."""
    assert reader.stdin and reader.stdout
    place, since = "opening the PDF", time.monotonic()
    try:
        pickle.dump((Document(document.location, document.content), options), reader.stdin)
        reader.stdin.flush()
        while isinstance(answer := pickle.load(reader.stdout), int):
            place, since = f"page {answer} of the PDF", time.monotonic()
    except (EOFError, OSError, pickle.UnpicklingError):
        if time.monotonic() - since >= options.max_pdf_seconds:
            cause = f"{place} takes {options.past_limit('max_pdf_seconds')}"
        else:
            cause = f"{place} crashed PDFium: it is damaged, or takes {options.past_limit('max_pdf_memory')}"
        raise SourceError(document.location, cause) from None
    outcome: tuple[list[Grid], list[str]] | Exception = answer
    return outcome


def _running_reader() -> "subprocess.Popen[bytes]":
    reader = _readers.get(os.getpid())
    if reader is None or reader.poll() is not None:
        _stop_reader()
        reader = _readers[os.getpid()] = subprocess.Popen(
            # It imports from where this process does, and never from the working folder.
            [sys.executable, "-P", "-m", "tablecrf.readers.pdf.reading"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join([*filter(None, sys.path), _HOME])},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    return reader


@atexit.register
def _stop_reader() -> None:
    if reader := _readers.pop(os.getpid(), None):
        with suppress(OSError), reader:  # Leaving the block closes the pipes and waits.
            reader.kill()
