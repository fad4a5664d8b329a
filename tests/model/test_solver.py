import itertools
import os
import signal
import subprocess
import sys

import dratify
import pytest

from cpmind import LimitReached, Status
from cpmind.errors import InternalError
from cpmind.model import sat_solver as satsolver
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import SatSolver
from cpmind.support import Budget


def pigeonhole(holes):
    cnf = Cnf()
    sits = cnf.group("sits", "the pigeon sits in the hole")
    pigeons = range(holes + 1)
    cnf.extend([sits[pigeon, hole] for hole in range(holes)] for pigeon in pigeons)
    for hole, (a, b) in itertools.product(range(holes), itertools.combinations(pigeons, 2)):
        cnf.add(-sits[a, hole], -sits[b, hole])
    return cnf


@pytest.mark.parametrize("forget", [False, True])
def test_clauses_may_be_added_between_calls(forget):
    cnf = Cnf()
    on = cnf.group("on", "the switch is on")
    cnf.add(on["a"], on["b"])
    with SatSolver(cnf, forget=forget) as solver:
        assert solver.solve(Budget(), [-on["a"]]) is Status.YES
        assert solver.value(on["b"])
        assert solver.value(-on["unused"])
        cnf.add(-on["b"])
        assert solver.solve(Budget(), [on["c"], -on["a"]]) is Status.NO
        assert solver.core() == [-on["a"]]
        cnf.add()
        assert solver.solve(Budget()) is Status.NO
        assert solver.statistics()["clauses"] == 3
    assert len(cnf.clauses) == (0 if forget else 3)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc and limits the address space")
def test_too_little_memory_is_a_limit_and_no_abort():
    script = """
import resource
from cpmind import LimitReached
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import SatSolver
from cpmind.support import Budget
cnf = Cnf()
solver = SatSolver(cnf, forget=True)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20), -1))
try:
    while True:
        cnf.extend((cnf.variable(), -cnf.variable()) for _ in range(10_000))
        solver.load(Budget())
except LimitReached as limit:
    print(limit)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (result.returncode, result.stdout) == (0, b"memory ran out\n")


def test_a_preferred_value_is_tried_first():
    for sign in (1, -1):
        cnf = Cnf()
        a, b = cnf.variable(), cnf.variable()
        cnf.extend([(a, b), (-a, -b)])
        solver = SatSolver(cnf)
        solver.load(Budget())
        solver.prefer([sign * a, -sign * b])
        assert solver.solve(Budget()) is Status.YES
        assert solver.value(sign * a)


def test_a_proof_made_in_several_calls_is_accepted():
    cnf = pigeonhole(5)
    solver = SatSolver(cnf, proof=True)
    assert solver.solve(Budget(), conflicts=10) is Status.UNKNOWN
    assert solver.solve(Budget()) is Status.NO
    formula = dratify.parse_dimacs("".join(cnf.dimacs()))
    assert dratify.check_proof(formula, solver.proof()).ok
    assert not dratify.check_proof(formula, "0\n").ok


def test_a_deadline_raises():
    with pytest.raises(LimitReached):
        SatSolver(pigeonhole(14)).solve(Budget.of(0.05))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_interrupts_again_and_again():
    solver = SatSolver(pigeonhole(14))
    previous = signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.05)
                solver.solve(Budget.of(60))
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_a_closed_solver_refuses_work():
    solver = SatSolver(Cnf())
    solver.close()
    with pytest.raises(InternalError):
        solver.solve(Budget())


def test_a_slice_is_shorter_where_conflicts_cost_more(monkeypatch):
    def slices(propagations):
        monkeypatch.setattr(satsolver, "_SLICE_PROPAGATIONS", propagations)
        checks = []
        monkeypatch.setattr(Budget, "check", lambda budget: checks.append(budget))
        assert SatSolver(pigeonhole(6)).solve(Budget()) is Status.NO
        return len(checks)

    assert slices(200) > 4 * slices(10**6)
