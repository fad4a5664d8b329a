"""Where the tasks of a long run go, to threads of this process or to a Dask cluster, and back."""

import itertools
import os
import pkgutil
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from typing import Any, Generic, TypeVar

from cpmind.errors import CpmindError, InputError, LimitReached
from cpmind.support.budget import Budget

MAX_WORKERS = 256
CONNECT_SECONDS = 5
RECOUNT_SECONDS = 0.5
POLL_SECONDS = 0.1

_Key = TypeVar("_Key")
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Pool:
    """An executor and how many tasks it runs at once. Local tasks share this process's memory."""

    local = True

    def __init__(self, executor: futures.Executor, size: int) -> None:
        self.executor, self._size = executor, size

    @property
    def size(self) -> int:
        return self._size


class _Cluster(Pool):
    local = False

    def __init__(self, client: Any) -> None:
        # Impure, so that Dask does not merge two equal tasks into one result.
        super().__init__(client.get_executor(pure=False), 0)
        self._client, self._recount_at = client, 0.0

    @property
    def size(self) -> int:
        """It grows as workers join, and never shrinks: Dask queues what is too much."""
        if time.monotonic() >= self._recount_at:
            self._size = max(self._size, sum(self._client.nthreads().values()))
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
        return self._size


class Tasks(Generic[_Key, _Task, _Result]):
    """The tasks that are under way on a pool, each with the key that its owner knows it by."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._running: dict[futures.Future[_Result], tuple[_Key, _Task]] = {}

    def __iter__(self) -> Iterator[tuple[_Key, _Task]]:
        return iter(self._running.values())

    def __len__(self) -> int:
        return len(self._running)

    @property
    def room(self) -> int:
        """A lone worker gets no queue, so that what it does never depends on timing."""
        return (1 if self._pool.size == 1 else 2 * self._pool.size) - len(self)

    def start(self, work: Callable[[_Task], _Result], key: _Key, task: _Task) -> None:
        self._running[self._pool.executor.submit(work, task)] = key, task

    def ended(self) -> Iterator[tuple[_Key, _Task, _Result]]:
        """Wait a moment for a task to end, and yield each that has."""
        for future in futures.wait(self._running, POLL_SECONDS, futures.FIRST_COMPLETED).done:
            yield *self._running.pop(future), future.result()

    def cancel(self) -> list[tuple[_Key, _Task, _Result]]:
        """Drop the tasks that have not begun, and return those that have ended well."""
        running, self._running = self._running, {}
        ended = (it for it in running if not it.cancel() and it.done() and not it.exception())
        return [(*running[future], future.result()) for future in ended]


def fan_out(
    pool: Pool, work: Callable[..., _Result], items: Iterable[_Task]
) -> Generator[_Result, None, None]:
    """Keep each worker busy and queue nothing more, since a cluster cannot cancel a task.

    A local task also gets an event as `stop`, which is set when the generator is closed.
    """
    stop, waiting, tasks = threading.Event(), iter(items), Tasks[None, _Task, _Result](pool)
    try:
        while True:
            for item in itertools.islice(waiting, pool.size - len(tasks)):
                tasks.start(partial(work, stop=stop if pool.local else None), None, item)
            if not tasks:
                return
            yield from (result for _, _, result in tasks.ended())
    finally:
        stop.set()


def worker_count(workers: int | None) -> int:
    """Return the number of workers asked for, by default one for each core."""
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_WORKERS)
    if not isinstance(workers, Integral) or not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers!r}")
    return workers


@contextmanager
def open_pool(
    workers: int | None, scheduler: str | None = None, budget: Budget | None = None
) -> Iterator[Pool]:
    """Tasks must be safe to repeat, and must release the GIL to gain from local workers.

    `budget` is for the wait for a cluster's first worker.
    """
    if scheduler is not None:
        with _cluster(scheduler, budget or Budget()) as pool:
            yield pool
        return
    size = worker_count(workers)
    threads = futures.ThreadPoolExecutor(size)
    try:
        yield Pool(threads, size)
    finally:
        threads.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str, budget: Budget) -> Iterator[Pool]:
    with _connect(address) as client, _failures_named(client, address):
        pool = _Cluster(client)
        while not pool.size:
            if budget.expired:
                raise LimitReached(f"the time limit was reached with no worker at {address}")
            budget.report(f"waiting for a worker to join {address}")
            time.sleep(RECOUNT_SECONDS)
        try:
            for run in (client.run_on_scheduler, client.run):
                run(pkgutil.resolve_name, f"{__name__}:MAX_WORKERS")
        except ImportError as error:
            raise InputError(f"install cpmind on every machine of {address}: {error}") from error
        yield pool


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('a scheduler needs the cluster extra: pip install ".[cluster]"') from error
    if not address:
        raise InputError("the address of the scheduler is empty")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error


@contextmanager
def _failures_named(client: Any, address: str) -> Iterator[None]:
    """A cluster that breaks down is a limit: the answer is unknown, and the bounds so far stand."""
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        yield
    except CpmindError:
        raise
    except KilledWorker as error:
        raise LimitReached(f"the workers of {address} keep dying, perhaps for memory") from error
    except Exception as error:
        cut_off = isinstance(error, futures.CancelledError | CommClosedError)
        if client.status == "running" and not cut_off:
            raise
        raise LimitReached(f"the connection to {address} was lost") from error
