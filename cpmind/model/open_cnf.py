"""What the public CNF models share: clauses of one's own, which are checked as they come."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from cpmind.errors import InputError
from cpmind.model.cnf import Clause, Cnf
from cpmind.support import check_range, check_type

_MOST = 2**31 - 1


class OpenCnf:
    """A literal is a variable's number, or its negative for "not"."""

    _cnf: Cnf

    @property
    def clauses(self) -> Sequence[Clause]:
        """Every clause so far, as any solver of python-sat takes them."""
        return self._cnf.clauses

    def variable(self) -> int:
        """Return a new variable."""
        return self._cnf.variable()

    def add_clause(self, literals: Iterable[int]) -> None:
        """Require that at least one of the literals is true."""
        self._cnf.add(*self._literals(literals))

    def at_most(self, literals: Iterable[int], bound: int) -> None:
        check_range("the bound", bound, 0, _MOST)
        self._cnf.at_most(self._literals(literals), bound)

    def at_least(self, literals: Iterable[int], bound: int) -> None:
        check_range("the bound", bound, 0, _MOST)
        self._cnf.at_least(self._literals(literals), bound)

    def _literals(self, given: Iterable[int]) -> list[int]:
        check_type("a list of literals", given, Iterable)
        for literal in (literals := list(given)):
            whole = isinstance(literal, Integral) and not isinstance(literal, bool)
            if not whole or not 0 < abs(literal) <= self._cnf.variables:
                raise InputError(f"{literal!r} is not a variable of the model, nor its negative")
        return list(map(int, literals))
