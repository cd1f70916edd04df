"""Fetches in a thread, a few documents ahead, so that waiting for a server overlaps with extraction."""

import queue
import threading
from collections.abc import Iterator

from tablecrf.sources.items import Item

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
