import itertools
import os
import random
import signal
import subprocess
import sys

import pytest

from cpmind import InputError, LimitReached, Status
from cpmind.errors import InternalError
from cpmind.model import sat_solver as satsolver
from cpmind.model.cnf import Cnf
from cpmind.model.sat_solver import PROVERS, SOLVERS, SatSolver
from cpmind.strategy.sat.proof import check_drat
from cpmind.support import Budget

each_solver = pytest.mark.parametrize("name", SOLVERS)


def pigeonhole(holes):
    cnf = Cnf()
    sits = cnf.group("sits", "the pigeon sits in the hole")
    pigeons = range(holes + 1)
    cnf.extend([sits[pigeon, hole] for hole in range(holes)] for pigeon in pigeons)
    for hole, (a, b) in itertools.product(range(holes), itertools.combinations(pigeons, 2)):
        cnf.add(-sits[a, hole], -sits[b, hole])
    return cnf


def hard():
    """Random clauses at the threshold, since Lingeling sees through pigeons."""
    dice, cnf = random.Random(0), Cnf()
    literals = [sign * variable for variable in range(1, 801) for sign in (1, -1)]
    cnf.variables, cnf.clauses = 800, [dice.sample(literals, 3) for _ in range(3_600)]
    return cnf


@each_solver
def test_every_solver_agrees_with_brute_force_as_a_formula_grows(name):
    dice, cnf = random.Random(name), Cnf()
    literals = [sign * cnf.variable() for sign in [1, -1] * 3]
    models = list(itertools.product(*((literal, -literal) for literal in literals)))
    with SatSolver(cnf, solver=name) as solver:
        assert solver.solve(Budget()) is Status.YES
        while models:
            cnf.extend(
                tuple(dice.choice([it, -it]) for it in dice.sample(literals, 3)) for _ in "abcdef"
            )
            models = [it for it in models if all(set(it) & set(clause) for clause in cnf.clauses)]
            assumed = dice.sample(literals, 1)
            solver.prefer(literals)
            found = solver.solve(Budget(), assumed) is Status.YES
            assert found == any(set(assumed) <= set(model) for model in models)
            assert not found or all(any(map(solver.value, it)) for it in [assumed, *cnf.clauses])
        cnf.add()
        assert solver.solve(Budget()) is Status.NO
        assert solver.statistics()["conflicts"] >= 0


def test_cadical_3_takes_new_variables_after_it_has_solved():
    solver = SatSolver(cnf := pigeonhole(12), solver="cadical300")
    solver.load(Budget())
    assert solver._slice([], 100) is Status.UNKNOWN
    cnf.extend([(new := cnf.variable(),), (-new,)])
    assert solver.solve(Budget()) is Status.NO


def test_a_solver_goes_by_any_of_its_names_in_python_sat():
    names = [SatSolver(Cnf(), solver=it).name for it in (None, "CaDiCaL", "g4", "kissat")]
    assert names == ["cadical195", "cadical195", "glucose4", "kissat404"]
    with pytest.raises(InputError, match=r"one of cadical103, .*, not 'glucose5'"):
        SatSolver(Cnf(), solver="glucose5")
    with pytest.raises(InputError, match="not from maplesat"):
        SatSolver(Cnf(), solver="maplesat", proof=True)


def test_a_solver_that_dies_apart_is_a_limit_and_no_verdict(monkeypatch):
    monkeypatch.setattr(satsolver, "_SOLVE_APART", "raise MemoryError")
    with pytest.raises(LimitReached, match="kissat404 gave up"):
        SatSolver(pigeonhole(2), solver="kissat").solve(Budget())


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


@pytest.mark.parametrize("name", PROVERS)
def test_a_proof_made_in_several_calls_is_accepted(name):
    cnf = pigeonhole(6)
    solver = SatSolver(cnf, solver=name, proof=True)
    solver.load(Budget())
    assert solver._slice([], 10) is Status.UNKNOWN
    assert solver.solve(Budget()) is Status.NO
    check_drat(cnf, solver.proof(), Budget())
    with pytest.raises(InternalError):
        check_drat(cnf, "0\n", Budget())


@each_solver
def test_a_deadline_raises(name):
    with pytest.raises(LimitReached):
        SatSolver(hard(), solver=name).solve(Budget.of(0.05))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@each_solver
def test_ctrl_c_interrupts_again_and_again(name):
    solver = SatSolver(hard(), solver=name)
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
