import sys
import threading

import pytest

from cpmind.bench import runner
from cpmind.bench.grid import Grid, runs_of
from cpmind.bench.instances import Caps, Job
from cpmind.bench.results import Completion, ResultsFile, read_results
from cpmind.support import Budget


def runs(pegs, engine, seeds=1, limits=None):
    instances = Grid(tasks=[Job.COUNT], pegs=[pegs], lies=[1]).instances(range(seeds))
    return runs_of(instances, [engine], limits or Caps(60))


def child_that(monkeypatch, does):
    monkeypatch.setattr(runner, "CHILD", (sys.executable, "-c", does))


def test_a_run_records_its_parts():
    record = runner.measure(*runs(5, "sat"))
    assert (record.outcome, record.used) == (Completion.SOLVED, "sat")
    assert min(record.load_seconds, record.build_seconds, record.wall_seconds) > 0
    assert record.peak_mb >= record.loaded_mb > 10
    assert record.board_rows > 0 < record.statistics["clauses"]
    assert {"cpu", "python", "ortools", "python-sat"} <= record.machine.keys()


@pytest.mark.parametrize(
    ("engine", "limits", "outcome"),
    [
        ("sat", Caps(0.2), Completion.TIMEOUT),
        ("sat", Caps(60, 1), Completion.MEMORY),
        ("enum", Caps(60), Completion.REFUSED),
    ],
)
def test_a_limit_is_named_and_gives_no_answer(engine, limits, outcome):
    record = runner.measure(*runs(30, engine, limits=limits))
    assert (record.outcome, record.answer) == (outcome, None)


def test_the_watchdog_ends_an_engine_that_ignores_its_budget(monkeypatch):
    spin = "child.Trial.answer = lambda *_: exec('while True: pass')"
    child_that(monkeypatch, f"from cpmind.bench import child; {spin}; child.main()")
    record = runner.measure(*runs(4, "enum", limits=Caps(0.01)))
    assert (record.outcome, record.reason) == (Completion.TIMEOUT, None)


def test_a_crash_is_a_failure_with_its_last_words(monkeypatch):
    child_that(monkeypatch, "1 / 0")
    record = runner.measure(*runs(4, "enum"))
    assert record.outcome is Completion.FAILED
    assert "ZeroDivisionError" in record.reason


def test_a_stopped_sweep_ends_its_child(monkeypatch):
    child_that(monkeypatch, "import time; time.sleep(600)")
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    assert runner.measure(*runs(4, "enum"), stop).outcome is Completion.TIMEOUT


def test_an_interrupted_sweep_resumes(tmp_path):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    path, wanted = tmp_path / "results.jsonl", runs(4, "enum", seeds=3)
    with pytest.raises(KeyboardInterrupt):
        runner.sweep(wanted, ResultsFile(path), Budget(progress=interrupt))
    results = ResultsFile(path)
    rest = runner.still_to_do(wanted, results)
    assert rest == wanted[1:]
    runner.sweep(rest, results, Budget(), workers=2)
    assert set(read_results(path)) == {(run.instance, "enum") for run in wanted}


def test_a_cluster_gives_the_same_answers(tmp_path):
    distributed = pytest.importorskip("distributed")
    results, wanted = ResultsFile(tmp_path / "results.jsonl"), runs(4, "enum", seeds=2)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(
        n_workers=1, processes=False, worker_dashboard_address="127.0.0.1:0", **loopback
    ) as cluster:
        runner.sweep(wanted, results, Budget(), scheduler=cluster.scheduler_address)
    answers = [results.records[run.instance, "enum"].answer for run in wanted]
    assert answers == [runner.measure(run).answer for run in wanted] != [None, None]


def test_a_sweep_says_that_it_waits_for_a_worker(tmp_path):
    def interrupt(progress):
        if progress.message.startswith("waiting for a worker"):
            raise KeyboardInterrupt

    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    results, budget = ResultsFile(tmp_path / "results.jsonl"), Budget.of(30, interrupt)
    with (
        distributed.LocalCluster(n_workers=0, processes=False, **loopback) as cluster,
        pytest.raises(KeyboardInterrupt),
    ):
        runner.sweep(runs(4, "enum"), results, budget, scheduler=cluster.scheduler_address)
