"""Fetches in a thread, a few documents ahead, so that waiting for a server overlaps with extraction."""

import queue
import threading
from collections.abc import Iterator

from tablecrf.sources.items import Item

_ITEMS_AHEAD = 8
_SECONDS_BETWEEN_CHECKS = 0.1


def read_ahead(items: Iterator[Item], stopping: threading.Event) -> Iterator[Item]:
    """The same items. The thread gives up once `stopping` is set."""
    ready: queue.SimpleQueue[Item | None] = queue.SimpleQueue()
    room = threading.Semaphore(_ITEMS_AHEAD)
    errors: list[BaseException] = []

    def fetch() -> None:
        try:
            for item in items:
                ready.put(item)
                while not (stopping.is_set() or room.acquire(timeout=_SECONDS_BETWEEN_CHECKS)):
                    pass
                if stopping.is_set():
                    return
        except BaseException as error:
            errors.append(error)
        ready.put(None)

    # A daemon, so that Ctrl-C does not wait for a slow server.
    threading.Thread(target=fetch, name="tablecrf-fetch", daemon=True).start()
    while (item := ready.get()) is not None:
        room.release()
        yield item
    if errors:
        raise errors[0]
