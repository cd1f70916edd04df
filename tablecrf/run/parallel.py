"""An ordered map over worker processes or a Dask cluster, which outlives a dead worker.

It uses joblib's process executor and not `joblib.Parallel`, which gives up every task when one worker dies,
and piles up results without bound while an early task, or the writer, is slow.
"""

from __future__ import annotations

import logging
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from importlib import import_module
from typing import Any, cast

from tablecrf.document import Document
from tablecrf.errors import SourceError, UsageError, install_command
from tablecrf.run import workers
from tablecrf.sources.items import Deferred, Item

# Small documents travel to a worker in batches, which close at either of these sizes.
_BATCH_BYTES = 200_000
_BATCH_ITEMS = 16
_BATCHES_A_WORKER = 6
"""How many may be out, finished or not, while an earlier one is awaited."""
_BATCHES_IN_THE_EXECUTOR = 2
"""Unfinished ones, for each worker. loky's queue to its workers has room for that many."""
_SECONDS_TO_QUEUE = 1
_SECONDS_BETWEEN_LOOKS = 0.001
_TRIES_ALONE = 2
"""For an item whose batch died. Another batch may kill the pool during the first try."""


def map_in_order(pool: Pool, items: Iterable[Item]) -> Iterator[Any]:
    """Only a few batches are out at a time, so memory does not grow with the number of documents."""
    pending: deque[tuple[list[Item], Future[list[Any]]]] = deque()
    for batch in _batches(items):
        pending.append((batch, pool.submit(batch)))
        while pending and (len(pending) > pool.size * _BATCHES_A_WORKER or pending[0][1].done()):
            yield from _collect(pool, *pending.popleft())
    while pending:
        yield from _collect(pool, *pending.popleft())


def _collect(pool: Pool, batch: list[Item], future: Future[list[Any]]) -> Iterator[Any]:
    try:
        results = future.result()
    except pool.deaths:
        results = [result for item in batch for result in _retry(pool, item)]
    yield from results


def _retry(pool: Pool, item: Item) -> list[Any]:
    """Run one item of a batch that died, to find out whether it was the cause."""
    for _ in range(_TRIES_ALONE):
        try:
            return pool.submit([item]).result()
        except pool.deaths:
            continue
    return [SourceError(item.location, "its worker died each time, perhaps for lack of memory")]


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        if isinstance(item, Document):
            size += len(item.content)
        elif isinstance(item, Deferred):
            size += _BATCH_BYTES if item.size is None else item.size
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Processes:
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, function: Callable[[Document], Any], jobs: int) -> None:
        from joblib import cpu_count

        self.size = cpu_count() if jobs == -1 else jobs
        self._function = function
        self._executor = self._start()
        self._unfinished: set[Future[list[Any]]] = set()

    def _start(self) -> Executor:
        from joblib.externals.loky import ProcessPoolExecutor

        arguments = (self._function, os.getpid())
        # A crash is reported in one line. The libraries that joblib imports need no threads of their own.
        environment = {"PYTHONFAULTHANDLER": "", "OPENBLAS_NUM_THREADS": "1"}
        executor: Executor = ProcessPoolExecutor(
            self.size, initializer=workers.start_worker, initargs=arguments, env=environment
        )
        return executor

    def submit(self, batch: list[Item]) -> Future[list[Any]]:
        if len(self._unfinished) >= self.size * _BATCHES_IN_THE_EXECUTOR:
            self._unfinished = wait(self._unfinished, return_when=FIRST_COMPLETED).not_done
        with _interrupts_held():
            try:
                future = self._executor.submit(workers.work, batch)
            except BrokenExecutor:
                self.close()
                self._executor = self._start()
                future = self._executor.submit(workers.work, batch)
            self._unfinished.add(future)
        return future

    def close(self) -> None:
        # loky prints a traceback if it kills its workers while a task has not reached their queue.
        deadline = time.monotonic() + _SECONDS_TO_QUEUE
        for future in self._unfinished:
            while not (future.running() or future.done()) and time.monotonic() < deadline:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so that Ctrl-C while they start does not print their tracebacks."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Cluster:
    def __init__(self, function: Callable[[Document], Any], address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise UsageError(f"--scheduler needs Dask: {install_command('dask')}") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, set_as_default=False, asynchronous=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach the Dask scheduler at {address}: {error}") from None
        self.deaths: tuple[type[BaseException], ...] = (distributed.KilledWorker, CancelledError)
        # As a task, not scattered data: the scheduler can make it again if the workers that hold it die.
        self._function = self._client.submit(lambda given: given, function, pure=False)
        self.size = max(2, sum(self._client.nthreads().values()))

    def submit(self, batch: list[Item]) -> Future[list[Any]]:
        future = self._client.submit(workers.apply_to_batch, self._function, batch, pure=False)
        return cast("Future[list[Any]]", future)

    def close(self) -> None:
        self._client.close()


Pool = Processes | Cluster
"""Workers that apply one function to batches. `deaths` are what a result raises if its worker died."""
