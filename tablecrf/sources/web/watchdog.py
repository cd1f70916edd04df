"""A deadline for a whole response. httpx limits only each wait, which one byte now and then keeps short."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

import httpx

_SLOWEST_BYTES_A_SECOND = 5_000
"""Past `--timeout`, a body must keep up this rate, which is about that of a dial-up line."""


class Watchdog:
    """Watches one request at a time. At the deadline it shuts the sockets, which ends a blocked read."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._deadline: float | None = None
        self._has_expired = False

    def trace(self, event: str, details: dict[str, Any]) -> None:
        """For httpx's `trace` extension. The headers get `--timeout` seconds, and then the body does."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.add(details["return_value"].get_extra_info("socket"))
        elif event.endswith(("receive_response_headers.started", "receive_response_body.started")):
            self._deadline = time.monotonic() + self._timeout

    def received(self, size: int) -> None:
        """Each byte of the body earns a little more time."""
        if self._deadline is not None:
            self._deadline += size / _SLOWEST_BYTES_A_SECOND

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Raises httpx.ReadTimeout if the deadline passed, even where that looked like the body's end."""
        self._deadline, self._has_expired = None, False
        finished = threading.Event()
        thread = threading.Thread(target=self._watch, args=(finished,), name="tablecrf-watchdog", daemon=True)
        thread.start()
        try:
            yield
        except httpx.HTTPError:
            if not self._has_expired:
                raise
        finally:
            finished.set()
            thread.join()
        if self._has_expired:
            raise httpx.ReadTimeout("the response trickles")

    def _watch(self, finished: threading.Event) -> None:
        while not finished.wait(min(self._seconds_left(), self._timeout)):
            if self._seconds_left() <= 0:
                self._has_expired = True
                for each in list(self._sockets):  # The others are idle, and are opened again when needed.
                    with suppress(OSError):
                        each.shutdown(socket.SHUT_RDWR)
                return

    def _seconds_left(self) -> float:
        deadline = self._deadline
        return self._timeout if deadline is None else deadline - time.monotonic()
