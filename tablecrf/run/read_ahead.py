"""Fetches in a thread, a few documents ahead, so that waiting for a server overlaps with extraction."""

import queue
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from tablecrf.sources.items import Item

_ITEMS_AHEAD = 8
_SECONDS_BETWEEN_CHECKS = 0.1


@dataclass(frozen=True)
class _End:
    """The last thing in the queue, with what the thread raised, if anything."""

    error: BaseException | None = None


def read_ahead(items: Iterator[Item], stopping: threading.Event) -> Iterator[Item]:
    """The same items. The thread gives up once `stopping` is set."""
    ready: queue.Queue[Item | _End] = queue.Queue(_ITEMS_AHEAD)

    def put(entry: Item | _End) -> None:
        while not stopping.is_set():
            try:
                ready.put(entry, timeout=_SECONDS_BETWEEN_CHECKS)
            except queue.Full:
                continue
            return

    def fetch() -> None:
        try:
            for item in items:
                put(item)
                if stopping.is_set():
                    return
            put(_End())
        except BaseException as error:
            put(_End(error))

    # A daemon, so that Ctrl-C does not wait for a slow server.
    threading.Thread(target=fetch, name="tablecrf-fetch", daemon=True).start()
    while not isinstance(entry := ready.get(), _End):
        yield entry
    if entry.error is not None:
        raise entry.error
