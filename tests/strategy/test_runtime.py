"""The cache of compiled kernels, and the memory that a strategy may take."""

import os
import subprocess
import sys

import pytest

import cpmind
from cpmind import Game, Status
from cpmind.strategy.search import driver, knowledge

PROGRAM = """
import sys
from cpmind.strategy import limits
limits.NEVER += int(sys.argv[1])
if sys.argv[2:]:
    from numba.core import caching
    caching.CacheImpl._locator_classes = []
from cpmind.strategy.average.tree import floor
from cpmind.strategy.limits import NEVER
from cpmind.strategy.runtime.jit import compiling_within, kernel
from cpmind.support import Budget

@kernel
def never():
    return NEVER

said = set()
with compiling_within(Budget(progress=lambda it: said.add(it.message))):
    print(never() - 2**28, *said)
"""


@pytest.fixture
def run(tmp_path):
    """Return what a kernel gives, and what was said about compiling it."""
    (tmp_path / "small.py").write_text(PROGRAM)

    def in_a_new_process(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, tmp_path / "small.py", *map(str, arguments)]
        out = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        value, _, said = out.stdout.strip().partition(" ")
        return int(value), said

    return in_a_new_process


def test_a_damaged_cache_is_written_anew(run, tmp_path):
    assert run(0)[1]
    for pattern in ("*.nbi", "*.nbc"):
        (path,) = tmp_path.rglob(pattern)
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data if pattern == "*.nbc" else data[:9])
        value, said = run(0)
        assert value == 0 and said
    assert run(0) == (0, "")


def test_a_constant_from_another_module_renews_the_cache(run):
    assert [run(0)[0], run(1)[0]] == [0, 1]


def test_with_no_folder_for_the_cache_compiling_is_not_called_a_one_off(run):
    value, said = run(0, "no folder")
    assert value == 0 and "NUMBA_CACHE_DIR" in said and "once" not in said


@pytest.mark.parametrize("memory", [16, None])
def test_a_strategy_that_outgrows_the_memory_gives_unknown(monkeypatch, memory):
    monkeypatch.setattr(driver, "UNSTATED_PLAN_ROOM", 2)
    answer = cpmind.exists(Game(lies=7), depth=30, memory=memory, workers=1, time_limit=200)
    assert answer.status is Status.UNKNOWN and "memory" in answer.reason


def test_the_slower_search_keeps_to_the_memory_too(monkeypatch):
    monkeypatch.setattr("cpmind.strategy.search.general._POSITION_BYTES", 50_000)
    answer = cpmind.exists(Game(lies=2, max_slip=1), depth=20, memory=16, time_limit=200)
    assert answer.status is Status.UNKNOWN and "memory" in answer.reason


def test_strategies_that_are_no_longer_needed_make_room(monkeypatch):
    """A refutation wins many parts on its way, and must not run out of memory for those."""
    swept, sweep = [], knowledge.Knowledge.keep_plans_for
    monkeypatch.setattr(driver, "QUOTAS", (30,) * 4 + (10**9,))
    monkeypatch.setattr(driver, "UNSTATED_PLAN_ROOM", 1)
    monkeypatch.setattr(knowledge, "_RESULT_BYTES", 30_000)
    monkeypatch.setattr(knowledge.Knowledge, "keep_plans_for", lambda *it: swept.append(sweep(*it)))
    game = Game.from_answers(range(16), range(1, 16), lambda s, q: (s & q).bit_count(), lies=1)
    answer = cpmind.exists(game, depth=5, ending="identify", workers=1)
    assert (answer.status, answer.evidence) == (Status.NO, "certificate") and swept
