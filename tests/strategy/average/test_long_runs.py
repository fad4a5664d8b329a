"""Searches that are stopped, killed, resumed, or spread over a cluster."""

import gc
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import cpmind
from cpmind import Game, InputError, LimitReached, Status
from cpmind.strategy.average import checkpoint, driver
from cpmind.strategy.average.solver import AverageSolver
from tests.brute import small_game
from tests.strategy.search.test_long_runs import tasks_in

FORMAT_1 = Path(__file__).parents[2] / "data" / "formats" / "average-checkpoint-1.sqlite"


def stop_after(steps):
    def progress(step):
        nonlocal steps
        steps -= step.message.startswith("a total")
        if steps == 0:
            raise LimitReached("enough")

    return progress


def test_a_search_that_is_stopped_again_and_again_narrows_its_bounds(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "QUOTA", 20_000)
    path, folder, seen = tmp_path / "run.sqlite", tmp_path / "found", []
    options = {"average": True, "checkpoint": path, "certificates": folder, "workers": 1}
    while not seen or seen[-1].status is Status.UNKNOWN:
        seen.append(cpmind.bounds(small_game(4, 5), progress=stop_after(60), **options))
    lowers, uppers = [it.lower for it in seen], [it.upper for it in seen if it.upper]
    assert len(seen) > 2
    assert lowers == sorted(lowers)
    assert uppers == sorted(uppers, reverse=True)
    assert lowers[-1] == uppers[-1] == cpmind.verify(seen[-1].certificates[0]).total == 2463
    assert seen[-2].reason == "enough"
    assert cpmind.bounds(small_game(4, 5), **options).work == {"positions": 0}


def test_ctrl_c_gives_both_bounds_and_keeps_the_work(tmp_path):
    cpmind.bounds(small_game(3, 3), average=True)  # the process then finds the kernel compiled
    path = tmp_path / "run.sqlite"
    arguments = ["bounds", "--average", "--colors", "9", "--json", "--workers", "1"]
    command = [sys.executable, "-m", "cpmind", *arguments, "--checkpoint", path]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not tasks_in(path):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    answer = json.loads(out)
    assert (process.returncode, answer["status"], answer["reason"]) == (
        130,
        "unknown",
        "interrupted",
    )
    assert 2 * 9**4 < answer["lower"] < answer["upper"]
    assert "Traceback" not in err
    resumed = cpmind.bounds(Game(colors=9), average=True, checkpoint=path, progress=stop_after(1))
    assert answer["lower"] <= resumed.lower < resumed.upper <= answer["upper"]


def test_a_task_is_on_disk_before_the_search_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "COMMIT_SECONDS", 0)
    path, counts = tmp_path / "run.sqlite", set()
    cpmind.bounds(
        Game(), average=True, checkpoint=path, progress=lambda _: counts.add(len(tasks_in(path)))
    )
    assert {1, 2} <= counts


def test_the_memos_are_freed_when_the_search_ends(monkeypatch):
    def solvers():
        return sum(type(it) is AverageSolver for it in gc.get_objects())

    monkeypatch.setattr(driver, "QUOTA", 300)
    gc.collect()
    gc.disable()
    try:
        before = solvers()
        cpmind.bounds(small_game(3, 4), average=True, workers=1)
        assert solvers() == before
    finally:
        gc.enable()


def test_a_checkpoint_of_format_1_answers_with_no_search(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path)
    found = cpmind.bounds(small_game(3, 4), average=True, checkpoint=path)
    assert (found.range, found.work) == ("206", {"positions": 0})


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ("PRAGMA user_version = 2", {}, "it has format 2"),
        ("PRAGMA application_id = 7", {}, "some other program"),
        ("UPDATE tasks SET lower = lower + 1", {}, "checksum"),
        ("", {"depth": 4}, "another game"),
        ("", {"candidates_only": True}, "another game"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(tmp_path, change, options, message):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        cpmind.bounds(small_game(3, 4), average=True, checkpoint=path, **options)
    assert path.read_bytes() == before


def test_a_cluster_finds_the_same_total(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(driver, "FIRST_QUOTA", 100_000)
    cpmind.bounds(small_game(3, 3), average=True)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, silence_logs=60, **loopback) as cluster:
        found = cpmind.bounds(Game(), average=True, scheduler=cluster.scheduler_address, memory=64)
    assert found.range == "5625"
