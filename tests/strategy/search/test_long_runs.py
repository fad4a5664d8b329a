"""Runs that are killed, resumed, stopped, or spread over a cluster."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

import cpmind
from cpmind import Game, InputError, Status
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.checkpoint import open_checkpoint
from tests.brute import small_game

FORMAT_1 = Path(__file__).parents[2] / "data" / "formats" / "checkpoint-1.sqlite"
EXISTS = [sys.executable, "-m", "cpmind", "exists", "--engine", "search", "--json"]


def tasks_in(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        return db.execute("SELECT * FROM tasks").fetchall()
    return []


def start_long_run(path):
    """Return the process once it has finished some tasks."""
    command = [*EXISTS, "--lies", "2", "--depth", "9", "--workers", "1", "--checkpoint", path]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while len(tasks_in(path)) < 20:
        assert process.poll() is None
        time.sleep(0.02)
    return process


def test_a_killed_run_resumes_with_no_task_lost_or_repeated(tmp_path):
    path = tmp_path / "run.sqlite"
    process = start_long_run(path)
    before = tasks_in(path)
    process.kill()
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    answer = cpmind.exists(Game(lies=2), depth=9, checkpoint=path, workers=1)
    after = tasks_in(path)
    assert answer.status is Status.YES
    assert after[: len(before)] == before != after
    assert len({(position, depth, k) for position, depth, _, k, *_ in after}) == len(after)


def test_ctrl_c_gives_unknown_and_no_traceback(tmp_path):
    process = start_long_run(tmp_path / "run.sqlite")
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, json.loads(out)["status"]) == (130, "unknown")
    assert "Traceback" not in err


def test_a_checkpoint_of_format_1_answers_with_no_search(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path)
    for depth, status in ((5, Status.NO), (6, Status.YES)):
        answer = cpmind.exists(small_game(3, 4, lies=1), depth=depth, checkpoint=path)
        assert (answer.status, answer.work["positions"]) == (status, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 3", "it has format 3"),
        ("PRAGMA application_id = 7", "some other program"),
        ("UPDATE tasks SET outcome = 1 - outcome", "checksum"),
        ("UPDATE search SET subject = replace(subject, 'identify', 'hit')", "another game"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(tmp_path, change, message):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(change)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        cpmind.exists(small_game(3, 4, lies=1), depth=6, checkpoint=path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_checkpoint_is_refused_and_kept(tmp_path):
    (path := tmp_path / "board.txt").write_text("1122 1A0B\n")
    with pytest.raises(InputError, match="cannot use the checkpoint"):
        cpmind.exists(Game(), depth=5, checkpoint=path)
    assert path.read_text() == "1122 1A0B\n"


def test_a_checkpoint_is_always_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is empty"):
        cpmind.exists(Game(), depth=5, checkpoint="")
    cpmind.exists(Game(), depth=5, checkpoint=":memory:")
    assert tasks_in(tmp_path / ":memory:")


def test_a_checkpoint_with_a_garbled_schema_is_refused(tmp_path):
    path = tmp_path / "run.sqlite"
    path.write_bytes(FORMAT_1.read_bytes().replace(b"TABLE tasks", b"\xffABLE tasks"))
    with pytest.raises(InputError, match="cannot use the checkpoint"):
        cpmind.exists(small_game(3, 4, lies=1), depth=6, checkpoint=path)


def test_a_run_that_is_loading_a_checkpoint_does_not_stop_another(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path)
    setup, before = SearchSetup(small_game(3, 4, lies=1), False, frozenset(), 16), tasks_in(path)
    with open_checkpoint(path, setup) as loading, open_checkpoint(path, setup) as running:
        results = loading.results()
        running.add(*next(results))
    assert len(tasks_in(path)) == len(before) + 1


def test_a_cluster_gives_the_same_verdict_when_a_worker_is_killed():
    from distributed import LocalCluster

    cpmind.exists(Game(), depth=5, engine="search")  # the workers then find the kernels compiled
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=60, **loopback) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_one(step):
            if victims and step.message.startswith("KWB") and 0.2 < step.done < 1:
                os.kill(victims.pop(), signal.SIGKILL)

        options = {"scheduler": cluster.scheduler_address, "memory": 128, "progress": kill_one}
        assert cpmind.exists(Game(lies=1), depth=7, **options).status is Status.YES
        assert not victims
        refuted = cpmind.exists(small_game(2, 6, lies=2), depth=8, ending="hit", **options)
        assert refuted.status is Status.NO


def test_the_time_limit_holds_while_the_kernels_are_compiled(tmp_path):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [*EXISTS, "--depth", "5", "--time-limit", "0.01"]
    done = subprocess.run(command, env=cold, capture_output=True, text=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "unknown")
    assert "being compiled" in done.stdout
