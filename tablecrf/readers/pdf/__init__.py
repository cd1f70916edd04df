"""A PDF file comes in, and a Grid goes out for each table in its text layer.

A PDF has no tables, only characters and lines at positions. `reading` takes each page through these steps:

    objects, graphics       what is painted, and the rules and shading among it
    characters, visible     the runs of text, without what is hidden
    words, lines            words, once each; then lines of phrases
    frames, ruled           the tables whose cells are drawn
    prose, areas, unruled   the others, with their header, columns and rows; `sides` parts neighbours
    verdict, continued      what is no table is set aside, and a table that runs over pages is joined

All that runs in a process of its own. A few hundred bytes can ask PDFium for endless work or memory, and
nothing stops it from inside. `multiprocessing` will not do: its workers, as Dask's, may not start others, and
on Windows and macOS it runs the user's script again.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tablecrf.document import Document
from tablecrf.errors import SourceError, TablecrfError
from tablecrf.grid import Grid
from tablecrf.options import Options

READY = b"ready to read PDF\n"
_HOME = str(Path(__file__).parents[3])
_Reader = subprocess.Popen[bytes]
_idle: dict[int, list[_Reader]] = defaultdict(list)
"""Kept, since one takes longer to start than a page to read. By process id: a fork starts its own."""


def read_pdf(document: Document, options: Options) -> tuple[list[Grid], list[str]]:
    reader = _free_reader()
    try:
        outcome = _ask(reader, document, options)
    except BaseException:
        _stop(reader)
        raise
    _idle[os.getpid()].append(reader)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _ask(reader: _Reader, document: Document, options: Options) -> tuple[list[Grid], list[str]] | Exception:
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


def _free_reader() -> _Reader:
    with suppress(IndexError):
        while (reader := _idle[os.getpid()].pop()).poll() is not None:
            _stop(reader)  # Ctrl-C ends those that wait, too.
        return reader
    # It imports from where this process does, and never from the working folder.
    command = [sys.executable, "-P", "-m", "tablecrf.readers.pdf.reading"]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([*filter(None, map(str, sys.path)), _HOME])}
    reader = subprocess.Popen(
        command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    # What Python runs as it starts may print too.
    if not any(line.endswith(READY) for line in reader.stdout or ()):
        _stop(reader)
        raise TablecrfError(f"the PDF reader does not start; `{' '.join(command)}` shows why")
    return reader


def _stop(reader: _Reader) -> None:
    with suppress(OSError), reader:  # Leaving the block closes the pipes and waits.
        reader.kill()


@atexit.register
def _stop_idle_readers() -> None:
    for reader in _idle.pop(os.getpid(), []):
        _stop(reader)
