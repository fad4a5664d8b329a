"""Processes for work that a stranger's text sets off.

A solver can hold the GIL, or overrun its deadline inside one call. In a process of its own it
delays no other request, and it can be killed.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from cpmind.errors import CpmindError, LimitReached
from cpmind.web.limits import Limits

Returned = TypeVar("Returned")

_POLL_SECONDS = 0.1
_WORTH_WAITING = 1.0  # seconds: for a job that nobody wants any more, rather than a new process


class _Solver:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy the threads' locks
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Solvers:
    """Processes start when they are first needed, and are kept."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._places = limits, asyncio.Semaphore(limits.solvers)
        self._idle: list[_Solver] = []

    async def run(
        self, job: Callable[[], Returned], abandoned: Callable[[], Awaitable[bool]]
    ) -> Returned:
        """Return what `job`, which must be picklable, returns, or raise what it raises."""
        try:
            await asyncio.wait_for(self._places.acquire(), self._limits.seconds)
        except TimeoutError:
            raise HTTPException(503, "every solver is busy: try again in a moment") from None
        try:
            outcome: Returned | CpmindError = await self._outcome(job, abandoned)
        finally:
            self._places.release()
        if isinstance(outcome, CpmindError):
            raise outcome
        return outcome

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()

    async def _outcome(self, job: object, abandoned: Callable[[], Awaitable[bool]]) -> Any:
        solver, start = self._idle.pop() if self._idle else _Solver(), time.monotonic()
        try:
            await asyncio.to_thread(solver.pipe.send, job)
            while not await asyncio.to_thread(solver.pipe.poll, _POLL_SECONDS):
                waited = time.monotonic() - start
                late = waited > self._limits.seconds + self._limits.grace_seconds
                if late or (waited > _WORTH_WAITING and await abandoned()):
                    raise LimitReached("the time limit was reached")
            outcome = solver.pipe.recv()
        except BaseException as error:
            solver.kill()
            if isinstance(error, EOFError | OSError):
                raise LimitReached("the solver stopped before it had an answer") from error
            raise
        self._idle.append(solver)
        return outcome


@contextmanager
def meanwhile(job: Callable[[], None]) -> Iterator[None]:
    """Run a job that nobody waits for, for as long as the block lasts."""
    solver = _Solver()
    try:
        solver.pipe.send(job)
        solver.pipe.close()  # so the process ends with its job
        yield
    finally:
        solver.kill()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends us
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            job = pipe.recv()
            try:
                pipe.send(job())
            except CpmindError as error:
                pipe.send(error)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
