"""Any solver of python-sat: incremental, within a budget, and safe under Ctrl-C.

This calls pysat's extension directly, because its classes install a SIGINT handler that turns
Ctrl-C into a crash. Few solvers can be interrupted, so they run in *slices* of a few conflicts. One
that cannot even do that runs *apart*: each call solves afresh, in a process that can be killed.
"""

import marshal
import mmap
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, Popen, TimeoutExpired
from typing import Any, Self

import pysolvers

from cpmind.errors import InputError, InternalError, LimitReached
from cpmind.model.cnf import Clause, Cnf
from cpmind.status import Status
from cpmind.support import Budget, quoted

DEFAULT_SOLVER = "cadical195"
_NAMES = (
    "cadical103 cadical153 cadical195 cadical300 ergo glucose3 glucose4 glucose42 gluecard3 "
    "gluecard4 kissat404 lingeling maplechrono maplecm maplesat mergesat3 minicard minisat22 "
    "minisatep minisatgh"
)
_PREFIXES = {"glucose4": "glucose41", "glucose42": "glucose421", "gluecard4": "gluecard41"}
SOLVERS = tuple(it for it in _NAMES.split() if hasattr(pysolvers, f"{_PREFIXES.get(it, it)}_new"))
PROVERS = ("cadical153", "cadical195", "glucose3", "glucose4", "glucose42")
"""Those whose proofs pass by unit propagation alone. Maplesat's, for one, are invalid."""
# Kissat aborts if it is called twice, Lingeling takes no limit, and the other two seize SIGALRM.
_APART = ("kissat404", "lingeling", "maplechrono", "maplecm")

_CLAUSES_PER_CHECK = 50_000
# A slice's length follows the propagations that a conflict takes, not the clock, so that one seed
# gives one result.
_SLICE_PROPAGATIONS = 500_000  # about a fifth of a second
_FIRST_SLICE, _LONGEST_SLICE, _SLICE_GROWTH = 32, 4_000, 8
_MAX_SEED = 2_000_000_000
# What one step may allocate: collecting garbage copies the clauses, and a table grows by doubling.
_SPARE_BYTES, _BYTES_A_CLAUSE, _BYTES_A_VARIABLE = 32 << 20, 64, 320
_OPTIONS = {
    "lucky": 0,  # its trial assignments would be tried again at every slice
    "binary": 0,  # a text proof needs no decoding
    "factor": 0,  # with it, version 3 makes variables of its own, and aborts if we use one later
}
_POLL = 0.05  # seconds
_SOLVE_APART = """
import marshal, sys
sys.path, parent, name, clauses = marshal.load(sys.stdin.buffer)
if sys.platform == "linux":  # be killed when the parent is: PR_SET_PDEATHSIG, SIGKILL
    import ctypes, os
    ctypes.CDLL(None).prctl(1, 9)
    assert os.getppid() == parent
import pysolvers
call = lambda job: getattr(pysolvers, f"{name}_{job}")
solver, add, kissat = call("new")(), call("add_cl"), name.startswith("kissat")
for clause in clauses:
    add(solver, clause)
found = call("solve")(solver, 0) if kissat else call("solve")(solver, [], 0)
model = (call("model")(solver) or []) if found else None
marshal.dump((model, {} if kissat else call("acc_stats")(solver)), sys.stdout.buffer)
"""


def solver_named(name: str | None) -> str:
    """Return the one of SOLVERS that goes by this name in python-sat, or else raise InputError."""
    if name is None or (given := str(name).lower()) == "cadical":
        return DEFAULT_SOLVER
    if given in SOLVERS:
        return given
    from pysat.solvers import SolverNames

    for solver in SOLVERS:
        if given in getattr(SolverNames, solver):
            return solver
    raise InputError(f"the solver must be one of {', '.join(SOLVERS)}, not {quoted(str(name))}")


class SatSolver:
    """Solves a Cnf that may grow between calls: each `solve` first loads the new clauses.

    With `forget`, loaded clauses are dropped from the Cnf, to save memory. `seed` and `options`
    are CaDiCaL's own, from 1.5.3 on, and the other solvers ignore them.
    """

    _handle: Any = None

    def __init__(
        self,
        cnf: Cnf,
        *,
        solver: str | None = None,
        proof: bool = False,
        forget: bool = False,
        seed: int | None = None,
        options: Mapping[str, int] | None = None,
    ) -> None:
        self.name = solver_named(solver)
        if proof and self.name not in PROVERS:
            raise InputError(f"proofs come from {', '.join(PROVERS)}, and not from {self.name}")
        self._cnf, self._forget = cnf, forget
        self._prefix = _PREFIXES.get(self.name, self.name)
        self._cadical, self._apart = self.name.startswith("cadical"), self.name in _APART
        self._next_clause = self._loaded = 0
        self._model: list[int] = []
        self._work = Counter[str]()
        self._proof = tempfile.TemporaryFile() if proof else None  # noqa: SIM115
        self._handle = list[Clause]() if self._apart else self._function("new")()
        if self._cadical and self.name != "cadical103":
            for pair in {**_OPTIONS, "seed": (seed or 0) % _MAX_SEED, **(options or {})}.items():
                self._call("set", *pair)
        if self.name == "maplesat":  # which crashes on a formula with no variable
            self._call("add_cl", (1, -1))
        if self._proof is not None:
            self._proof_stream = self._call("tracepr", self._proof)

    def load(self, budget: Budget) -> None:
        """Hand over the clauses that are new. After LimitReached, the next call goes on."""
        clauses, handle = self._cnf.clauses, self._open()
        add = list.append if self._apart else self._function("add_cl")
        while batch := clauses[self._next_clause : self._next_clause + _CLAUSES_PER_CHECK]:
            budget.check()
            self._check_memory()
            for clause in batch:
                add(handle, clause)
            self._next_clause += len(batch)
            self._loaded += len(batch)
        if self._forget:
            self._next_clause = 0
            clauses.clear()

    def solve(self, budget: Budget, assumptions: Sequence[int] = ()) -> Status:
        """Return YES or NO, or raise LimitReached at the deadline.

        What was learnt is kept, so another call resumes. A solver that runs apart keeps nothing.
        """
        self.load(budget)
        self._model = []
        if self._apart:
            return self._solve_apart(assumptions, budget)
        conflicts = _FIRST_SLICE
        while True:
            budget.check()
            before = self.statistics()["propagations"]
            if (status := self._slice(list(assumptions), conflicts)) is not Status.UNKNOWN:
                return status
            conflicts = _next_slice(conflicts, self.statistics()["propagations"] - before)

    def value(self, literal: int) -> bool:
        """After YES: whether a literal is true. A variable that is in no clause may be either."""
        index = abs(literal) - 1
        return (index < len(self._model) and self._model[index] > 0) == (literal > 0)

    def first_true(self, variables: Sequence[int]) -> int:
        """After YES: the index of the first true one among variables of which some must be."""
        return [self._model[variable - 1] > 0 for variable in variables].index(True)

    def prefer(self, literals: Sequence[int]) -> None:
        """Try these values first when their variables are decided, if the solver takes advice."""
        if not self._apart and self.name != "cadical103":
            self._call("setphases", list(literals))

    def proof(self) -> str:
        """After NO with no assumptions: the DRAT proof, as text that ends in the empty clause."""
        if self._proof is None:
            raise InternalError("the solver was opened with no proof")
        self._open()
        pysolvers.flushpr(self._proof_stream)
        self._proof.seek(0)
        return self._proof.read().decode("ascii") + "0\n"

    def statistics(self) -> Counter[str]:
        """Return the formula's size, and restarts, conflicts, decisions and propagations so far.

        A count that the solver does not keep is left out, and reads as 0.
        """
        work = self._work if self._apart else self._call("acc_stats")
        return Counter({"variables": self._cnf.variables, "clauses": self._loaded, **work})

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None and not self._apart:
            self._function("del")(handle, *[self._proof] * (self._cadical or self.name == "ergo"))
            if self._proof is not None:
                self._proof.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def _open(self) -> Any:
        if self._handle is None:
            raise InternalError("the solver was used after it was closed")
        return self._handle

    def _function(self, job: str) -> Any:
        return getattr(pysolvers, f"{self._prefix}_{job}")

    def _call(self, job: str, *arguments: object) -> Any:
        return self._function(job)(self._open(), *arguments)

    def _check_memory(self) -> None:
        """A solver aborts the process if an allocation fails, so first reserve as much."""
        size = _BYTES_A_CLAUSE * self._loaded + _BYTES_A_VARIABLE * self._cnf.variables
        try:
            mmap.mmap(-1, _SPARE_BYTES + size, access=mmap.ACCESS_COPY).close()
        except OSError:
            raise LimitReached("memory ran out") from None

    def _slice(self, assumptions: list[int], conflicts: int) -> Status:
        self._check_memory()
        self._call("cbudget", conflicts)
        if self._cadical:
            found = {1: True, -1: False, 0: None}[self._call("solve_lim", assumptions, 0)]
        else:
            found = self._call("solve_lim", assumptions, 0, 0)
        if found is None:
            return Status.UNKNOWN
        if found:
            self._model = self._call("model") or []
        return Status.YES if found else Status.NO

    def _solve_apart(self, assumptions: Sequence[int], budget: Budget) -> Status:
        clauses = [*self._open(), *zip(assumptions)]
        with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as answer:
            marshal.dump(([*map(str, sys.path)], os.getpid(), self._prefix, clauses), question)
            question.seek(0)
            command = [sys.executable, "-I", "-S", "-c", _SOLVE_APART]
            child = Popen(command, stdin=question, stdout=answer, stderr=DEVNULL)
            try:
                while child.poll() is None:
                    budget.check()
                    with suppress(TimeoutExpired):
                        child.wait(_POLL)
            finally:
                child.kill()
                child.wait()
            if child.returncode:
                raise LimitReached(f"{self.name} gave up, with the status {child.returncode}")
            answer.seek(0)
            model, work = marshal.load(answer)
        self._model = model or []
        self._work.update(work)
        return Status.NO if model is None else Status.YES


def _next_slice(conflicts: int, propagations: int) -> int:
    """Return how many conflicts to allow, given what the last slice took."""
    in_time = conflicts * _SLICE_PROPAGATIONS // (propagations % 2**32 + 1)  # the counter may wrap
    return max(1, min(in_time, conflicts * _SLICE_GROWTH, _LONGEST_SLICE))
