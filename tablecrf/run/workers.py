"""What is done with each document, in this process or in a worker."""

import gc
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.sources.items import Item, Notice, as_source_error, loaded

_Result = TypeVar("_Result")
Outcome: TypeAlias = SourceError | Notice | _Result

_function: Callable[[Document], Any]
"""In a worker process: what `start_worker` was given."""


def apply(function: Callable[[Document], _Result], items: Iterable[Item]) -> Iterator[Outcome[_Result]]:
    for item in items:
        for found in loaded(item):
            yield _attempt(function, found) if isinstance(found, Document) else found


def _attempt(function: Callable[[Document], _Result], document: Document) -> _Result | SourceError:
    try:
        return function(document)
    except Exception as error:
        return as_source_error(document.location, error)


def apply_to_batch(function: Callable[[Document], _Result], batch: list[Item]) -> list[Outcome[_Result]]:
    return list(apply(function, batch))


def collect_less_often() -> None:
    """Grids are millions of small objects without cycles, which the collector would walk again and again.

    This changes the whole process, so it is only for processes that are ours.
    """
    gc.set_threshold(200_000, 20, 100)


def start_worker(function: Callable[[Document], Any], parent: int) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C, and ends the workers.
    collect_less_often()
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot end its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def work(batch: list[Item]) -> list[Any]:
    return apply_to_batch(_function, batch)


# Fetches in a thread, a few documents ahead, so that waiting for a server overlaps with extraction.


_ITEMS_AHEAD = 8


def read_ahead(items: Iterator[Item], stopping: threading.Event) -> Iterator[Item]:
    ready: queue.Queue[tuple[Item] | BaseException | None] = queue.Queue(_ITEMS_AHEAD)

    def offer(message: tuple[Item] | BaseException | None) -> bool:
        while not stopping.is_set():
            try:
                ready.put(message, timeout=0.1)
            except queue.Full:
                continue
            return True
        return False

    def fetch() -> None:
        try:
            if all(offer((item,)) for item in items):
                offer(None)
        except BaseException as error:
            offer(error)

    # A daemon, so that Ctrl-C does not wait for a slow server.
    threading.Thread(target=fetch, name="tablecrf-fetch", daemon=True).start()
    while (message := ready.get()) is not None:
        if isinstance(message, BaseException):
            raise message
        yield message[0]
