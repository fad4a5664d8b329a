"""CaDiCaL, through pysat: incremental, within a budget, and safe under Ctrl-C."""

import mmap
import tempfile
from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import Self

import pysolvers

from cpmind.errors import InternalError, LimitReached
from cpmind.model.cnf import Cnf
from cpmind.status import Status
from cpmind.support import Budget

_CLAUSES_PER_CHECK = 50_000
# CaDiCaL cannot be interrupted, so it runs in slices of a few conflicts. Their length follows the
# propagations that a conflict takes, not the clock, so that one seed gives one result.
_SLICE_PROPAGATIONS = 500_000  # about a fifth of a second
_FIRST_SLICE, _LONGEST_SLICE, _SLICE_GROWTH = 32, 4_000, 8
_MAX_SEED = 2_000_000_000
# What one step may allocate: collecting garbage copies the clauses, and a table grows by doubling.
_SPARE_BYTES, _BYTES_A_CLAUSE, _BYTES_A_VARIABLE = 32 << 20, 64, 320
_OPTIONS = {
    "lucky": 0,  # its trial assignments would be tried again at every slice
    "binary": 0,  # a text proof needs no decoding
}


class SatSolver:
    """Solves a Cnf that may grow between calls: each `solve` first loads the new clauses.

    With `forget`, loaded clauses are dropped from the Cnf, to save memory. `options` are
    CaDiCaL's own. This calls pysat's extension directly, as its Cadical195 class does, because
    that class installs a SIGINT handler that turns Ctrl-C into a crash.
    """

    def __init__(
        self,
        cnf: Cnf,
        *,
        proof: bool = False,
        forget: bool = False,
        seed: int | None = None,
        options: Mapping[str, int] | None = None,
    ) -> None:
        self._cnf, self._forget = cnf, forget
        self._next_clause = self._loaded = 0
        self._model: list[int] = []
        self._core: list[int] = []
        self._proof = tempfile.TemporaryFile() if proof else None  # noqa: SIM115
        self._cadical = pysolvers.cadical195_new()
        for name, value in {**_OPTIONS, "seed": (seed or 0) % _MAX_SEED, **(options or {})}.items():
            pysolvers.cadical195_set(self._cadical, name, value)
        if self._proof is not None:
            self._proof_stream = pysolvers.cadical195_tracepr(self._cadical, self._proof)

    def load(self, budget: Budget) -> None:
        """Hand over the clauses that are new. After LimitReached, the next call goes on."""
        clauses, add, cadical = self._cnf.clauses, pysolvers.cadical195_add_cl, self._open()
        while batch := clauses[self._next_clause : self._next_clause + _CLAUSES_PER_CHECK]:
            budget.check()
            self._check_memory()
            for clause in batch:
                add(cadical, clause)
            self._next_clause += len(batch)
            self._loaded += len(batch)
        if self._forget:
            self._next_clause = 0
            clauses.clear()

    def solve(
        self, budget: Budget, assumptions: Sequence[int] = (), *, conflicts: int | None = None
    ) -> Status:
        """Return YES or NO, or UNKNOWN if `conflicts` was given and they did not suffice.

        Raises LimitReached at the deadline. What was learnt is kept, so another call resumes.
        """
        self.load(budget)
        self._model, self._core = [], []
        step = _FIRST_SLICE
        while conflicts is None or conflicts > 0:
            budget.check()
            before = self.statistics()["propagations"]
            status = self._slice(list(assumptions), min(step, conflicts or step))
            if status is not Status.UNKNOWN:
                return status
            conflicts = None if conflicts is None else conflicts - step
            step = _next_slice(step, self.statistics()["propagations"] - before)
        return Status.UNKNOWN

    def value(self, literal: int) -> bool:
        """After YES: whether a literal is true. A variable that is in no clause is false."""
        index = abs(literal) - 1
        return (index < len(self._model) and self._model[index] > 0) == (literal > 0)

    def first_true(self, variables: Sequence[int]) -> int:
        """After YES: the index of the first true one among variables of which some must be."""
        return [self._model[variable - 1] > 0 for variable in variables].index(True)

    def core(self) -> list[int]:
        """After NO: assumptions that cannot all hold, though fewer may already fail."""
        return self._core

    def prefer(self, literals: Sequence[int]) -> None:
        """From now on, try these values first whenever their variables are decided."""
        pysolvers.cadical195_setphases(self._open(), list(literals))

    def proof(self) -> str:
        """After NO with no assumptions: the DRAT proof, as text that ends in the empty clause."""
        if self._proof is None:
            raise InternalError("the solver was opened with no proof")
        self._open()
        pysolvers.flushpr(self._proof_stream)
        self._proof.seek(0)
        return self._proof.read().decode("ascii") + "0\n"

    def statistics(self) -> dict[str, int]:
        """Return the formula's size, and restarts, conflicts, decisions and propagations so far."""
        work: dict[str, int] = pysolvers.cadical195_acc_stats(self._open())
        return {"variables": self._cnf.variables, "clauses": self._loaded, **work}

    def close(self) -> None:
        cadical, self._cadical = self._cadical, None
        if cadical is not None:
            pysolvers.cadical195_del(cadical, self._proof)
            if self._proof is not None:
                self._proof.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def _open(self) -> object:
        if self._cadical is None:
            raise InternalError("the solver was used after it was closed")
        return self._cadical

    def _check_memory(self) -> None:
        """CaDiCaL aborts the process if an allocation fails, so first reserve as much."""
        size = _BYTES_A_CLAUSE * self._loaded + _BYTES_A_VARIABLE * self._cnf.variables
        try:
            mmap.mmap(-1, _SPARE_BYTES + size, access=mmap.ACCESS_COPY).close()
        except OSError:
            raise LimitReached("memory ran out") from None

    def _slice(self, assumptions: list[int], conflicts: int) -> Status:
        self._check_memory()
        pysolvers.cadical195_cbudget(self._cadical, conflicts)
        outcome = pysolvers.cadical195_solve_lim(self._cadical, assumptions, 0)
        if outcome > 0:
            self._model = pysolvers.cadical195_model(self._cadical) or []
            return Status.YES
        if outcome < 0:
            self._core = pysolvers.cadical195_core(self._cadical, assumptions) or []
            return Status.NO
        return Status.UNKNOWN


def _next_slice(conflicts: int, propagations: int) -> int:
    """Return how many conflicts to allow, given what the last slice took."""
    in_time = conflicts * _SLICE_PROPAGATIONS // (propagations % 2**32 + 1)  # the counter may wrap
    return max(1, min(in_time, conflicts * _SLICE_GROWTH, _LONGEST_SLICE))
