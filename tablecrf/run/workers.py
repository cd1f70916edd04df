"""What is done with each document, in this process or in a worker."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.sources.items import Item, Notice, as_source_error, failure_of, loaded

_Result = TypeVar("_Result")
Outcome: TypeAlias = SourceError | Notice | _Result

_SECONDS_BETWEEN_CHECKS = 0.5
_GC_THRESHOLDS = (10_000_000, 20, 100)
"""Python 3.11's own are 700, 10 and 10."""
_OBJECTS_BETWEEN_DOCUMENTS = 200_000
"""With more new objects, garbage is collected before the next document, while no grid is there to walk."""

_function: Callable[[Document], Any]
"""In a worker process: what `start_worker` was given."""


def apply(function: Callable[[Document], _Result], items: Iterable[Item]) -> Iterator[Outcome[_Result]]:
    """`function` of each document, or the error that it raised. Other items pass through."""
    for item in items:
        for found in loaded(item):
            yield _attempt(function, found) if isinstance(found, Document) else found


def _attempt(function: Callable[[Document], _Result], document: Document) -> Outcome[_Result]:
    new_objects, young_collections, _ = gc.get_count()
    if new_objects > _OBJECTS_BETWEEN_DOCUMENTS:
        # A full collection walks every cache too, so it is done seldom.
        gc.collect(2 if young_collections >= _GC_THRESHOLDS[1] else 0)
    with collecting_less_often():
        try:
            return function(document)
        except Exception as error:
            return failure_of(document, as_source_error(document.location, error))


@contextmanager
def collecting_less_often() -> Iterator[None]:
    """For a user's process, which gets its own setting back."""
    thresholds = gc.get_threshold()
    collect_less_often()
    try:
        yield
    finally:
        if thresholds != _GC_THRESHOLDS:  # Else the process is ours, or another thread will restore them.
            gc.set_threshold(*thresholds)


def apply_to_batch(function: Callable[[Document], _Result], batch: list[Item]) -> list[Outcome[_Result]]:
    return list(apply(function, batch))


def collect_less_often() -> None:
    """Grids are millions of small objects without cycles, which the collector would walk again and again.

    This changes the whole process, so it is for good only in processes that are ours.
    """
    gc.set_threshold(*_GC_THRESHOLDS)


def start_worker(function: Callable[[Document], Any], parent: int) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C, and ends the workers.
    collect_less_often()
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """Exit when the parent is gone: one that is killed outright cannot end its workers."""
    while os.getppid() == parent:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    os._exit(1)


def work(batch: list[Item]) -> list[Any]:
    # Without psutil, loky collects all garbage every second, and would walk the caches each time.
    gc.collect()
    gc.freeze()
    return apply_to_batch(_function, batch)
