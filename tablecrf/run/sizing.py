"""How many worker processes a run gains from, where the user has not said.

A byte of a PDF costs many times what a byte of CSV does, so the run starts in this process, and its pace
there tells how long the rest will take.
"""

import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from tablecrf.document import Document
from tablecrf.run.workers import apply_to_batch
from tablecrf.sources.items import Deferred, Item

_SECONDS_ALONE = 0.5
_SECONDS_FOR_A_WORKER = 2.0
"""The work that pays for one more. Workers take about half a second to start, and their caches are empty."""
_BYTES_FOR_AN_ITEM = 1000
"""Even an empty one takes time, and room while it waits."""


def map_with_enough_workers(
    function: Callable[[Document], Any],
    items: Iterator[Item],
    map_with: Callable[[int, Iterator[Item]], Iterator[Any]],
) -> Iterator[Any]:
    """`function` of the first items, and then `map_with` a number of processes and the other items."""
    worked = waited = 0.0
    done = 0
    # More cores do not help a run that mostly waits for its documents, as a polite crawl does.
    while worked - waited < _SECONDS_ALONE:
        began = time.monotonic()
        item = next(items, None)
        if item is None:
            return
        waited += time.monotonic() - began
        began = time.thread_time()
        results = apply_to_batch(function, [item])
        worked += time.thread_time() - began
        done += _weight(item)
        yield from results
    jobs, ahead = _look_ahead(items, seconds_a_byte=worked / done)
    yield from map_with(jobs, chain(ahead, items))


def _look_ahead(items: Iterator[Item], seconds_a_byte: float) -> tuple[int, Iterator[Item]]:
    """How many processes the items keep busy, at most one for each core, and the items taken to tell."""
    ahead = []
    jobs, total, largest = 1, 0, 0
    for item in items:
        ahead.append(item)
        total += _weight(item)
        largest = max(largest, _weight(item))
        # One process reads the largest document, however many there are.
        seconds_to_share = (total - largest) * seconds_a_byte
        if seconds_to_share >= jobs * _SECONDS_FOR_A_WORKER:
            from joblib import cpu_count  # It heeds a container's quota, but is slow to import.

            cores = cpu_count()
            jobs = min(jobs + 1, cores)
            if jobs == cores:
                break
    return jobs, iter(ahead)


def _weight(item: Item) -> int:
    if isinstance(item, Document):
        return _BYTES_FOR_AN_ITEM + len(item.content)
    if isinstance(item, Deferred):
        return _BYTES_FOR_AN_ITEM + (item.size or 0)
    return _BYTES_FOR_AN_ITEM
