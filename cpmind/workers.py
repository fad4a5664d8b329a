"""Where the tasks of a long run go: threads of this process, or a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from cpmind.errors import InputError

MAX_WORKERS = 256
CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Pool:
    """An executor and how many tasks it runs at once. Local tasks share this process's memory."""

    executor: Executor
    size: int
    local: bool


def worker_count(workers: int | None) -> int:
    """Return the number of workers asked for, by default one for each core."""
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_WORKERS)
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    return workers


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    """Tasks must be safe to repeat, and must release the GIL to gain from local workers."""
    if scheduler is not None:
        with _cluster(scheduler) as pool:
            yield pool
        return
    size = worker_count(workers)
    threads = ThreadPoolExecutor(size)
    try:
        yield Pool(threads, size, local=True)
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('a scheduler needs the cluster extra: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        size = max(1, sum(client.nthreads().values()))  # type: ignore[no-untyped-call]
        # Impure, so that Dask does not merge two equal tasks into one result.
        yield Pool(client.get_executor(pure=False), size, local=False)  # type: ignore[no-untyped-call]
