import asyncio
import multiprocessing
import os
import time
from functools import partial

import pytest
from starlette.exceptions import HTTPException

from cpmind import LimitReached
from cpmind.web.limits import Limits
from cpmind.web.solvers import Solvers

ENDLESS = partial(time.sleep, 3600)


async def wanted():
    return False


def run(scenario, **limits):
    before, solvers = multiprocessing.active_children(), Solvers(Limits(**limits))
    try:
        asyncio.run(scenario(solvers))
    finally:
        solvers.close()
    assert set(multiprocessing.active_children()) <= set(before)


def test_a_slow_job_holds_up_no_other_and_ends_when_nobody_waits_for_it():
    async def scenario(solvers):
        gone = asyncio.Event()

        async def abandoned():
            return gone.is_set()

        slow = asyncio.create_task(solvers.run(ENDLESS, abandoned))
        await asyncio.sleep(0)
        first, second = [await solvers.run(os.getpid, wanted) for _ in range(2)]
        assert first == second != os.getpid() and not slow.done()
        gone.set()
        with pytest.raises(LimitReached):
            await slow

    run(scenario, seconds=600)


def test_a_job_past_its_time_is_killed_and_a_full_pool_refuses():
    async def scenario(solvers):
        jobs = (solvers.run(ENDLESS, wanted) for _ in range(2))
        killed, refused = await asyncio.gather(*jobs, return_exceptions=True)
        assert isinstance(killed, LimitReached) and isinstance(refused, HTTPException)

    run(scenario, seconds=0.2, grace_seconds=1, solvers=1)


def test_a_process_that_dies_is_replaced():
    async def scenario(solvers):
        with pytest.raises(LimitReached, match="stopped"):
            await solvers.run(partial(os._exit, 1), wanted)
        assert await solvers.run(partial(pow, 2, 3), wanted) == 8

    run(scenario, seconds=600, solvers=1)
