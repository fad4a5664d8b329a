"""A cluster whose workers come late, or whose scheduler goes."""

import time

import pytest

import cpmind
from cpmind import Game, InputError, Status
from cpmind.support import workers


@pytest.fixture
def cluster(monkeypatch):
    """It has no worker yet."""
    import dask
    from distributed import LocalCluster

    monkeypatch.setattr(workers, "RECOUNT_SECONDS", 0.01)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    threads = {"n_workers": 0, "threads_per_worker": 1, "processes": False}
    empty = LocalCluster(silence_logs=60, **threads, **loopback)
    yield empty
    # Dask would look for a lost scheduler for half a minute.
    with dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        empty.close()


def test_a_run_waits_for_a_worker_and_says_so(cluster):
    steps = []
    address = cluster.scheduler_address
    answer = cpmind.exists(Game(), depth=5, scheduler=address, time_limit=0)
    assert (answer.status, "no worker" in answer.reason) == (Status.UNKNOWN, True)

    def start_one(step):
        steps.append(step.message)
        cluster.scale(1)

    answer = cpmind.exists(Game(), depth=5, scheduler=address, memory=16, progress=start_one)
    assert answer.status is Status.YES
    assert steps[0].startswith("waiting for a worker")


def test_a_worker_that_joins_late_is_counted(cluster):
    cluster.scale(1)
    with workers.open_pool(None, cluster.scheduler_address) as pool:
        assert pool.size == 1
        cluster.scale(2)
        deadline = time.monotonic() + 60
        while pool.size < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        assert pool.size == 2


def test_a_lost_scheduler_leaves_the_bounds_so_far(cluster):
    cluster.scale(1)
    schedulers = [cluster.scheduler]

    def close_once_a_bound_is_known(step):
        if schedulers and "KWB" in step.message and not step.message.startswith(("0 ", "at most")):
            cluster.sync(schedulers.pop().close)

    options = {"scheduler": cluster.scheduler_address, "memory": 16}
    best = cpmind.bounds(Game(lies=1), progress=close_once_a_bound_is_known, **options)
    assert (best.status, best.lower > 0) == (Status.UNKNOWN, True)
    assert best.reason.endswith("was lost")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"scheduler": ""}, "is empty"), ({"scheduler": "", "workers": 2}, "its own workers")],
)
def test_options_that_name_no_cluster_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        cpmind.exists(Game(), depth=5, **options)
